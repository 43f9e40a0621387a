// Finds out what GCC's vectorizer did with the loops of a report.
//
// If-conversion leaves two copies of a loop, and the vectorizer deletes one of them, so a loop's
// number may not outlive it.  The copies are noted beforehand, and any of them counts.
#include "compat.h"
#include "unit.h"

namespace loopopt {
namespace {

// The vectorizer's names tell its vectors from those that the user wrote.
bool made_by_vectorizer(tree value) {
  if (value && (TREE_CODE(value) == MEM_REF || TREE_CODE(value) == TARGET_MEM_REF))
    value = TREE_OPERAND(value, 0);
  if (!value || TREE_CODE(value) != SSA_NAME || !SSA_NAME_IDENTIFIER(value))
    return false;
  tree type = TREE_TYPE(value);
  const char *name = IDENTIFIER_POINTER(SSA_NAME_IDENTIFIER(value));
  bool temporary = !SSA_NAME_VAR(value) || DECL_ARTIFICIAL(SSA_NAME_VAR(value));
  return temporary && (VECTOR_TYPE_P(type) || POINTER_TYPE_P(type)) &&
         strncmp(name, "vect", strlen("vect")) == 0;
}

// Indexed by loop number.  A loop counts as vectorized if one inside it is.
std::vector<bool> find_vector_loops(function *fn) {
  std::vector<bool> found(number_of_loops(fn));
  basic_block block;
  FOR_EACH_BB_FN (block, fn) {
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      if (!made_by_vectorizer(gimple_get_lhs(gsi_stmt(at))))
        continue;
      for (class loop *loop = block->loop_father; loop && !found[loop->num];
           loop = loop_outer(loop))
        found[loop->num] = true;
      break;
    }
  }
  return found;
}

lo_vectorized combine(lo_vectorized a, lo_vectorized b) {
  if (a == LO_VECTORIZED_UNKNOWN || b == LO_VECTORIZED_UNKNOWN)
    return a == LO_VECTORIZED_UNKNOWN ? b : a;
  return a == b ? a : LO_VECTORIZED_PARTLY;
}

lo_vectorized fate_of(int number, const loop_copies &copies, const std::vector<bool> &vectorized) {
  if (!copies.count(number))
    return LO_VECTORIZED_UNKNOWN;
  for (std::vector<int> pending = {number}; !pending.empty();) {
    int copy = pending.back();
    pending.pop_back();
    if (vectorized[copy])
      return LO_VECTORIZED_YES;
    pending.insert(pending.end(), copies.at(copy).begin(), copies.at(copy).end());
  }
  return LO_VECTORIZED_NO;
}

void settle_reason(lo_loop_report &loop) {
  lo_reason reason = loop.reason;
  if (loop.innermost && loop.vectorized == LO_VECTORIZED_NO && loop.if_scalar)
    reason = loop.if_scalar;
  else if (loop.vectorized == LO_VECTORIZED_YES && !loop.applied)
    reason = LO_REASON_NONE;
  if (reason == loop.reason)
    return;
  loop.reason = reason;
  loop.detail = nullptr;
  loop.reason_position = {};
}

} // namespace

loop_copies find_loop_copies(function *fn) {
  loop_copies copies;
  basic_block block;
  FOR_EACH_BB_FN (block, fn) {
    copies.try_emplace(block->loop_father->num);
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      gimple *call = gsi_stmt(at);
      if (!gimple_call_internal_p(call, IFN_LOOP_VECTORIZED))
        continue;
      class loop *original = get_loop(fn, tree_to_shwi(gimple_call_arg(call, 0)));
      class loop *copy = get_loop(fn, tree_to_shwi(gimple_call_arg(call, 1)));
      if (!original || !copy)
        continue;
      copies[original->num].push_back(copy->num);
      for (class loop *inner = copy->inner; original->inner && inner; inner = inner->next)
        copies[original->inner->num].push_back(inner->num);
    }
  }
  return copies;
}

void record_outcome(function *fn, const loop_copies &copies, lo_function_report *report) {
  std::vector<bool> vectorized = find_vector_loops(fn);
  // Backwards, so that the loops inside one are done before it.
  for (int i = report->loop_count - 1; i >= 0; i--) {
    lo_loop_report &loop = report->loops[i];
    lo_vectorized inside = LO_VECTORIZED_UNKNOWN;
    for (int j = i + 1; j < report->loop_count && report->loops[j].depth > loop.depth; j++)
      inside = combine(inside, report->loops[j].vectorized);
    lo_vectorized own = LO_VECTORIZED_UNKNOWN;
    for (int j = 0; j < loop.watched_count; j++)
      own = combine(own, fate_of(loop.watched[j].number, copies, vectorized));
    bool own_decides = loop.applied ? loop.watched_count > 0 : inside == LO_VECTORIZED_UNKNOWN;
    loop.vectorized = own_decides ? own : inside;
    settle_reason(loop);
  }
}

} // namespace loopopt
