/* Round-trips data through zlib at every level and with every strategy. */
#include <zlib.h>

#include "use.h"

enum { SIZE = 200000 };
static unsigned char original[SIZE], packed[2 * SIZE], unpacked[SIZE];

/* Noise, runs and repeats of earlier data, at distances past the window as well. */
static void make_data(void) {
  for (size_t i = 0; i < SIZE;) {
    uint32_t kind = next_random() % 4;
    size_t distance = kind == 1 ? 1 : 1 + next_random() % 40000;
    for (uint32_t left = next_random() % 100; left > 0 && i < SIZE; left--, i++)
      original[i] = kind == 0 || distance > i ? next_random() % 64 : original[i - distance];
  }
}

static void round_trip(int level, int strategy) {
  z_stream in = {.next_in = original, .avail_in = SIZE};
  in.next_out = packed;
  in.avail_out = sizeof packed;
  CHECK(deflateInit2(&in, level, Z_DEFLATED, MAX_WBITS, 8, strategy) == Z_OK);
  CHECK(deflate(&in, Z_FINISH) == Z_STREAM_END);
  uLong packed_size = in.total_out, size = SIZE;
  CHECK(deflateEnd(&in) == Z_OK);

  memset(unpacked, 0, SIZE);
  CHECK(uncompress(unpacked, &size, packed, packed_size) == Z_OK);
  CHECK(size == SIZE && memcmp(original, unpacked, SIZE) == 0);
  printf("level %d strategy %d: %lu bytes, crc %08lx\n", level, strategy, packed_size,
         crc32(0, packed, packed_size));
}

int main(int argc, char **argv) {
  make_data();
  for (int round = rounds(argc, argv); round > 0; round--) {
    for (int level = 0; level <= Z_BEST_COMPRESSION; level++)
      round_trip(level, Z_DEFAULT_STRATEGY);
    for (int strategy = Z_FILTERED; strategy <= Z_FIXED; strategy++)
      round_trip(6, strategy);
  }
  return 0;
}
