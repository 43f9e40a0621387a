/* Seeded random numbers, and a check that names the seed when it fails. */
#ifndef SEEDED_H
#define SEEDED_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Weak, so that all the files of one test share them. */
__attribute__((weak)) unsigned current_seed;
__attribute__((weak)) uint64_t random_state;

#define CHECK(condition)                                                                           \
  ((condition)                                                                                     \
       ? (void)0                                                                                   \
       : (fprintf(stderr, "%s:%d: seed %u: %s\n", __FILE__, __LINE__, current_seed, #condition),   \
          exit(1)))

static inline void start_seed(unsigned seed) {
  random_state = current_seed = seed;
}

static inline int below(int bound) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (int)((random_state >> 33) % (unsigned)bound);
}

static inline int between(int least, int most) {
  return least + below(most - least + 1);
}

#endif
