// What GCC knows about the target, about memory and about the user's names.
#include "compat.h"
#include "nests.h"

namespace loopopt {
namespace {

// The vector type that the vectorizer would use for TYPE, or null.
tree vector_of(tree type) {
  scalar_mode mode;
  if (!is_a<scalar_mode>(TYPE_MODE(type), &mode))
    return NULL_TREE;
  machine_mode vector = targetm.vectorize.preferred_simd_mode(mode);
  if (!VECTOR_MODE_P(vector))
    return NULL_TREE;
  if (!SCALAR_FLOAT_TYPE_P(type))
    type = build_nonstandard_integer_type(GET_MODE_BITSIZE(mode), TYPE_UNSIGNED(type));
  return build_vector_type_for_mode(TYPE_MAIN_VARIANT(type), vector);
}

// The pointer that BASE, a reference with no components, is reached through.
tree pointer_of(tree base) {
  return TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0)
                                    : build1(ADDR_EXPR, ptr_type_node, base);
}

// A restrict promise that was made inside the nest holds for one iteration only.
bool kept_apart_by_restrict(tree a, tree b, const class loop *root) {
  if (TREE_CODE(a) != MEM_REF || TREE_CODE(b) != MEM_REF)
    return false;
  unsigned clique = MR_DEPENDENCE_CLIQUE(a);
  return clique && clique == MR_DEPENDENCE_CLIQUE(b) &&
         MR_DEPENDENCE_BASE(a) != MR_DEPENDENCE_BASE(b) &&
         (clique == 1 || clique == root->owned_clique);
}

tree innermost_of(tree reference) {
  while (handled_component_p(reference))
    reference = TREE_OPERAND(reference, 0);
  return reference;
}

const char *declared_name(tree decl) {
  if (!decl || !DECL_P(decl) || !DECL_NAME(decl) || DECL_NAMELESS(decl))
    return nullptr;
  const char *name = IDENTIFIER_POINTER(DECL_NAME(decl));
  return DECL_ARTIFICIAL(decl) || strpbrk(name, ".$") ? nullptr : name;
}

// AVX's masked stores are microcoded in AMD's processors up to Zen 4, which generic code may meet.
bool has_slow_masks() {
#ifdef TARGET_AVX512VL
  for (const char *tuning :
       {"generic", "x86-64", "znver1", "znver2", "znver3", "znver4", "bdver", "btver"})
    if (strncmp(ix86_tune_string, tuning, strlen(tuning)) == 0)
      return TARGET_AVX && !TARGET_AVX512VL;
#endif
  return false;
}

} // namespace

lo_target describe_target() {
  enum { KIB = 1024, REGISTERS = 16 };
  tree vector = vector_of(float_type_node);
  lo_target target = {};
  target.vector_bytes = vector ? int(estimated_poly_value(GET_MODE_SIZE(TYPE_MODE(vector)))) : 0;
  target.vector_registers = REGISTERS;
  target.l1_bytes = param_l1_cache_size * KIB;
  target.l2_bytes = param_l2_cache_size * KIB;
  target.line_bytes = std::max(param_l1_cache_line_size, 32);
  target.alias_checks = param_vect_max_version_for_alias_checks;
  target.may_reassociate = flag_associative_math;
  target.finite_math = flag_finite_math_only && !flag_signed_zeros;
  target.slow_masks = has_slow_masks();
  target.cheap_cost_model =
      !flag_tree_loop_vectorize || flag_vect_cost_model <= VECT_COST_MODEL_CHEAP;
  return target;
}

void describe_type(tree type, lo_type *description) {
  description->kind = TREE_CODE(type) == BOOLEAN_TYPE ? LO_TYPE_BOOLEAN
                      : INTEGRAL_TYPE_P(type)         ? LO_TYPE_INTEGER
                      : POINTER_TYPE_P(type)          ? LO_TYPE_POINTER
                                                      : LO_TYPE_REAL;
  description->bits = TYPE_PRECISION(type);
  description->size = int(int_size_in_bytes(type));
  description->is_signed = !TYPE_UNSIGNED(type);
  description->wraps = INTEGRAL_TYPE_P(type) && !TYPE_OVERFLOW_UNDEFINED(type);
  description->handle = type;
  tree vector = vector_of(type);
  description->vectorizable = vector;
  description->maskable =
      vector && direct_internal_fn_supported_p(
                    IFN_MASK_STORE, tree_pair(vector, truth_type_for(vector)), OPTIMIZE_FOR_SPEED);
}

