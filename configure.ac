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
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])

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

dnl OSF_OPTIONAL(OPTION, PREFIX OF THE FLAGS, MODULES, WHAT IT GIVES, WHAT IT NEEDS)
AC_DEFUN([OSF_OPTIONAL], [
    AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [leave out $4])])
    AS_IF([test "$with_$1" = no], [found="no (--without-$1)"], [PKG_CHECK_MODULES([$2], [$3],
        [found=yes; AC_DEFINE(m4_toupper([HAVE_$1]), [1], [Define for $4.])],
        [found="no (needs $5)"; AS_IF([test "$with_$1" = yes], [AC_MSG_ERROR([--with-$1 needs $5])])])])
    AM_CONDITIONAL(m4_toupper([HAVE_$1]), [test "$found" = yes])
    summary="$summary$(printf '\n  %-44s %s' '$4' "$found")"])

dnl Only the headers of these two: each library is loaded when it is first used.
OSF_OPTIONAL([curl], [CURL], [libcurl >= 7.85], [mail, webhooks and definitions over HTTP], [libcurl 7.85])
OSF_OPTIONAL([postgresql], [PQ], [libpq >= 14], [the store for PostgreSQL], [libpq 14])

OSF_OPTIONAL([zip], [ZIP], [libzip >= 1.0], [process archives of jPDL 3], [libzip])
lua_module=lua5.4
PKG_CHECK_EXISTS([lua5.4], [], [lua_module='lua >= 5.4 lua < 5.5'])
OSF_OPTIONAL([lua], [LUA], [$lua_module], [scripts in Lua], [Lua 5.4])

dnl Only the program links these.
OSF_OPTIONAL([server], [SERVER], [libmicrohttpd >= 0.9.71 libsodium >= 1.0.15], [the HTTP server and the console],
    [libmicrohttpd and libsodium])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka="no (needs cmocka)"])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_CONFIG_FILES([Makefile lib/osflow.pc])
AC_OUTPUT

summary="$summary$(printf '\n  %-44s %s' 'the tests' "$have_cmocka")"
AC_MSG_NOTICE([osflow $PACKAGE_VERSION will be installed in $prefix, with:$summary])
