// Puts into words why a loop cannot be analysed.  The screen and the lifter stop at the first thing
// that they cannot take, which may be GCC's own doing or a detail; here the loop is looked at again
// for what the user would recognise.
#include "compat.h"
#include "obstacles.h"

namespace loopopt {
namespace {

gimple *test_of(basic_block block) {
  return gsi_stmt(gsi_last_nondebug_bb(block));
}

location_t place_of(const gimple *statement) {
  return statement ? get_pure_location(LOCATION_LOCUS(gimple_location(statement)))
                   : UNKNOWN_LOCATION;
}

// Intrinsics say most, then a call that the user wrote; what a flag removes says least.
int weight_of(obstacle found) {
  tree callee = is_gimple_call(found.statement) ? gimple_call_fndecl(found.statement) : NULL_TREE;
  if (found.reason == LO_REASON_ALREADY_VECTOR)
    return 4;
  if (found.reason == LO_REASON_MATH_ERRNO)
    return 0;
  if (found.reason != LO_REASON_CALL)
    return 2;
  user_location(found.statement, &callee);
  bool implicit = callee && (DECL_CXX_DESTRUCTOR_P(DECL_ORIGIN(callee)) ||
                             gimple_alloca_call_p(found.statement) ||
                             fndecl_built_in_p(callee, BUILT_IN_STACK_SAVE) ||
                             fndecl_built_in_p(callee, BUILT_IN_STACK_RESTORE));
  return implicit ? 1 : 3;
}

// Among equals, the first that every iteration meets.
obstacle most_telling(class loop *loop, obstacle why) {
  std::vector<obstacle> all = list_obstacles(loop);
  auto rank = [&](obstacle found) {
    return std::pair(weight_of(found),
                     dominated_by_p(CDI_DOMINATORS, loop->latch, gimple_bb(found.statement)));
  };
  auto best = std::max_element(all.begin(), all.end(),
                               [&](obstacle a, obstacle b) { return rank(a) < rank(b); });
  bool is_listed = std::any_of(all.begin(), all.end(),
                               [&](obstacle found) { return found.statement == why.statement; });
  return is_listed || (!why.statement && why.reason == LO_REASON_AGGREGATE && best != all.end())
             ? *best
             : why;
}

// GCC copies the test of a loop in front of it, where it may serve its neighbours too.  Any other
// test that decides whether INNER runs is the user's.
gimple *guard_of(class loop *outer, class loop *inner) {
  std::set<location_t> own_tests;
  for (basic_block block : blocks_of(outer))
    if (block->loop_father != outer && loop_exits_from_bb_p(block->loop_father, block))
      own_tests.insert(place_of(test_of(block)));
  basic_block below = inner->header;
  while (below != outer->header) {
    basic_block above = get_immediate_dominator(CDI_DOMINATORS, below);
    gimple *test = test_of(above);
    if (above->loop_father == outer && !single_succ_p(above) && single_pred_p(below) &&
        !loop_exits_from_bb_p(outer, above) && !own_tests.count(place_of(test)))
      return test;
    below = above;
  }
  return nullptr;
}

obstacle explain_guard(class loop *loop) {
  for (class loop *inner = loop->inner; inner; inner = inner->next)
    if (gimple *test = guard_of(loop, inner))
      return {LO_REASON_GUARDED_LOOP, test};
  return {LO_REASON_INNER_BOUNDS, nullptr};
}

// Which of its limits the copier or the lifter has come to in the nest at LOOP.
const char *limit_passed(lo_arena *arena, class loop *loop) {
  std::map<const class loop *, int> conditions;
  int depth = 0, references = 0, most_conditions = 0;
  for (basic_block block : blocks_of(loop)) {
    depth = std::max(depth, int(loop_depth(block->loop_father) - loop_depth(loop)) + 1);
    int branches = int(EDGE_COUNT(block->succs)) - 1;
    most_conditions = std::max(most_conditions, conditions[block->loop_father] += branches);
  }
  std::vector<gimple *> statements = statements_of(loop);
  for (gimple *statement : statements) {
    references += reference_of(statement) != NULL_TREE;
    tree_code code = is_gimple_assign(statement) ? gimple_assign_rhs_code(statement) : ERROR_MARK;
    if (code == COND_EXPR || code == BIT_AND_EXPR || code == BIT_IOR_EXPR)
      most_conditions +=
          code == COND_EXPR || TREE_CODE(TREE_TYPE(gimple_assign_lhs(statement))) == BOOLEAN_TYPE;
  }
  // One of each loop's branches only counts it.
  const struct {
    int count, limit;
    const char *things;
  } limits[] = {{depth, LO_MAX_DEPTH, "levels of loops"},
                {int(conditions.size()), LO_MAX_LOOPS, "loops"},
                {int(statements.size()), LO_MAX_VALUES, "operations"},
                {references, LO_MAX_REFERENCES, "loads and stores"},
                {most_conditions - 1, LO_MAX_CONDITIONS, "conditions in one body"},
                {int(statements.size()), LO_MAX_STATEMENTS, "assignments and shared values"}};
  for (auto [count, limit, things] : limits)
    if (count > limit)
      return lo_format(arena, "%d %s", limit, things);
  return nullptr;
}

bool writes_memory(const class loop *loop) {
  std::vector<gimple *> statements = statements_of(loop);
  return std::any_of(statements.begin(), statements.end(),
                     [](gimple *statement) { return gimple_vdef(statement); });
}

// A variable that LOOP reads, and that some path leaves without a value.
const char *unset_variable(const class loop *loop) {
  std::vector<tree> names;
  for (gimple *statement : statements_of(loop)) {
    ssa_op_iter operands;
    tree operand;
    FOR_EACH_SSA_TREE_OPERAND(operand, statement, operands, SSA_OP_USE)
    names.push_back(operand);
  }
  hash_set<tree> seen;
  for (size_t i = 0; i < names.size() && i < LO_MAX_VALUES; i++) {
    if (TREE_CODE(names[i]) != SSA_NAME || seen.add(names[i]))
      continue;
    if (ssa_undefined_value_p(names[i], false) && user_name(names[i]))
      return user_name(names[i]);
    if (gphi *phi = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(names[i])))
      for (unsigned arg = 0; arg < gimple_phi_num_args(phi); arg++)
        names.push_back(gimple_phi_arg_def(phi, arg));
  }
  return nullptr;
}

// Whether TEST is one that GCC has made of `a && b`.
bool joins_tests(const gimple *test) {
  tree flag = test && gimple_code(test) == GIMPLE_COND ? gimple_cond_lhs(test) : NULL_TREE;
  gimple *join = flag && TREE_CODE(flag) == SSA_NAME ? SSA_NAME_DEF_STMT(flag) : nullptr;
  return join && TREE_CODE(TREE_TYPE(flag)) == BOOLEAN_TYPE && is_gimple_assign(join) &&
         (gimple_assign_rhs_code(join) == BIT_AND_EXPR ||
          gimple_assign_rhs_code(join) == BIT_IOR_EXPR);
}

// The lifter comes to these in a loop's body, before it finds that the loop cannot be counted.
bool may_hide_exit(lo_reason reason) {
  return reason == LO_REASON_GUARDED_LOOP || reason == LO_REASON_TOO_LARGE ||
         reason == LO_REASON_INNER_BOUNDS;
}

obstacle restate(class loop *loop, obstacle why) {
  if (obstacle exit = may_hide_exit(why.reason) ? explain_exit_test(loop) : obstacle{};
      exit.reason == LO_REASON_DATA_DEPENDENT_EXIT || exit.reason == LO_REASON_UNEVEN_STEP)
    return exit;
  switch (why.reason) {
  case LO_REASON_MAY_ALIAS:
    // The lifter refuses for an overlap only where a bound or pointer is read from memory.
    return {LO_REASON_RELOADED_VALUE, why.statement};
  case LO_REASON_UNKNOWN_TRIP_COUNT:
    why = explain_exit_test(loop);
    if (why.reason == LO_REASON_UNKNOWN_TRIP_COUNT && joins_tests(why.statement))
      return {LO_REASON_EARLY_EXIT, why.statement};
    return why.reason == LO_REASON_RELOADED_VALUE && !writes_memory(loop)
               ? obstacle{LO_REASON_UNKNOWN_TRIP_COUNT, why.statement}
               : why;
  case LO_REASON_GUARDED_LOOP:
    return explain_guard(loop);
  default:
    return most_telling(loop, why);
  }
}

// Whether the test of STATEMENT, which leaves the loop, is one of several in the loop's own head.
bool is_in_head(class loop *loop, const gimple *statement) {
  int same = 0;
  for (edge exit : auto_vec<edge>(get_loop_exit_edges(loop)))
    same += statement && place_of(test_of(exit->src)) == place_of(statement);
  return same > 1 || joins_tests(statement);
}

void explain_switch(class loop *loop, gimple *choice, lo_cause &cause) {
  if (!cause.position.file || (!lang_GNU_Fortran() && line_lacks(cause.position, "switch"))) {
    cause.reason = LO_REASON_BRANCHES;
    cause.wording = "a chain of tests on one value chooses what the loop does";
    cause.remedy = nullptr;
  } else if (ends_in_invariant_test(gimple_bb(choice), loop)) {
    cause.remedy = "move the switch out, and give each case a loop of its own";
  } else {
    cause.remedy = "compute each alternative first, then let ?: choose between them";
  }
}

const char *quoted(lo_arena *arena, const char *name) {
  return name ? lo_format(arena, "'%s'", name) : nullptr;
}

void add_particulars(lo_arena *arena, class loop *loop, gimple *statement, lo_cause &cause) {
  tree reference = statement ? reference_of(statement) : NULL_TREE;
  switch (cause.reason) {
  case LO_REASON_CALL:
  case LO_REASON_MATH_ERRNO:
    cause.remedy = nullptr;
    if (gcall *call = safe_dyn_cast<gcall *>(statement))
      explain_call(arena, call, cause);
    break;
  case LO_REASON_AGGREGATE:
    // Member by member, the copies of a structure would still have to be shuffled apart.
    cause.remedy = nullptr;
    break;
  case LO_REASON_RELOADED_VALUE:
  case LO_REASON_DATA_DEPENDENT_EXIT:
  case LO_REASON_BIT_FIELD:
    cause.detail = quoted(arena, reference ? user_name(reference) : nullptr);
    break;
  case LO_REASON_EARLY_EXIT:
    if (is_in_head(loop, statement))
      cause.wording = "the loop ends on whichever of several tests fails first";
    break;
  case LO_REASON_SWITCH:
    if (statement)
      explain_switch(loop, statement, cause);
    break;
  case LO_REASON_TOO_LARGE:
    cause.detail = limit_passed(arena, loop);
    cause.reason = cause.detail ? LO_REASON_TOO_LARGE : LO_REASON_UNPROFITABLE;
    cause.remedy = nullptr;
    break;
  case LO_REASON_MAYBE_UNSET:
    cause.detail = quoted(arena, unset_variable(loop));
    break;
  default:
    break;
  }
}

} // namespace

std::vector<basic_block> blocks_of(const class loop *loop) {
  std::unique_ptr<basic_block[], decltype(&free)> body(get_loop_body(loop), free);
  return {body.get(), body.get() + loop->num_nodes};
}

std::vector<gimple *> statements_of(const class loop *loop) {
  std::vector<gimple *> statements;
  for (basic_block block : blocks_of(loop))
    for (auto at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
      statements.push_back(gsi_stmt(at));
  return statements;
}

lo_cause explain_obstacle(lo_arena *arena, class loop *loop, obstacle why) {
  why = restate(loop, why);
  lo_cause cause = {};
  cause.reason = why.reason;
  cause.position = position_of(why.statement ? user_location(why.statement) : UNKNOWN_LOCATION);
  cause.remedy = lo_reason_remedy(why.reason);
  add_particulars(arena, loop, why.statement, cause);
  // These two are given only once a plan has been found to gain, or would be looked for.
  bool is_last_hurdle =
      why.reason == LO_REASON_MAYBE_UNSET || why.reason == LO_REASON_EXCESS_PRECISION;
  cause.alone = cause.remedy && (is_last_hurdle || is_otherwise_plain(loop, why.reason));
  return cause;
}

} // namespace loopopt
