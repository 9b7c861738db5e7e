libcore_la_SOURCES += \
	lib/kernel/agenda.c \
	lib/kernel/agenda.h \
	lib/kernel/arguments.c \
	lib/kernel/context.c \
	lib/kernel/context.h \
	lib/kernel/definition.c \
	lib/kernel/definition.h \
	lib/kernel/engine.c \
	lib/kernel/engine.h \
	lib/kernel/failure.h \
	lib/kernel/history.c \
	lib/kernel/history.h \
	lib/kernel/ids.c \
	lib/kernel/ids.h \
	lib/kernel/language.h \
	lib/kernel/registry.c \
	lib/kernel/registry.h \
	lib/kernel/tokens.c \
	lib/kernel/tokens.h \
	lib/kernel/transients.c \
	lib/kernel/turns.c \
	lib/kernel/turns.h \
	lib/kernel/variables.c \
	lib/kernel/variables.h
