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
libcore_la_SOURCES += lib/services/query_forms.c
libcore_la_SOURCES += lib/services/query_forms.h
libcore_la_SOURCES += lib/services/query_match.c
libcore_la_SOURCES += lib/services/query_match.h
libcore_la_SOURCES += lib/services/calendar.c
libcore_la_SOURCES += lib/services/calendar.h
libcore_la_SOURCES += lib/services/calendar_settings.c
libcore_la_SOURCES += lib/services/cron.c
libcore_la_SOURCES += lib/services/cron.h
libcore_la_SOURCES += lib/services/duration.c
libcore_la_SOURCES += lib/services/duration.h
libcore_la_SOURCES += lib/services/executor.c
libcore_la_SOURCES += lib/services/job.c
libcore_la_SOURCES += lib/services/job.h
libcore_la_SOURCES += lib/services/job_delivery.c
libcore_la_SOURCES += lib/services/job_delivery.h
libcore_la_SOURCES += lib/services/job_requests.c
libcore_la_SOURCES += lib/services/job_serve.c
libcore_la_SOURCES += lib/services/job_settings.c
libcore_la_SOURCES += lib/services/job_settings.h
libcore_la_SOURCES += lib/services/mail.c
libcore_la_SOURCES += lib/services/mail.h
libcore_la_SOURCES += lib/services/mail_message.c
libcore_la_SOURCES += lib/services/webhook.c
libcore_la_SOURCES += lib/services/webhook.h
libcore_la_SOURCES += lib/services/zone.c
libcore_la_SOURCES += lib/services/zone.h
libcore_la_SOURCES += \
	lib/services/attachment.c lib/services/attachment.h \
	lib/services/credentials.c \
	lib/services/feed.c \
	lib/services/history.c lib/services/history.h \
	lib/services/subscriptions.c \
	lib/services/subscriptions.h \
	lib/services/task_access.c lib/services/task_access.h \
	lib/services/task_changes.c \
	lib/services/task_changes.h \
	lib/services/task_details.c
