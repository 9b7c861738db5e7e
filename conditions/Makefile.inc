libcore_la_SOURCES += \
	conditions/conditions.h \
	conditions/group.c \
	conditions/jira.c \
	conditions/jira.h \
	conditions/steps.c
