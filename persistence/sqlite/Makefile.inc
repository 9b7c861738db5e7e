libcore_la_SOURCES += \
	persistence/sqlite/sqlite.c
