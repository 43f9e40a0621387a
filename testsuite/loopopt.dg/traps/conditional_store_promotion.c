/* Keeping *count in a register and storing it once after the loop adds a store
   when the condition never held.  The object is then in read-only memory, so
   writing back even its unchanged value faults. */

#define N 128
static int flag[N];
static const long frozen = 42;

__attribute__((noipa)) void kernel(long *restrict count, int n) {
  for (int i = 0; i < n; i++)
    if (flag[i])
      *count += i;
}

int main(void) {
  long count = 1;
  kernel((long *)&frozen, N);
  flag[10] = flag[100] = 1;
  kernel(&count, N);
  return count != 111;
}
