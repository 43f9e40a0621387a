// The licm pass: describes expressions and the target to the planner, and makes its motions.
#include "compat.h"
#include "scalar.h"

namespace loopopt {
namespace {

// Describing.

enum { COST_FREE = 0, COST_SIMPLE = 1, COST_PRODUCT = 4, COST_QUOTIENT = 20 };

// Copies, integer conversions and truth values are free: they usually merge into their users, and
// the vectorizer's patterns look for them inside the loop.
int cost_of(const gassign *assign) {
  tree_code code = gimple_assign_rhs_code(assign);
  if (is_integer_division(assign) || code == RDIV_EXPR)
    return COST_QUOTIENT;
  if (TREE_CODE(TREE_TYPE(gimple_assign_lhs(assign))) == BOOLEAN_TYPE)
    return COST_FREE;
  if (code == MULT_EXPR || uses_float_unit(assign))
    return COST_PRODUCT;
  if (code == CONSTRUCTOR || (code == ADDR_EXPR && !is_gimple_val(gimple_assign_rhs1(assign))))
    return COST_SIMPLE;
  bool is_copy = gimple_assign_single_p(assign) || CONVERT_EXPR_CODE_P(code) || code == PAREN_EXPR;
  return is_copy ? COST_FREE : COST_SIMPLE;
}

bool is_address_offset(const gassign *assign) {
  poly_int64 offset;
  tree_code code = gimple_assign_rhs_code(assign);
  if (code == ADDR_EXPR)
    return get_addr_base_and_unit_offset(TREE_OPERAND(gimple_assign_rhs1(assign), 0), &offset);
  return code == POINTER_PLUS_EXPR && TREE_CODE(gimple_assign_rhs2(assign)) == INTEGER_CST;
}

bool may_overflow(const gassign *assign) {
  tree type = TREE_TYPE(gimple_assign_lhs(assign));
  return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && TYPE_OVERFLOW_UNDEFINED(type) &&
         arith_code_with_undefined_signed_overflow(gimple_assign_rhs_code(assign));
}

lo_expression describe(const lo_ssa_statement *statement) {
  const gassign *assign = as_a<gassign *>(statement_of(statement));
  tree_code code = gimple_assign_rhs_code(assign);
  lo_expression expression = {};
  expression.cost = cost_of(assign);
  expression.address_offset = is_address_offset(assign);
  expression.may_overflow = may_overflow(assign);
  expression.uses_environment =
      (flag_trapping_math || flag_rounding_math) && uses_float_unit(assign);
  expression.commutative = commutative_tree_code(code);
  expression.allows_reciprocal = code == RDIV_EXPR && flag_reciprocal_math && !flag_trapping_math &&
                                 TREE_CODE(gimple_assign_rhs2(assign)) == SSA_NAME &&
                                 SCALAR_FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(assign)));
  return expression;
}

bool same_operation(const lo_ssa_statement *one, const lo_ssa_statement *other) {
  const gimple *first = statement_of(one);
  const gimple *second = statement_of(other);
  if (gimple_assign_rhs_code(first) != gimple_assign_rhs_code(second))
    return false;
  for (unsigned i = 0; i < gimple_num_ops(first); i++) {
    tree left = gimple_op(first, i);
    tree right = gimple_op(second, i);
    bool both_names = TREE_CODE(left) == SSA_NAME && TREE_CODE(right) == SSA_NAME;
    if (!types_compatible_p(TREE_TYPE(left), TREE_TYPE(right)) ||
        !(both_names || operand_equal_p(left, right, 0)))
      return false;
  }
  return true;
}

unsigned hash_operation(const lo_ssa_statement *statement) {
  const gimple *assign = statement_of(statement);
  inchash::hash hash(gimple_assign_rhs_code(assign));
  for (unsigned i = 1; i < gimple_num_ops(assign); i++)
    if (TREE_CODE(gimple_op(assign, i)) != SSA_NAME)
      inchash::add_expr(gimple_op(assign, i), hash);
  return hash.end();
}

