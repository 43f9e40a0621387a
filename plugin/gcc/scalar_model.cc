// Copies the control flow and the SSA form of a function into the core's models.
#include "compat.h"
#include "scalar.h"

namespace loopopt {
namespace {

static_assert(ENTRY_BLOCK == LO_ENTRY);

lo_edge_kind kind_of(edge e) {
  if (e->flags & EDGE_ABNORMAL)
    return LO_EDGE_ABNORMAL;
  if (e->src->index == ENTRY_BLOCK)
    return LO_EDGE_SEALED;
  gimple *last = gsi_stmt(gsi_last_nondebug_bb(e->src));
  if ((e->flags & EDGE_COMPLEX) || (last && is_a<gasm *>(last) && stmt_ends_bb_p(last)))
    return LO_EDGE_FIXED;
  return last && stmt_ends_bb_p(last) ? LO_EDGE_SEALED : LO_EDGE_PLAIN;
}

int value_of(tree operand) {
  return operand && TREE_CODE(operand) == SSA_NAME ? int(SSA_NAME_VERSION(operand)) : LO_ABSENT;
}

bool is_computation(const gassign *assign) {
  if (value_of(gimple_assign_lhs(assign)) == LO_ABSENT || gimple_vuse(assign) ||
      gimple_has_volatile_ops(assign))
    return false;
  tree source = gimple_assign_rhs1(assign);
  switch (gimple_assign_rhs_code(assign)) {
  case ADDR_EXPR:
  case CONSTRUCTOR:
    return true;
  case REALPART_EXPR:
  case IMAGPART_EXPR:
  case BIT_FIELD_REF:
  case VIEW_CONVERT_EXPR:
    return TREE_CODE(TREE_OPERAND(source, 0)) == SSA_NAME;
  default:
    return !gimple_assign_single_p(assign) || is_gimple_val(source);
  }
}

// GCC's own answer misses INT_MIN / -1 and some conversions.  Operations whose undefined cases we
// cannot make harmless are counted too.
bool may_trap(gassign *assign) {
  tree type = TREE_TYPE(gimple_assign_lhs(assign));
  tree_code code = gimple_assign_rhs_code(assign);
  if (is_integer_division(assign) && integer_minus_onep(gimple_assign_rhs2(assign)))
    return true;
  if (ANY_INTEGRAL_TYPE_P(type) && !INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_UNDEFINED(type) &&
      arith_code_with_undefined_signed_overflow(code))
    return true;
  return code == VIEW_CONVERT_EXPR || (flag_trapping_math && uses_float_unit(assign)) ||
         gimple_could_trap_p(assign);
}

// GCC shares stack slots by where addresses are mentioned, so these must not leave their scope.
bool takes_local_address(const gassign *assign) {
  for (unsigned i = 1; i < gimple_num_ops(assign); i++) {
    tree operand = gimple_op(assign, i);
    if (TREE_CODE(operand) != ADDR_EXPR)
      continue;
    tree base = get_base_address(TREE_OPERAND(operand, 0));
    if (base && DECL_P(base) && !decl_address_ip_invariant_p(base))
      return true;
  }
  return false;
}

unsigned flags_of(function *fn, gimple *statement, lo_ssa_kind kind) {
  unsigned flags = 0;
  if (is_gimple_call(statement) || is_a<gasm *>(statement))
    flags |= LO_SSA_CALLS;
  if (gimple_has_side_effects(statement) && !gimple_clobber_p(statement))
    flags |= LO_SSA_BARRIER;
  if (stmt_could_throw_p(fn, statement))
    flags |= LO_SSA_BARRIER | (is_gimple_call(statement) ? 0 : LO_SSA_PINNED);
  if (is_a<gasm *>(statement))
    flags |= LO_SSA_BARRIER | LO_SSA_PINNED;
  if (kind == LO_SSA_COMPUTE && may_trap(as_a<gassign *>(statement)))
    flags |= LO_SSA_MAY_TRAP;
  if (kind == LO_SSA_COMPUTE && (takes_local_address(as_a<gassign *>(statement)) ||
                                 stmt_references_abnormal_ssa_name(statement) ||
                                 SSA_NAME_OCCURS_IN_ABNORMAL_PHI(gimple_assign_lhs(statement))))
    flags |= LO_SSA_PINNED;
  return flags;
}

void read_phi(lo_ssa &ssa, gphi *phi, unsigned flags) {
  tree result = gimple_phi_result(phi);
  lo_ssa_statement *added =
      lo_ssa_add_statement(&ssa, gimple_bb(phi)->index, LO_SSA_PHI, value_of(result));
  added->handle = phi;
  added->flags = SSA_NAME_OCCURS_IN_ABNORMAL_PHI(result) ? unsigned(LO_SSA_PINNED) : flags;
  for (unsigned i = 0; i < gimple_phi_num_args(phi); i++) {
    tree argument = gimple_phi_arg_def(phi, i);
    lo_ssa_add_operand(&ssa, value_of(argument))->literal =
        is_propagated_constant(argument) ? argument : nullptr;
  }
}

void read_operands(lo_ssa &ssa, gimple *statement) {
  // The core relies on the order of two operands.
  if (is_gimple_assign(statement) && gimple_assign_rhs_class(statement) == GIMPLE_BINARY_RHS) {
    for (tree operand : {gimple_assign_rhs1(statement), gimple_assign_rhs2(statement)})
      if (value_of(operand) != LO_ABSENT)
        lo_ssa_add_operand(&ssa, value_of(operand));
    return;
  }
  bool accesses = is_gimple_assign(statement) && gimple_vuse(statement);
  ssa_op_iter iterator;
  tree operand;
  FOR_EACH_SSA_TREE_OPERAND(operand, statement, iterator, SSA_OP_USE) {
    lo_ssa_add_operand(&ssa, value_of(operand))->in_address =
        accesses && operand != gimple_assign_rhs1(statement);
  }
}

void read_statement(lo_ssa &ssa, function *fn, gimple *statement, unsigned flags) {
  lo_ssa_kind kind = LO_SSA_OTHER;
  if (is_a<gcond *>(statement) || is_a<gswitch *>(statement))
    kind = LO_SSA_BRANCH;
  else if (is_gimple_assign(statement) && is_computation(as_a<gassign *>(statement)))
    kind = LO_SSA_COMPUTE;
  lo_ssa_statement *added = lo_ssa_add_statement(&ssa, gimple_bb(statement)->index, kind,
                                                 value_of(gimple_get_lhs(statement)));
  added->handle = statement;
  added->flags = flags | flags_of(fn, statement, kind);
  read_operands(ssa, statement);
}

void read_values(lo_ssa &ssa, function *fn) {
  unsigned version;
  tree name;
  FOR_EACH_SSA_NAME(version, name, fn) {
    lo_ssa_value &value = ssa.values[version];
    tree type = TREE_TYPE(name);
    value.register_class = FLOAT_TYPE_P(type) || VECTOR_TYPE_P(type) ? LO_FLOATING : LO_GENERAL;
    if (SSA_NAME_IS_DEFAULT_DEF(name))
      value.uninitialized =
          SSA_NAME_VAR(name) && VAR_P(SSA_NAME_VAR(name)) && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name);
    else if (SSA_NAME_DEF_STMT(name) && gimple_bb(SSA_NAME_DEF_STMT(name)))
      value.block = gimple_bb(SSA_NAME_DEF_STMT(name))->index;
  }
}

} // namespace

