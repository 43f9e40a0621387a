// Keeps faults of GCC's vectorizers out of a function with new loops, whose shape can invite them
// where the source did not.
#include "compat.h"
#include "unit.h"

namespace loopopt {
namespace {

// The statement that computes VALUE, if it is an assignment with the operation CODE.
gassign *computed_by(tree value, tree_code code) {
  gassign *assign =
      TREE_CODE(value) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : nullptr;
  return assign && gimple_assign_rhs_code(assign) == code ? assign : nullptr;
}

tree insert(gimple *before, tree value) {
  tree name = make_ssa_name(TREE_TYPE(value));
  gimple *statement = gimple_build_assign(name, value);
  gimple_set_location(statement, gimple_location(before));
  auto at = gsi_for_stmt(before);
  gsi_insert_before(&at, statement, GSI_SAME_STMT);
  return name;
}

// Hides from GCC's patterns how an operand of ASSIGN was computed.  It costs no instruction.
void parenthesize(gassign *assign, unsigned number) {
  tree operand = gimple_op(assign, number);
  gimple_set_op(assign, number, insert(assign, build1(PAREN_EXPR, TREE_TYPE(operand), operand)));
  update_stmt(assign);
}

bool is_half_vector(tree type) {
  return VECTOR_FLOAT_TYPE_P(type) && known_eq(TYPE_VECTOR_SUBPARTS(type), 2U) &&
         TYPE_PRECISION(TREE_TYPE(type)) == TYPE_PRECISION(float_type_node);
}

bool is_arithmetic(gimple *statement, tree whole) {
  if (is_gimple_call(statement)) {
    if (!gimple_call_internal_p(statement) || gimple_vuse(statement))
      return false;
    for (unsigned i = 0; i < gimple_call_num_args(statement); i++)
      if (!is_half_vector(TREE_TYPE(gimple_call_arg(statement, i))))
        return false;
    internal_fn called = gimple_call_internal_fn(statement);
    return direct_internal_fn_p(called) &&
           direct_internal_fn_supported_p(called, tree_pair(whole, whole), OPTIMIZE_FOR_BOTH);
  }
  tree_code code = gimple_assign_rhs_code(statement);
  return code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR || code == RDIV_EXPR ||
         code == MIN_EXPR || code == MAX_EXPR;
}

// On x86 GCC computes on two floats with an instruction for four, and whatever lies in the other
// half of the registers may raise an exception.  Such an operation gets two copies of its operands.
void fill_other_half(gimple *statement) {
  tree result = gimple_get_lhs(statement);
  if (!result || !is_half_vector(TREE_TYPE(result)))
    return;
  tree half = TREE_TYPE(result), whole = build_vector_type(TREE_TYPE(half), 4);
  if (!is_arithmetic(statement, whole))
    return;
  bool is_call = is_gimple_call(statement);
  tree *operands = is_call ? gimple_call_arg_ptr(statement, 0) : gimple_assign_rhs1_ptr(statement);
  for (unsigned i = 0; i < (is_call ? gimple_call_num_args(statement) : 2); i++)
    operands[i] = insert(
        statement, build_constructor_va(whole, 2, NULL_TREE, operands[i], NULL_TREE, operands[i]));
  tree wide = make_ssa_name(whole);
  gimple_set_lhs(statement, wide);
  update_stmt(statement);
  auto at = gsi_for_stmt(statement);
  gsi_insert_after(&at,
                   gimple_build_assign(result, build3(BIT_FIELD_REF, half, wide, TYPE_SIZE(half),
                                                      bitsize_zero_node)),
                   GSI_SAME_STMT);
}

// GCC drops the rounding when a vector is converted to a narrower floating-point type and back.
void keep_rounding(gimple *statement) {
  if (!gimple_assign_cast_p(statement))
    return;
  tree operand = gimple_assign_rhs1(statement);
  if (VECTOR_FLOAT_TYPE_P(TREE_TYPE(operand)) &&
      (computed_by(operand, NOP_EXPR) || computed_by(operand, CONVERT_EXPR)))
    parenthesize(as_a<gassign *>(statement), 1);
}

// A copy of SUM, which is operand SIDE of BLEND, that computes on zeros in the lanes that BLEND
// does not take from it.  It stands beside SUM, so that no operand has to live longer.
tree in_taken_lanes(gassign *blend, unsigned side, gassign *sum) {
  tree selector = gimple_assign_rhs3(blend), type = TREE_TYPE(gimple_assign_lhs(sum));
  unsigned lanes = TYPE_VECTOR_SUBPARTS(type).to_constant();
  tree bits = build_vector_type(
      build_nonstandard_integer_type(TYPE_PRECISION(TREE_TYPE(type)), true), lanes);
  std::vector<bool> taken(size_t(2) * lanes);
  for (unsigned i = 0; i < VECTOR_CST_NELTS(selector).to_constant(); i++)
    taken[TREE_INT_CST_LOW(VECTOR_CST_ELT(selector, i)) % taken.size()] = true;
  tree_vector_builder mask(bits, lanes, 1);
  for (unsigned i = 0; i < lanes; i++)
    mask.quick_push(build_int_cst(TREE_TYPE(bits), taken[side * lanes + i] ? -1 : 0));
  tree kept = mask.build(), terms[] = {gimple_assign_rhs1(sum), gimple_assign_rhs2(sum)};
  for (tree &term : terms) {
    term = insert(sum, fold_build1(VIEW_CONVERT_EXPR, bits, term));
    term = insert(sum, build2(BIT_AND_EXPR, bits, term, kept));
    term = insert(sum, build1(VIEW_CONVERT_EXPR, type, term));
  }
  return insert(sum, build2(gimple_assign_rhs_code(sum), type, terms[0], terms[1]));
}

// Where some lanes add and others subtract, GCC does both in all lanes and blends the results.
// The operation that the source does not have may raise an exception.
void spare_other_lanes(gimple *statement) {
  enum { DOUBLE_BITS = 64 }; // GCC vectorizes no wider type
  gassign *blend = dyn_cast<gassign *>(statement);
  if (!blend || gimple_assign_rhs_code(blend) != VEC_PERM_EXPR ||
      !VECTOR_FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(blend))) ||
      element_precision(TREE_TYPE(gimple_assign_lhs(blend))) > DOUBLE_BITS ||
      TREE_CODE(gimple_assign_rhs3(blend)) != VECTOR_CST ||
      !VECTOR_CST_NELTS(gimple_assign_rhs3(blend)).is_constant())
    return;
  for (unsigned side = 0; side < 2; side++) {
    gassign *plus = computed_by(gimple_op(blend, 1 + side), PLUS_EXPR),
            *minus = computed_by(gimple_op(blend, 2 - side), MINUS_EXPR);
    if (plus && minus) {
      gimple_set_op(blend, 1 + side, in_taken_lanes(blend, side, plus));
      gimple_set_op(blend, 2 - side, in_taken_lanes(blend, 1 - side, minus));
      update_stmt(blend);
    }
  }
}

