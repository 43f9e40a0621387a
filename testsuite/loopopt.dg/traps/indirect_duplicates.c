/* bin[idx[i]] is the same expression in both statements, but idx has duplicates,
   so the dependence is not confined to one iteration.  Taking equal subscripts
   to mean distance zero allows a distribution that reads final counts. */

#define N 200
static unsigned bin[13], rank[N];
static int idx[N];

__attribute__((noipa)) void kernel(void) {
  for (int i = 0; i < N; i++) {
    bin[idx[i]] += 1;
    rank[i] = bin[idx[i]];
  }
}

int main(void) {
  for (int i = 0; i < N; i++)
    idx[i] = i * 5 % 13;
  kernel();
  for (unsigned i = 0; i < N; i++)
    if (rank[i] != i / 13 + 1)
      return 1;
  return 0;
}