lo_flow read_flow(const pass_context &context) {
  lo_flow flow = {};
  flow.arena = context.scratch;
  while (flow.block_count < last_basic_block_for_fn(context.fn))
    lo_flow_add_block(&flow);
  // By destination, so that the edges into a block are in the order of its PHIs' arguments.
  basic_block block;
  FOR_ALL_BB_FN(block, context.fn) {
    for (unsigned i = 0; i < EDGE_COUNT(block->preds); i++) {
      edge e = EDGE_PRED(block, i);
      lo_flow_add_edge(&flow, e->src->index, block->index, kind_of(e));
    }
  }
  lo_find_dominators(&flow);
  lo_find_loops(&flow);
  return flow;
}

lo_ssa read_ssa(const pass_context &context, const lo_flow &flow) {
  function *fn = context.fn;
  lo_ssa ssa = lo_ssa_new(&flow, int(vec_safe_length(SSANAMES(fn))));
  read_values(ssa, fn);
  for (int i = 0; i < flow.order.count; i++) {
    if (flow.order.items[i] < NUM_FIXED_BLOCKS)
      continue;
    basic_block block = BASIC_BLOCK_FOR_FN(fn, flow.order.items[i]);
    unsigned flags = loop_is_excluded(block->loop_father) ? LO_SSA_PINNED : 0;
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
      if (!virtual_operand_p(gimple_phi_result(at.phi())))
        read_phi(ssa, at.phi(), flags);
    for (auto at = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(at);
         gsi_next_nondebug(&at))
      read_statement(ssa, fn, gsi_stmt(at), flags);
  }
  return ssa;
}

