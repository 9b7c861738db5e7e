if HAVE_SERVER
TESTS += tests/console/console_test.py
endif
EXTRA_DIST += \
	tests/console/console_test.py \
	tests/console/browser.py \
	tests/console/lint/eslint.config.mjs \
	tests/console/lint/package-lock.json \
	tests/console/lint/package.json \
	tests/console/lint/tsconfig.json \
	tests/console/overlaps.js \
	tests/console/purchase.jpdl.xml
