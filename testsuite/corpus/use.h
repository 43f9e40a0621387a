/* Shared by the programs that exercise outside libraries.  Each takes a number of rounds, checks
   what it can, and prints checksums of the rest. */
#ifndef USE_H
#define USE_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition)

static inline void check(int holds, const char *condition) {
  if (!holds) {
    fprintf(stderr, "failed: %s\n", condition);
    exit(1);
  }
}

static inline int rounds(int argc, char **argv) {
  return argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
}

static inline uint32_t next_random(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(state >> 33);
}

static inline void print_checksum(const char *name, const void *data, size_t size) {
  uint64_t sum = size;
  for (size_t i = 0; i < size; i++)
    sum = sum * 1000003 + ((const unsigned char *)data)[i];
  printf("%s %016llx\n", name, (unsigned long long)sum);
}

#endif
