/* Counts the characters of a set, each of which will need a backslash. */
#include <stddef.h>

size_t escaped_size(const char *text, size_t length) {
  size_t extra = 0;
  for (const char *p = text; p < text + length; p++)
    if (*p == '"' || *p == '\\' || *p == '\n' || *p == '\r' || *p == '\t')
      extra++;
  return length + extra;
}
