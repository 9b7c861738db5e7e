libcore_la_SOURCES += \
	lib/configuration/builtins.c \
	lib/configuration/builtins.h \
	lib/configuration/check.c \
	lib/configuration/classes.c \
	lib/configuration/classes.h \
	lib/configuration/configuration.c \
	lib/configuration/languages.c \
	lib/configuration/languages.h \
	lib/configuration/objects.c \
	lib/configuration/objects.h \
	lib/configuration/plugins.c \
	lib/configuration/plugins.h \
	lib/configuration/settings.c \
	lib/configuration/source.c \
	lib/configuration/source.h
