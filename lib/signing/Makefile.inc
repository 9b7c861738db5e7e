libcore_la_SOURCES += \
	lib/signing/countersign.c \
	lib/signing/countersign.h \
	lib/signing/repeats.c \
	lib/signing/signers.c \
	lib/signing/signers.h \
	lib/signing/signers_view.c
