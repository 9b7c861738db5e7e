libcore_la_SOURCES += \
	factory/bpmn/attributes.c \
	factory/bpmn/bpmn.h \
	factory/bpmn/calls.c \
	factory/bpmn/descriptor.c \
	factory/bpmn/ends.c \
	factory/bpmn/events.c \
	factory/bpmn/flow.c \
	factory/bpmn/flow.h \
	factory/bpmn/gateways.c \
	factory/bpmn/language.c \
	factory/bpmn/loops.c \
	factory/bpmn/migration.c \
	factory/bpmn/model.h \
	factory/bpmn/names.c \
	factory/bpmn/read_data.c \
	factory/bpmn/read_events.c \
	factory/bpmn/read_flows.c \
	factory/bpmn/read_forms.c \
	factory/bpmn/read_work.c \
	factory/bpmn/reader.c \
	factory/bpmn/reader.h \
	factory/bpmn/scopes.c \
	factory/bpmn/strays.c \
	factory/bpmn/tasks.c \
	factory/bpmn/timers.c \
	factory/bpmn/work.c
