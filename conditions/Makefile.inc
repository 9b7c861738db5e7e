libcore_la_SOURCES += \
	conditions/conditions.h \
	conditions/group.c \
	conditions/steps.c
