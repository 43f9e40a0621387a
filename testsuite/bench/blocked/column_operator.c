/* A switch on a member of a struct, with a store in each case. */
#include <stddef.h>

struct expression {
  int op;
  const double *left, *right;
};

void column_operator(const struct expression *e, double *result, size_t rows) {
  for (size_t r = 0; r < rows; r++)
    switch (e->op) {
    case '+':
      result[r] = e->left[r] + e->right[r];
      break;
    case '-':
      result[r] = e->left[r] - e->right[r];
      break;
    case '*':
      result[r] = e->left[r] * e->right[r];
      break;
    case '/':
      result[r] = e->left[r] / e->right[r];
      break;
    case '<':
      result[r] = e->left[r] < e->right[r];
      break;
    default:
      break;
    }
}
