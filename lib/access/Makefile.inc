libcore_la_SOURCES += \
	lib/access/absences.c \
	lib/access/access.c \
	lib/access/access.h \
	lib/access/applicant.c \
	lib/access/applicant.h \
	lib/access/assignees.c \
	lib/access/assignees.h \
	lib/access/bars.c \
	lib/access/bars.h \
	lib/access/form_check.c \
	lib/access/form_check.h \
	lib/access/participants.c \
	lib/access/participants.h \
	lib/access/substitutes.c \
	lib/access/substitutes.h \
	lib/access/task_access.c \
	lib/access/task_access.h
