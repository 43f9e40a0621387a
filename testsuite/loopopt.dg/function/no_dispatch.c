/* Where the user has ruled wider vectors out, or has them already, nothing is chosen at run time. */
/* { dg-options "-O2 -march=x86-64" } */
/* { dg-option-sets +no-dispatch -mno-avx -mno-avx2 -mno-sse4 -mno-vzeroupper -mcmodel=large } */
/* { dg-option-sets -mprefer-vector-width=128 -mavx "-m32 -mfpmath=sse" -DCHOSEN } */
/* { dg-option-sets "-mavx2 -mno-avx512f +dispatch=avx512" } */
/* { dg-stats * restructured 1 } */
/* { dg-scan-not *.s {loopopt\.pro|zmm} } */
/* { dg-if !-mavx* dg-scan-not *.s ymm } */
#include "columns.h"

#ifdef CHOSEN
__attribute__((target("sse4.2")))
#endif
void
scan(int n, int m, float *a) {
  SUM_COLUMNS;
}
