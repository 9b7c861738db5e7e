libcore_la_SOURCES += \
	persistence/sqlite/gather.c \
	persistence/sqlite/gather.h \
	persistence/sqlite/sqlite.c
