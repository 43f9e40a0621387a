// The pragma in functions that GCC declares before it has read them, or makes copies of.
// { dg-require isl }
// { dg-stats * restructured 0 }
#define SCAN                      \
  for (int j = 0; j < 299; j++)   \
    for (int i = 1; i < 300; i++) \
  a[i][j] *= a[i - 1][j]

template <typename T>
struct table {
  explicit table(T (*a)[300]);
  void scan(T (*a)[300]);
};
template <typename T>
void later(T (*a)[300]);

void use(float (*a)[300]) {
  table<float>(a).scan(a);
  later(a);
}

template <typename T>
table<T>::table(T (*a)[300]) {
#pragma loopopt off
  SCAN;
}

template <typename T>
void table<T>::scan(T (*a)[300]) {
#pragma loopopt off
  SCAN;
}

template <typename T>
void later(T (*a)[300]) {
#pragma loopopt off
  SCAN;
}

struct plain {
  explicit plain(int (*a)[300]);
};

plain::plain(int (*a)[300]) {
#pragma loopopt off
  SCAN;
}
