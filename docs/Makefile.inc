dist_man_MANS = docs/man/osflow.3 docs/man/osworkflow.xml.5
EXTRA_DIST += docs/man/make-osflow.1

# By pattern and not by folder, which would take along what is built there.
pages = $(top_srcdir)/docs/*.md $(top_srcdir)/docs/*.png
examples = $(top_srcdir)/docs/examples/*.c $(top_srcdir)/docs/examples/*.py $(top_srcdir)/docs/examples/*.xml
EXTRA_DIST += $(pages) $(examples)
dist_doc_DATA = CHANGELOG.md README.md

man1dir = $(mandir)/man1
completiondir = $(datadir)/bash-completion/completions
EXTRA_DIST += tools/completion.bash

install-data-local: tools/osflow$(EXEEXT)
	$(MKDIR_P) $(DESTDIR)$(docdir)/docs/examples $(DESTDIR)$(completiondir)
	$(INSTALL_DATA) $(pages) $(DESTDIR)$(docdir)/docs
	$(INSTALL_DATA) $(examples) $(DESTDIR)$(docdir)/docs/examples
	$(INSTALL_DATA) $(top_srcdir)/tools/completion.bash $(DESTDIR)$(completiondir)/osflow
if !CROSS_COMPILING
	$(MKDIR_P) $(DESTDIR)$(man1dir)
	$(SHELL) $(top_srcdir)/docs/man/make-osflow.1 tools/osflow >$(DESTDIR)$(man1dir)/osflow.1
	chmod 644 $(DESTDIR)$(man1dir)/osflow.1
endif

uninstall-local:
	rm -rf $(DESTDIR)$(docdir)/docs $(DESTDIR)$(completiondir)/osflow $(DESTDIR)$(man1dir)/osflow.1
