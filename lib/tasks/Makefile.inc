libcore_la_SOURCES += \
	lib/tasks/attachment.c \
	lib/tasks/attachment.h \
	lib/tasks/copies.c \
	lib/tasks/copies.h \
	lib/tasks/handover.c \
	lib/tasks/handover.h \
	lib/tasks/inbox.c \
	lib/tasks/notices.c \
	lib/tasks/notices.h \
	lib/tasks/overdue.c \
	lib/tasks/overdue.h \
	lib/tasks/task_changes.c \
	lib/tasks/task_changes.h \
	lib/tasks/task_details.c
