libcore_la_SOURCES += \
	lib/approvals/arrivals.c \
	lib/approvals/arrivals.h \
	lib/approvals/hooks.c \
	lib/approvals/hooks.h \
	lib/approvals/offers.c \
	lib/approvals/offers.h \
	lib/approvals/rule_table.c \
	lib/approvals/rule_table.h
