if HAVE_CMOCKA
check_PROGRAMS =
TESTS = $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = export OSFLOW_SOURCE_DIR='$(abs_top_srcdir)' OSFLOW_BUILD_DIR='$(abs_top_builddir)' \
	CC='$(CC)' CFLAGS='$(CFLAGS)' PYTHONDONTWRITEBYTECODE=1;

check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support/test.c tests/support/test.h
tests_libsupport_la_SOURCES += tests/support/mariadb.c tests/support/mariadb.h
tests_libsupport_la_SOURCES += tests/support/server.c tests/support/server.h
tests_libsupport_la_SOURCES += tests/support/proxy.c tests/support/proxy.h
tests_libsupport_la_SOURCES += tests/support/stores.c tests/support/stores.h
tests_libsupport_la_SOURCES += tests/support/engine.c tests/support/engine.h tests/support/descriptors.h
tests_libsupport_la_SOURCES += tests/program/shell.c tests/program/shell.h
LDADD = tests/libsupport.la libcore.la $(CMOCKA_LIBS)

# Not in check_PROGRAMS, because it is no test itself.
EXTRA_PROGRAMS = tests/support/with_mariadb
check_DATA = tests/support/with_mariadb$(EXEEXT)
MOSTLYCLEANFILES = $(EXTRA_PROGRAMS)
tests_support_with_mariadb_SOURCES = tests/support/with_mariadb.c tests/support/mariadb.c tests/support/server.c
tests_support_with_mariadb_CFLAGS = $(AM_CFLAGS)
tests_support_with_mariadb_LDADD = $(MYSQL_LIBS)

if HAVE_POSTGRESQL
tests_libsupport_la_SOURCES += tests/support/postgresql.c tests/support/postgresql.h
tests_libsupport_la_LIBADD = $(PQ_LIBS)
EXTRA_PROGRAMS += tests/support/with_postgresql
check_DATA += tests/support/with_postgresql$(EXEEXT)
tests_support_with_postgresql_SOURCES = tests/support/with_postgresql.c tests/support/postgresql.c tests/support/server.c
tests_support_with_postgresql_CFLAGS = $(AM_CFLAGS)
tests_support_with_postgresql_LDADD = $(PQ_LIBS)
check_PROGRAMS += tests/stores/postgresql_test
tests_stores_postgresql_test_SOURCES = tests/stores/postgresql_test.c tests/stores/fixture.c tests/stores/fixture.h
endif

TESTS += tests/release/install_test tests/release/manual_test.py
EXTRA_DIST += tests/check-layers
EXTRA_DIST += tests/release/install_test tests/release/manual_test.py
check_PROGRAMS += tests/program/arguments_test
check_PROGRAMS += tests/program/call_test
check_PROGRAMS += tests/program/commands_test
check_PROGRAMS += tests/program/graph_test
check_PROGRAMS += tests/program/samples_test
signing_fixture = tests/approvals/signing.c tests/approvals/signing.h
check_PROGRAMS += tests/approvals/signers_test
tests_approvals_signers_test_SOURCES = tests/approvals/signers_test.c $(signing_fixture)
check_PROGRAMS += tests/approvals/ballots_test
tests_approvals_ballots_test_SOURCES = tests/approvals/ballots_test.c $(signing_fixture)
access_fixture = tests/access/fixture.c tests/access/fixture.h
check_PROGRAMS += tests/access/access_test
tests_access_access_test_SOURCES = tests/access/access_test.c $(access_fixture)
check_PROGRAMS += tests/access/forms_test
tests_access_forms_test_SOURCES = tests/access/forms_test.c $(access_fixture)
check_PROGRAMS += tests/access/applicant_test
tests_access_applicant_test_SOURCES = tests/access/applicant_test.c $(access_fixture)
check_PROGRAMS += tests/basics/json_test
check_PROGRAMS += tests/diagram/diagram_test
check_PROGRAMS += tests/diagram/nesting_test
check_PROGRAMS += tests/osworkflow/check_test
check_PROGRAMS += tests/osworkflow/jira_test
check_PROGRAMS += tests/osworkflow/oddities_test
check_PROGRAMS += tests/basics/value_test
check_PROGRAMS += tests/basics/xml_test

check_PROGRAMS += tests/expressions/bindings_test
configuration_fixture = tests/configuration/fixture.c tests/configuration/fixture.h
check_PROGRAMS += tests/configuration/catalog_test
tests_configuration_catalog_test_SOURCES = tests/configuration/catalog_test.c $(configuration_fixture)
check_PROGRAMS += tests/configuration/log_test
tests_configuration_log_test_SOURCES = tests/configuration/log_test.c $(configuration_fixture)
check_PROGRAMS += tests/configuration/reload_test
tests_configuration_reload_test_SOURCES = tests/configuration/reload_test.c $(configuration_fixture)
check_PROGRAMS += tests/configuration/settings_test
tests_configuration_settings_test_SOURCES = tests/configuration/settings_test.c $(configuration_fixture)
if HAVE_CURL
check_PROGRAMS += tests/configuration/http_test
tests_configuration_http_test_SOURCES = tests/configuration/http_test.c $(configuration_fixture)
endif

