/* { dg-options "-O2 +report +no-search" } */
int x[256], y[256];
float a[256];
volatile int port;
void show(int);

void call(void) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason call } */
    show(x[i]);
}

void power(void) {
  for (int i = 0; i < 256; i++) /* { dg-note {may set errno \(powf\) \[math-errno\]} } */
    a[i] = __builtin_powf(a[i], 1.7F);
}

void errno_is_not_all(void) {
  for (int i = 0; i < 256; i++) { /* { dg-loop reason call } */
    a[i] = __builtin_logf(a[i]);
    show(i);
  }
}

int search(int n) {
  for (int i = 0; i < n; i++) { /* { dg-loop reason early-exit } */
    y[i] *= x[i];
    if (x[i] < 0) /* { dg-note {the cause is here} } */
      return i;
    y[i + 1]++;
  }
  return -1;
}

int terminated(const int *p) {
  int sum = 0;
  while (*p) /* { dg-loop reason data-dependent-exit } */
    sum += *p++;
  return sum;
}

void halving(unsigned n) {
  for (unsigned i = n; i > 3; i /= 3) /* { dg-loop reason uneven-step } */
    x[i]++;
}

void real_counter(float end) {
  int i = 0;
  for (float t = 0; t < end; t += 0.1F) /* { dg-loop reason unknown-trip-count } */
    a[i++] = t;
}

void device(void) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason volatile } */
    x[i] = port;
}

void assembly(void) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason inline-asm } */
    __asm__(""
            : "+r"(x[i]));
}

struct record {
  int small : 3;
  int rest[9];
} records[256], blank;

void bits(void) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason bit-field } */
    records[i].small++;
}

void copies(void) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason aggregate } */
    records[i] = blank;
}

typedef int lanes __attribute__((vector_size(16)));

void by_hand(lanes *v) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason already-vector } */
    v[i] += v[i];
}

void choice(void) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason switch } */
    switch (x[i]) {
    case 0:
      y[i]++;
      break;
    case 1:
      a[i]--;
      break;
    case 2:
      y[i] *= 3;
      break;
    case 3:
      a[i] *= 5;
      break;
    default:
      x[i] = 0;
    }
}

void into_a_cycle(void) {
  for (int i = 0; i < 256; i++) { /* { dg-loop reason irregular-control } */
    if (x[i] & 1)
      goto second;
  first:
    x[i] = x[i] * 3 + y[i];
    if (x[i] < 9)
      continue;
  second:
    y[i] = y[i] / 5 + x[i];
    if (y[i] > 9)
      goto first;
  }
}

void guarded(int (*m)[256]) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason guarded-loop } */
    if (x[i])
      for (int j = 0; j < 256; j++)
        m[i][j]++;
}

void ragged(float (*m)[256]) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason inner-bounds } */
    for (int j = 0; j <= (x[i] & 255); j++)
      m[i][j]++;
}

void search_inside(float (*m)[256]) {
  for (int i = 0; i < 256; i++) { /* { dg-loop reason inner-loop } */
    int j = 0;
    do
      m[i][j]++;
    while (x[j++]);
  }
}

#define FOUR(f, n) f(4 * (n)) f(4 * (n) + 1) f(4 * (n) + 2) f(4 * (n) + 3)
#define STORE(n) m[n][i] *= 3;
#define STORES(n) FOUR(STORE, n)
#define SIXTEEN(n) STORES(n) STORES((n) + 1) STORES((n) + 2) STORES((n) + 3)

void huge(float (*m)[256]) {
  for (int i = 1; i < 256; i++) { /* { dg-loop reason too-large verdicts "" } */
    SIXTEEN(0)
    SIXTEEN(4)
    SIXTEEN(8)
    SIXTEEN(12)
    SIXTEEN(16)
    x[i] *= x[i - 1];
  }
}
