/* Two volatile accesses at provably different addresses still keep their count
   and order: here they are two mappings of one page.  Hoisting the load or
   distributing the loop is wrong even when a runtime overlap check passes. */
#define _GNU_SOURCE
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

#define N 128
static unsigned out[N];

__attribute__((noipa)) void kernel(volatile unsigned *command, const volatile unsigned *status) {
  for (int i = 0; i < N; i++) {
    *command = 3 * i + 1;
    out[i] = *status;
  }
}

int main(void) {
  int fd = memfd_create("page", 0);
  if (fd < 0 || ftruncate(fd, 4096))
    return 99;
  void *w = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  void *r = mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0);
  if (w == MAP_FAILED || r == MAP_FAILED)
    return 99;
  kernel(w, r);
  for (unsigned i = 0; i < N; i++)
    if (out[i] != 3 * i + 1)
      return 1;
  return 0;
}