# A plug-in calls the shared library, so its test links that too.
check_LTLIBRARIES += docs/examples/plugin.la
docs_examples_plugin_la_SOURCES = docs/examples/plugin.c
docs_examples_plugin_la_LDFLAGS = -module -avoid-version -rpath /nowhere
docs_examples_plugin_la_LIBADD = libosflow.la
check_PROGRAMS += tests/configuration/plugin_test
tests_configuration_plugin_test_CPPFLAGS = $(AM_CPPFLAGS) $(test_defines)
# clang-tidy needs these too.
test_defines = \
	-DEXAMPLE_PLUGIN='"$(abs_top_builddir)/docs/examples/.libs/plugin.so"' \
	-DNOT_A_PLUGIN='"$(abs_top_builddir)/.libs/libosflow.so"'
tests_configuration_plugin_test_LDADD = tests/libsupport.la libosflow.la $(CMOCKA_LIBS)
EXTRA_tests_configuration_plugin_test_DEPENDENCIES = docs/examples/plugin.la

expression_host = tests/expressions/host.c tests/expressions/host.h
check_PROGRAMS += tests/expressions/java_test
tests_expressions_java_test_SOURCES = tests/expressions/java_test.c $(expression_host)
check_PROGRAMS += tests/expressions/juel_test
tests_expressions_juel_test_SOURCES = tests/expressions/juel_test.c $(expression_host)
check_PROGRAMS += tests/expressions/library_test
tests_expressions_library_test_SOURCES = tests/expressions/library_test.c $(expression_host)
check_PROGRAMS += tests/expressions/limits_test
tests_expressions_limits_test_SOURCES = tests/expressions/limits_test.c $(expression_host)
check_PROGRAMS += tests/commands/commands_test
check_PROGRAMS += tests/commands/sharing_test
tests_commands_sharing_test_SOURCES = tests/commands/sharing_test.c tests/stores/fixture.c tests/stores/fixture.h
check_PROGRAMS += tests/services/query_agreement_test
check_PROGRAMS += tests/services/services_test
jpdl4_fixture = tests/jpdl4/fixture.c tests/jpdl4/fixture.h
check_PROGRAMS += tests/jpdl4/flow_test
tests_jpdl4_flow_test_SOURCES = tests/jpdl4/flow_test.c $(jpdl4_fixture)
check_PROGRAMS += tests/jpdl4/work_test
tests_jpdl4_work_test_SOURCES = tests/jpdl4/work_test.c $(jpdl4_fixture)
check_PROGRAMS += tests/bpmn/flow_test
tests_bpmn_flow_test_SOURCES = tests/bpmn/flow_test.c tests/bpmn/fixture.h $(jpdl4_fixture)
check_PROGRAMS += tests/bpmn/work_test
tests_bpmn_work_test_SOURCES = tests/bpmn/work_test.c tests/bpmn/fixture.h $(jpdl4_fixture)
check_PROGRAMS += tests/jobs/calendar_test
check_PROGRAMS += tests/jobs/jobs_test
if HAVE_CURL
check_PROGRAMS += tests/jobs/mail_test
endif
EXTRA_DIST += tests/jobs/fixture.h tests/jobs/mail_server.py
check_PROGRAMS += tests/pvm/delegation_test
check_PROGRAMS += tests/pvm/extension_test
check_PROGRAMS += tests/pvm/pvm_test
check_PROGRAMS += tests/pvm/scripts_test
check_PROGRAMS += tests/migration/migration_test
tests_migration_migration_test_SOURCES = tests/migration/migration_test.c tests/migration/random.c \
	tests/migration/random.h tests/properties/definitions.c tests/soak/soak.c $(random_walk)
check_PROGRAMS += tests/records/images_test
check_PROGRAMS += tests/approvals/people_test
check_PROGRAMS += tests/services/history_test
tests_services_history_test_SOURCES = tests/services/history_test.c tests/stores/fixture.c tests/stores/fixture.h
check_PROGRAMS += tests/services/tasks_test
tests_services_tasks_test_SOURCES = tests/services/tasks_test.c tests/stores/fixture.c tests/stores/fixture.h
check_PROGRAMS += tests/transfer/import_test
check_PROGRAMS += tests/formats/samples_test
tests_formats_samples_test_SOURCES = tests/formats/samples_test.c tests/stores/fixture.c tests/stores/fixture.h
EXTRA_DIST += tests/formats/1 tests/formats/definitions tests/formats/make-samples
check_PROGRAMS += tests/transfer/transfer_test
tests_transfer_transfer_test_SOURCES = tests/transfer/transfer_test.c tests/stores/fixture.c tests/stores/fixture.h
EXTRA_DIST += tests/transfer/osworkflow.sql
check_PROGRAMS += tests/jpdl3/language_test
check_PROGRAMS += tests/osworkflow/handlers_test
check_PROGRAMS += tests/osworkflow/language_test
check_PROGRAMS += tests/stores/driver_test
tests_stores_driver_test_SOURCES = tests/stores/driver_test.c tests/stores/fixture.c tests/stores/fixture.h
check_PROGRAMS += tests/stores/sql_test
tests_stores_sql_test_SOURCES = tests/stores/sql_test.c tests/stores/fixture.c tests/stores/fixture.h
check_PROGRAMS += tests/stores/store_test
tests_stores_store_test_SOURCES = tests/stores/store_test.c tests/stores/fixture.c tests/stores/fixture.h

include tests/bench/Makefile.inc
include tests/server/Makefile.inc
include tests/console/Makefile.inc
include tests/soak/Makefile.inc

check_PROGRAMS += tests/approvals/routing_test
check_PROGRAMS += tests/properties/returns_test
tests_properties_returns_test_SOURCES = tests/properties/returns_test.c tests/properties/plans.c \
	tests/properties/plans.h tests/properties/walk.c tests/soak/soak.c
include tests/fuzz/Makefile.inc
endif
