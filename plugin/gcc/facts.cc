// What GCC knows about operations, about memory and about the user's names.
#include "compat.h"
#include "nests.h"

namespace loopopt {
namespace {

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

// Such as the pointer in a std::vector, which is better known by the vector's name.
bool is_library_name(tree decl) {
  return IDENTIFIER_POINTER(DECL_NAME(decl))[0] == '_' && DECL_IN_SYSTEM_HEADER(decl);
}

const char *declared_name(tree decl) {
  if (!decl || !DECL_P(decl) || !DECL_NAME(decl) || DECL_NAMELESS(decl) || is_library_name(decl))
    return nullptr;
  const char *name = IDENTIFIER_POINTER(DECL_NAME(decl));
  return DECL_ARTIFICIAL(decl) || strpbrk(name, ".$") ? nullptr : name;
}

} // namespace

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
                                                      {RSHIFT_EXPR, LO_OP_SHIFT_RIGHT},
                                                      {FLOAT_EXPR, LO_OP_TO_REAL},
                                                      {FIX_TRUNC_EXPR, LO_OP_TO_INTEGER},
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
                                                      {VIEW_CONVERT_EXPR, LO_OP_BITS},
                                                      {COND_EXPR, LO_OP_SELECT}};
  for (auto [known, op] : table)
    if (known == code)
      return op;
  return code >= TRUNC_DIV_EXPR && code <= EXACT_DIV_EXPR ? LO_OP_DIVIDE : LO_OP_OTHER;
}

lo_meaning meaning_of(tree_code code) {
  switch (code) {
  case TRUNC_DIV_EXPR:
  case FLOOR_DIV_EXPR:
  case EXACT_DIV_EXPR:
    return LO_MEANS_QUOTIENT;
  case TRUNC_MOD_EXPR:
  case FLOOR_MOD_EXPR:
    return LO_MEANS_REMAINDER;
  case ABS_EXPR:
  case ABSU_EXPR:
    return LO_MEANS_ABSOLUTE;
  case UNLT_EXPR:
  case UNLE_EXPR:
  case UNGT_EXPR:
  case UNGE_EXPR:
    return LO_MEANS_OR_UNORDERED;
  default:
    return LO_MEANS_NO_MORE;
  }
}

lo_meaning meaning_of(gcall *call) {
  internal_fn function = internal_function_of(call);
  return function == IFN_FMIN   ? LO_MEANS_LEAST
         : function == IFN_FMAX ? LO_MEANS_GREATEST
                                : LO_MEANS_NO_MORE;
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

bool is_rare(const gcall *call) {
  basic_block block = gimple_bb(call);
  return single_pred_p(block) && single_pred_edge(block)->probability <
                                     profile_probability::guessed_always().apply_scale(1, 100);
}

std::vector<gimple *> users_of(tree name) {
  std::vector<gimple *> users;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST(use, uses, name)
  if (!is_gimple_debug(USE_STMT(use)))
    users.push_back(USE_STMT(use));
  return users;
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
    // A member that GCC has made a variable of.
    if (tree variable = SSA_NAME_VAR(value);
        variable && VAR_P(variable) && DECL_HAS_DEBUG_EXPR_P(variable)) {
      value = DECL_DEBUG_EXPR(variable);
      continue;
    }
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
