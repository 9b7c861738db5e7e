libcore_la_SOURCES += \
	persistence/import/database.c \
	persistence/import/database.h \
	persistence/import/import.c \
	persistence/import/names.c \
	persistence/import/names.h \
	persistence/import/rows.c \
	persistence/import/rows.h
