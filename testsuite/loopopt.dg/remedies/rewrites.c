/* Remedies that rewrite a loop: each loop as reported, then as its remedy says. */
int x[1024], y[1024], z[1024], m[256][256];

void recurrence(void) {
  for (int j = 0; j < 256; j++)
    for (int i = 1; i < 256; i++) /* { dg-loop reason recurrence } */
      m[j][i] *= m[j][i - 1];
}

void independent_sequences(void) {
  for (int i = 1; i < 256; i++)
    for (int j = 0; j < 256; j++) /* { dg-loop vectorized yes } */
      m[i][j] *= m[i - 1][j];
}

void overwritten(void) {
  for (int i = 0; i < 1000; i++) { /* { dg-loop reason overwrite-cycle } */
    x[i] = y[i] * z[i];
    y[i] = x[i] * x[i + 1];
  }
}

void read_first(void) {
  for (int i = 0; i < 1000; i++) { /* { dg-loop vectorized yes } */
    int next = x[i + 1];
    x[i] = y[i] * z[i];
    y[i] = x[i] * next;
  }
}

int place_of_maximum(void) {
  int most = x[0], place = 0;
  for (int i = 1; i < 1024; i++) /* { dg-loop reason partial-results } */
    if (x[i] > most) {
      place = i;
      most = x[i];
    }
  return place;
}

int place_in_a_second_loop(void) {
  int most = x[0], place = 1024;
  for (int i = 1; i < 1024; i++) /* { dg-loop vectorized yes } */
    most = x[i] > most ? x[i] : most;
  for (int i = 0; i < 1024; i++) { /* { dg-loop vectorized yes } */
    int here = x[i] == most ? i : 1024;
    place = here < place ? here : place;
  }
  return place;
}

void selected(void) {
  int count = 0;
  for (int i = 0; i < 1024; i++) /* { dg-loop reason moving-subscript } */
    if (x[i] > 0)
      y[count++] = x[i] * x[i] + 7;
}

void selected_apart(void) {
  int count = 0;
  for (int i = 0; i < 1024; i++)
    if (x[i] > 0)
      y[count++] = x[i];
  for (int i = 0; i < count; i++) /* { dg-loop vectorized yes } */
    y[i] = y[i] * y[i] + 7;
}

void one_place(int *found) {
  for (int i = 0; i < 1024; i++) /* { dg-loop reason output-dependence } */
    if (x[i] < 0)
      *found = i;
}

void stored_afterwards(int *found) {
  int last = -1;
  for (int i = 0; i < 1024; i++) /* { dg-loop vectorized yes } */
    if (x[i] < 0)
      last = i;
  if (last >= 0)
    *found = last;
}

int elsewhere(int);

static inline int here(int value) {
  return value * 3;
}

void called(void) {
  for (int i = 0; i < 1024; i++) /* { dg-loop reason call } */
    x[i] = elsewhere(y[i]);
}

void inlined(void) {
  for (int i = 0; i < 1024; i++) /* { dg-loop vectorized yes } */
    x[i] = here(y[i]);
}

void left_early(int *restrict p, int n) {
  for (int i = 0; i < n; i++) { /* { dg-if gcc<15 dg-loop reason early-exit } */
    if (y[i] < 0)
      break;
    p[i] *= y[i];
  }
}

void terminated(int *restrict p) {
  for (int i = 0; y[i] >= 0; i++) /* { dg-loop reason data-dependent-exit } */
    p[i] *= y[i];
}

void end_found_first(int *restrict p, int n) {
  int end = 0;
  while (end < n && y[end] >= 0)
    end++;
  for (int i = 0; i < end; i++) /* { dg-loop vectorized yes } */
    p[i] *= y[i];
}

void halving(unsigned n) {
  for (int i = 0; n; n >>= 1, i++) /* { dg-loop reason uneven-step } */
    x[i] += y[i];
}

void counted_first(unsigned n) {
  int count = n ? 32 - __builtin_clz(n) : 0;
  for (int i = 0; i < count; i++) /* { dg-loop vectorized yes } */
    x[i] += y[i];
}

void real_counter(float *p, float end) {
  for (float t = 0; t < end; t++) /* { dg-loop reason unknown-trip-count } */
    *p++ = t;
}

void whole_counter(float *p, int end) {
  for (int i = 0; i < end; i++) /* { dg-loop vectorized yes } */
    *p++ = (float)i;
}

volatile int gain;

void volatile_factor(void) {
  for (int i = 0; i < 1024; i++) /* { dg-loop reason volatile } */
    x[i] *= gain;
}

void factor_copied(void) {
  int factor = gain;
  for (int i = 0; i < 1024; i++) /* { dg-loop vectorized yes } */
    x[i] *= factor;
}

