libcore_la_SOURCES += \
	persistence/memory/directory.c \
	persistence/memory/feed.c \
	persistence/memory/jobs.c \
	persistence/memory/jobs.h \
	persistence/memory/memory.c \
	persistence/memory/memory.h \
	persistence/memory/pool.c \
	persistence/memory/pool.h \
	persistence/memory/query.c \
	persistence/memory/query_index.c \
	persistence/memory/query_index.h \
	persistence/memory/receipts.c \
	persistence/memory/scan.c \
	persistence/memory/slot.c \
	persistence/memory/slot.h \
	persistence/memory/sources.c
