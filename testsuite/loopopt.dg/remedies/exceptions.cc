// { dg-option-sets -fnon-call-exceptions -fno-non-call-exceptions }
struct guard {
  ~guard();
};

void scale(int *p, int n) {
  guard held;
  // { dg-if -fnon-call-exceptions dg-loop .+1 reason may-throw }
  for (int i = 0; i < n; i++) // { dg-if -fno-non-call-exceptions dg-loop vectorized yes }
    p[i] *= 3;
}
