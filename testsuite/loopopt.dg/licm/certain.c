/* A division moves as far as it is certain to execute, and no further. */
/* { dg-do run } */
int sum;

void one_level(int n, int x, int y) {
  while (n--) {
    int j = 3;
    do {
      if (j & 1)
        sum++;
      sum += x / y;
    } while (--j);
  }
}

int main(void) {
  one_level(0, 1, 0);
  one_level(2, 9, 2);
  return sum != 28;
}
/* { dg-stats one_level hoisted 1 } */
/* { dg-scan compiler {^moved .*depth 2: .* / } 1 } */
