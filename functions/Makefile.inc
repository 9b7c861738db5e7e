libcore_la_SOURCES += \
	functions/functions.h \
	functions/jira.h \
	functions/jira_issue.c \
	functions/log.c \
	functions/owners.c
