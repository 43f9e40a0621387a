/* { dg-options "-O3 -march=x86-64-v3 +no-restructure +report" } */
int x[256], y[256], at[256];
float a[256];

void recurrence(void) {
  for (int i = 1; i < 256; i++) /* { dg-loop reason recurrence } */
    x[i] *= x[i - 1];
}

void running_sum(void) {
  int sum = 0;
  for (int i = 0; i < 256; i++) { /* { dg-loop reason partial-results } */
    sum += x[i];
    y[i] = sum;
  }
}

int place_of_maximum(void) {
  float most = a[0];
  int place = 0;
  for (int i = 1; i < 256; i++) /* { dg-loop reason partial-results } */
    if (a[i] > most) {
      place = i;
      most = a[i];
    }
  return place;
}

void packing(void) {
  int count = 0;
  for (int i = 0; i < 256; i++) /* { dg-loop reason moving-subscript } */
    if (x[i] > 0)
      y[count++] = x[i];
}

void same_place(int *restrict last) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason output-dependence } */
    if (x[i])
      y[i / 256] = x[i], last[0] = 1;
}

int sum(void) {
  int s = 0;
  for (int i = 0; i < 256; i++) /* { dg-loop verdicts S1:reduction:reduction vectorized yes } */
    s += x[i];
  return s;
}

float in_order(void) {
  float s = 0;
  /* { dg-note {partly vectorized, as GCC adds the terms one at a time} .+1 } */
  for (int i = 0; i < 256; i++) /* { dg-loop reason ordered-reduction vectorized partly } */
    s += a[i] * a[i];
  return s;
}

void half_a_vector_behind(void) {
  for (int i = 4; i < 256; i++) /* { dg-loop verdicts S1:vector:long-distance vectorized yes } */
    x[i] = x[i - 4] * 3;
}

unsigned checksum(unsigned crc) {
  for (int i = 0; i < 256; i++) /* { dg-loop reason recurrence } */
    crc = x[(crc ^ y[i]) & 255] ^ (crc >> 8);
  return crc;
}

/* Both statements read x[i] before one overwrites it, which ties them into no cycle. */
void unpacking(void) {
  int count = 0;
  for (int i = 0; i < 256; i++) /* { dg-loop verdicts "S1:sequential:moving-subscript S2:vector" } */
    if (x[i] > 0) {
      count++;
      x[i] = y[count];
    }
}
