libcore_la_SOURCES += \
	lib/configuration/catalog.h \
	lib/configuration/configuration.h \
	lib/configuration/properties.c \
	lib/configuration/properties.h
