/* The new function is local, and is built and placed as its parent is. */
/* { dg-options "-O2 -march=x86-64 -fPIC -fstack-protector-all" } */
/* { dg-option-sets "" "-ffunction-sections" } */
/* { dg-stats * restructured 6 } */
/* { dg-scan-not *.s {\.(globl|weak)\s+\S+\.loopopt|loopopt\.\d+@PLT} } */
#include "columns.h"

/* Each pattern goes from a label, or a section, no further than the end of that function. */

/* { dg-scan *.s {^plain\.loopopt\.0:\n(?:(?!\t\.size).*\n)*?.*__stack_chk_fail} } */
/* { dg-if -ffunction-sections dg-scan *.s {\.section\s+\.text\.plain\.loopopt\.0,} } */
void plain(int n, int m, float *a) {
  SUM_COLUMNS;
}

/* { dg-scan-not *.s {^unguarded\.loopopt\.0:\n(?:(?!\t\.size).*\n)*?.*__stack_chk_fail} } */
/* { dg-scan *.s {^unguarded\.loopopt\.0:} } */
__attribute__((no_stack_protector)) void unguarded(int n, int m, unsigned *a) {
  SUM_COLUMNS;
}

/* { dg-scan *.s {\.section\s+\.boot\M.*\n(?:(?!\t\.(?:section|text)).*\n)*?placed\.loopopt\.0:} } */
__attribute__((section(".boot"))) void placed(int n, int m, double *a) {
  SUM_COLUMNS;
}

/* { dg-scan *.s {^wider\.loopopt\.0:\n(?:(?!\t\.size).*\n)*?.*vpaddq.*%ymm} } */
__attribute__((target("avx2"))) void wider(int n, int m, unsigned long *a) {
  SUM_COLUMNS;
}

/* { dg-scan *.s {^narrower\.loopopt\.0:\n(?:(?!\t\.size).*\n)*?\tpaddw} } */
/* { dg-scan-not *.s {^narrower\.loopopt\.0:\n(?:(?!\t\.size).*\n)*?.*%ymm} } */
__attribute__((target("no-avx"))) void narrower(int n, int m, unsigned short *a) {
  SUM_COLUMNS;
}

/* { dg-scan *.s {^replaceable\.loopopt\.0:} } */
__attribute__((weak)) void replaceable(int n, int m, unsigned char *a) {
  SUM_COLUMNS;
}
