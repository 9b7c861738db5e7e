libcore_la_SOURCES += \
	factory/jpdl4/activities.c \
	factory/jpdl4/attributes.c \
	factory/jpdl4/branches.c \
	factory/jpdl4/descriptor.c \
	factory/jpdl4/flow.c \
	factory/jpdl4/flow.h \
	factory/jpdl4/jpdl4.h \
	factory/jpdl4/language.c \
	factory/jpdl4/migration.c \
	factory/jpdl4/mail.c \
	factory/jpdl4/model.h \
	factory/jpdl4/names.c \
	factory/jpdl4/query.c \
	factory/jpdl4/read_events.c \
	factory/jpdl4/reader.c \
	factory/jpdl4/reader.h \
	factory/jpdl4/scope.c \
	factory/jpdl4/strays.c \
	factory/jpdl4/sub_process.c \
	factory/jpdl4/task.c \
	factory/jpdl4/transitions.c \
	factory/jpdl4/work.c
