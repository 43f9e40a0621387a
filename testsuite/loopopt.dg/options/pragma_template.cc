// { dg-require isl }
namespace space {
template <typename T>
void twice(T (*a)[300]) {
  auto sweep = [&] {
#pragma loopopt off
    for (int j = 0; j < 299; j++) // { dg-loop reason disabled-in-source }
      for (int i = 1; i < 300; i++)
        a[i][j] *= a[i - 1][j];
  };
  sweep();
  for (int j = 0; j < 299; j++) // { dg-loop reason !disabled-in-source }
    for (int i = 1; i < 300; i++)
      a[i][j] += a[i - 1][j];
}
template void twice(int (*)[300]);
template void twice(float (*)[300]);
} // namespace space
// { dg-json {[.functions[].name] | sort == ["space::twice<float>", "space::twice<int>"]} }
