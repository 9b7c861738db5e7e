libcore_la_SOURCES += \
	lib/approvals/rules.c \
	lib/approvals/rules.h
