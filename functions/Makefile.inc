libcore_la_SOURCES += \
	functions/email.c \
	functions/functions.h \
	functions/jira.h \
	functions/jira_issue.c \
	functions/jobs.h \
	functions/log.c \
	functions/owners.c \
	functions/schedule.c \
	functions/webhook.c
