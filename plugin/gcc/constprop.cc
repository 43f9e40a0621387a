// The constprop pass: lends GCC's folder to the solver, and then rewrites the function.
#include "compat.h"
#include "scalar.h"

namespace loopopt {
namespace {

// Folding.

tree constant_of(tree operand, const lo_cell *cells) {
  if (TREE_CODE(operand) == SSA_NAME)
    return static_cast<tree>(cells[SSA_NAME_VERSION(operand)].constant);
  return is_propagated_constant(operand) ? operand : NULL_TREE;
}

// Arithmetic on or to the other floating-point numbers may raise an exception, or depend on the
// processor's mode.
bool is_ordinary(tree constant) {
  if (TREE_CODE(constant) != REAL_CST)
    return true;
  const REAL_VALUE_TYPE *value = TREE_REAL_CST_PTR(constant);
  const real_format *format = REAL_MODE_FORMAT(TYPE_MODE(TREE_TYPE(constant)));
  return format->b == 2 &&
         (value->cl == rvc_zero || (value->cl == rvc_normal && REAL_EXP(value) >= format->emin));
}

// A product, quotient or narrowing of numbers other than zero is zero only by underflow.
bool underflows(tree_code code, tree first, tree second, tree result) {
  if (!real_zerop(result) || TREE_CODE(first) != REAL_CST || real_zerop(first))
    return false;
  return code == RDIV_EXPR || CONVERT_EXPR_CODE_P(code) ||
         (code == MULT_EXPR && !real_zerop(second));
}

tree fold_operation(tree_code code, tree type, tree first, tree second) {
  if (!is_ordinary(first) || (second && !is_ordinary(second)))
    return NULL_TREE;
  if ((code == LSHIFT_EXPR || code == RSHIFT_EXPR) &&
      wi::geu_p(wi::to_widest(second), TYPE_PRECISION(type)))
    return NULL_TREE;
  if (second && integer_minus_onep(second) && (code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR) &&
      !TYPE_UNSIGNED(type) && wi::only_sign_bit_p(wi::to_wide(first)))
    return NULL_TREE;
  tree result = second ? fold_binary(code, type, first, second) : fold_unary(code, type, first);
  if (!result)
    return NULL_TREE;
  if (TREE_CODE(result) == INTEGER_CST && TREE_OVERFLOW(result) && code != FIX_TRUNC_EXPR &&
      (CONVERT_EXPR_CODE_P(code) || TYPE_OVERFLOW_WRAPS(type)))
    result = drop_tree_overflow(result);
  bool exact = is_propagated_constant(result) && is_ordinary(result) &&
               !underflows(code, first, second, result);
  return exact ? result : NULL_TREE;
}

tree fold_assignment(const gassign *assign, const lo_cell *cells) {
  tree type = TREE_TYPE(gimple_assign_lhs(assign));
  tree_code code = gimple_assign_rhs_code(assign);
  tree first = constant_of(gimple_assign_rhs1(assign), cells);
  if (!first || gimple_assign_single_p(assign))
    return first;
  if (uses_float_unit(assign) &&
      (has_excess_precision() || (flag_rounding_math && SCALAR_FLOAT_TYPE_P(type))))
    return NULL_TREE;
  if (gimple_assign_rhs_class(assign) == GIMPLE_UNARY_RHS)
    return fold_operation(code, type, first, NULL_TREE);
  tree second = constant_of(gimple_assign_rhs2(assign), cells);
  if (code == COND_EXPR)
    return integer_zerop(first) ? constant_of(gimple_assign_rhs3(assign), cells) : second;
  return second && gimple_assign_rhs_class(assign) == GIMPLE_BINARY_RHS
             ? fold_operation(code, type, first, second)
             : NULL_TREE;
}

lo_literal fold_statement(const lo_ssa_statement *statement, const lo_cell *cells) {
  const gassign *assign = as_a<gassign *>(statement_of(statement));
  tree type = TREE_TYPE(gimple_assign_lhs(assign));
  if (!INTEGRAL_TYPE_P(type) && !POINTER_TYPE_P(type) && !SCALAR_FLOAT_TYPE_P(type))
    return nullptr;
  tree result = fold_assignment(assign, cells);
  return result && useless_type_conversion_p(type, TREE_TYPE(result)) ? result : nullptr;
}

// The index of a switch or the truth of a condition.
tree branch_selector(gimple *branch, const lo_cell *cells) {
  if (gswitch *choice = dyn_cast<gswitch *>(branch))
    return constant_of(gimple_switch_index(choice), cells);
  tree left = constant_of(gimple_cond_lhs(branch), cells);
  tree right = constant_of(gimple_cond_rhs(branch), cells);
  return left && right ? fold_operation(gimple_cond_code(branch), boolean_type_node, left, right)
                       : NULL_TREE;
}

int destination(const lo_ssa_statement *statement, const lo_cell *cells) {
  gimple *branch = statement_of(statement);
  tree selector = branch_selector(branch, cells);
  return selector ? find_taken_edge(gimple_bb(branch), selector)->dest->index : LO_ABSENT;
}

bool same_constant(lo_literal one, lo_literal other) {
  tree first = static_cast<tree>(one);
  tree second = static_cast<tree>(other);
  if (TREE_CODE(first) == REAL_CST)
    return real_identical(TREE_REAL_CST_PTR(first), TREE_REAL_CST_PTR(second));
  return operand_equal_p(first, second, 0);
}

const lo_folder gcc_folder = {fold_statement, destination, same_constant};

// Rewriting.

struct replacement {
  use_operand_p use;
  tree constant;
};

bool is_direct_operand(gimple *statement, use_operand_p use) {
  if (gcall *call = dyn_cast<gcall *>(statement))
    if (use->use == gimple_call_fn_ptr(call))
      return false;
  return use->use >= gimple_ops(statement) &&
         use->use < gimple_ops(statement) + gimple_num_ops(statement);
}

// A pointer inside a memory reference stays, since the reference would have to be rebuilt.
std::vector<replacement> find_replacements(gimple *statement, const lo_cell *cells) {
  std::vector<replacement> found;
  ssa_op_iter iterator;
  use_operand_p use;
  FOR_EACH_PHI_OR_STMT_USE(use, statement, iterator, SSA_OP_USE) {
    tree name = USE_FROM_PTR(use);
    tree constant = TREE_CODE(name) == SSA_NAME ? constant_of(name, cells) : NULL_TREE;
    if (constant && (is_a<gphi *>(statement) || is_direct_operand(statement, use) ||
                     (is_gimple_assign(statement) && !POINTER_TYPE_P(TREE_TYPE(name)))))
      found.push_back({use, constant});
  }
  return found;
}

// Given these constants, GCC would go on to make a fold that we declined.
bool must_keep_operands(const lo_ssa_statement &model, const lo_cell *cells, size_t constants) {
  gimple *statement = statement_of(&model);
  if (is_a<ggoto *>(statement))
    return true;
  if (model.kind == LO_SSA_PHI || model.kind == LO_SSA_OTHER)
    return false;
  if (constants == size_t(model.operand_count))
    return true;
  if (!is_integer_division(statement))
    return false;
  tree divisor = constant_of(gimple_assign_rhs2(statement), cells);
  return !divisor || integer_zerop(divisor) || integer_minus_onep(divisor);
}

class rewriter {
public:
  rewriter(pass_context &context, const lo_cell *cells) : context(context), cells(cells) {}

