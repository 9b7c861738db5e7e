libcore_la_SOURCES += \
	lib/records/directory.c \
	lib/records/directory.h \
	lib/records/json_record.c \
	lib/records/json_record.h \
	lib/records/layouts.h \
	lib/records/pack.c \
	lib/records/queues.c \
	lib/records/queues.h \
	lib/records/state.c \
	lib/records/unpack.c
