if HAVE_CMOCKA
check_PROGRAMS =
TESTS = $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = export OSFLOW_SOURCE_DIR='$(abs_top_srcdir)' OSFLOW_BUILD_DIR='$(abs_top_builddir)';

check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support/test.c tests/support/test.h
LDADD = tests/libsupport.la libcore.la $(CMOCKA_LIBS)

check_PROGRAMS += tests/basics/json_test
check_PROGRAMS += tests/basics/value_test
check_PROGRAMS += tests/basics/xml_test
endif
