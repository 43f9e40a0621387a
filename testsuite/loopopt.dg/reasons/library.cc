// The names are the user's, not those inside the library, and an inlined loop is its author's.
// { dg-options "-O2 +no-restructure +report=verbose" }
#include <vector>

void grow(std::vector<int> &values, int n) {
  for (int i = 0; i < n; i++) // { dg-note {calls a function \(std::vector::push_back\)} }
    values.push_back(i);      // { dg-note {the cause is here} }
}

static inline void smooth(std::vector<float> &values, int n) {
  for (int i = 2; i < n; i++)
    values[i] *= values[i - 2]; // { dg-note {S1 reads 'values(\[i - 2\])?', written} }
}

void caller(std::vector<float> &values, int n) {
  smooth(values, n);
}

void checked(std::vector<int> &values, int n) {
  for (int i = 0; i < n; i++) // { dg-loop reason may-throw }
    values.at(i) += 1;
}
// { dg-scan-not compiler {_M_} }
// { dg-if gcc>=12 dg-scan compiler {In function .void smooth.*\n +inlined from .void caller} }
// { dg-json {[.functions[] | select(.name == "caller").loops[] | .written_in, .first_line, .last_line] == ["smooth", 11, 12]} }
