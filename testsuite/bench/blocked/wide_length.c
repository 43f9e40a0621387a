/* The length of a 16-bit string, which only its terminator bounds. */
#include <stddef.h>
#include <stdint.h>

size_t wide_length(const uint16_t *text) {
  const uint16_t *p = text;
  while (*p)
    p++;
  return p - text;
}
