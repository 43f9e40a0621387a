// Lets a loop take turns with its leaps, in a new loop around it:
//
//     for (turn = first;;)
//       if (turn == 0 && test)  { state = leap(state);  turn = pause; }
//       else                    { the original, for TURN iterations or until it is left;  turn = 0;
//       }
//
// The original keeps its body and its ways out, so its induction variables stay simple.
#include "compat.h"
#include "leaps.h"
#include "call.h"

namespace loopopt {
namespace {

enum { LEAP_PERCENT = 5 };

// Whether nothing is stored in an iteration of LOOP before the test of EXIT.
bool is_before_all_stores(class loop *loop, edge exit) {
  basic_block stay = EDGE_SUCC(exit->src, EDGE_SUCC(exit->src, 0) == exit)->dest;
  std::unique_ptr<basic_block[], decltype(&free)> body(get_loop_body(loop), free);
  for (unsigned i = 0; i < loop->num_nodes; i++)
    for (auto at = gsi_start_bb(body[i]); !gsi_end_p(at); gsi_next(&at))
      if (gimple_vdef(gsi_stmt(at)) && !dominated_by_p(CDI_DOMINATORS, body[i], stay))
        return false;
  return true;
}

// The loop's state, and the counts that steer it, on one way round the new loop.
struct way_round {
  basic_block block;
  std::vector<tree> values; // the state, then the turn, then the iterations left if they are known
};

class resumer {
public:
  resumer(const lifted_nest &nest, const turn_counter &counter, const lo_leap_plan &plan,
          bool count_versions)
      : loop(nest.loops[0]), target(nest.target), counter(counter), plan(plan),
        count_versions(count_versions), place(location_of(loop)) {
    for (auto at = gsi_start_nonvirtual_phis(loop->header); !gsi_end_p(at);
         gsi_next_nonvirtual_phi(&at))
      phis.push_back(at.phi());
    count_type = counter.exit ? TREE_TYPE(counter.left) : unsigned_type_node;
  }

  std::vector<unsigned> run() {
    basic_block before = split_edge(loop_preheader_edge(loop));
    header = split_edge(single_succ_edge(before));
    basic_block original = split_edge(single_succ_edge(header));
    split_edge(single_succ_edge(original));
    open_outer_loop(before);
    basic_block failed = new_block(header, 1);
    way_round leapt = leap(failed);
    tree given = make_ssa_name(count_type);
    make_single_succ_edge(failed, original, EDGE_FALLTHRU);
    gphi *choice = create_phi_node(given, original);
    add_phi_arg(choice, turn(), find_edge(header, original), UNKNOWN_LOCATION);
    add_phi_arg(choice, number(plan.back_off), single_succ_edge(failed), UNKNOWN_LOCATION);
    close_outer_loop({leapt, take_turn(at(original), given)});
    loop->dont_vectorize = true;
    loops_state_set(LOOPS_NEED_FIXUP);
    return kernels;
  }

private:
  class loop *loop;
  kernel_target target;
  const turn_counter &counter;
  const lo_leap_plan &plan;
  bool count_versions;
  location_t place;
  tree count_type;
  std::vector<gphi *> phis, outer_phis;
  basic_block header = nullptr;
  std::vector<unsigned> kernels;

  builder at(basic_block block) const {
    return {block, place};
  }

  tree number(int value) const {
    return fold_convert(count_type, wi::ltu_p(wi::to_widest(TYPE_MAX_VALUE(count_type)), value)
                                        ? TYPE_MAX_VALUE(count_type)
                                        : size_int(value));
  }

  tree turn() const {
    return gimple_phi_result(outer_phis[phis.size()]);
  }

  tree left() const {
    return gimple_phi_result(outer_phis.back());
  }

  basic_block new_block(basic_block after, int percent) const {
    basic_block block = create_empty_bb(after);
    block->count = after->count.apply_scale(percent, 100);
    add_bb_to_loop(block, header->loop_father);
    return block;
  }

