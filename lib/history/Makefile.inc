libcore_la_SOURCES += \
	lib/history/feed.c \
	lib/history/history.c \
	lib/history/history.h