lo_op operation_of(tree_code code) {
  static const std::pair<tree_code, lo_op> table[] = {{NOP_EXPR, LO_OP_CONVERT},
                                                      {CONVERT_EXPR, LO_OP_CONVERT},
                                                      {PLUS_EXPR, LO_OP_ADD},
                                                      {POINTER_PLUS_EXPR, LO_OP_ADD},
                                                      {MINUS_EXPR, LO_OP_SUB},
                                                      {POINTER_DIFF_EXPR, LO_OP_SUB},
                                                      {MULT_EXPR, LO_OP_MUL},
                                                      {NEGATE_EXPR, LO_OP_NEGATE},
                                                      {LSHIFT_EXPR, LO_OP_SHIFT_LEFT},
                                                      {RDIV_EXPR, LO_OP_DIVIDE},
                                                      {MIN_EXPR, LO_OP_MIN},
                                                      {MAX_EXPR, LO_OP_MAX},
                                                      {BIT_AND_EXPR, LO_OP_AND},
                                                      {BIT_IOR_EXPR, LO_OP_OR},
                                                      {BIT_XOR_EXPR, LO_OP_XOR},
                                                      {BIT_NOT_EXPR, LO_OP_NOT},
                                                      {LT_EXPR, LO_OP_LT},
                                                      {LE_EXPR, LO_OP_LE},
                                                      {GT_EXPR, LO_OP_GT},
                                                      {GE_EXPR, LO_OP_GE},
                                                      {EQ_EXPR, LO_OP_EQ},
                                                      {NE_EXPR, LO_OP_NE},
                                                      {UNLT_EXPR, LO_OP_LT},
                                                      {UNLE_EXPR, LO_OP_LE},
                                                      {UNGT_EXPR, LO_OP_GT},
                                                      {UNGE_EXPR, LO_OP_GE},
                                                      {COND_EXPR, LO_OP_SELECT}};
  for (auto [known, op] : table)
    if (known == code)
      return op;
  return code >= TRUNC_DIV_EXPR && code <= EXACT_DIV_EXPR ? LO_OP_DIVIDE : LO_OP_OTHER;
}

bool is_quiet_comparison(tree_code code, tree operand) {
  return flag_trapping_math && HONOR_NANS(operand) &&
         (code == UNLT_EXPR || code == UNLE_EXPR || code == UNGT_EXPR || code == UNGE_EXPR ||
          code == UNEQ_EXPR || code == LTGT_EXPR);
}

bool has_vector_operation(tree_code code, tree type, tree first, tree second) {
  if (is_quiet_comparison(code, first))
    return false;
  tree vector = vector_of(type);
  if (!vector || TREE_CODE_CLASS(code) == tcc_comparison || TREE_CODE(type) == BOOLEAN_TYPE)
    return vector;
  if (code == FLOAT_EXPR || code == FIX_TRUNC_EXPR)
    return TYPE_PRECISION(code == FLOAT_EXPR ? TREE_TYPE(first) : type) <= 32;
  if (CONVERT_EXPR_CODE_P(code) || code == COND_EXPR || code == VIEW_CONVERT_EXPR ||
      code == PAREN_EXPR)
    return true;
  // The vectorizer makes these of shifts and additions.
  if (second && TREE_CODE(second) == INTEGER_CST && TYPE_PRECISION(type) <= 32)
    return true;
  return target_supports_op_p(vector, code, optab_vector) ||
         (second && TREE_CODE(second) == INTEGER_CST &&
          target_supports_op_p(vector, code, optab_scalar));
}

bool has_vector_call(gcall *call) {
  if (gimple_vdef(call))
    return false;
  internal_fn function =
      gimple_call_internal_p(call) ? gimple_call_internal_fn(call) : replacement_internal_fn(call);
  tree vector = vector_of(TREE_TYPE(gimple_call_lhs(call)));
  return vector && function != IFN_LAST && direct_internal_fn_p(function) &&
         direct_internal_fn(function).vectorizable &&
         direct_internal_fn(function).type0 == direct_internal_fn(function).type1 &&
         direct_internal_fn_supported_p(function, vector, OPTIMIZE_FOR_SPEED);
}

int errno_code(gcall *call) {
  enum { NONE, DOMAIN_ERROR, RANGE_ERROR };
  if (!gimple_vdef(call) || !gimple_call_lhs(call) ||
      TREE_CODE(gimple_call_lhs(call)) != SSA_NAME || !gimple_call_builtin_p(call, BUILT_IN_NORMAL))
    return NONE;
  switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
  case BUILT_IN_SQRT:
  case BUILT_IN_SQRTF:
    return DOMAIN_ERROR;
  case BUILT_IN_EXP:
  case BUILT_IN_EXPF:
  case BUILT_IN_EXP2:
  case BUILT_IN_EXP2F:
    return RANGE_ERROR;
  default:
    return NONE;
  }
}

