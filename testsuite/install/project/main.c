#include <stdio.h>

void running_sum(float *x, const float *y, int n);

float x[100], y[100];

int main(int argc, char **argv) {
  (void)argv;
  for (int i = 0; i < 100; i++)
    y[i] = (float)i;
  running_sum(x, y, 99 + argc);
  printf("%.0f\n", x[99]);
}
