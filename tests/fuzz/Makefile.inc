fuzz_seeds = tests/fuzz/seeds.c tests/fuzz/seeds.h
random_walk = tests/properties/walk.c tests/properties/walk.h
fuzz_targets = tests/fuzz/targets.c tests/fuzz/targets.h tests/fuzz/text.c tests/fuzz/engine.c $(fuzz_seeds) $(random_walk)
EXTRA_DIST += tests/fuzz/seeds

check_PROGRAMS += tests/faults/sweep_test
tests_faults_sweep_test_SOURCES = tests/faults/sweep_test.c tests/faults/faulty.c tests/faults/faulty.h \
	tests/soak/soak.c $(fuzz_seeds)
check_PROGRAMS += tests/properties/walks_test
tests_properties_walks_test_SOURCES = tests/properties/walks_test.c tests/properties/definitions.c \
	tests/properties/definitions.h tests/soak/soak.c $(random_walk)
check_PROGRAMS += tests/faults/limits_test
check_PROGRAMS += tests/fuzz/replay_test
tests_fuzz_replay_test_SOURCES = tests/fuzz/replay_test.c $(fuzz_targets)

# For a tree configured with CC=clang CFLAGS='-O1 -g -fsanitize=address,undefined,fuzzer-no-link'.
EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(fuzz_targets)
tests_fuzz_fuzzer_LDFLAGS = -XCClinker -fsanitize=fuzzer
tests_fuzz_fuzzer_LDADD = libcore.la

FUZZ_SECONDS = 30
FUZZ_TARGETS = $$(ls '$(top_srcdir)/tests/fuzz/seeds')
fuzz: tests/fuzz/fuzzer$(EXEEXT)
	for target in $(FUZZ_TARGETS); do \
		mkdir -p fuzzing/$$target && \
		OSFLOW_SOURCE_DIR='$(abs_top_srcdir)' OSFLOW_FUZZ=$$target UBSAN_OPTIONS=halt_on_error=1 tests/fuzz/fuzzer \
			-max_total_time=$(FUZZ_SECONDS) -timeout=120 -artifact_prefix=fuzzing/$$target- \
			fuzzing/$$target '$(top_srcdir)/tests/fuzz/seeds/'$$target || exit; \
	done