void assembly(void) {
  for (int i = 0; i < 1024; i++) /* { dg-loop reason inline-asm } */
    __asm__("negl %0"
            : "+r"(x[i]));
}

void without_assembly(void) {
  for (int i = 0; i < 1024; i++) /* { dg-loop vectorized yes } */
    x[i] = -x[i];
}

struct {
  unsigned low : 3, high : 29;
} fields[1024];

void bits(void) {
  for (int i = 0; i < 1024; i++) /* { dg-loop reason bit-field } */
    fields[i].low = y[i];
}

void masks(void) {
  for (int i = 0; i < 1024; i++) /* { dg-loop vectorized yes } */
    x[i] = (x[i] & ~7) | (y[i] & 7);
}

struct triple {
  int a, b, c;
} triples[1024], others[1024];

void whole(void) {
  for (int i = 0; i < 1024; i++) { /* { dg-loop reason aggregate } */
    triples[i] = others[0];
    x[i] += y[i];
  }
}

void by_member(void) {
  for (int i = 0; i < 1024; i++) { /* { dg-loop vectorized yes } */
    triples[i].a = others[0].a;
    triples[i].b = others[0].b;
    triples[i].c = others[0].c;
    x[i] += y[i];
  }
}

void jumping(void) {
  static const void *const ways[] = {&&even, &&odd};
  for (int i = 0; i < 1024; i++) { /* { dg-loop reason irregular-control } */
    goto *ways[y[i] & 1];
  odd:
    x[i] *= 3;
  even:;
  }
}

void with_if(void) {
  for (int i = 0; i < 1024; i++) { /* { dg-loop vectorized yes } */
    int value = x[i];
    if (y[i] & 1)
      value *= 3;
    x[i] = value;
  }
}

void cases(void) {
  for (int i = 0; i < 1024; i++) /* { dg-loop reason switch } */
    switch (y[i]) {
    case 0:
      x[i] += z[i];
      break;
    case 1:
      x[i] -= z[i];
      break;
    case 2:
      x[i] *= z[i];
      break;
    case 3:
      x[i] ^= z[i];
      break;
    default:
      x[i] = 0;
    }
}

void computed_in_branches(void) {
  for (int i = 0; i < 1024; i++) { /* { dg-if gcc>=12 dg-loop reason branches } */
    int a = x[i], b = z[i], way = y[i];
    int result = way == 0 ? a + b : 0;
    result = way == 1 ? a - b : result;
    result = way == 2 ? a * b : result;
    x[i] = way == 3 ? a ^ b : result;
  }
}

void chosen_values(void) {
  for (int i = 0; i < 1024; i++) { /* { dg-loop vectorized yes } */
    int a = x[i], b = z[i], way = y[i];
    int sum = a + b, difference = a - b, product = a * b, changed = a ^ b;
    int result = way == 0 ? sum : 0;
    result = way == 1 ? difference : result;
    result = way == 2 ? product : result;
    x[i] = way == 3 ? changed : result;
  }
}

void guarded(void) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason guarded-loop } */
    if (x[i])
      for (int j = 0; j < 256; j++)
        m[i][j]++;
}

void guard_inside(void) {
  for (int i = 0; i < 256; i++) /* { dg-loop verdicts S1 vectorized yes } */
    for (int j = 0; j < 256; j++)
      if (x[i])
        m[i][j]++;
}

char pixels[1024][8], plane[1024];

void one_of_eight(void) {
  for (int i = 0; i < 1024; i++) /* { dg-if gcc<14 dg-loop reason scattered-access } */
    pixels[i][3] = 1;
}

void side_by_side(void) {
  for (int i = 0; i < 1024; i++) /* { dg-loop vectorized yes } */
    plane[i] = (char)i;
}

short table[1024], samples[1024];

void looked_up(void) {
  for (int i = 0; i < 1024; i++) /* { dg-if gcc<12 dg-loop reason indirect-access } */
    samples[i] = table[y[i]];
}

void in_order_of_use(void) {
  for (int i = 0; i < 1024; i++) /* { dg-loop vectorized yes } */
    samples[i] += table[i];
}

int five[200][5];

void groups(void) {
  for (int i = 0; i < 200; i++) { /* { dg-if gcc<14 dg-loop reason interleaved } */
    five[i][0] += y[i];
    five[i][1] *= y[i];
    five[i][2] -= y[i];
    five[i][3] ^= y[i];
    five[i][4] |= y[i];
  }
}

void an_array_each(void) {
  for (int i = 0; i < 200; i++) { /* { dg-loop vectorized yes } */
    m[0][i] += y[i];
    m[1][i] *= y[i];
    m[2][i] -= y[i];
    m[3][i] ^= y[i];
    m[4][i] |= y[i];
  }
}
/* { dg-if gcc<15 dg-json {.functions[] | select(.name == "left_early").loops[0].remedy | startswith("find the end")} } */
