/* A search for the first character that belongs to a set.  Interchange, of the loops or of their
   strips, finds the first member that occurs instead.  The limit may lie beyond an unmapped page,
   so a search that goes on after its match faults. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MEMBERS = 37 };

__attribute__((noipa)) long find_any(const char *text, long limit, const char *set, long members) {
  for (long i = 0; i < limit; i++)
    for (long j = 0; j < members; j++)
      if (text[i] == set[j])
        return i;
  return -1;
}

int main(void) {
  long page = sysconf(_SC_PAGESIZE);
  char *m = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (m == MAP_FAILED || mprotect(m + page, page, PROT_NONE))
    return 99;
  char set[MEMBERS];
  for (int j = 0; j < MEMBERS; j++)
    set[j] = (char)(1 + j);
  for (int length = 2; length < 100; length++) {
    char *text = m + page - length;
    memset(text, ' ' + MEMBERS, length);
    if (find_any(text, length, set, MEMBERS) != -1)
      return 1;
    /* Each match has one after it that comes earlier in the set. */
    for (int at = length - 2; at >= 0; at--) {
      text[at] = set[MEMBERS - 1];
      text[at + 1] = set[0];
      if (find_any(text, length, set, MEMBERS) != at || find_any(text, page, set, MEMBERS) != at)
        return 2;
    }
    if (find_any(text, length, set, 0) != -1)
      return 3;
  }
  return 0;
}
