libcore_la_SOURCES += \
	persistence/mysql/batch.c \
	persistence/mysql/connect.c \
	persistence/mysql/hosts.c \
	persistence/mysql/mysql.c \
	persistence/mysql/prepared.c \
	persistence/mysql/prepared.h \
	persistence/mysql/session.h
