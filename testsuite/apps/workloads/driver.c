/* For each seed on standard input, runs a step and prints its time and a hash of its output. */
#include "driver.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static uint64_t state, hash;
/* Of the step, moved on by the time that it takes to make sound and pictures. */
static double start;

static double processor_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

static void mix(uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
  hash ^= hash >> 32;
}

void output(const void *data, size_t size) {
  const unsigned char *bytes = data;
  mix(size);
  for (; size >= 8; size -= 8, bytes += 8) {
    uint64_t word;
    memcpy(&word, bytes, 8);
    mix(word);
  }
  while (size--)
    mix(*bytes++);
}

void require(int condition, const char *what) {
  if (!condition) {
    fprintf(stderr, "%s failed\n", what);
    exit(1);
  }
}

uint32_t random_below(uint32_t limit) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (state >> 32) * limit >> 32;
}

static double random_double(void) {
  return random_below(1u << 31) / (double)(1u << 30) - 1;
}

void random_doubles(double *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    values[i] = random_double();
}

void random_sound(int16_t *samples, size_t frames, int channels) {
  enum { TONES = 4, NOTE = 1500 };
  start -= processor_seconds();
  double x[TONES] = {0}, y[TONES] = {0}, pitch[TONES] = {0};
  for (size_t i = 0; i < frames; i++) {
    if (i % NOTE == 0) {
      int tone = i / NOTE % TONES;
      x[tone] = 5000;
      y[tone] = 0;
      pitch[tone] = 0.02 + random_below(1000) * 0.0003;
    }
    double sum = 0;
    for (int tone = 0; tone < TONES; tone++) {
      x[tone] = 0.9998 * x[tone] - pitch[tone] * y[tone];
      y[tone] += pitch[tone] * x[tone];
      sum += y[tone];
    }
    for (int channel = 0; channel < channels; channel++)
      *samples++ = (int16_t)(sum - channel * 0.6 * y[0] + random_below(128) - 64);
  }
  start += processor_seconds();
}

void random_picture(uint8_t *pixels, int width, int height) {
  enum { PATCH = 37 };
  start -= processor_seconds();
  uint32_t pattern = random_below(1u << 31) | 1;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      uint32_t colour = ((x + y / 3) / PATCH * 131u + y / PATCH + 1) * pattern;
      uint32_t shade = x % 64 + y % 48 + random_below(8);
      *pixels++ = (colour >> 8 & 127) + shade;
      *pixels++ = (colour >> 16 & 127) + shade;
      *pixels++ = (colour >> 24 & 127) + shade / 2;
    }
  start += processor_seconds();
}

int main(void) {
  /* Memory that went back to the kernel after each step would have to be faulted in again. */
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  for (unsigned seed; scanf("%u", &seed) == 1;) {
    state = seed * 0x9e3779b97f4a7c15u;
    hash = 0;
    srand(seed + 1);
    start = processor_seconds();
    step();
    printf("%.9f %016llx\n", processor_seconds() - start, (unsigned long long)hash);
    fflush(stdout);
  }
  return 0;
}
