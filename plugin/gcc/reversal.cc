// A loop that runs downwards reverses each vector that it loads, and again each that it stores.
// Where all that lies between works lane by lane, neither is needed.
#include "compat.h"
#include "translate.h"

namespace loopopt {
namespace {

enum { DEEPEST = 6 };

bool is_reversal(gassign *assign) {
  tree selector = gimple_assign_rhs3(assign);
  unsigned lanes = lanes_of(TREE_TYPE(selector));
  for (unsigned i = 0; i < lanes; i++)
    if (TREE_CODE(selector) != VECTOR_CST ||
        compare_tree_int(VECTOR_CST_ELT(selector, i), lanes - 1 - i) != 0)
      return false;
  return true;
}

bool is_lane_by_lane(tree_code code) {
  static const tree_code codes[] = {PLUS_EXPR,    MINUS_EXPR,   MULT_EXPR,    RDIV_EXPR,
                                    NEGATE_EXPR,  ABS_EXPR,     MIN_EXPR,     MAX_EXPR,
                                    BIT_AND_EXPR, BIT_IOR_EXPR, BIT_XOR_EXPR, BIT_NOT_EXPR};
  return std::find(std::begin(codes), std::end(codes), code) != std::end(codes);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST.
tree reversed(const builder &b, tree value, unsigned lanes, int depth) {
  if (!VECTOR_TYPE_P(TREE_TYPE(value)) || lanes_of(TREE_TYPE(value)) != lanes)
    return NULL_TREE;
  if (TREE_CODE(value) != SSA_NAME)
    return uniform_vector_p(value) ? value : NULL_TREE;
  gassign *assign = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value));
  if (!assign || depth == DEEPEST)
    return NULL_TREE;
  tree_code code = gimple_assign_rhs_code(assign);
  tree first = gimple_assign_rhs1(assign), second = gimple_assign_rhs2(assign);
  if (code == CONSTRUCTOR)
    return uniform_vector_p(first) ? value : NULL_TREE;
  if (code == VEC_PERM_EXPR)
    return TREE_CODE(first) == SSA_NAME && is_reversal(assign) ? first : NULL_TREE;
  if (code == VIEW_CONVERT_EXPR) {
    tree inner = reversed(b, TREE_OPERAND(first, 0), lanes, depth + 1);
    return inner ? b.viewed(TREE_TYPE(value), inner) : NULL_TREE;
  }
  tree x = is_lane_by_lane(code) ? reversed(b, first, lanes, depth + 1) : NULL_TREE;
  tree y = x && second ? reversed(b, second, lanes, depth + 1) : NULL_TREE;
  return x && (y || !second) ? b.computed(code, TREE_TYPE(value), x, y) : NULL_TREE;
}

} // namespace

tree reversed_for_free(const builder &b, tree vector) {
  return reversed(b, vector, lanes_of(TREE_TYPE(vector)), 0);
}

} // namespace loopopt