  void rewrite(const lo_ssa_statement &model) {
    gimple *statement = statement_of(&model);
    tree result =
        model.result == LO_ABSENT ? NULL_TREE : static_cast<tree>(cells[model.result].constant);
    if (result && model.kind == LO_SSA_COMPUTE)
      set_result(statement, result);
    else if (tree selector = model.kind == LO_SSA_BRANCH ? branch_selector(statement, cells) : NULL)
      fold_branch(statement, selector);
    else if (!result)
      replace_uses(model);
  }

  bool changed = false, changed_branches = false;

private:
  bool begin(const char *what, gimple *statement) {
    if (!may_transform(context, what, gimple_location(statement)))
      return false;
    if (!changed)
      forget_loop_analyses(context.fn);
    changed = true;
    return true;
  }

  void set_result(gimple *statement, tree result) {
    if (gimple_assign_rhs1(statement) == result && gimple_assign_single_p(statement))
      return;
    if (!begin("fold an expression", statement))
      return;
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gimple_assign_set_rhs_from_tree(&at, unshare_expr(result));
    update_stmt(gsi_stmt(at));
    context.report->stats.constants++;
  }

  void fold_branch(gimple *branch, tree selector) {
    if (!begin("fold a branch", branch))
      return;
    if (gswitch *choice = dyn_cast<gswitch *>(branch))
      gimple_switch_set_index(choice, selector);
    else if (integer_zerop(selector))
      gimple_cond_make_false(as_a<gcond *>(branch));
    else
      gimple_cond_make_true(as_a<gcond *>(branch));
    update_stmt(branch);
    changed_branches = true;
    context.report->stats.branches_folded++;
  }

