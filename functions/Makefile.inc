libcore_la_SOURCES += \
	functions/functions.h \
	functions/log.c \
	functions/owners.c
