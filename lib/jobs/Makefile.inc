libcore_la_SOURCES += \
	lib/jobs/executor.c \
	lib/jobs/job.c \
	lib/jobs/job.h \
	lib/jobs/job_delivery.c \
	lib/jobs/job_delivery.h \
	lib/jobs/job_requests.c \
	lib/jobs/job_serve.c \
	lib/jobs/job_settings.c \
	lib/jobs/job_settings.h \
	lib/jobs/mail.c \
	lib/jobs/mail.h \
	lib/jobs/mail_message.c \
	lib/jobs/subscriptions.c \
	lib/jobs/subscriptions.h \
	lib/jobs/webhook.c \
	lib/jobs/webhook.h
