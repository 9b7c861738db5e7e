libcore_la_SOURCES += \
	lib/migration/counterparts.c \
	lib/migration/move.c \
	lib/migration/move.h \
	lib/migration/regions.c \
	lib/migration/regions.h \
	lib/migration/requests.c \
	lib/migration/shape.c
