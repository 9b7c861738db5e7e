libcore_la_SOURCES += \
	factory/jpdl3/actions.c \
	factory/jpdl3/actions.h \
	factory/jpdl3/archive.c \
	factory/jpdl3/archive.h \
	factory/jpdl3/flow.c \
	factory/jpdl3/flow.h \
	factory/jpdl3/forks.c \
	factory/jpdl3/identity.c \
	factory/jpdl3/identity.h \
	factory/jpdl3/jpdl3.h \
	factory/jpdl3/language.c \
	factory/jpdl3/model.h \
	factory/jpdl3/nodes.c \
	factory/jpdl3/nodes.h \
	factory/jpdl3/objects.c \
	factory/jpdl3/objects.h \
	factory/jpdl3/objects_tasks.c \
	factory/jpdl3/read_actions.c \
	factory/jpdl3/read_basics.c \
	factory/jpdl3/read_tasks.c \
	factory/jpdl3/reader.c \
	factory/jpdl3/reader.h \
	factory/jpdl3/scripts.c \
	factory/jpdl3/scripts.h \
	factory/jpdl3/subprocess.c \
	factory/jpdl3/tasks.c \
	factory/jpdl3/tasks.h
