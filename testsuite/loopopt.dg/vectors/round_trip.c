/* GCC pairs the peeled iterations in vectors, and must still round each double to a float. */
/* { dg-do run } */
/* { dg-additional-options "-march=x86-64" } */
/* { dg-if !gcc>=16 dg-stats shuffle restructured 1 } */
enum { N = 4400 };

double a[N], b[N], c[N], sums[N];
float d[N], terms[N];
unsigned char factors[N];

__attribute__((noipa)) void shuffle(int n, int y, float s) {
  int x = n - 1;
  for (int i = 0; i < n - 1; i++) {
    float t = a[i];
    a[i] = b[i + 1];
    c[i] = t;
    d[i] = t * factors[i];
    sums[i] = terms[i] + terms[x] + terms[y];
    b[i] = t;
    terms[i] = s;
    y = x;
    x = i;
  }
}

int main(void) {
  a[0] = a[1] = 0.1;
  shuffle(18, 1, 0);
  return b[0] != 0.1F || c[1] != 0.1F;
}
