/* Which instruction set a kernel is built for, and that it rounds as its caller would. */
/* { dg-options "-O2 -march=x86-64" } */
/* { dg-option-sets "" "+dispatch=avx512" "+dispatch=avx2,avx512" "-masm=intel" "-march=x86-64-v2" } */
/* { dg-option-sets "-mavx2 +dispatch=avx2,avx512" "-mfma +dispatch=avx512" } */
/* { dg-stats * restructured 1 } */
/* { dg-scan *.s {^loopopt\.probe:} 1 } */
/* { dg-if !+dispatch=avx512 dg-scan *.s {\mvmulps.*ymm} } */
/* { dg-if +dispatch=*avx512 dg-scan *.s {\mvmulps.*zmm|\mvfmadd.*zmm} } */
/* { dg-if !+dispatch=*avx512 dg-scan-not *.s zmm } */
/* { dg-if +dispatch=avx2,avx512 dg-scan *.s {^scale\.loopopt\.\d:} 2 } */
/* { dg-if !-mfma dg-scan-not *.s vfmadd } */
/* { dg-if -mfma dg-scan *.s {vfmadd.*zmm} } */
/* { dg-scan *.s {\mvzeroupper} } */
/* { dg-if {!-mavx2 !-mfma} dg-scan-not *.s {^scale:\n(?:(?!\t\.size).*\n)*?\tv} } */

void scale(int n, float factor, const float *x, float *y) {
  for (int i = 0; i < n; i++)
    y[i] += factor * x[i];
}
