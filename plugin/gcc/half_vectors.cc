// Before version 14, GCC for x86 computes on two floats with an instruction for four, and whatever
// lies in the other half of the registers may raise an exception.  New code can tempt it into that
// where the source did not, so each such operation is made on two copies of its operands.
#include "compat.h"
#include "unit.h"

namespace loopopt {
namespace {

bool is_half_vector(tree type) {
  return VECTOR_FLOAT_TYPE_P(type) && known_eq(TYPE_VECTOR_SUBPARTS(type), 2U) &&
         TYPE_PRECISION(TREE_TYPE(type)) == TYPE_PRECISION(float_type_node);
}

bool is_arithmetic(tree_code code) {
  return code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR || code == RDIV_EXPR ||
         code == MIN_EXPR || code == MAX_EXPR;
}

void widen(gimple_stmt_iterator *at, gassign *assign) {
  tree half = TREE_TYPE(gimple_assign_lhs(assign)), whole = build_vector_type(TREE_TYPE(half), 4);
  auto before = [&](tree value) {
    tree name = make_ssa_name(whole);
    gimple *statement = gimple_build_assign(name, value);
    gimple_set_location(statement, gimple_location(assign));
    gsi_insert_before(at, statement, GSI_SAME_STMT);
    return name;
  };
  auto twice = [&](tree operand) {
    return before(build_constructor_va(whole, 2, NULL_TREE, operand, NULL_TREE, operand));
  };
  tree first = twice(gimple_assign_rhs1(assign)), second = twice(gimple_assign_rhs2(assign));
  tree result = before(build2(gimple_assign_rhs_code(assign), whole, first, second));
  gimple_assign_set_rhs_from_tree(
      at, build3(BIT_FIELD_REF, half, result, TYPE_SIZE(half), bitsize_zero_node));
  update_stmt(gsi_stmt(*at));
}

} // namespace

void fill_half_vectors(function *fn) {
  if (clears_half_vectors || !flag_trapping_math)
    return;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (gassign *assign = dyn_cast<gassign *>(gsi_stmt(at));
          assign && is_arithmetic(gimple_assign_rhs_code(assign)) &&
          is_half_vector(TREE_TYPE(gimple_assign_lhs(assign))))
        widen(&at, assign);
}

} // namespace loopopt
