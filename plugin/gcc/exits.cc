// Why a loop is not a counted loop, in terms of what the user wrote.
#include "compat.h"
#include "obstacles.h"
#include "unit.h"

namespace loopopt {
namespace {

// For each place in a loop of the source, how many of the tests there leave that loop: `a && b` is
// two.  GCC's jump threading later turns tests such as `if (i == n - 1)` into exits.
std::map<location_t, int> source_exits;

// Of those places, the ones that leave the loop around that one too.
std::set<location_t> deep_exits;

// The DECL_UIDs of the functions that call themselves.
std::set<unsigned> recursive_functions;

gimple *test_of(basic_block block) {
  return gsi_stmt(gsi_last_nondebug_bb(block));
}

location_t place_of(const gimple *test) {
  return test ? LOCATION_LOCUS(gimple_location(test)) : UNKNOWN_LOCATION;
}

int exits_in_source(const gimple *test) {
  auto found = source_exits.find(place_of(test));
  return found == source_exits.end() ? 1 : found->second;
}

// The call that EXIT leads straight to, if that does not return.
gcall *fatal_call_after(edge exit) {
  enum { MAX_FORWARDERS = 4 };
  basic_block block = exit->dest;
  for (int i = 0; i < MAX_FORWARDERS; i++, block = single_succ(block)) {
    if (gcall *call = safe_dyn_cast<gcall *>(test_of(block)); call && gimple_call_noreturn_p(call))
      return call;
    if (!single_succ_p(block) || single_succ(block) == EXIT_BLOCK_PTR_FOR_FN(cfun))
      break;
  }
  return nullptr;
}

bool is_failed_assertion(edge exit) {
  gcall *call = fatal_call_after(exit);
  tree callee = call ? gimple_call_fndecl(call) : NULL_TREE;
  return callee && DECL_NAME(callee) &&
         strncmp(IDENTIFIER_POINTER(DECL_NAME(callee)), "__assert", strlen("__assert")) == 0;
}

// A call throws, or a check in the library fails.
bool is_exception(edge exit) {
  return (exit->flags & EDGE_EH) ||
         (position_of(place_of(test_of(exit->src))).in_system_header && fatal_call_after(exit));
}

// Whether TEST, which leaves LOOP, was written to leave only a loop inside it.
bool belongs_to_inner_loop(const class loop *loop, const gimple *test) {
  if (!source_exits.count(place_of(test)) || deep_exits.count(place_of(test)))
    return false;
  for (const class loop *inner = loop->inner; inner; inner = inner->next)
    for (edge exit : auto_vec<edge>(get_loop_exit_edges(inner)))
      if (place_of(test_of(exit->src)) == place_of(test))
        return true;
  return false;
}

// The statements of LOOP that feed USER, itself first.
std::vector<gimple *> slice(class loop *loop, gimple *user) {
  std::vector<gimple *> found = {user};
  hash_set<tree> seen;
  for (size_t i = 0; i < found.size(); i++) {
    ssa_op_iter operands;
    use_operand_p use;
    gimple *statement = found[i];
    FOR_EACH_PHI_OR_STMT_USE(use, statement, operands, SSA_OP_USE) {
      tree value = USE_FROM_PTR(use);
      if (is_defined_in(loop, value) && !seen.add(value))
        found.push_back(SSA_NAME_DEF_STMT(value));
    }
  }
  return found;
}

bool is_carried(const class loop *loop, const gimple *statement) {
  return is_a<const gphi *>(statement) && gimple_bb(statement) == loop->header;
}

// Why the iterations up to TEST cannot be counted.
obstacle explain_test(class loop *loop, gimple *test) {
  auto carried = [&](gimple *statement) { return is_carried(loop, statement); };
  obstacle found = {LO_REASON_UNKNOWN_TRIP_COUNT, test};
  bool uneven = false;
  for (gimple *statement : slice(loop, test)) {
    if (reference_of(statement)) {
      std::vector<gimple *> address = slice(loop, statement);
      if (std::any_of(address.begin(), address.end(), carried))
        return {LO_REASON_DATA_DEPENDENT_EXIT, statement};
      found = {LO_REASON_RELOADED_VALUE, statement};
    } else if (carried(statement) && found.reason != LO_REASON_RELOADED_VALUE) {
      affine_iv steps;
      tree value = gimple_phi_result(statement);
      uneven |= !FLOAT_TYPE_P(TREE_TYPE(value)) && !simple_iv(loop, loop, value, &steps, true);
    }
  }
  return uneven && found.statement == test ? obstacle{LO_REASON_UNEVEN_STEP, test} : found;
}

} // namespace

void note_source_exits(function *fn) {
  // Counted apart, for the instances of a template share their places.
  std::map<location_t, int> counts;
  basic_block block;
  FOR_EACH_BB_FN (block, fn) {
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (is_gimple_call(gsi_stmt(at)) && gimple_call_fndecl(gsi_stmt(at)) == fn->decl)
        recursive_functions.insert(DECL_UID(fn->decl));
    gimple *test = loop_outer(block->loop_father) ? test_of(block) : nullptr;
    if (place_of(test) <= BUILTINS_LOCATION || !is_a<gcond *>(test))
      continue;
    counts[place_of(test)] += bool(loop_exits_from_bb_p(block->loop_father, block));
    if (loop_depth(block->loop_father) > 1 &&
        loop_exits_from_bb_p(loop_outer(block->loop_father), block))
      deep_exits.insert(place_of(test));
  }
  for (auto [place, count] : counts)
    source_exits[place] = std::max(source_exits[place], count);
}

bool is_made_of_recursion(class loop *loop) {
  tree scope = inlined_scope_of(LOCATION_BLOCK(location_of(loop)));
  tree home = scope ? block_ultimate_origin(scope) : cfun->decl;
  if (!home || !DECL_P(home) || !recursive_functions.count(DECL_UID(DECL_ORIGIN(home))))
    return false;
  auto_vec<edge> exits = get_loop_exit_edges(loop);
  return std::none_of(exits.begin(), exits.end(),
                      [](edge exit) { return source_exits.count(place_of(test_of(exit->src))); });
}

obstacle explain_exits(class loop *loop) {
  gimple *made = nullptr, *first = nullptr, *second = nullptr, *assertion = nullptr,
         *thrower = nullptr;
  std::vector<gimple *> tests;
  for (edge exit : get_loop_exit_edges(loop)) {
    gimple *test = test_of(exit->src);
    if (is_exception(exit)) {
      thrower = test;
      continue;
    }
    if (place_of(test) <= BUILTINS_LOCATION)
      return {LO_REASON_EARLY_EXIT, nullptr};
    if (is_failed_assertion(exit)) {
      assertion = test;
      continue;
    }
    tests.push_back(test);
    if (!exits_in_source(test) || belongs_to_inner_loop(loop, test))
      made = test;
    else if (!first)
      first = test;
    else if (place_of(test) != place_of(first))
      second = test;
  }
  if (second) {
    // The loop's own test stands before a `break`.
    bool in_order = linemap_compare_locations(line_table, place_of(first), place_of(second)) > 0;
    return {LO_REASON_EARLY_EXIT, in_order ? second : first};
  }
  if (tests.empty())
    return {LO_REASON_UNKNOWN_TRIP_COUNT, nullptr};
  // The user wrote one way out.  With GCC's copies of it gone, could the loop be counted?
  obstacle found = {};
  for (gimple *test : tests) {
    obstacle own = explain_test(loop, test);
    if (own.reason == LO_REASON_DATA_DEPENDENT_EXIT ||
        (own.reason == LO_REASON_UNEVEN_STEP && !found.reason && !made))
      found = own;
  }
  if (found.reason)
    return found;
  if (first && exits_in_source(first) > 1)
    return {LO_REASON_EARLY_EXIT, first};
  if (thrower)
    return {LO_REASON_MAY_THROW, thrower};
  if (assertion && tests.size() == 1)
    return {LO_REASON_ASSERTION, assertion};
  return {LO_REASON_COPIED_EXIT, made ? made : first};
}

obstacle explain_exit_test(class loop *loop) {
  edge exit = single_exit(loop);
  gimple *test = exit ? test_of(exit->src) : nullptr;
  return test ? explain_test(loop, test) : obstacle{LO_REASON_UNKNOWN_TRIP_COUNT, nullptr};
}

} // namespace loopopt
