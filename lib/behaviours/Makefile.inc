libcore_la_SOURCES += \
	lib/behaviours/assignment.c \
	lib/behaviours/assignment.h \
	lib/behaviours/branches.c \
	lib/behaviours/branches.h \
	lib/behaviours/delegation.c \
	lib/behaviours/delegation.h \
	lib/behaviours/directions.c \
	lib/behaviours/engines.c \
	lib/behaviours/engines.h \
	lib/behaviours/formula.c \
	lib/behaviours/formula.h \
	lib/behaviours/letters.c \
	lib/behaviours/letters.h \
	lib/behaviours/members.c \
	lib/behaviours/members.h \
	lib/behaviours/objects.c \
	lib/behaviours/objects.h \
	lib/behaviours/read_delegate.c \
	lib/behaviours/timers.c \
	lib/behaviours/timers.h \
	lib/behaviours/typed.c
