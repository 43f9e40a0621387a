/* The load has an invariant address and no store in the loop has its type, but
   character, may_alias and union-member stores can still change it.  Hoisting
   it on type grounds alone freezes the first value. */

#define N 100
typedef unsigned short __attribute__((may_alias)) any16;
union word {
  unsigned whole;
  unsigned short half[2];
};
static unsigned long long out[N];

__attribute__((noipa)) void by_char(const unsigned *p, unsigned char *q) {
  for (int i = 0; i < N; i++) {
    out[i] = *p;
    q[i & 3] += i;
  }
}

__attribute__((noipa)) void by_may_alias(const unsigned *p, any16 *q) {
  for (int i = 0; i < N; i++) {
    out[i] = *p;
    q[i & 1] += i;
  }
}

__attribute__((noipa)) void by_union(union word *u) {
  for (int i = 0; i < N; i++) {
    out[i] = u->whole;
    u->half[i & 1] += i;
  }
}

static int differs(int bytewise) {
  volatile union {
    unsigned whole;
    unsigned short half[2];
    unsigned char byte[4];
  } r = {0};
  for (int i = 0; i < N; i++) {
    if (out[i] != r.whole)
      return 1;
    if (bytewise)
      r.byte[i & 3] += i;
    else
      r.half[i & 1] += i;
  }
  return 0;
}

int main(void) {
  unsigned x = 0, y = 0;
  union word u = {0};
  by_char(&x, (unsigned char *)&x);
  if (differs(1))
    return 1;
  by_may_alias(&y, (any16 *)&y);
  if (differs(0))
    return 2;
  by_union(&u);
  return differs(0) ? 3 : 0;
}
