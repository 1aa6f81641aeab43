AC_INIT([ravine], [0.2.0])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_SED

PKG_CHECK_MODULES([DEPS],
  [glib-2.0 >= 2.68 gsl >= 2.7 sleef jansson cairo cgif ncursesw readline >= 8.0])
# As system headers, so that the libraries' own warnings are not ours.
DEPS_CFLAGS=`echo " $DEPS_CFLAGS" | $SED 's/ -I/ -isystem /g; s/ -D_XOPEN_SOURCE=[[0-9]]*//g'`

AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_ARG_VAR([PYTHON], [Python with pytest and scikit-learn, for the tests])
AC_CACHE_CHECK([for a Python that can run the tests], [ac_cv_path_PYTHON],
  [AC_PATH_PROGS_FEATURE_CHECK([PYTHON], [python3],
    ["$ac_path_PYTHON" -c 'import pytest, xdist, sklearn' 2>/dev/null &&
       ac_cv_path_PYTHON=$ac_path_PYTHON ac_path_PYTHON_found=:],
    [ac_cv_path_PYTHON=python3])])
AC_SUBST([PYTHON], [$ac_cv_path_PYTHON])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
