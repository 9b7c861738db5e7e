if HAVE_SERVER
TESTS += tests/server/api_test.py tests/server/mariadb_test.py tests/server/service_test.py
endif
EXTRA_DIST += \
	tests/server/api_test.py \
	tests/server/client/leave.mjs \
	tests/server/client/package-lock.json \
	tests/server/client/package.json \
	tests/server/mariadb_test.py \
	tests/server/service_test.py \
	tests/server/support.py
