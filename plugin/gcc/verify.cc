// The verify pass: our dominators and loops against GCC's.  It changes nothing.
#include "compat.h"
#include "scalar.h"
#include "unit.h"

namespace loopopt {
namespace {

int index_of(basic_block block) {
  return block ? block->index : LO_ABSENT;
}

lo_flow_claim *read_claims(function *fn, const lo_flow &flow) {
  bool had_dominators = dom_info_available_p(CDI_DOMINATORS);
  if (!had_dominators)
    calculate_dominance_info(CDI_DOMINATORS);
  lo_flow_claim *claims = LO_NEW(flow.arena, lo_flow_claim, flow.block_count);
  basic_block block;
  FOR_EACH_BB_FN (block, fn) {
    const class loop *loop = block->loop_father;
    claims[block->index] = {
        true, index_of(get_immediate_dominator(CDI_DOMINATORS, block)), index_of(loop->header),
        loop_outer(loop) ? index_of(loop_outer(loop)->header) : LO_ABSENT, index_of(loop->latch)};
  }
  if (!had_dominators)
    free_dominance_info(CDI_DOMINATORS);
  return claims;
}

void inject_fault(lo_flow &flow, lo_fault fault) {
  if (fault == LO_FAULT_LOOPS && flow.loop_count > 1) {
    const lo_natural_loop &loop = flow.loops[1];
    flow.blocks[loop.maximal_tail].loop = loop.parent;
  }
  if (fault != LO_FAULT_DOMINATORS)
    return;
  int last = flow.order.count - 1;
  int victim = flow.order.items[flow.order.items[last] == EXIT_BLOCK ? last - 1 : last];
  lo_flow_block &block = flow.blocks[victim];
  if (victim != LO_ENTRY)
    block.idom = block.idom == LO_ENTRY ? victim : flow.blocks[block.idom].idom;
}

void report_mismatch(pass_context &context, const char *difference) {
  context.report->stats.mismatches++;
  context.leave_alone = true;
  location_t location = DECL_SOURCE_LOCATION(context.fn->decl);
  if (context.options->strict)
    error_at(location, "loopopt: the control flow of %qs differs from what GCC found: %s",
             context.report->name, difference);
  else if (!unit.silent)
    inform(location,
           "loopopt: the control flow of %qs differs from what GCC found: %s; "
           "the function is left alone",
           context.report->name, difference);
}

} // namespace

unsigned run_verify(pass_context &context) {
  lo_flow flow = read_flow(context);
  context.report->stats.irreducible = flow.region_count;
  if (context.trace)
    lo_print_flow(context.trace, &flow);
  lo_output graph;
  if (open_graph(context, "cfg", &graph)) {
    lo_print_flow_dot(graph.stream, &flow);
    close_output(&graph);
  }
  if (flow.region_count && context.options->report && !unit.silent)
    inform(DECL_SOURCE_LOCATION(context.fn->decl),
           "loopopt: %qs has %d %s that can be entered in several places and %s [irreducible]",
           context.report->name, flow.region_count, flow.region_count == 1 ? "cycle" : "cycles",
           flow.region_count == 1 ? "is not treated as a loop" : "are not treated as loops");

  inject_fault(flow, context.options->fault);
  const lo_flow_claim *claims = read_claims(context.fn, flow);
  const char *difference = lo_compare_dominators(&flow, claims);
  // GCC makes no claim about loops that it has marked as out of date.
  if (!difference && !loops_state_satisfies_p(LOOPS_NEED_FIXUP))
    difference = lo_compare_loops(&flow, claims);
  if (difference)
    report_mismatch(context, difference);
  return 0;
}

} // namespace loopopt