bool scalar_changes_forbidden(const pass_context &context) {
  const char *cause = nullptr;
  if (flag_sanitize)
    cause = "a sanitizer must see the code as it was written";
  else if (!optimize && TREE_OPTIMIZATION(optimization_default_node)->x_optimize)
    cause = "the function asks not to be optimized";
  else if (context.fn->calls_setjmp)
    cause = "the function calls setjmp";
  if (cause && context.trace)
    fprintf(context.trace, "left alone: %s\n", cause);
  return cause;
}

bool is_propagated_constant(tree operand) {
  if (TREE_CODE(operand) == INTEGER_CST || TREE_CODE(operand) == REAL_CST)
    return !TREE_OVERFLOW(operand);
  // The address of a function would turn indirect calls into direct ones behind the call graph.
  if (TREE_CODE(operand) != ADDR_EXPR || !is_gimple_ip_invariant(operand))
    return false;
  tree base = get_base_address(TREE_OPERAND(operand, 0));
  return base && (VAR_P(base) || TREE_CODE(base) == STRING_CST);
}

bool uses_float_unit(const gassign *assign) {
  tree_code code = gimple_assign_rhs_code(assign);
  tree first = gimple_assign_rhs1(assign);
  if (gimple_assign_single_p(assign) || code == NEGATE_EXPR || code == ABS_EXPR ||
      code == PAREN_EXPR || code == COMPLEX_EXPR)
    return false;
  if (code == COND_EXPR || code == VEC_COND_EXPR)
    return COMPARISON_CLASS_P(first) && FLOAT_TYPE_P(TREE_TYPE(TREE_OPERAND(first, 0)));
  return FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(assign))) || FLOAT_TYPE_P(TREE_TYPE(first));
}

bool has_excess_precision() {
  flt_eval_method method = targetm.c.excess_precision(EXCESS_PRECISION_TYPE_IMPLICIT);
  return method != FLT_EVAL_METHOD_PROMOTE_TO_FLOAT && method != FLT_EVAL_METHOD_PROMOTE_TO_FLOAT16;
}

bool is_integer_division(const gimple *statement) {
  if (!is_gimple_assign(statement))
    return false;
  switch (gimple_assign_rhs_code(statement)) {
  case TRUNC_DIV_EXPR:
  case CEIL_DIV_EXPR:
  case FLOOR_DIV_EXPR:
  case ROUND_DIV_EXPR:
  case EXACT_DIV_EXPR:
  case TRUNC_MOD_EXPR:
  case CEIL_MOD_EXPR:
  case FLOOR_MOD_EXPR:
  case ROUND_MOD_EXPR:
    return true;
  default:
    return false;
  }
}

void forget_loop_analyses(function *fn) {
  free_numbers_of_iterations_estimates(fn);
  if (scev_initialized_p())
    scev_reset();
}

location_t loop_location(function *fn, const lo_flow &flow, int loop) {
  lo_indices blocks = flow.loops[loop].blocks;
  for (int i = 0; i < blocks.count; i++) {
    basic_block block = BASIC_BLOCK_FOR_FN(fn, blocks.items[i]);
    for (auto at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
      if (gimple_has_location(gsi_stmt(at)))
        return gimple_location(gsi_stmt(at));
  }
  return DECL_SOURCE_LOCATION(fn->decl);
}

} // namespace loopopt
