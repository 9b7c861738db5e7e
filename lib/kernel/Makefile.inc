libcore_la_SOURCES += \
	lib/kernel/definition.c \
	lib/kernel/definition.h \
	lib/kernel/engine.h \
	lib/kernel/failure.h \
	lib/kernel/language.h \
	lib/kernel/registry.c \
	lib/kernel/registry.h
