libcore_la_SOURCES += \
	lib/transfer/lines.c \
	lib/transfer/load.c \
	lib/transfer/purge.c \
	lib/transfer/stream.c \
	lib/transfer/stream.h \
	lib/transfer/transfer.c \
	lib/transfer/transfer.h \
	lib/transfer/verify.c
