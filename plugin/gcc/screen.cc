// One quick look at every statement, which rules out most loops before anything is copied.
#include "compat.h"
#include "obstacles.h"

namespace loopopt {
namespace {

bool is_scalar(tree type) {
  return INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type) ||
         (POINTER_TYPE_P(type) && ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(type))));
}

lo_reason screen_type(tree type) {
  return is_scalar(type)       ? LO_REASON_NONE
         : VECTOR_TYPE_P(type) ? LO_REASON_ALREADY_VECTOR
                               : LO_REASON_AGGREGATE;
}

// Whether errno is all the memory that a call of a built-in function touches.
bool only_sets_errno(gcall *call) {
  if (!flag_errno_math || !gimple_vdef(call) || !gimple_call_num_args(call) ||
      strstr(IDENTIFIER_POINTER(DECL_NAME(gimple_call_fndecl(call))), "lgamma"))
    return false;
  bool real = false;
  for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
    tree type = TREE_TYPE(gimple_call_arg(call, i));
    if (!SCALAR_FLOAT_TYPE_P(type) && !INTEGRAL_TYPE_P(type))
      return false;
    real |= SCALAR_FLOAT_TYPE_P(type);
  }
  return real;
}

lo_reason screen_reference(tree reference) {
  tree base = get_base_address(reference);
  if (contains_bitfld_component_ref_p(reference))
    return LO_REASON_BIT_FIELD;
  if (!base || TREE_CODE(base) == SSA_NAME || TREE_CODE(base) == TARGET_MEM_REF ||
      !is_scalar(TREE_TYPE(reference)) ||
      (CONSTANT_CLASS_P(base) && TREE_CODE(base) != STRING_CST) ||
      may_be_nonaddressable_p(reference) || !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))))
    return LO_REASON_AGGREGATE;
  return LO_REASON_NONE;
}

lo_reason screen_call(gcall *call) {
  int flags = gimple_call_flags(call);
  tree result = gimple_call_lhs(call), callee = gimple_call_fndecl(call);
  bool plain = (flags & ECF_CONST) && !(flags & ECF_LOOPING_CONST_OR_PURE) && !gimple_vuse(call) &&
               result && TREE_CODE(result) == SSA_NAME && is_scalar(TREE_TYPE(result)) &&
               !gimple_call_chain(call) && gimple_call_num_args(call) <= LO_MAX_OPERANDS &&
               (callee || gimple_call_internal_p(call));
  for (unsigned i = 0; plain && i < gimple_call_num_args(call); i++)
    plain =
        is_gimple_val(gimple_call_arg(call, i)) && is_scalar(TREE_TYPE(gimple_call_arg(call, i)));
  if (plain)
    return LO_REASON_NONE;
  if (!callee || !fndecl_built_in_p(callee, BUILT_IN_NORMAL))
    return LO_REASON_CALL;
  const char *name = IDENTIFIER_POINTER(DECL_NAME(callee));
  if (strstr(name, "__atomic") == name || strstr(name, "__sync") == name)
    return LO_REASON_VOLATILE;
  return only_sets_errno(call) ? LO_REASON_MATH_ERRNO : LO_REASON_CALL;
}

lo_reason screen_assignment(gassign *assign) {
  if (tree reference = reference_of(assign))
    return gimple_store_p(assign) && gimple_assign_load_p(assign) ? LO_REASON_AGGREGATE
                                                                  : screen_reference(reference);
  for (unsigned i = 0; i < gimple_num_ops(assign); i++) {
    tree operand = gimple_op(assign, i);
    if (TREE_CODE(operand) == VIEW_CONVERT_EXPR || COMPARISON_CLASS_P(operand))
      operand = TREE_OPERAND(operand, 0);
    if (!is_scalar(TREE_TYPE(operand)) ||
        !(is_gimple_val(operand) || TREE_CODE(operand) == ADDR_EXPR))
      return LO_REASON_AGGREGATE;
  }
  return LO_REASON_NONE;
}

