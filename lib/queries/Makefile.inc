libcore_la_SOURCES += \
	lib/queries/query.c \
	lib/queries/query.h \
	lib/queries/query_build.c \
	lib/queries/query_find.c \
	lib/queries/query_forms.c \
	lib/queries/query_forms.h \
	lib/queries/query_match.c \
	lib/queries/query_match.h
