ACLOCAL_AMFLAGS = -I build-aux/m4

AM_CPPFLAGS = -include $(top_builddir)/config.h -I$(top_srcdir) -I$(top_srcdir)/lib/include \
	-DOSF_SYSCONFDIR='"$(sysconfdir)/osflow"' \
	$(XML_CFLAGS) $(ZIP_CFLAGS) $(CURL_CFLAGS) $(LOG4C_CFLAGS) $(LUA_CFLAGS) \
	$(JANSSON_CFLAGS) $(SQLITE_CFLAGS) $(MYSQL_CFLAGS) $(PQ_CFLAGS) $(SERVER_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden -fno-semantic-interposition $(SPEED_CFLAGS) \
	-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings \
	-Wstrict-prototypes -Wmissing-prototypes -Wno-unused-parameter $(WERROR)

# Only libosflow, which has link flags of its own, is worth the time of optimising across files.
AM_LDFLAGS = -fno-lto

# The library is built once as libcore, which lets the tests reach what libosflow hides.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =
libcore_la_LIBADD = $(XML_LIBS) $(ZIP_LIBS) $(LOG4C_LIBS) $(LUA_LIBS) $(JANSSON_LIBS) $(SQLITE_LIBS) $(MYSQL_LIBS) -lm

lib_LTLIBRARIES = libosflow.la
libosflow_la_SOURCES =
libosflow_la_LIBADD = libcore.la
libosflow_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,-Bsymbolic-functions \
	-Wl,--version-script=$(top_srcdir)/lib/libosflow.sym
EXTRA_libosflow_la_DEPENDENCIES = lib/libosflow.sym

pkgconfig_DATA = lib/osflow.pc
EXTRA_DIST = .clang-format .clang-tidy LICENSE bootstrap lib/libosflow.sym ruff.toml
EXTRA_DIST += debian
CLEANFILES =

include lib/include/Makefile.inc
include lib/basics/Makefile.inc
include lib/records/Makefile.inc
include lib/expressions/Makefile.inc
include lib/definitions/Makefile.inc
include lib/kernel/Makefile.inc
include lib/commands/Makefile.inc
include lib/calendar/Makefile.inc
include lib/identity/Makefile.inc
include lib/queries/Makefile.inc
include lib/history/Makefile.inc
include lib/jobs/Makefile.inc
include lib/behaviours/Makefile.inc
include lib/rules/Makefile.inc
include lib/access/Makefile.inc
include lib/tasks/Makefile.inc
include lib/signing/Makefile.inc
include lib/returning/Makefile.inc
include lib/approvals/Makefile.inc
include lib/migration/Makefile.inc
include lib/pvm/Makefile.inc
include lib/transfer/Makefile.inc
include lib/configuration/Makefile.inc
include lib/api/Makefile.inc
include lib/diagram/Makefile.inc
include lib/operations/Makefile.inc
include factory/Makefile.inc
include factory/bpmn/Makefile.inc
include factory/jpdl4/Makefile.inc
include factory/osworkflow/Makefile.inc
include factory/jpdl3/Makefile.inc
include persistence/Makefile.inc
include persistence/memory/Makefile.inc
include conditions/Makefile.inc
include functions/Makefile.inc
include tools/Makefile.inc
include tools/console/Makefile.inc
include tools/server/Makefile.inc
include etc/Makefile.inc
include docs/Makefile.inc
include tests/Makefile.inc

# `make lint` checks every C file and script; `make tidy c_files=lib/basics/map.c` only those named.
source_folders = conditions docs factory functions lib persistence tests tools
c_files = $$(find $(source_folders) -name '*.[ch]' | sort)
shell_files = $$(grep -rlE '^\#!.*[/ ](ba)?sh$$' bootstrap .ci $(source_folders)) tools/completion.bash

lint: layers-check format-check shell-check console-check python-check tidy

layers-check:
	cd $(top_srcdir) && tests/check-layers

format-check:
	cd $(top_srcdir) && clang-format --dry-run --Werror $(c_files)

shell-check:
	cd $(top_srcdir) && shellcheck $(shell_files)

python-check:
	cd $(top_srcdir) && ruff check --no-cache --quiet docs tests && ruff format --no-cache --quiet --diff docs/examples tests
	cd $(top_srcdir) && mypy --strict --no-error-summary --cache-dir=/dev/null docs/examples

# The console's checkers come from npm, into the build folder: Debian's are too old for its JavaScript.
console_lint = $(abs_top_srcdir)/tests/console/lint
checkers = $(abs_top_builddir)/checkers

checkers/installed: $(console_lint)/package-lock.json $(console_lint)/eslint.config.mjs
	$(MKDIR_P) checkers && cp -f $(console_lint)/* checkers
	cd checkers && npm ci --ignore-scripts --no-audit --no-fund && touch installed

console-check: checkers/installed
	cd $(top_srcdir) && PATH=$(checkers)/node_modules/.bin:$$PATH && tsc --project $(console_lint) && \
		eslint --config $(checkers)/eslint.config.mjs tools/console && \
		prettier --print-width 120 --tab-width 4 --check tools/console/*.js tools/console/*.css

# The analyzer's budget for each function is about a quarter of its default, which keeps this to minutes.
tidy:
	$(AM_V_at)(cd $(top_srcdir) && printf '$(abs_top_srcdir)/%s\n' $(c_files)) | grep '\.c$$' | \
		xargs -d '\n' -P "$$(nproc)" -I '{}' clang-tidy --quiet '{}' -- -std=c11 -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=50000 \
		$(AM_CPPFLAGS) $(CMOCKA_CFLAGS) $(test_defines)

.PHONY: fuzz soak lint layers-check format-check shell-check console-check python-check tidy
