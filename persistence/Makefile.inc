libcore_la_SOURCES += \
	persistence/stores.h
