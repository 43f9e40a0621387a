// Gives the masked stores of the new loops a short cut, once GCC has vectorized them:
//
//     masked store (p, mask, v)      if (mask is all ones) *p = v; else masked store (p, mask, v)
//
// Where a condition nearly always holds, the scalar loop's branch is free, and on some processors
// a masked store takes longer than the scalar iterations that it replaces.
#include "compat.h"
#include "nests.h"
#include "unit.h"

namespace loopopt {
namespace {

enum { ADDRESS, ALIGNMENT, MASK, VALUE };

bool is_masked_store(gimple *statement) {
  return gimple_call_internal_p(statement, IFN_MASK_STORE) &&
         TREE_CODE(gimple_call_arg(statement, MASK)) == SSA_NAME &&
         VECTOR_MODE_P(TYPE_MODE(TREE_TYPE(gimple_call_arg(statement, MASK))));
}

gimple *plain_store(gimple *masked) {
  tree value = gimple_call_arg(masked, VALUE), alignment = gimple_call_arg(masked, ALIGNMENT);
  tree place =
      fold_build2(MEM_REF, build_aligned_type(TREE_TYPE(value), BITS_PER_UNIT),
                  unshare_expr(gimple_call_arg(masked, ADDRESS)),
                  build_zero_cst(TREE_TYPE(alignment))); // whose type says what it may alias
  gimple *store = gimple_build_assign(place, value);
  gimple_set_location(store, gimple_location(masked));
  silence(place);
  silence(store);
  return store;
}

void add_short_cut(gimple *masked) {
  tree mask = gimple_call_arg(masked, MASK);
  gimple *test =
      gimple_build_cond(NE_EXPR, mask, build_all_ones_cst(TREE_TYPE(mask)), NULL_TREE, NULL_TREE);
  auto at = gsi_for_stmt(masked);
  gsi_insert_before(&at, test, GSI_SAME_STMT);
  edge mixed = split_block(gimple_bb(test), test);
  basic_block join = split_block(mixed->dest, masked)->dest;
  mixed->flags = EDGE_TRUE_VALUE;
  edge full = make_edge(mixed->src, join, EDGE_FALSE_VALUE);
  mixed->probability = full->probability = profile_probability::even();
  mixed->dest->count = mixed->count();
  at = gsi_last_bb(split_edge(full));
  gsi_insert_after(&at, plain_store(masked), GSI_NEW_STMT);
}

} // namespace

unsigned shorten_full_masks(function *fn, std::vector<int> loops, const loop_copies &copies) {
  if (loops.empty() || !describe_target().slow_masks)
    return 0;
  std::vector<gimple *> stores;
  while (!loops.empty()) {
    int number = loops.back();
    loops.pop_back();
    if (copies.count(number))
      loops.insert(loops.end(), copies.at(number).begin(), copies.at(number).end());
    class loop *loop = get_loop(fn, number);
    if (!loop)
      continue;
    basic_block *body = get_loop_body(loop);
    for (unsigned i = 0; i < loop->num_nodes; i++)
      for (auto at = gsi_start_bb(body[i]); !gsi_end_p(at); gsi_next(&at))
        if (is_masked_store(gsi_stmt(at)) &&
            std::find(stores.begin(), stores.end(), gsi_stmt(at)) == stores.end())
          stores.push_back(gsi_stmt(at));
    free(body);
  }
  if (stores.empty())
    return 0;
  free_dominance_info(CDI_DOMINATORS);
  for (gimple *store : stores)
    add_short_cut(store);
  finish_emission(fn);
  return TODO_cleanup_cfg;
}

} // namespace loopopt
