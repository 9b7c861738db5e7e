if HAVE_POSTGRESQL
libcore_la_SOURCES += \
	persistence/postgresql/connect.c \
	persistence/postgresql/pipeline.c \
	persistence/postgresql/postgresql.c \
	persistence/postgresql/session.h \
	persistence/postgresql/values.c
endif
