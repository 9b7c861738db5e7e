bin_PROGRAMS = tools/osflow
tools_osflow_LDADD = libosflow.la
tools_osflow_SOURCES = \
	tools/arguments.c \
	tools/batch.c \
	tools/check.c \
	tools/content.c \
	tools/deploy.c \
	tools/graph.c \
	tools/data.c \
	tools/help.c \
	tools/init.c \
	tools/main.c \
	tools/program.h \
	tools/render.c \
	tools/terminal.c \
	tools/terminal.h \
	tools/verbs.c \
	tools/worker.c

# What `osflow init` writes.
samples = $(top_srcdir)/etc/osworkflow.xml $(top_srcdir)/etc/workflows.xml $(top_srcdir)/etc/leave.xml
nodist_tools_osflow_SOURCES = tools/samples.c
tools/samples.c: $(top_srcdir)/tools/embed $(samples)
	$(AM_V_GEN)$(MKDIR_P) tools && $(SHELL) $(top_srcdir)/tools/embed osp_samples $(samples) >$@.new && mv $@.new $@
CLEANFILES += tools/samples.c
EXTRA_DIST += tools/embed
