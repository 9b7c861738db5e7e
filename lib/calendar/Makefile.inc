libcore_la_SOURCES += \
	lib/calendar/calendar.c \
	lib/calendar/calendar.h \
	lib/calendar/calendar_settings.c \
	lib/calendar/calendar_settings.h \
	lib/calendar/cron.c \
	lib/calendar/cron.h \
	lib/calendar/duration.c \
	lib/calendar/duration.h \
	lib/calendar/zone.c \
	lib/calendar/zone.h