// Only what holds for any two iterations is used: the objects, where pointers can point, restrict
// and the types.  GCC's own oracle also compares offsets, which change from one to the next.
lo_alias alias_of(const lo_region *region, const lo_value *a, const lo_value *b) {
  tree x = static_cast<tree>(a->handle), y = static_cast<tree>(b->handle);
  tree p = get_base_address(x), q = get_base_address(y);
  if (DECL_P(p) && DECL_P(q)) {
    if (compare_base_decls(p, q) == 0)
      return LO_ALIAS_NEVER;
  } else if (TREE_CODE(p) == STRING_CST || TREE_CODE(q) == STRING_CST ||
             !ptr_derefs_may_alias_p(pointer_of(p), pointer_of(q))) {
    return LO_ALIAS_NEVER;
  }
  if (kept_apart_by_restrict(innermost_of(x), innermost_of(y),
                             static_cast<class loop *>(region->handle)))
    return LO_ALIAS_NEVER;
  bool typed_apart = flag_strict_aliasing && !(DECL_P(p) && DECL_P(q)) &&
                     !alias_sets_conflict_p(get_alias_set(x), get_alias_set(y));
  return typed_apart ? LO_ALIAS_BY_TYPE : LO_ALIAS_MAYBE;
}

const char *user_name(tree value) {
  enum { MAX_STEPS = 12 };
  for (int step = 0; value && step < MAX_STEPS; step++) {
    if (TREE_CODE(value) == COMPONENT_REF && declared_name(TREE_OPERAND(value, 1)))
      return declared_name(TREE_OPERAND(value, 1));
    if (TREE_CODE(value) != SSA_NAME) {
      if (!EXPR_P(value))
        return declared_name(value);
      value = TREE_OPERAND(value, 0);
      continue;
    }
    if (const char *name = declared_name(SSA_NAME_VAR(value)))
      return name;
    gimple *definition = SSA_NAME_DEF_STMT(value);
    value = POINTER_TYPE_P(TREE_TYPE(value)) && is_gimple_assign(definition)
                ? gimple_assign_rhs1(definition)
                : NULL_TREE;
  }
  return nullptr;
}

// The test that ends the loop is in its `for` or `while`, where there is one.
location_t location_of(class loop *loop) {
  basic_block last = single_pred_p(loop->latch) ? single_pred(loop->latch) : loop->latch;
  edge exit = counted_exit(loop);
  for (basic_block block : {exit ? exit->src : last, last, loop->header})
    for (auto at = gsi_last_nondebug_bb(block); !gsi_end_p(at); gsi_prev_nondebug(&at))
      if (LOCATION_LOCUS(gimple_location(gsi_stmt(at))) > BUILTINS_LOCATION)
        return gimple_location(gsi_stmt(at));
  return DECL_SOURCE_LOCATION(cfun->decl);
}

edge counted_exit(class loop *loop) {
  if (single_exit(loop) || !single_pred_p(loop->latch))
    return single_exit(loop);
  for (edge e : single_pred(loop->latch)->succs)
    if (loop_exit_edge_p(loop, e))
      return e;
  return nullptr;
}

bool is_defined_in(const class loop *loop, tree value) {
  basic_block block = TREE_CODE(value) == SSA_NAME ? gimple_bb(SSA_NAME_DEF_STMT(value)) : nullptr;
  return block && flow_bb_inside_loop_p(loop, block);
}

const char *index_name(class loop *loop) {
  edge exit = counted_exit(loop);
  gimple *test = exit ? gsi_stmt(gsi_last_nondebug_bb(exit->src)) : nullptr;
  const char *name = nullptr;
  for (auto at = gsi_start_nonvirtual_phis(loop->header); !gsi_end_p(at);
       gsi_next_nonvirtual_phi(&at)) {
    tree result = gimple_phi_result(at.phi()),
         next = PHI_ARG_DEF_FROM_EDGE(at.phi(), loop_latch_edge(loop));
    gimple *step = TREE_CODE(next) == SSA_NAME ? SSA_NAME_DEF_STMT(next) : nullptr;
    if (!step || !is_gimple_assign(step) || gimple_num_ops(step) != 3 ||
        gimple_assign_rhs1(step) != result || !user_name(result))
      continue;
    if (test && gimple_code(test) == GIMPLE_COND &&
        (gimple_cond_lhs(test) == next || gimple_cond_rhs(test) == next))
      return user_name(result);
    if (!name && TREE_CODE(gimple_assign_rhs2(step)) == INTEGER_CST)
      name = user_name(result);
  }
  return name;
}

} // namespace loopopt
