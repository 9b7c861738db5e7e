libcore_la_SOURCES += \
	lib/pvm/draft.c \
	lib/pvm/executions.c \
	lib/pvm/link.c \
	lib/pvm/pvm.h
