libcore_la_SOURCES += \
	factory/database.c \
	factory/database.h \
	factory/database_deploy.c \
	factory/factories.c \
	factory/factories.h \
	factory/http.c \
	factory/location.c \
	factory/location.h \
	factory/workflow_list.c \
	factory/workflow_list.h