// On x86 a comparison of vectors that should hold quietly for a NaN raises an exception.  Such
// lanes get numbers for which it holds.
void compare_without_nans(gimple *statement) {
  gassign *assign = dyn_cast<gassign *>(statement);
  tree_code code = assign ? gimple_assign_rhs_code(assign) : ERROR_MARK;
  bool less = code == UNLT_EXPR || code == UNLE_EXPR;
  if (!less && code != UNGT_EXPR && code != UNGE_EXPR)
    return;
  tree left = gimple_assign_rhs1(assign), right = gimple_assign_rhs2(assign),
       type = TREE_TYPE(left), mask = TREE_TYPE(gimple_assign_lhs(assign));
  if (!VECTOR_BOOLEAN_TYPE_P(mask) || !VECTOR_MODE_P(TYPE_MODE(type)))
    return;
  tree unordered = insert(assign, build2(UNORDERED_EXPR, mask, left, right));
  auto unless_unordered = [&](tree value, bool is_larger) {
    tree instead = is_larger ? build_one_cst(type) : build_zero_cst(type);
    return insert(assign, build3(VEC_COND_EXPR, type, unordered, instead, value));
  };
  gimple_assign_set_rhs1(assign, unless_unordered(left, !less));
  gimple_assign_set_rhs2(assign, unless_unordered(right, less));
  update_stmt(assign);
}

