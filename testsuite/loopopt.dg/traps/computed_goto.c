/* The cycles are closed by computed gotos, whose edges cannot be split for a
   preheader.  x * y is invariant in the emit-to-emit cycle only; placing it in
   the nearest ordinary dominating block misses the updates made at `change`. */

#define N 200
static unsigned char code[N + 1];
static unsigned out[N];

__attribute__((noipa)) unsigned kernel(unsigned x, unsigned y) {
  static const void *const table[] = {&&emit, &&change, &&stop};
  int pc = 0;
  goto *table[code[pc]];
emit:
  out[pc] = x * y + pc;
  goto *table[code[++pc]];
change:
  x += 7;
  goto *table[code[++pc]];
stop:
  return x;
}

int main(void) {
  for (int i = 0; i < N; i++)
    code[i] = i % 50 == 49;
  code[N] = 2;
  if (kernel(1, 3) != 29)
    return 1;
  for (unsigned i = 0; i < N; i++)
    if (out[i] != (code[i] ? 0 : (1 + i / 50 * 7) * 3 + i))
      return 2;
  return 0;
}
