libcore_la_SOURCES += \
	lib/commands/attempt.c \
	lib/commands/attempt.h \
	lib/commands/command.c \
	lib/commands/command.h \
	lib/commands/hooks.h \
	lib/commands/interceptors.c \
	lib/commands/interceptors.h \
	lib/commands/receipt.c \
	lib/commands/receipt.h \
	lib/commands/request.c \
	lib/commands/request.h