  void replace_uses(const lo_ssa_statement &model) {
    gimple *statement = statement_of(&model);
    std::vector<replacement> replacements = find_replacements(statement, cells);
    if (replacements.empty() || must_keep_operands(model, cells, replacements.size()) ||
        !begin("use a constant", statement))
      return;
    for (const replacement &each : replacements)
      SET_USE(each.use, unshare_expr(each.constant));
    context.report->stats.constants += int(replacements.size());
    if (model.kind == LO_SSA_PHI)
      return;
    // Without optimization GCC would not have known the constant, and so not have warned.
    if (!optimize)
      statement->no_warning = true;
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    if (gimple_assign_single_p(statement) && gimple_assign_rhs_code(statement) == ADDR_EXPR)
      recompute_tree_invariant_for_addr_expr(gimple_assign_rhs1(statement));
    if (is_gimple_assign(statement) || is_a<gcond *>(statement))
      changed_branches |= fold_stmt(&at) && model.kind == LO_SSA_BRANCH;
    update_stmt(gsi_stmt(at));
  }

  pass_context &context;
  const lo_cell *cells;
};

void trace_lattice(FILE *out, const lo_ssa &ssa, const lo_constants &known) {
  for (int s = 0; s < ssa.statement_count; s++) {
    int value = ssa.statements[s].result;
    if (value == LO_ABSENT)
      continue;
    print_generic_expr(out, ssa_name(value));
    fputs(ssa.statements[s].kind == LO_SSA_PHI ? " (merge) is " : " is ", out);
    if (known.cells[value].constant)
      print_generic_expr(out, static_cast<tree>(known.cells[value].constant));
    else
      fputs(known.cells[value].level == LO_UNDEFINED ? "Undefined" : "NonConstant", out);
    fputc('\n', out);
  }
}

// Uses go before definitions, so that GCC can rewrite debug statements in terms of what is left.
void remove_dead(pass_context &context, const lo_ssa &ssa) {
  lo_indices dead = lo_dead_statements(&ssa);
  if (!dead.count ||
      !may_transform(context, "remove dead assignments", DECL_SOURCE_LOCATION(context.fn->decl)))
    return;
  forget_loop_analyses(context.fn);
  for (int i = dead.count - 1; i >= 0; i--) {
    gimple *statement = statement_of(&ssa.statements[dead.items[i]]);
    if (context.trace) {
      fputs("dead: ", context.trace);
      print_generic_expr(context.trace, ssa_name(ssa.statements[dead.items[i]].result));
      fputc('\n', context.trace);
    }
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    if (is_a<gphi *>(statement)) {
      remove_phi_node(&at, true);
    } else {
      gsi_remove(&at, true);
      release_defs(statement);
    }
  }
  context.report->stats.dead_removed += dead.count;
}

} // namespace

unsigned run_constprop(pass_context &context) {
  if (scalar_changes_forbidden(context))
    return 0;
  lo_flow flow = read_flow(context);
  lo_ssa ssa = read_ssa(context, flow);
  fold_defer_overflow_warnings();
  lo_constants known = lo_propagate_constants(&ssa, &gcc_folder);
  if (context.trace)
    trace_lattice(context.trace, ssa, known);

  rewriter edit(context, known.cells);
  for (int s = 0; s < ssa.statement_count; s++)
    if (lo_bitset_has(known.blocks, ssa.statements[s].block) &&
        !(ssa.statements[s].flags & LO_SSA_PINNED))
      edit.rewrite(ssa.statements[s]);
  if (edit.changed_branches)
    cleanup_tree_cfg();
  fold_undefer_and_ignore_overflow_warnings();
  if (edit.changed) {
    lo_arena_release(context.scratch);
    flow = read_flow(context);
    ssa = read_ssa(context, flow);
  }
  remove_dead(context, ssa);
  return 0;
}

} // namespace loopopt
