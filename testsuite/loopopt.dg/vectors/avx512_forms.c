/* With AVX-512 a mask has a bit for each lane.  Where that cannot run, it must at least compile. */
/* { dg-if avx512vl dg-do compare } */
/* { dg-options "-O2 -march=x86-64-v4 +no-restructure-heuristics -fno-tree-loop-distribute-patterns" } */
/* { dg-option-sets -mprefer-vector-width=256 -mprefer-vector-width=512 } */
/* { dg-stats * restructured >=180 } */
/* { dg-if -m*=512 dg-scan *.s {zmm\d+\{%k} } */
#include "conditions.c"
#include "conversions.c"
#include "products_of_words.c"
#include "reductions.c"
#include "shifts.c"
#include "walks.c"
