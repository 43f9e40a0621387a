AC_INIT([example], [1])
AC_PROG_CC
AC_C_BIGENDIAN
AC_C_RESTRICT
AC_CHECK_SIZEOF([long])
AC_CHECK_HEADERS([unistd.h no_such_header.h])
AC_CHECK_FUNCS([memmove no_such_function])
AC_OPENMP
dnl From here on, anything that the compiler prints makes a check fail.
AC_LANG_WERROR
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[void f(int *a, int n) { while (n--) a[n] += a[n + 1]; }]])],
                  [AC_DEFINE([QUIET_LOOP], [1], [A loop compiles in silence.])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
