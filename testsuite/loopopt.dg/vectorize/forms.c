/* The ways in which people write a loop. */
/* { dg-options "+report=verbose +listing +no-restructure" } */
int x[200], y[200], z[200];

void pointers(int *p, int *q, int n) {
  for (int i = 0; i < n; i++) /* { dg-loop verdicts S1:assumed:may-alias dependences S1->S1:true:null:assumed } */
    p[i] += q[i];
}

void restricted(int *restrict p, int *restrict q, int n) {
  for (int i = 0; i < n; i++) /* { dg-loop verdicts S1:vector dependences "" } */
    p[i] += q[i];
}

void walking(int *p, const int *end) {
  for (; p != end; p++) /* { dg-loop verdicts S1:sequential:recurrence dependences S1->S1:true:2:proved } */
    p[2] = *p * 3;
}

struct point {
  float x, y;
};

void fields(struct point *p, int n) {
  for (int i = 1; i < n; i++) { /* { dg-loop verdicts "S2:vector S1:vector" dependences "S2->S1:true:1:proved !S1->S2" } */
    p[i].x = p[i - 1].y * 2;
    p[i].y += 1;
  }
}

void symbolic_bound(int *p, int n) {
  for (int i = 0; i < n; i++) /* { dg-loop verdicts S1:vector dependences "" } */
    p[i] *= p[n];
}

void even_from_odd(void) {
  for (int i = 2; i < 200; i += 2) /* { dg-loop verdicts S1:vector dependences "" } */
    x[i] = x[i - 1] * 3;
}

void step_three(void) {
  for (int i = 6; i < 200; i += 3) /* { dg-loop verdicts S1:sequential dependences S1->S1:true:2:proved } */
    x[i] = x[i - 6] * 3;
}

void downwards(void) {
  for (int i = 199; i > 0; i--) /* { dg-loop verdicts S1:vector dependences S1->S1:anti:1:proved } */
    x[i] = x[i - 1] * 3;
}

void with_goto(int n) {
  int i = 2;
top:
  if (i >= n) /* { dg-loop verdicts S1:sequential:recurrence dependences S1->S1:true:2:proved } */
    return;
  x[i] = x[i - 2] * 3;
  i++;
  goto top;
}

void conditional(void) {
  for (int i = 0; i < 200; i++) /* { dg-loop verdicts S1:vector } */
    if (y[i] > 0)
      x[i] += z[i];
}

void controlled(void) {
  for (int i = 0; i < 199; i++) /* { dg-loop verdicts "S2:sequential:recurrence S1:vector" dependences "S2->S1:control:0 S2->S2:true:1" } */
    if (x[i] > 0) {
      y[i] = 3; /* { dg-note {S1 is a vector statement} } */
      x[i + 1] = z[i];
    }
}

void merged(void) {
  for (int i = 0; i < 200; i++) /* { dg-loop verdicts S1:vector } */
    if (x[i] > 0)
      y[i] = z[i] * 3; /* { dg-note {S1 is a vector statement} } */
    else
      y[i] = z[i] + x[i]; /* { dg-note {this is also part of S1} } */
}
/* { dg-scan compiler {S1: if \(x\[i\] > 0\) y\[i\] = z\[i\] \* 3; else y\[i\] = z\[i\] \+ x\[i\]; /\* vector} 1 } */

int sum(void) {
  int s = 0;
  for (int i = 0; i < 200; i++) { /* { dg-loop verdicts S1:reduction } */
    s += x[i];                    /* { dg-note {S1 is a reduction} } */
    s += y[i] * 3;                /* { dg-note {this is also part of S1} } */
  }
  return s;
}

int extremes(const int *p, int n) {
  int least = 0, most = 0;
  for (int i = 0; i < n; i++) { /* { dg-loop verdicts "S1:reduction S2:reduction" } */
    if (p[i] < least)
      least = p[i];
    if (p[i] > most)
      most = p[i];
  }
  return most - least;
}

int last_found(void) {
  int at = -1;
  for (int i = 0; i < 200; i++) /* { dg-loop verdicts S1:reduction } */
    if (x[i] < 0)
      at = i;
  return at;
}

unsigned hash(void) {
  unsigned h = 0;
  for (int i = 0; i < 200; i++) { /* { dg-loop verdicts "S2:sequential:recurrence S1:vector" } */
    y[i] = (int)(h * 31);
    h = h * 31 + (unsigned)x[i];
  }
  return h;
}

int pairs[200][2];

void unrolled(void) {
  for (int i = 0; i < 200; i++) /* { dg-if -O3 dg-loop verdicts "S1:vector S2:vector" } */
    for (int k = 0; k < 2; k++)
      pairs[i][k] += x[i]; /* { dg-if -O3 dg-note {S2 is a vector statement} } */
}