// Floating-point values are taken to live in the vector registers where there are some, and in the
// general ones where there are no others.
lo_registers count_registers(bool across_calls) {
  machine_mode vector_mode = targetm.vectorize.preferred_simd_mode(SFmode);
  machine_mode float_mode = VECTOR_MODE_P(vector_mode) ? vector_mode : machine_mode(SFmode);
  lo_registers registers = {};
  bool has_floating = false;
  for (unsigned number = 0; number < FIRST_PSEUDO_REGISTER; number++) {
    bool general = TEST_HARD_REG_BIT(reg_class_contents[GENERAL_REGS], number);
    if (fixed_regs[number] || !(general || targetm.hard_regno_mode_ok(number, float_mode)))
      continue;
    has_floating |= !general;
    if (!across_calls || !default_function_abi.clobbers_full_reg_p(number))
      registers.count[general ? LO_GENERAL : LO_FLOATING]++;
  }
  if (!has_floating)
    registers.count[LO_FLOATING] = registers.count[LO_GENERAL];
  return registers;
}

void read_frequencies(function *fn, const lo_flow &flow, lo_licm_host &host) {
  double *blocks = LO_NEW(flow.arena, double, flow.block_count);
  double *entries = LO_NEW(flow.arena, double, flow.loop_count);
  host.block_frequency = blocks;
  host.entry_frequency = entries;
  if (profile_status_for_fn(fn) == PROFILE_ABSENT)
    return;
  auto frequency = [fn](profile_count count) {
    return count.to_sreal_scale(ENTRY_BLOCK_PTR_FOR_FN(fn)->count).to_double();
  };
  basic_block block;
  FOR_EACH_BB_FN (block, fn) {
    blocks[block->index] = frequency(block->count);
  }
  for (int loop = 1; loop < flow.loop_count; loop++) {
    basic_block header = BASIC_BLOCK_FOR_FN(fn, flow.loops[loop].header);
    lo_indices edges = lo_loop_entries(&flow, loop, flow.arena);
    for (int i = 0; i < edges.count; i++)
      entries[loop] += frequency(EDGE_PRED(header, flow.edges[edges.items[i]].slot)->count());
  }
}

lo_licm_host describe_host(const pass_context &context, const lo_flow &flow) {
  lo_licm_host host = {};
  host.describe = describe;
  host.same_operation = same_operation;
  host.hash_operation = hash_operation;
  host.heuristics = context.options->licm_heuristics;
  host.min_cost = context.options->licm_min_cost;
  host.max_loop_size = context.options->licm_max_loop_size;
  host.keep_subscripts = optimize;
  host.registers = count_registers(false);
  host.registers_across_calls = count_registers(true);
  read_frequencies(context.fn, flow, host);
  host.closed_loops = lo_bitset_new(flow.arena, flow.loop_count);
  for (int loop = 1; loop < flow.loop_count; loop++) {
    basic_block header = BASIC_BLOCK_FOR_FN(context.fn, flow.loops[loop].header);
    if (loop_is_excluded(header->loop_father) ||
        (host.heuristics && optimize_bb_for_size_p(header)))
      lo_bitset_add(host.closed_loops, loop);
  }
  return host;
}

// With excess precision a value changes when it is spilled, as a hoisted one may be.
void pin_float_arithmetic(lo_ssa &ssa) {
  for (int s = 0; s < ssa.statement_count; s++) {
    lo_ssa_statement &statement = ssa.statements[s];
    if (statement.kind == LO_SSA_COMPUTE &&
        uses_float_unit(as_a<gassign *>(statement_of(&statement))))
      statement.flags |= LO_SSA_PINNED;
  }
}

// Moving.  A definition only ever goes outwards to a block that dominates its old one, so
// loop-closed SSA and the debug statements stay valid.

void append(basic_block preheader, gimple_seq sequence, bool speculative) {
  // The condition that kept an uninitialized variable from being read has been left behind.
  if (speculative)
    for (auto at = gsi_start(sequence); !gsi_end_p(at); gsi_next(&at))
      gsi_stmt(at)->no_warning = true;
  gimple_stmt_iterator end = gsi_last_bb(preheader);
  gsi_insert_seq_after(&end, sequence, GSI_NEW_STMT);
}

tree hoist(gassign *assign, basic_block preheader, bool speculative) {
  tree result = gimple_assign_lhs(assign);
  gimple_stmt_iterator at = gsi_for_stmt(assign);
  gsi_remove(&at, false);
  gimple_seq sequence = nullptr;
  if (speculative)
    reset_flow_sensitive_info(result);
  if (speculative && may_overflow(assign))
    sequence = rewrite_to_wrap(assign);
  else
    gimple_seq_add_stmt_without_update(&sequence, assign);
  append(preheader, sequence, speculative);
  return result;
}

