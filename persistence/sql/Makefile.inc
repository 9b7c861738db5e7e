libcore_la_SOURCES += \
	persistence/sql/audit.c \
	persistence/sql/cells.c \
	persistence/sql/commit.c \
	persistence/sql/directory.c \
	persistence/sql/driver.h \
	persistence/sql/history.c \
	persistence/sql/history.h \
	persistence/sql/jobs.c \
	persistence/sql/load.c \
	persistence/sql/parts.c \
	persistence/sql/parts.h \
	persistence/sql/plan.c \
	persistence/sql/plan.h \
	persistence/sql/pool.c \
	persistence/sql/pool.h \
	persistence/sql/query.c \
	persistence/sql/purge.c \
	persistence/sql/scan.c \
	persistence/sql/schema.c \
	persistence/sql/schema.h \
	persistence/sql/select.c \
	persistence/sql/server.c \
	persistence/sql/server.h \
	persistence/sql/sources.c \
	persistence/sql/sql.c \
	persistence/sql/sql.h \
	persistence/sql/store.c \
	persistence/sql/store.h \
	persistence/sql/tally.c
libcore_la_SOURCES += persistence/sql/feed.c
