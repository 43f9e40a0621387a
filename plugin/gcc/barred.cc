// Parts of a loop that a run-time test can rule out.
//
//     for (...) { work;  if (verbose) printf(...); }
//
// The new nest is for when `verbose` is false, so the call is no obstacle to it.  Its block is
// barred: copied without its statements, for the lifter to assume that it is not entered.
#include "compat.h"
#include "nests.h"

namespace loopopt {
namespace {

// How many statements may lead to a test, and how many dominators of a block are looked at.
enum { MAX_TEST_STATEMENTS = 8, MAX_DOMINATORS = 16 };

// A loop's latch cannot be barred, and nor can the loops inside it.
bool can_be_left_out(basic_block arm) {
  const class loop *loop = arm->loop_father;
  for (const class loop *inner = loop->inner; inner; inner = inner->next)
    if (dominated_by_p(CDI_DOMINATORS, inner->header, arm))
      return false;
  return !dominated_by_p(CDI_DOMINATORS, loop->latch, arm);
}

// Such a call keeps the other arms of an innermost loop from being vectorized.
bool has_scalar_call(basic_block block, unsigned transforms) {
  for (auto at = gsi_start_bb(block); !block->loop_father->inner && !gsi_end_p(at); gsi_next(&at)) {
    gcall *call = dyn_cast<gcall *>(gsi_stmt(at));
    if (!call || gimple_alloca_call_p(call) || is_needless_for_local_array(call) || is_rare(call) ||
        ((transforms & LO_TRANSFORM_BIT(INLINE_MATH)) && can_inline_call(call)))
      continue;
    lo_target target = describe_target();
    if (!has_vector_call(target, call) && !has_simd_clone(target, call))
      return true;
  }
  return false;
}

// Bar ARMS and all that is reached only through them.  False if no loop would be left whole.
bool bar(const std::vector<basic_block> &blocks, const std::vector<basic_block> &arms,
         hash_set<basic_block> &barred) {
  barred.empty();
  for (basic_block arm : arms)
    barred.add(arm);
  for (basic_block block : blocks) {
    const class loop *loop = block->loop_father;
    auto is_barred = [&](edge e) { return e->src == loop->latch || barred.contains(e->src); };
    if (!std::all_of(block->preds->begin(), block->preds->end(), is_barred))
      continue;
    if (block == loop->header || block == loop->latch)
      return false;
    barred.add(block);
  }
  return true;
}

} // namespace

// A load counts if its address does not change.  The lifter sees to it that nothing stores there.
bool ends_in_invariant_test(basic_block block, const class loop *root) {
  if (single_succ_p(block))
    return false;
  std::vector<gimple *> slice = {gsi_stmt(gsi_last_bb(block))};
  if (!is_a<gcond *>(slice[0]) && !is_a<gswitch *>(slice[0]))
    return false;
  for (size_t i = 0; i < slice.size(); i++) {
    ssa_op_iter operands;
    tree operand;
    FOR_EACH_SSA_TREE_OPERAND(operand, slice[i], operands, SSA_OP_USE) {
      if (!is_defined_in(root, operand))
        continue;
      if (!is_gimple_assign(SSA_NAME_DEF_STMT(operand)) || slice.size() > MAX_TEST_STATEMENTS)
        return false;
      slice.push_back(SSA_NAME_DEF_STMT(operand));
    }
  }
  return true;
}

basic_block invariant_arm_of(basic_block block, const class loop *root) {
  const class loop *loop = block->loop_father;
  auto is_invariant = [&](edge e) {
    return e->src->loop_father == loop && ends_in_invariant_test(e->src, root);
  };
  for (int step = 0; step < MAX_DOMINATORS && block->loop_father == loop && can_be_left_out(block);
       step++) {
    if (std::all_of(block->preds->begin(), block->preds->end(), is_invariant))
      return block;
    block = get_immediate_dominator(CDI_DOMINATORS, block);
  }
  return nullptr;
}

lo_reason find_barred_blocks(const std::vector<basic_block> &blocks, unsigned transforms,
                             hash_set<basic_block> &barred) {
  const class loop *root = blocks[0]->loop_father;
  std::vector<basic_block> needed, wanted;
  lo_reason reason = LO_REASON_NONE;
  for (basic_block block : blocks) {
    basic_block arm = invariant_arm_of(block, root);
    if (lo_reason own = screen_block_for_restructuring(block, transforms).reason) {
      if (!arm)
        return own;
      reason = own;
      needed.push_back(arm);
      wanted.push_back(arm);
    } else if (arm && has_scalar_call(block, transforms)) {
      wanted.push_back(arm);
    }
  }
  return bar(blocks, wanted, barred) || bar(blocks, needed, barred) ? LO_REASON_NONE : reason;
}

} // namespace loopopt
