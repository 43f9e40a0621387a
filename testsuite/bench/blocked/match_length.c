/* How far two runs of bytes agree. */
#include <stdint.h>

unsigned match_length(const uint8_t *a, const uint8_t *b, unsigned limit) {
  unsigned length = 0;
  while (length < limit && a[length] == b[length])
    length++;
  return length;
}
