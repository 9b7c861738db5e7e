libcore_la_SOURCES += \
	lib/approvals/access.c \
	lib/approvals/access.h \
	lib/approvals/form.c \
	lib/approvals/form.h \
	lib/approvals/form_check.c \
	lib/approvals/form_read.c \
	lib/approvals/offers.c \
	lib/approvals/offers.h \
	lib/approvals/rules.c \
	lib/approvals/rules.h
