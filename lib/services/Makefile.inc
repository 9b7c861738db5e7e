libcore_la_SOURCES += \
	lib/services/calendar.c lib/services/calendar.h \
	lib/services/duration.c lib/services/duration.h \
	lib/services/mail.c lib/services/mail.h \
	lib/services/zone.c lib/services/zone.h
