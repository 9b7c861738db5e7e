libcore_la_SOURCES += \
	lib/kernel/definition.c \
	lib/kernel/definition.h \
	lib/kernel/engine.c \
	lib/kernel/engine.h \
	lib/kernel/failure.h \
	lib/kernel/ids.c \
	lib/kernel/ids.h \
	lib/kernel/language.h \
	lib/kernel/registry.c \
	lib/kernel/registry.h \
	lib/kernel/turns.c \
	lib/kernel/turns.h
