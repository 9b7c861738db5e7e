if HAVE_CMOCKA
check_PROGRAMS =
TESTS = $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = export OSFLOW_SOURCE_DIR='$(abs_top_srcdir)' OSFLOW_BUILD_DIR='$(abs_top_builddir)' \
	CC='$(CC)' CFLAGS='$(CFLAGS)';

check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support/test.c tests/support/test.h
tests_libsupport_la_SOURCES += tests/support/mariadb.c tests/support/mariadb.h
tests_libsupport_la_SOURCES += tests/support/stores.c tests/support/stores.h
LDADD = tests/libsupport.la libcore.la $(CMOCKA_LIBS)

# Not in check_PROGRAMS, because it is no test itself.
EXTRA_PROGRAMS = tests/support/with_mariadb
check_DATA = tests/support/with_mariadb$(EXEEXT)
MOSTLYCLEANFILES = $(EXTRA_PROGRAMS)
tests_support_with_mariadb_SOURCES = tests/support/with_mariadb.c tests/support/mariadb.c
tests_support_with_mariadb_CFLAGS = $(AM_CFLAGS)
tests_support_with_mariadb_LDADD = $(MYSQL_LIBS)

check_PROGRAMS += tests/basics/json_test
check_PROGRAMS += tests/basics/value_test
check_PROGRAMS += tests/basics/xml_test
endif
