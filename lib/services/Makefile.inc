libcore_la_SOURCES += lib/services/directory.c
libcore_la_SOURCES += lib/services/directory.h
libcore_la_SOURCES += lib/services/identity.c
libcore_la_SOURCES += lib/services/identity.h
libcore_la_SOURCES += lib/services/identity_store.c
libcore_la_SOURCES += lib/services/inbox.c
libcore_la_SOURCES += lib/services/query.c
libcore_la_SOURCES += lib/services/query.h
libcore_la_SOURCES += lib/services/query_build.c
libcore_la_SOURCES += lib/services/query_find.c
libcore_la_SOURCES += lib/services/query_match.c
libcore_la_SOURCES += lib/services/query_match.h
libcore_la_SOURCES += \
	lib/services/calendar.c lib/services/calendar.h \
	lib/services/duration.c lib/services/duration.h \
	lib/services/mail.c lib/services/mail.h \
	lib/services/zone.c lib/services/zone.h
