/* The user's pragmas and attributes win, over the loops around the marked one too; but `ivdep` asks
   for nothing.  GCC only. */
/* { dg-additional-options "-fopenmp-simd -Wno-unknown-pragmas" } */
/* { dg-json {[.functions[] | select(.stats.restructured > 0) | .name] | sort == ["ivdep", "unmarked"]} } */
/* { dg-json {.functions[] | select(.name | test("^(unroll|off)$")) | .loops[0].reason == "disabled-in-source"} } */
/* { dg-json {.functions[] | select(.name == "cold") | .loops[0].reason == "cold"} } */
#define COLUMNS(name, pragma)                         \
  void name(float *a, const float *b, int n, int m) { \
    for (int j = 0; j < m; j++) {                     \
      _Pragma(pragma) for (int i = 0; i < n; i++)     \
          a[i * m + j] = b[i * m + j] * 2;            \
    }                                                 \
  }

COLUMNS(unmarked, "unknown")
COLUMNS(ivdep, "GCC ivdep")
COLUMNS(unroll, "GCC unroll 2")
COLUMNS(never_unroll, "GCC unroll 1")
COLUMNS(simd, "omp simd")
COLUMNS(off, "loopopt off")
#if __GNUC__ >= 14
COLUMNS(novector, "GCC novector")
#endif
__attribute__((cold)) COLUMNS(cold, "unknown")
    __attribute__((optimize("O0"))) COLUMNS(unoptimized, "unknown")
        __attribute__((optimize("Os"))) COLUMNS(small, "unknown")
            __attribute__((optimize("no-tree-vectorize"))) COLUMNS(scalar, "unknown")
                __attribute__((loopopt("no-restructure"))) COLUMNS(excluded, "unknown")
