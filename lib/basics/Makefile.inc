libcore_la_SOURCES += \
	lib/basics/arena.c \
	lib/basics/arena.h \
	lib/basics/buffer.c \
	lib/basics/error.c \
	lib/basics/error.h \
	lib/basics/findings.h \
	lib/basics/hash.h \
	lib/basics/heap.c \
	lib/basics/json.h \
	lib/basics/json_read.c \
	lib/basics/json_record.c \
	lib/basics/json_write.c \
	lib/basics/map.c \
	lib/basics/text.c \
	lib/basics/text.h \
	lib/basics/thread.c \
	lib/basics/thread.h \
	lib/basics/timestamp.c \
	lib/basics/timestamp.h \
	lib/basics/value.c \
	lib/basics/value.h \
	lib/basics/xml.h
