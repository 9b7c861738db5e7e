libcore_la_SOURCES += \
	lib/configuration/builtins.c \
	lib/configuration/builtins.h \
	lib/configuration/catalog.c \
	lib/configuration/catalog.h \
	lib/configuration/classes.c \
	lib/configuration/classes.h \
	lib/configuration/configuration.c \
	lib/configuration/configuration.h \
	lib/configuration/objects.c \
	lib/configuration/objects.h \
	lib/configuration/plugins.c \
	lib/configuration/plugins.h \
	lib/configuration/properties.c \
	lib/configuration/properties.h \
	lib/configuration/settings.c \
	lib/configuration/shelf.c \
	lib/configuration/shelf.h \
	lib/configuration/source.c \
	lib/configuration/source.h
