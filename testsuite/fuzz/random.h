/* The random numbers that inputs are made from. */
#ifndef LOOPOPT_FUZZ_RANDOM_H
#define LOOPOPT_FUZZ_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

#define ONE_OF(...)                                                                                \
  ((const long[]){__VA_ARGS__}[below(sizeof((const long[]){__VA_ARGS__}) / sizeof(long))])

extern uint64_t lo_random_state;

static inline uint64_t random_bits(void) {
  lo_random_state = lo_random_state * 6364136223846793005U + 1442695040888963407U;
  return (lo_random_state ^ lo_random_state >> 29) * 0x9e3779b97f4a7c15U;
}

static inline long below(long limit) {
  return (long)((random_bits() >> 32) * (uint64_t)limit >> 32);
}

static inline bool chance(int percent) {
  return below(100) < percent;
}

#endif
