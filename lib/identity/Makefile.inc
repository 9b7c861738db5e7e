libcore_la_SOURCES += \
	lib/identity/credentials.c \
	lib/identity/directory_call.c \
	lib/identity/directory_call.h \
	lib/identity/identity_store.c
