soak_fixture = tests/stores/fixture.c tests/stores/fixture.h tests/soak/soak.c tests/soak/soak.h
soak_load = tests/soak/soak.c tests/soak/ledger.c tests/soak/ledger.h tests/soak/load.c tests/soak/load.h

check_PROGRAMS += tests/soak/crash_test
tests_soak_crash_test_SOURCES = tests/soak/crash_test.c $(soak_load)
check_PROGRAMS += tests/soak/outage_test
tests_soak_outage_test_SOURCES = tests/soak/outage_test.c $(soak_fixture)
check_PROGRAMS += tests/soak/race_test
tests_soak_race_test_SOURCES = tests/soak/race_test.c $(soak_fixture)

# `make check` only builds this one.
EXTRA_PROGRAMS += tests/soak/galera_test
check_DATA += tests/soak/galera_test$(EXEEXT)
tests_soak_galera_test_SOURCES = tests/soak/galera_test.c tests/support/galera.c tests/support/galera.h $(soak_load)

# The long versions. `make soak SEED=7` draws other moments.
SEED = 1
soaks = tests/soak/race_test tests/soak/crash_test tests/soak/galera_test
soaks += tests/faults/sweep_test tests/properties/walks_test tests/migration/migration_test
soak: $(soaks)
	for soak in $(soaks); do OSFLOW_SOAK=1 OSFLOW_SEED='$(SEED)' OSFLOW_SOURCE_DIR='$(abs_top_srcdir)' $$soak || exit; done