lo_reason screen_statement(function *fn, gimple *statement) {
  if (is_gimple_debug(statement) || gimple_clobber_p(statement))
    return LO_REASON_NONE;
  tree result = gimple_get_lhs(statement);
  if (result && VECTOR_TYPE_P(TREE_TYPE(result)))
    return LO_REASON_ALREADY_VECTOR;
  lo_reason reason = LO_REASON_NONE;
  switch (gimple_code(statement)) {
  case GIMPLE_NOP:
  case GIMPLE_PREDICT:
    break;
  case GIMPLE_LABEL:
    return FORCED_LABEL(gimple_label_label(as_a<glabel *>(statement))) ? LO_REASON_IRREGULAR_CONTROL
                                                                       : LO_REASON_NONE;
  case GIMPLE_COND:
    reason = screen_type(TREE_TYPE(gimple_cond_lhs(statement)));
    break;
  case GIMPLE_SWITCH:
    return LO_REASON_SWITCH;
  case GIMPLE_ASM:
    return LO_REASON_INLINE_ASM;
  case GIMPLE_CALL:
    reason = screen_call(as_a<gcall *>(statement));
    break;
  case GIMPLE_ASSIGN:
    reason = gimple_has_volatile_ops(statement) ? LO_REASON_VOLATILE
                                                : screen_assignment(as_a<gassign *>(statement));
    break;
  default:
    return LO_REASON_IRREGULAR_CONTROL;
  }
  return !reason && stmt_could_throw_p(fn, statement) ? LO_REASON_MAY_THROW : reason;
}

// An obstacle that a flag removes is named only if there is no other, so that its remedy holds.
bool is_final(obstacle found) {
  return found.reason && found.reason != LO_REASON_MATH_ERRNO;
}

void add_obstacle(obstacle &found, obstacle next) {
  if (!found.reason || (!is_final(found) && is_final(next)))
    found = next;
}

// Whether the copier has a way round STATEMENT, in which the screen has found an obstacle.
bool can_get_round(gimple *statement, unsigned transforms) {
  bool inlines = transforms & LO_TRANSFORM_BIT(INLINE_MATH);
  if (stmt_could_throw_p(cfun, statement))
    return false;
  if (const gswitch *choice = dyn_cast<gswitch *>(statement))
    return can_lower_switch(choice);
  gcall *call = dyn_cast<gcall *>(statement);
  if (!call)
    return inlines && complex_call_behind(statement);
  return errno_code(call) || (inlines && (can_inline_call(call) || is_complex_fallback(call))) ||
         allocates_local_array(call) || is_needless_for_local_array(call);
}

template <typename Excuse> obstacle screen_block(basic_block block, Excuse is_excused) {
  obstacle found = {};
  for (auto at = gsi_start_bb(block); !gsi_end_p(at) && !is_final(found); gsi_next(&at))
    if (lo_reason reason = screen_statement(cfun, gsi_stmt(at));
        reason && !is_excused(gsi_stmt(at)))
      add_obstacle(found, {reason, gsi_stmt(at)});
  for (auto at = gsi_start_nonvirtual_phis(block); !gsi_end_p(at); gsi_next_nonvirtual_phi(&at))
    add_obstacle(found, {screen_type(TREE_TYPE(gimple_phi_result(at.phi()))), nullptr});
  for (edge e : block->preds)
    if (e->flags & EDGE_COMPLEX)
      add_obstacle(found, {LO_REASON_IRREGULAR_CONTROL, nullptr});
  return found;
}

// Jump threading turns "this inner loop does not run" into a way out of the loops around it.
bool is_invariant_exit(const class loop *loop, edge exit) {
  gimple *test = gsi_stmt(gsi_last_nondebug_bb(exit->src));
  return loop->inner && test && gimple_code(test) == GIMPLE_COND &&
         !is_defined_in(loop, gimple_cond_lhs(test)) && !is_defined_in(loop, gimple_cond_rhs(test));
}