// With AVX-512, GCC turns a masked load into a whole one and a blend if it sees how the mask was
// made.  An empty `asm` hides that.
void hide_mask(gimple *statement) {
  enum { MASK = 2 };
  if (!gimple_call_internal_p(statement, IFN_MASK_LOAD))
    return;
  tree mask = gimple_call_arg(statement, MASK);
  if (!VECTOR_TYPE_P(TREE_TYPE(mask)) || !SCALAR_INT_MODE_P(TYPE_MODE(TREE_TYPE(mask))))
    return;
  auto operand = [](const char *constraint, tree value) {
    vec<tree, va_gc> *list = nullptr;
    tree text = build_string(strlen(constraint) + 1, constraint);
    vec_safe_push(list, build_tree_list(build_tree_list(NULL_TREE, text), value));
    return list;
  };
  tree hidden = make_ssa_name(TREE_TYPE(mask));
  gasm *barrier = gimple_build_asm_vec("", operand("0", insert(statement, mask)),
                                       operand("=k", hidden), nullptr, nullptr);
  SSA_NAME_DEF_STMT(hidden) = barrier;
  auto at = gsi_for_stmt(statement);
  gsi_insert_before(&at, barrier, GSI_SAME_STMT);
  gimple_call_set_arg(statement, MASK, hidden);
  update_stmt(statement);
}

// With AVX-512, GCC takes a permutation of eight doubles to stay within their pairs even if the
// second pair comes from the upper half.  It permutes integers correctly.
void permute_as_integers(gimple *statement) {
  enum { LANES = 8, BITS = 64 };
  gassign *assign = dyn_cast<gassign *>(statement);
  if (!assign || gimple_assign_rhs_code(assign) != VEC_PERM_EXPR)
    return;
  tree type = TREE_TYPE(gimple_assign_lhs(assign)), selector = gimple_assign_rhs3(assign);
  if (!VECTOR_FLOAT_TYPE_P(type) || element_precision(type) != BITS ||
      maybe_ne(TYPE_VECTOR_SUBPARTS(type), unsigned(LANES)) || TREE_CODE(selector) != VECTOR_CST ||
      maybe_ne(TYPE_VECTOR_SUBPARTS(TREE_TYPE(gimple_assign_rhs1(assign))), unsigned(LANES)))
    return;
  auto from_upper_half = [&](unsigned lane) {
    return TREE_INT_CST_LOW(VECTOR_CST_ELT(selector, lane)) % LANES >= LANES / 2;
  };
  if (from_upper_half(0) || from_upper_half(1) || !(from_upper_half(2) || from_upper_half(3)))
    return;
  tree bits = build_vector_type(build_nonstandard_integer_type(BITS, true), LANES);
  tree first = insert(assign, fold_build1(VIEW_CONVERT_EXPR, bits, gimple_assign_rhs1(assign)));
  tree second = insert(assign, fold_build1(VIEW_CONVERT_EXPR, bits, gimple_assign_rhs2(assign)));
  tree result = insert(assign, build3(VEC_PERM_EXPR, bits, first, second, selector));
  auto at = gsi_for_stmt(assign);
  gimple_assign_set_rhs_from_tree(&at, build1(VIEW_CONVERT_EXPR, type, result));
  update_stmt(gsi_stmt(at));
}

void for_each_statement(function *fn, void (*mend)(gimple *)) {
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      mend(gsi_stmt(at));
}

} // namespace

// Where some lanes add a product and others subtract one, as in a complex product, GCC fuses the
// operations even if contraction is off.
void prevent_fusing(const std::vector<gassign *> &sums) {
  auto has_product = [&](tree_code code) {
    return std::any_of(sums.begin(), sums.end(), [&](gassign *sum) {
      return gimple_assign_rhs_code(sum) == code &&
             (computed_by(gimple_assign_rhs1(sum), MULT_EXPR) ||
              computed_by(gimple_assign_rhs2(sum), MULT_EXPR));
    });
  };
  if (flag_fp_contract_mode == FP_CONTRACT_FAST || !has_product(PLUS_EXPR) ||
      !has_product(MINUS_EXPR))
    return;
  for (gassign *sum : sums)
    for (unsigned number : {1, 2})
      if (computed_by(gimple_op(sum, number), MULT_EXPR))
        parenthesize(sum, number);
}

void avoid_vector_faults(function *fn) {
  if (!keeps_vector_roundings)
    for_each_statement(fn, keep_rounding);
  if (flag_trapping_math)
    for_each_statement(fn, spare_other_lanes);
  if (flag_trapping_math && !clears_half_vectors)
    for_each_statement(fn, fill_other_half);
  if (flag_trapping_math && !compares_vectors_quietly)
    for_each_statement(fn, compare_without_nans);
  if (!keeps_masks)
    for_each_statement(fn, hide_mask);
  if (!permutes_eight_doubles)
    for_each_statement(fn, permute_as_integers);
}

} // namespace loopopt
