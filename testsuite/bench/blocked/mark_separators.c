/* Flags the characters of a set, which a helper tests. */
#include <stdbool.h>

static bool is_separator(unsigned char c) {
  return c == ' ' || c == '\t' || c == '\n' || c == ',' || c == ';' || c == '.';
}

void mark_separators(bool *restrict flags, const unsigned char *restrict line, int length) {
  for (int i = 0; i < length; i++)
    flags[i] = is_separator(line[i]);
}
