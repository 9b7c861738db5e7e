libcore_la_SOURCES += \
	lib/approvals/absences.c \
	lib/approvals/access.c \
	lib/approvals/access.h \
	lib/approvals/arrivals.c \
	lib/approvals/arrivals.h \
	lib/approvals/copies.c \
	lib/approvals/copies.h \
	lib/approvals/form.c \
	lib/approvals/form.h \
	lib/approvals/form_check.c \
	lib/approvals/form_read.c \
	lib/approvals/handover.c \
	lib/approvals/handover.h \
	lib/approvals/notices.c \
	lib/approvals/notices.h \
	lib/approvals/offers.c \
	lib/approvals/offers.h \
	lib/approvals/overdue.c \
	lib/approvals/overdue.h \
	lib/approvals/substitutes.c \
	lib/approvals/substitutes.h \
	lib/approvals/rules.c \
	lib/approvals/rules.h
libcore_la_SOURCES += \
	lib/approvals/ballot.c \
	lib/approvals/ballot.h \
	lib/approvals/countersign.c \
	lib/approvals/countersign.h \
	lib/approvals/repeats.c \
	lib/approvals/signers.c \
	lib/approvals/signers.h \
	lib/approvals/signers_view.c \
	lib/approvals/signing.c \
	lib/approvals/signing.h
libcore_la_SOURCES += \
	lib/approvals/detour.c \
	lib/approvals/detour.h \
	lib/approvals/difference.c \
	lib/approvals/difference.h \
	lib/approvals/resubmit.c \
	lib/approvals/return.c \
	lib/approvals/routing.h \
	lib/approvals/targets.c \
	lib/approvals/targets.h \
	lib/approvals/tracing.c \
	lib/approvals/tracing.h \
	lib/approvals/trail.c \
	lib/approvals/trail.h \
	lib/approvals/undo.c \
	lib/approvals/undo.h \
	lib/approvals/withdraw.c
