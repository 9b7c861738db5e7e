# `make bench` runs them all; PEER is the command that tests/bench/leave.c describes. `make check` only builds them.
benchmarks = tests/bench/leave
benchmarks += tests/bench/fork_join
benchmarks += tests/bench/scale
benchmarks += tests/bench/tasks
benchmarks += tests/bench/timers
benchmarks += tests/bench/services
benchmarks += tests/bench/growth
benchmarks += tests/bench/bulk
benchmarks += tests/bench/approvals
benchmarks += tests/bench/import
benchmarks += tests/bench/workers
if HAVE_CURL
benchmarks += tests/bench/webhooks
endif
if HAVE_SERVER
benchmarks += tests/bench/http
benchmarks += tests/bench/pages
endif
EXTRA_DIST += tests/bench/program
EXTRA_PROGRAMS += $(benchmarks)
check_DATA += $(benchmarks)

check_LTLIBRARIES += tests/bench/libbench.la
tests_bench_libbench_la_SOURCES = tests/bench/bench.c tests/bench/bench.h tests/bench/workload.c tests/bench/workload.h
tests_bench_libbench_la_SOURCES += tests/bench/service.c tests/bench/service.h
bench_libraries = tests/bench/libbench.la tests/libsupport.la libosflow.la $(CMOCKA_LIBS) $(MYSQL_LIBS) $(SQLITE_LIBS)

tests_bench_leave_SOURCES = tests/bench/leave.c tests/bench/floor.c tests/bench/floor.h
tests_bench_leave_LDADD = $(bench_libraries)
tests_bench_services_LDADD = $(bench_libraries)
tests_bench_fork_join_LDADD = libosflow.la
tests_bench_timers_LDADD = $(bench_libraries)
tests_bench_growth_LDADD = $(bench_libraries)
tests_bench_bulk_LDADD = $(bench_libraries)
tests_bench_scale_LDADD = $(bench_libraries)
tests_bench_http_LDADD = $(bench_libraries)
tests_bench_pages_LDADD = $(bench_libraries)
tests_bench_approvals_LDADD = $(bench_libraries)
tests_bench_tasks_LDADD = $(bench_libraries)
tests_bench_import_LDADD = $(bench_libraries)
tests_bench_workers_LDADD = $(bench_libraries)
tests_bench_webhooks_LDADD = $(bench_libraries)

bench: all $(benchmarks)
	tests/bench/leave --peer '$(PEER)'
	for benchmark in $(benchmarks); do test $$benchmark = tests/bench/leave || $$benchmark || exit; done
	$(top_srcdir)/tests/bench/program $(abs_top_builddir)
