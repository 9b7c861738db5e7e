libcore_la_SOURCES += \
	lib/api/changes.c \
	lib/api/classes.c \
	lib/api/listeners.c \
	lib/api/reads.c \
	lib/api/variable_types.c \
	lib/api/workflows.c
