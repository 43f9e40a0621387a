#include <stdio.h>

void running_sum(int *x, const int *y, int n);

int x[100], y[100];

int main(int argc, char **argv) {
  (void)argv;
  for (int i = 0; i < 100; i++)
    y[i] = i;
  running_sum(x, y, 99 + argc);
  printf("%d\n", x[99]);
}
