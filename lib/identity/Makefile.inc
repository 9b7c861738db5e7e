libcore_la_SOURCES += \
	lib/identity/credentials.c \
	lib/identity/identity_store.c
