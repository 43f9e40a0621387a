/* Infers a maximum-likelihood tree from related proteins, through the program's own main(). */
#include "driver.h"

#include <setjmp.h>
#include <stdio.h>

enum { PROTEINS = 8, LENGTH = 60 };

/* The build gives these names to its main() and to the exit() that it calls. */
int fasttree_main(int argc, char **argv);
static jmp_buf finished;

void fasttree_exit(int status) {
  require(status == 0, "FastTree");
  longjmp(finished, 1);
}

static void write_alignment(const char *path) {
  char proteins[PROTEINS][LENGTH + 1] = {{0}};
  FILE *file = fopen(path, "w");
  require(file != NULL, "writing the alignment");
  for (int i = 0; i < PROTEINS; i++) {
    const char *ancestor = proteins[random_below(i)];
    for (int j = 0; j < LENGTH; j++)
      proteins[i][j] =
          i && random_below(5) ? ancestor[j] : "ACDEFGHIKLMNPQRSTVWY"[random_below(20)];
    fprintf(file, ">p%d\n%s\n", i, proteins[i]);
  }
  fclose(file);
}

void step(void) {
  char *arguments[] = {"fasttree", "-quiet", "-nopr", "-boot", "100", "-out", "tree", "alignment"};
  write_alignment("alignment");
  if (!setjmp(finished))
    fasttree_main(sizeof arguments / sizeof *arguments, arguments);
  fflush(NULL);

  char tree[4096];
  FILE *file = fopen("tree", "r");
  require(file != NULL, "opening the tree");
  size_t size = fread(tree, 1, sizeof tree, file);
  require(size > 0, "reading the tree");
  output(tree, size);
  fclose(file);
}
