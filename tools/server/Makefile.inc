tools_osflow_SOURCES += tools/server/commands.c

if HAVE_SERVER
tools_osflow_LDADD += $(SERVER_LIBS)
tools_osflow_SOURCES += \
	tools/server/accounts.c \
	tools/server/connections.c \
	tools/server/exchange.c \
	tools/server/members.c \
	tools/server/metrics.c \
	tools/server/openapi.c \
	tools/server/origins.c \
	tools/server/pages.c \
	tools/server/passwords.c \
	tools/server/replies.c \
	tools/server/routes.c \
	tools/server/secrets.c \
	tools/server/secrets.h \
	tools/server/serve.c \
	tools/server/server.h \
	tools/server/sessions.c
nodist_tools_osflow_SOURCES += tools/console_files.c
endif

tools/console_files.c: $(top_srcdir)/tools/embed $(top_srcdir)/tools/console/Makefile.inc $(console_files)
	$(AM_V_GEN)$(MKDIR_P) tools && (cd $(top_srcdir) && $(SHELL) tools/embed osp_console_files $(console_files)) \
		>$@.new && mv $@.new $@
CLEANFILES += tools/console_files.c
EXTRA_DIST += $(console_files)