obstacle screen_exits(class loop *loop) {
  edge counted = counted_exit(loop);
  if (!has_one_real_exit(loop))
    return explain_exits(loop);
  // GCC makes a nest out of one loop that has two ways back to its start.
  class loop *inner = counted->src->loop_father;
  if (inner != loop && !single_exit(inner))
    if (obstacle why = explain_exits(inner); why.reason != LO_REASON_ASSERTION)
      return why;
  if (inner != loop || !(counted->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE)))
    return {LO_REASON_EARLY_EXIT, nullptr};
  return {};
}

// Whether LOOP is plain arithmetic, which the lifter can take in however it is left.
bool may_be_absorbed(class loop *loop) {
  if (loop->inner || loop_depth(loop) < 2 || auto_vec<edge>(get_loop_exit_edges(loop)).is_empty())
    return false;
  std::unique_ptr<basic_block[], decltype(&free)> body(get_loop_body(loop), free);
  for (unsigned i = 0; i < loop->num_nodes; i++) {
    for (auto at = gsi_start_bb(body[i]); !gsi_end_p(at); gsi_next(&at))
      if (gimple_vuse(gsi_stmt(at)))
        return false;
    if (screen_block(body[i], [](gimple *) { return false; }).reason)
      return false;
  }
  return true;
}

template <typename Screen>
std::vector<obstacle> screen_each_loop(function *fn, bool absorbs, Screen screen) {
  std::vector<obstacle> found(number_of_loops(fn));
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    if (loop_outer(block->loop_father) && !is_final(found[block->loop_father->num]))
      add_obstacle(found[block->loop_father->num], screen(block));
  for (class loop *loop : *get_loops(fn))
    if (loop && loop_outer(loop) && !is_final(found[loop->num]))
      add_obstacle(found[loop->num], screen_exits(loop));
  for (class loop *loop : *get_loops(fn))
    for (class loop *outer = loop && found[loop->num].reason && !(absorbs && may_be_absorbed(loop))
                                 ? loop_outer(loop)
                                 : nullptr;
         outer && !found[outer->num].reason; outer = loop_outer(outer))
      found[outer->num] = {LO_REASON_INNER_LOOP, nullptr};
  return found;
}

} // namespace

bool has_one_real_exit(class loop *loop) {
  auto_vec<edge> exits = get_loop_exit_edges(loop);
  edge counted = counted_exit(loop);
  auto is_harmless = [&](edge exit) { return exit == counted || is_invariant_exit(loop, exit); };
  return counted && std::all_of(exits.begin(), exits.end(), is_harmless);
}

tree reference_of(gimple *statement) {
  if (!gimple_assign_single_p(statement) || gimple_clobber_p(statement))
    return NULL_TREE;
  if (gimple_store_p(statement))
    return gimple_assign_lhs(statement);
  return gimple_vuse(statement) || gimple_assign_load_p(statement) ? gimple_assign_rhs1(statement)
                                                                   : NULL_TREE;
}

std::vector<obstacle> list_obstacles(class loop *loop) {
  std::vector<obstacle> found;
  for (gimple *statement : statements_of(loop))
    if (gimple_bb(statement)->loop_father == loop)
      if (lo_reason reason = screen_statement(cfun, statement))
        found.push_back({reason, statement});
  return found;
}

std::vector<obstacle> screen_loops(function *fn) {
  return screen_each_loop(fn, false, [](basic_block block) {
    return screen_block(block, [](gimple *) { return false; });
  });
}

obstacle screen_block_for_restructuring(basic_block block, unsigned transforms) {
  return screen_block(block,
                      [&](gimple *statement) { return can_get_round(statement, transforms); });
}

std::vector<obstacle> screen_for_restructuring(function *fn, unsigned transforms) {
  return screen_each_loop(fn, transforms & LO_TRANSFORM_BIT(DIVERGE), [&](basic_block block) {
    obstacle found = screen_block_for_restructuring(block, transforms);
    bool can_bar = found.reason && (transforms & LO_TRANSFORM_BIT(UNSWITCH)) &&
                   invariant_arm_of(block, block->loop_father);
    return can_bar ? obstacle{} : found;
  });
}

} // namespace loopopt
