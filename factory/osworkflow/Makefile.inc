libcore_la_SOURCES += \
	factory/osworkflow/bindings.h \
	factory/osworkflow/progress.h