  // End FROM, which falls through, with a test that seldom leads to a new block.
  basic_block branch_off(basic_block from, tree_code code, tree a, tree b) const {
    edge usual = single_succ_edge(from);
    at(from).append(gimple_build_cond(code, a, b, NULL_TREE, NULL_TREE));
    edge seldom = make_edge(from, new_block(from, LEAP_PERCENT), EDGE_TRUE_VALUE);
    seldom->probability = profile_probability::guessed_always().apply_scale(LEAP_PERCENT, 100);
    usual->flags = (usual->flags & ~EDGE_FALLTHRU) | EDGE_FALSE_VALUE;
    usual->probability = seldom->probability.invert();
    return seldom->dest;
  }

  void open_outer_loop(basic_block before) {
    std::vector<tree> first;
    edge entry = loop_preheader_edge(loop);
    for (gphi *phi : phis)
      first.push_back(PHI_ARG_DEF_FROM_EDGE(phi, entry));
    first.push_back(number(plan.first));
    if (counter.exit) {
      auto end = gsi_last_bb(before);
      first.push_back(force_gimple_operand_gsi(
          &end, rewrite_to_non_trapping_overflow(unshare_expr(counter.left)), true, NULL_TREE,
          false, GSI_CONTINUE_LINKING));
    }
    for (size_t i = 0; i < first.size(); i++) {
      outer_phis.push_back(create_phi_node(
          i < phis.size() ? copy_ssa_name(gimple_phi_result(phis[i])) : make_ssa_name(count_type),
          header));
      add_phi_arg(outer_phis[i], first[i], single_succ_edge(before), UNKNOWN_LOCATION);
    }
    for (size_t i = 0; i < phis.size(); i++) {
      SET_PHI_ARG_DEF(phis[i], entry->dest_idx, gimple_phi_result(outer_phis[i]));
      plan.leap->region->values[plan.leap->states[i]].handle = gimple_phi_result(outer_phis[i]);
    }
  }

  std::vector<tree> run_code(const lo_code &code, builder &b, basic_block failed) {
    guarded_code made = emit_guarded(code, target, b, failed, true);
    kernels.push_back(made.kernel);
    return made.outputs;
  }

  void require_at_least(builder &b, tree value, tree least, basic_block failed) const {
    basic_block next = new_block(b.block, 100);
    make_single_succ_edge(b.block, next, EDGE_FALLTHRU);
    make_single_succ_edge(branch_off(b.block, LT_EXPR, value, least), failed, EDGE_FALLTHRU);
    b.block = next;
  }

  way_round leap(basic_block failed) {
    builder b = at(branch_off(header, EQ_EXPR, turn(), number(0)));
    if (counter.exit)
      require_at_least(b, left(), number(std::max(plan.least, 1)), failed);
    lo_value *values = plan.leap->region->values;
    std::vector<tree> starts = run_code(plan.start, b, failed);
    for (int v = 0, next = 1; v < plan.leap->source->value_count; v++)
      if (plan.leap->courses[v].start >= 0)
        values[plan.leap->courses[v].start].handle = starts[next++];
    tree count = starts[0];
    values[plan.leap->count].handle = count;
    if (plan.search)
      values[plan.leap->count].handle = count = run_code(plan.look_ahead, b, failed)[0];
    require_at_least(b, count, build_one_cst(TREE_TYPE(count)), failed);
    std::vector<tree> state = run_code(plan.outcome.code, b, failed);
    state.resize(phis.size()); // a version that was lifted anew also gives the stops
    for (size_t i = 0; i < phis.size(); i++)
      state[i] = b.converted(TREE_TYPE(gimple_phi_result(phis[i])), state[i]);
    state.push_back(number(plan.pause));
    if (counter.exit)
      state.push_back(b.computed(MINUS_EXPR, count_type, left(), b.converted(count_type, count)));
    if (count_versions) {
      count_version(b, failed, 0);
      count_version(b, b.block, 1);
    }
    return {b.block, state};
  }

