libcore_la_SOURCES += \
	lib/definitions/catalog.c \
	lib/definitions/catalog.h \
	lib/definitions/definition.c \
	lib/definitions/definition.h \
	lib/definitions/lint.c \
	lib/definitions/lint.h \
	lib/definitions/registry.c \
	lib/definitions/registry.h \
	lib/definitions/shelf.c \
	lib/definitions/shelf.h
