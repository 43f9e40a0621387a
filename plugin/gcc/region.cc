// Copy a loop nest out of GIMPLE: put its blocks in topological order, then copy each in turn.  The
// operands of PHIs come last, when all that they could name has been copied.
#include "compat.h"
#include "copier.h"

namespace loopopt {

// A loop that has no counted exit is copied for its leaps, which treat all ways out alike.
static edge main_exit(class loop *loop) {
  edge counted = counted_exit(loop);
  return counted ? counted : auto_vec<edge>(get_loop_exit_edges(loop))[0];
}
namespace {

std::vector<edge> edges_into(basic_block to) {
  class loop *loop = to->loop_father;
  if (loop->header == to)
    return {loop_preheader_edge(loop), loop_latch_edge(loop)};
  return {to->preds->begin(), to->preds->end()};
}

} // namespace

const lo_region *copier::run(unsigned transforms, lo_reason *reason) {
  region->transforms = transforms;
  if (order_loop(root, -1, 0) && allows(LO_TRANSFORM_UNSWITCH))
    fail(find_barred_blocks(order, transforms, barred));
  if (!failure)
    copy_blocks();
  if (errno_set && !errno_aliases.empty() &&
      !find_errno_suspects(root, errno_aliases, nest.errno_suspects))
    fail(LO_REASON_MATH_ERRNO);
  *reason = failure;
  return failure ? nullptr : region;
}

bool copier::fail(lo_reason reason) {
  failure = failure ? failure : reason;
  return false;
}

bool copier::allows(lo_transform transform) const {
  return region->transforms >> transform & 1;
}

void copier::arrive(edge e, std::vector<basic_block> &ready) {
  bool header = e->dest->loop_father->header == e->dest;
  if (header ? e->src != e->dest->loop_father->latch
             : ++arrivals.get_or_insert(e->dest) == int(EDGE_COUNT(e->dest->preds)))
    ready.push_back(e->dest);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the nest.
bool copier::order_loop(class loop *loop, int parent, int depth) {
  if (depth == LO_MAX_DEPTH || region->loop_count == LO_MAX_LOOPS ||
      loop->num_nodes > LO_MAX_VALUES)
    return fail(LO_REASON_TOO_LARGE);
  int index = region->loop_count, header = int(order.size());
  nest.loops[index] = loop;
  LO_APPEND(arena, region->loops, region->loop_count);
  for (std::vector<basic_block> ready = {loop->header}; !ready.empty();) {
    basic_block next = ready.back();
    ready.pop_back();
    if (next->loop_father != loop) {
      if (!order_loop(next->loop_father, index, depth + 1))
        return false;
      for (edge exit : auto_vec<edge>(get_loop_exit_edges(next->loop_father)))
        if (flow_bb_inside_loop_p(loop, exit->dest))
          arrive(exit, ready);
      continue;
    }
    order.push_back(next);
    conditions[index] += int(EDGE_COUNT(next->succs)) - 1;
    for (int i = int(EDGE_COUNT(next->succs)) - 1; i >= 0; i--)
      if (flow_bb_inside_loop_p(loop, EDGE_SUCC(next, i)->dest))
        arrive(EDGE_SUCC(next, i), ready);
  }
  if (order.size() - header != loop->num_nodes || order.back() != loop->latch ||
      !single_succ_p(loop->latch) || !single_succ_p(loop_preheader_edge(loop)->src))
    return fail(LO_REASON_IRREGULAR_CONTROL);
  HOST_WIDE_INT most = get_likely_max_loop_iterations_int(loop),
                usual = get_estimated_loop_iterations_int(loop);
  lo_region_loop &copy = region->loops[index];
  copy.parent = parent;
  copy.max_trips = std::min(usual >= 0 ? usual : most, HOST_WIDE_INT_MAX - 1) + 1;
  copy.independent = loop->safelen > 1;
  copy.index = described ? index_name(loop) : nullptr;
  copy.line = described ? position_of(location_of(loop)).line : 0;
  return true;
}

int copier::index_of(const class loop *loop) const {
  return int(std::find(nest.loops, nest.loops + region->loop_count, loop) - nest.loops);
}

// End the current block and start the next.
void copier::open_block(int loop) {
  if (block >= 0)
    region->blocks[block].end = region->value_count;
  block = region->block_count;
  lo_region_block *fresh = LO_APPEND(arena, region->blocks, region->block_count);
  fresh->loop = loop;
  fresh->first = region->value_count;
  fresh->condition = fresh->successors[0] = fresh->successors[1] = -1;
}

void copier::enter_from(outlet from) {
  lo_region_block &to = region->blocks[block];
  *LO_APPEND(arena, to.predecessors, to.predecessor_count) = from.block;
  if (from.block >= 0)
    region->blocks[from.block].successors[from.side] = block;
}

// Start another part of the same block of GCC's.
void copier::continue_from(std::initializer_list<outlet> from) {
  lo_region_block before = region->blocks[block];
  open_block(before.loop);
  region->blocks[block].barred = before.barred;
  for (outlet way : from)
    enter_from(way);
}

// Return the way that is taken if CONDITION holds, and go on where it does not.
copier::outlet copier::leave_if(int condition) {
  int from = block;
  region->blocks[from].condition = condition;
  continue_from({{from, 1}});
  return {from, 0};
}

void copier::copy_branch(basic_block from) {
  if (single_succ_p(from)) {
    outlets.put(single_succ_edge(from), {block, 0});
    return;
  }
  statement = gsi_stmt(gsi_last_bb(from));
  if (gswitch *choice = dyn_cast<gswitch *>(statement)) {
    copy_switch(choice);
    return;
  }
  for (edge e : from->succs)
    outlets.put(e, {block, e->flags & EDGE_TRUE_VALUE ? 0 : 1});
  tree first = gimple_cond_lhs(statement), second = gimple_cond_rhs(statement);
  tree_code code = gimple_cond_code(statement);
  bool counts = from == main_exit(from->loop_father)->src;
  int condition = barred.contains(from) ? constant(boolean_true_node)
                  : counts              ? -1
                                        : copy_bit_test(code, boolean_type_node, first, second);
  if (condition < 0) {
    bool is_flag = types_compatible_p(TREE_TYPE(first), boolean_type_node) &&
                   integer_zerop(second) && code == NE_EXPR && !counts;
    condition =
        is_flag ? operand_of(first) : expression(build2(code, boolean_type_node, first, second));
  }
  region->blocks[block].condition = condition;
}

void copier::copy_phis(basic_block from, const std::vector<edge> &edges) {
  bool after = region->blocks[block].loop < 0;
  statement = nullptr;
  for (auto at = gsi_start_nonvirtual_phis(from); !gsi_end_p(at); gsi_next_nonvirtual_phi(&at)) {
    if (after && !is_defined_in(root, PHI_ARG_DEF_FROM_EDGE(at.phi(), edges[0])))
      continue;
    tree result = gimple_phi_result(at.phi());
    int number = add(LO_OP_PHI, TREE_TYPE(result), std::vector<int>(edges.size()), true);
    define(result, number);
    for (edge e : edges)
      phi_operands.emplace_back(number, barred.contains(e->src)
                                            ? build_zero_cst(TREE_TYPE(result))
                                            : PHI_ARG_DEF_FROM_EDGE(at.phi(), e));
  }
}

void copier::copy_phi_operands() {
  for (size_t i = 0, slot = 0; i < phi_operands.size(); i++) {
    slot = i && phi_operands[i].first == phi_operands[i - 1].first ? slot + 1 : 0;
    int operand = operand_of(phi_operands[i].second);
    value_at(phi_operands[i].first).args[slot] = operand;
  }
  phi_operands.clear();
}

void copier::copy_statements(basic_block from) {
  for (auto at = gsi_start_bb(from); !gsi_end_p(at) && !failure; gsi_next(&at)) {
    statement = gsi_stmt(at);
    tree result = gimple_get_lhs(statement);
    gcall *call = dyn_cast<gcall *>(statement);
    if (is_needless_for_local_array(statement) || complex_call_behind(statement))
      continue;
    if (!call) {
      if (is_gimple_assign(statement) && !gimple_clobber_p(statement))
        define(result, copy_assignment(as_a<gassign *>(statement)));
    } else if (gimple_alloca_call_p(call)) {
      nest.local_arrays.push_back(make_local_array(call));
      define(result, object(nest.local_arrays.back()));
    } else if (TREE_CODE(TREE_TYPE(result)) == COMPLEX_TYPE) {
      copy_complex_call(call);
    } else {
      int inlined = inline_call(call);
      define(result, inlined >= 0 ? inlined : copy_call(call, TREE_TYPE(result)));
    }
  }
}

void copier::copy_block(basic_block from) {
  class loop *loop = from->loop_father;
  int index = index_of(loop);
  lo_region_loop &around = region->loops[index];
  std::vector<edge> edges = edges_into(from);
  open_block(index);
  // Neither the nest's preheader nor a latch has been copied by now.
  for (edge e : edges)
    enter_from(outlets.get(e) ? *outlets.get(e) : outlet{-1, 0});
  if (from == loop->header)
    around.header = block;
  region->blocks[block].barred = barred.contains(from);
  if (!barred.contains(from)) {
    copy_phis(from, edges);
    copy_statements(from);
  }
  copy_branch(from);
  if (from == main_exit(loop)->src)
    around.exit = block;
  if (from == loop->latch) {
    around.latch = region->blocks[around.header].predecessors[1] = block;
    region->blocks[block].successors[0] = around.header;
  }
}

void copier::describe_types() {
  region->target = describe_target();
  region->index_type = type_of(ssizetype);
  region->boolean_type = type_of(boolean_type_node);
  region->pointer_type = type_of(ptr_type_node);
  for (int size = 0; size < LO_INTEGER_SIZES; size++)
    for (bool is_signed : {false, true})
      region->integer_types[size][is_signed] =
          type_of(build_nonstandard_integer_type(BITS_PER_UNIT << size, !is_signed));
}

void copier::copy_blocks() {
  describe_types();
  region->alias = alias_of;
  region->handle = root;
  for (basic_block from : order) {
    copy_block(from);
    if (failure)
      return;
  }
  // The PHIs after the nest come last, so that no operand is taken for one of them.
  int latch_end = region->value_count;
  copy_phi_operands();
  open_block(-1);
  region->blocks[block - 1].end = latch_end;
  for (edge exit : auto_vec<edge>(get_loop_exit_edges(root)))
    region->blocks[outlets.get(exit)->block].successors[outlets.get(exit)->side] = block;
  edge exit = main_exit(root);
  enter_from(*outlets.get(exit));
  copy_phis(exit->dest, {exit});
  region->blocks[block].end = region->value_count;
  copy_phi_operands();
}

const lo_region *copy_region(lifted_nest &nest, class loop *root, bool described,
                             unsigned transforms, lo_reason *reason) {
  nest.target = target_scope::innermost ? target_scope::innermost->target : kernel_target{};
  return copier(nest, root, described).run(transforms, reason);
}

} // namespace loopopt