  // A count in the original's header that goes down from FIRST.
  tree count_down(tree first) const {
    gphi *phi = create_phi_node(make_ssa_name(count_type), loop->header);
    tree next = at(loop->latch).computed(MINUS_EXPR, count_type, gimple_phi_result(phi), number(1));
    add_phi_arg(phi, first, loop_preheader_edge(loop), UNKNOWN_LOCATION);
    add_phi_arg(phi, next, loop_latch_edge(loop), UNKNOWN_LOCATION);
    return gimple_phi_result(phi);
  }

  // B stands before the original, which is to make GIVEN iterations.
  way_round take_turn(const builder &b, tree given) const {
    way_round way = {};
    for (gphi *phi : phis)
      way.values.push_back(counter.restarts ? gimple_phi_result(phi)
                                            : PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop)));
    way.values.push_back(number(0));
    tree rounds = counter.restarts ? given : b.computed(MINUS_EXPR, count_type, given, number(1));
    if (!counter.exit) {
      basic_block end = loop->latch;
      split_edge(loop_latch_edge(loop));
      way.block = branch_off(end, EQ_EXPR, count_down(rounds), number(0));
      return way;
    }
    rounds = b.computed(MIN_EXPR, count_type, rounds, left());
    gcond *test = as_a<gcond *>(gsi_stmt(gsi_last_bb(counter.exit->src)));
    gimple_cond_set_condition(test, counter.exit->flags & EDGE_TRUE_VALUE ? EQ_EXPR : NE_EXPR,
                              count_down(rounds), number(0));
    update_stmt(test);
    way.block = branch_off(split_edge(counter.exit), NE_EXPR, rounds, left());
    way.values.push_back(at(way.block).computed(MINUS_EXPR, count_type, left(), given));
    return way;
  }

  void close_outer_loop(const std::vector<way_round> &ways) const {
    basic_block latch = new_block(header, LEAP_PERCENT);
    for (const way_round &way : ways)
      make_single_succ_edge(way.block, latch, EDGE_FALLTHRU);
    edge back = make_single_succ_edge(latch, header, EDGE_FALLTHRU);
    for (size_t i = 0; i < outer_phis.size(); i++) {
      gphi *phi = create_phi_node(copy_ssa_name(gimple_phi_result(outer_phis[i])), latch);
      for (const way_round &way : ways)
        add_phi_arg(phi, unshare_expr(way.values[i]), single_succ_edge(way.block),
                    UNKNOWN_LOCATION);
      add_phi_arg(outer_phis[i], gimple_phi_result(phi), back, UNKNOWN_LOCATION);
    }
  }
};

} // namespace

turn_counter find_turn_counter(class loop *loop) {
  turn_counter found = {};
  for (edge exit : auto_vec<edge>(get_loop_exit_edges(loop))) {
    tree_niter_desc count;
    if (exit->src->loop_father != loop || !(exit->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE)) ||
        !number_of_iterations_exit(loop, exit, &count, false) ||
        contains_abnormal_ssa_name_p(count.niter) ||
        contains_abnormal_ssa_name_p(count.may_be_zero))
      continue;
    tree type = unsigned_type_for(TREE_TYPE(count.niter));
    tree left = fold_build3(COND_EXPR, type, count.may_be_zero, build_zero_cst(type),
                            fold_convert(type, count.niter));
    if (single_pred_p(loop->latch) && single_pred(loop->latch) == exit->src &&
        empty_block_p(loop->latch))
      return {exit, left, false};
    if (is_before_all_stores(loop, exit))
      found = {exit, left, true};
  }
  return found;
}

std::vector<unsigned> emit_leap(const lifted_nest &nest, const turn_counter &counter,
                                const lo_leap_plan &plan, bool count_versions) {
  free_dominance_info(CDI_DOMINATORS);
  return resumer(nest, counter, plan, count_versions).run();
}

} // namespace loopopt
