libcore_la_SOURCES += \
	lib/configuration/catalog.h \
	lib/configuration/configuration.h
