libcore_la_SOURCES += \
	lib/returning/detour.c \
	lib/returning/detour.h \
	lib/returning/difference.c \
	lib/returning/difference.h \
	lib/returning/resubmit.c \
	lib/returning/return.c \
	lib/returning/routing.h \
	lib/returning/targets.c \
	lib/returning/targets.h \
	lib/returning/tracing.c \
	lib/returning/tracing.h \
	lib/returning/trail.c \
	lib/returning/trail.h \
	lib/returning/undo.c \
	lib/returning/undo.h \
	lib/returning/withdraw.c
