/* An exclusive running sum, from 32-bit sizes to 64-bit offsets. */
#include <stddef.h>
#include <stdint.h>

uint64_t bucket_offsets(uint64_t *restrict offset, const uint32_t *restrict size, size_t buckets) {
  uint64_t next = 0;
  for (size_t b = 0; b < buckets; b++) {
    offset[b] = next;
    next += size[b];
  }
  return next;
}
