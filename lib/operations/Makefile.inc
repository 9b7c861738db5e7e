libcore_la_SOURCES += \
	lib/operations/acting.c \
	lib/operations/call.c \
	lib/operations/definitions.c \
	lib/operations/deployments.c \
	lib/operations/diagrams.c \
	lib/operations/forms.c \
	lib/operations/forms.h \
	lib/operations/identities.c \
	lib/operations/jobs.c \
	lib/operations/offers.c \
	lib/operations/migrations.c \
	lib/operations/operation.h \
	lib/operations/overview.c \
	lib/operations/parameters.c \
	lib/operations/people.c \
	lib/operations/queries.c \
	lib/operations/reply.c \
	lib/operations/results.h \
	lib/operations/routing.c \
	lib/operations/signers.c \
	lib/operations/table.c \
	lib/operations/viewing.c
libcore_la_SOURCES += lib/operations/history.c lib/operations/tasks.c
