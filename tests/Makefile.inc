if HAVE_CMOCKA
check_PROGRAMS =
TESTS = $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = export OSFLOW_SOURCE_DIR='$(abs_top_srcdir)' OSFLOW_BUILD_DIR='$(abs_top_builddir)' \
	CC='$(CC)' CFLAGS='$(CFLAGS)';

check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support/test.c tests/support/test.h
tests_libsupport_la_SOURCES += tests/support/mariadb.c tests/support/mariadb.h
tests_libsupport_la_SOURCES += tests/support/stores.c tests/support/stores.h
tests_libsupport_la_SOURCES += tests/program/shell.c tests/program/shell.h
LDADD = tests/libsupport.la libcore.la $(CMOCKA_LIBS)

# Not in check_PROGRAMS, because it is no test itself.
EXTRA_PROGRAMS = tests/support/with_mariadb
check_DATA = tests/support/with_mariadb$(EXEEXT)
MOSTLYCLEANFILES = $(EXTRA_PROGRAMS)
tests_support_with_mariadb_SOURCES = tests/support/with_mariadb.c tests/support/mariadb.c
tests_support_with_mariadb_CFLAGS = $(AM_CFLAGS)
tests_support_with_mariadb_LDADD = $(MYSQL_LIBS)

check_PROGRAMS += tests/program/arguments_test
check_PROGRAMS += tests/program/call_test
check_PROGRAMS += tests/program/commands_test
check_PROGRAMS += tests/program/samples_test
check_PROGRAMS += tests/basics/json_test
check_PROGRAMS += tests/basics/value_test
check_PROGRAMS += tests/basics/xml_test

check_PROGRAMS += tests/expressions/bindings_test
expression_host = tests/expressions/host.c tests/expressions/host.h
check_PROGRAMS += tests/expressions/java_test
tests_expressions_java_test_SOURCES = tests/expressions/java_test.c $(expression_host)
check_PROGRAMS += tests/expressions/juel_test
tests_expressions_juel_test_SOURCES = tests/expressions/juel_test.c $(expression_host)
check_PROGRAMS += tests/expressions/library_test
tests_expressions_library_test_SOURCES = tests/expressions/library_test.c $(expression_host)
check_PROGRAMS += tests/expressions/limits_test
tests_expressions_limits_test_SOURCES = tests/expressions/limits_test.c $(expression_host)
check_PROGRAMS += tests/stores/driver_test
tests_stores_driver_test_SOURCES = tests/stores/driver_test.c tests/stores/fixture.c tests/stores/fixture.h
check_PROGRAMS += tests/stores/sql_test
tests_stores_sql_test_SOURCES = tests/stores/sql_test.c tests/stores/fixture.c tests/stores/fixture.h
check_PROGRAMS += tests/stores/store_test
tests_stores_store_test_SOURCES = tests/stores/store_test.c tests/stores/fixture.c tests/stores/fixture.h
endif
