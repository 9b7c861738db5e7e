AC_INIT([osflow], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Werror tar-ustar])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT([disable-static])
PKG_INSTALLDIR

dnl Each makes a command a few percent faster, where the compiler has it.
AC_DEFUN([OSF_TRY_FLAGS], [
    AC_MSG_CHECKING([whether $CC takes $2])
    saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -Werror $2"
    AC_LINK_IFELSE([AC_LANG_SOURCE([[int main(void) { return 0; }]])], [$1="$$1 $2"; takes=yes], [takes=no])
    CFLAGS=$saved_CFLAGS
    AC_MSG_RESULT([$takes])])
OSF_TRY_FLAGS([SPEED_CFLAGS], [-fno-plt])
OSF_TRY_FLAGS([SPEED_CFLAGS], [-mtls-dialect=gnu2])
OSF_TRY_FLAGS([SPEED_CFLAGS], [-mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign])
AC_ARG_ENABLE([lto], [AS_HELP_STRING([--disable-lto], [link libosflow without optimising across files])])
AS_IF([test "$enable_lto" != no], [
    OSF_TRY_FLAGS([SPEED_CFLAGS], [-flto=auto -ffat-lto-objects])
    dnl A command is hundreds of small functions, and a fifth of its instructions would only call them.
    OSF_TRY_FLAGS([SPEED_CFLAGS], [--param=max-inline-insns-auto=80 --param=max-inline-insns-single=200 \
--param=inline-unit-growth=200 --param=inline-min-speedup=10 --param=early-inlining-insns=14])])
AC_SUBST([SPEED_CFLAGS])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

PKG_CHECK_MODULES([XML], [libxml-2.0])
PKG_CHECK_MODULES([LOG4C], [log4c])
PKG_CHECK_MODULES([JANSSON], [jansson])
PKG_CHECK_MODULES([SQLITE], [sqlite3])
PKG_CHECK_MODULES([MYSQL], [libmariadb], [], [PKG_CHECK_MODULES([MYSQL], [mysqlclient])])
AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([uthash.h is required])])

AC_SEARCH_LIBS([dlopen], [dl])

dnl Only its headers: the library itself is loaded when a URL needs it.
AC_ARG_WITH([curl], [AS_HELP_STRING([--without-curl], [leave out mail, webhooks and definitions over HTTP])])
AS_IF([test "$with_curl" != no], [PKG_CHECK_MODULES([CURL], [libcurl >= 7.85],
    [with_curl=yes; AC_DEFINE([HAVE_CURL], [1], [Define for mail, webhooks and definitions over HTTP.])],
    [AS_IF([test "$with_curl" = yes], [AC_MSG_ERROR([libcurl 7.85 or later is required])])])])
AM_CONDITIONAL([HAVE_CURL], [test "$with_curl" = yes])

dnl Likewise loaded only when it is used. The tests link it.
AC_ARG_WITH([postgresql], [AS_HELP_STRING([--without-postgresql], [leave out the store for PostgreSQL])])
AS_IF([test "$with_postgresql" != no], [PKG_CHECK_MODULES([PQ], [libpq >= 14],
    [with_postgresql=yes; AC_DEFINE([HAVE_POSTGRESQL], [1], [Define for the store for PostgreSQL.])],
    [AS_IF([test "$with_postgresql" = yes], [AC_MSG_ERROR([libpq 14 or later is required])])])])
AM_CONDITIONAL([HAVE_POSTGRESQL], [test "$with_postgresql" = yes])

AC_ARG_WITH([zip], [AS_HELP_STRING([--without-zip], [leave out reading jPDL 3 process archives])])
AS_IF([test "$with_zip" != no], [PKG_CHECK_MODULES([ZIP], [libzip >= 1.0],
    [AC_DEFINE([HAVE_ZIP], [1], [Define to read process archives.])],
    [AS_IF([test "$with_zip" = yes], [AC_MSG_ERROR([libzip is required])])])])

AC_ARG_WITH([lua], [AS_HELP_STRING([--without-lua], [leave out scripts in Lua])])
AS_IF([test "$with_lua" != no], [
    lua_module=lua5.4
    PKG_CHECK_EXISTS([lua5.4], [], [lua_module='lua >= 5.4 lua < 5.5'])
    PKG_CHECK_MODULES([LUA], [$lua_module],
        [with_lua=yes; AC_DEFINE([HAVE_LUA], [1], [Define to run scripts in Lua.])],
        [AS_IF([test "$with_lua" = yes], [AC_MSG_ERROR([Lua 5.4 is required])])])])
AM_CONDITIONAL([HAVE_LUA], [test "$with_lua" = yes])

dnl Only the program links these.
AC_ARG_WITH([server], [AS_HELP_STRING([--without-server], [leave out the HTTP server])])
AS_IF([test "$with_server" != no], [PKG_CHECK_MODULES([SERVER], [libmicrohttpd >= 0.9.71 libsodium >= 1.0.15],
    [with_server=yes; AC_DEFINE([HAVE_SERVER], [1], [Define for the HTTP server.])],
    [AS_IF([test "$with_server" = yes], [AC_MSG_ERROR([libmicrohttpd and libsodium are required])],
        [AC_MSG_WARN([without libmicrohttpd and libsodium there is no osflow serve])])])])
AM_CONDITIONAL([HAVE_SERVER], [test "$with_server" = yes])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_CONFIG_FILES([Makefile lib/osflow.pc])
AC_OUTPUT
