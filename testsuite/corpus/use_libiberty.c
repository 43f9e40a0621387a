/* Digests, demangles, hashes and sorts with libiberty. */
#include "use.h"

#define HAVE_DECL_BASENAME 1
#include <demangle.h>
#include <hashtab.h>
#include <md5.h>
#include <sort.h>

enum { SIZE = 1 << 20, POINTERS = 50000 };
static char data[SIZE];

static void digest(void) {
  uint32_t sum[4];
  print_checksum("md5", md5_buffer(data, SIZE, sum), sizeof sum);
  printf("crc %08x\n", xcrc32((unsigned char *)data, SIZE, 0));
}

static void demangle(void) {
  for (int i = 0; i < 5000; i++) {
    char *name = cplus_demangle("_ZN4nest4loopIdE3runEPKdRmi", DMGL_PARAMS | DMGL_ANSI);
    CHECK(name && strcmp(name, "nest::loop<double>::run(double const*, unsigned long&, int)") == 0);
    free(name);
  }
}

static void hash_and_sort(void) {
  static void *pointers[POINTERS], *scratch[POINTERS];
  htab_t table = htab_create(16, htab_hash_pointer, htab_eq_pointer, NULL);
  for (int i = 0; i < POINTERS; i++) {
    pointers[i] = data + next_random() % SIZE;
    *htab_find_slot(table, pointers[i], INSERT) = pointers[i];
  }
  sort_pointers(POINTERS, pointers, scratch);
  size_t distinct = 1;
  for (int i = 1; i < POINTERS; i++) {
    CHECK(pointers[i - 1] <= pointers[i]);
    distinct += pointers[i - 1] != pointers[i];
  }
  CHECK(htab_elements(table) == distinct);
  htab_delete(table);
}

int main(int argc, char **argv) {
  for (int i = 0; i < SIZE; i++)
    data[i] = (char)next_random();
  for (int round = rounds(argc, argv); round > 0; round--) {
    digest();
    demangle();
    hash_and_sort();
  }
  return 0;
}
