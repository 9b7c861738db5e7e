libcore_la_SOURCES += \
	lib/access/absences.c \
	lib/access/access.c \
	lib/access/access.h \
	lib/access/applicant.c \
	lib/access/applicant.h \
	lib/access/substitutes.c \
	lib/access/substitutes.h \
	lib/access/task_access.c \
	lib/access/task_access.h
