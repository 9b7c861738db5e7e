libcore_la_SOURCES += \
	lib/rules/ballot.c \
	lib/rules/ballot.h \
	lib/rules/form.c \
	lib/rules/form.h \
	lib/rules/form_read.c \
	lib/rules/rules.c \
	lib/rules/rules.h \
	lib/rules/signing.c \
	lib/rules/signing.h
