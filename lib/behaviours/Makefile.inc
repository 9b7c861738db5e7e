libcore_la_SOURCES += \
	lib/behaviours/assignment.c \
	lib/behaviours/assignment.h \
	lib/behaviours/branches.c \
	lib/behaviours/branches.h \
	lib/behaviours/delegation.c \
	lib/behaviours/delegation.h \
	lib/behaviours/directions.c \
	lib/behaviours/engines.c \
	lib/behaviours/engines.h \
	lib/behaviours/execution.c \
	lib/behaviours/execution.h \
	lib/behaviours/formula.c \
	lib/behaviours/formula.h \
	lib/behaviours/letters.c \
	lib/behaviours/letters.h \
	lib/behaviours/members.c \
	lib/behaviours/members.h \
	lib/behaviours/objects.c \
	lib/behaviours/objects.h \
	lib/behaviours/read_delegate.c \
	lib/behaviours/task_facts.c \
	lib/behaviours/task_facts.h \
	lib/behaviours/timers.c \
	lib/behaviours/timers.h \
	lib/behaviours/typed.c \
	lib/behaviours/xpath.c

if HAVE_LUA
libcore_la_SOURCES += \
	lib/behaviours/lua_engine.c \
	lib/behaviours/lua_sandbox.c \
	lib/behaviours/lua_session.h \
	lib/behaviours/lua_values.c
endif