// GCC's replace_uses_by also folds the users, which the plan still refers to.
void replace_by(gassign *assign, tree earlier) {
  imm_use_iterator iterator;
  gimple *user;
  FOR_EACH_IMM_USE_STMT (user, iterator, gimple_assign_lhs(assign)) {
    use_operand_p use;
    FOR_EACH_IMM_USE_ON_STMT(use, iterator) {
      SET_USE(use, earlier);
    }
    update_stmt(user);
  }
  gimple_stmt_iterator at = gsi_for_stmt(assign);
  gsi_remove(&at, true);
  release_defs(assign);
}

tree hoist_reciprocal(const gassign *division, basic_block preheader, bool speculative) {
  tree type = TREE_TYPE(gimple_assign_lhs(division));
  tree reciprocal = make_temp_ssa_name(type, nullptr, "reciprocal");
  gassign *assign =
      gimple_build_assign(reciprocal, RDIV_EXPR, build_one_cst(type), gimple_assign_rhs2(division));
  gimple_set_location(assign, gimple_location(division));
  append(preheader, gimple_seq_alloc_with_stmt(assign), speculative);
  return reciprocal;
}

// Returns the value that is now in the preheader.  EARLIER is that value if it is there already.
tree make_motion(pass_context &context, lo_flow &flow, const lo_motion &motion, gassign *assign,
                 tree earlier) {
  lo_stats &stats = context.report->stats;
  basic_block preheader = ensure_preheader(context, flow, motion.loop);
  stats.reused += earlier != NULL_TREE;
  if (motion.reciprocal) {
    tree reciprocal = earlier ? earlier : hoist_reciprocal(assign, preheader, motion.speculative);
    gimple_assign_set_rhs_code(assign, MULT_EXPR);
    gimple_assign_set_rhs2(assign, reciprocal);
    update_stmt(assign);
    stats.reciprocals++;
    return reciprocal;
  }
  if (earlier) {
    replace_by(assign, earlier);
    return earlier;
  }
  stats.hoisted++;
  return hoist(assign, preheader, motion.speculative);
}

void trace_motion(FILE *out, const lo_flow &flow, const lo_motion &motion, gassign *assign) {
  if (motion.stay != LO_STAY_NOT)
    fprintf(out, "stays, as %s: ", lo_stay_wording(motion.stay));
  else
    fprintf(out,
            "%s%s before the loop at block %d, depth %d: ", motion.reciprocal ? "reciprocal " : "",
            motion.reuses == LO_ABSENT ? "moved" : "reused", flow.loops[motion.loop].header,
            flow.loops[motion.loop].depth);
  print_gimple_stmt(out, assign, 0);
}

} // namespace

unsigned run_licm(pass_context &context) {
  if (scalar_changes_forbidden(context))
    return 0;
  lo_flow flow = read_flow(context);
  int &irreducible = context.report->stats.irreducible;
  irreducible = std::max(irreducible, flow.region_count);
  if (flow.loop_count == 1)
    return 0;
  lo_ssa ssa = read_ssa(context, flow);
  if (has_excess_precision())
    pin_float_arithmetic(ssa);
  lo_licm_host host = describe_host(context, flow);
  lo_motions motions = lo_plan_motions(&ssa, &host);

  tree *values = LO_NEW(context.scratch, tree, motions.count);
  bool changed = false;
  for (int i = 0; i < motions.count; i++) {
    const lo_motion &motion = motions.items[i];
    gassign *assign = as_a<gassign *>(statement_of(&ssa.statements[motion.statement]));
    bool moves = motion.stay == LO_STAY_NOT;
    if (moves && !may_transform(context, "move an invariant", gimple_location(assign)))
      break;
    if (context.trace)
      trace_motion(context.trace, flow, motion, assign);
    if (!moves)
      continue;
    values[i] = make_motion(context, flow, motion, assign,
                            motion.reuses == LO_ABSENT ? NULL_TREE : values[motion.reuses]);
    changed = true;
  }
  if (changed)
    forget_loop_analyses(context.fn);
  return 0;
}

} // namespace loopopt
