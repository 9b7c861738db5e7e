libcore_la_SOURCES += \
	factory/osworkflow/action.c \
	factory/osworkflow/action.h \
	factory/osworkflow/attributes.c \
	factory/osworkflow/behaviours.c \
	factory/osworkflow/bindings.h \
	factory/osworkflow/calls.c \
	factory/osworkflow/calls.h \
	factory/osworkflow/language.c \
	factory/osworkflow/migration.c \
	factory/osworkflow/model.h \
	factory/osworkflow/objects.c \
	factory/osworkflow/objects.h \
	factory/osworkflow/objects_properties.c \
	factory/osworkflow/osworkflow.h \
	factory/osworkflow/progress.h \
	factory/osworkflow/read_actions.c \
	factory/osworkflow/read_calls.c \
	factory/osworkflow/reader.c \
	factory/osworkflow/reader.h \
	factory/osworkflow/script.c \
	factory/osworkflow/template.c \
	factory/osworkflow/votes.c \
	factory/osworkflow/warnings.c
