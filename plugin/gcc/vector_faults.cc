// Keeps two faults of GCC before version 14 out of a function with new loops, whose shape can
// invite them where the source did not.
//
// On x86 it computes on two floats with an instruction for four, and whatever lies in the other
// half of the registers may raise an exception.  Such an operation gets two copies of its operands.
//
// It drops the rounding when a vector is converted to a narrower floating-point type and back.
// Parentheses keep the two conversions apart.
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

// Whether ASSIGN converts a vector of floating-point numbers that is itself a conversion.
bool converts_again(gassign *assign) {
  tree operand = gimple_assign_rhs1(assign);
  return gimple_assign_cast_p(assign) && TREE_CODE(operand) == SSA_NAME &&
         VECTOR_FLOAT_TYPE_P(TREE_TYPE(operand)) && is_gimple_assign(SSA_NAME_DEF_STMT(operand)) &&
         CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(SSA_NAME_DEF_STMT(operand)));
}

void parenthesize(gimple_stmt_iterator *at, gassign *assign) {
  tree operand = gimple_assign_rhs1(assign), kept = make_ssa_name(TREE_TYPE(operand));
  gsi_insert_before(at, gimple_build_assign(kept, PAREN_EXPR, operand), GSI_SAME_STMT);
  gimple_assign_set_rhs1(assign, kept);
  update_stmt(assign);
}

} // namespace

void avoid_vector_faults(function *fn) {
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      gassign *assign = dyn_cast<gassign *>(gsi_stmt(at));
      if (!assign)
        continue;
      if (!keeps_vector_roundings && converts_again(assign))
        parenthesize(&at, assign);
      else if (!clears_half_vectors && flag_trapping_math &&
               is_arithmetic(gimple_assign_rhs_code(assign)) &&
               is_half_vector(TREE_TYPE(gimple_assign_lhs(assign))))
        widen(&at, assign);
    }
}

} // namespace loopopt
