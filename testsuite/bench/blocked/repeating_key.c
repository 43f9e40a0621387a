/* Bytes are masked in place with a key that repeats. */
#include <stddef.h>

void repeating_key(unsigned char *data, size_t size, const unsigned char *key, size_t key_size) {
  for (size_t i = 0; i < size; i++)
    data[i] ^= key[i % key_size];
}
