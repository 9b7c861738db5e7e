libcore_la_SOURCES += \
	persistence/stores.h
include persistence/sql/Makefile.inc
include persistence/sqlite/Makefile.inc
include persistence/mysql/Makefile.inc
include persistence/postgresql/Makefile.inc
include persistence/import/Makefile.inc
