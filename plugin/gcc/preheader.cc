// The preheader pass: makes in GIMPLE the blocks that the core adds to its graph.
#include "compat.h"
#include "scalar.h"
#include "unit.h"

namespace loopopt {
namespace {

// Gives the preheader a PHI for each of the header's, in the same order, to merge the entries.
void split_phis(basic_block preheader) {
  edge in = single_pred_edge(preheader);
  edge out = single_succ_edge(preheader);
  for (gphi_iterator at = gsi_start_phis(out->dest); !gsi_end_p(at); gsi_next(&at)) {
    gphi *phi = at.phi();
    tree merged = copy_ssa_name(gimple_phi_result(phi));
    add_phi_arg(create_phi_node(merged, preheader), PHI_ARG_DEF_FROM_EDGE(phi, out), in,
                gimple_phi_arg_location_from_edge(phi, out));
    SET_PHI_ARG_DEF(phi, out->dest_idx, merged);
    gimple_phi_arg_set_location(phi, out->dest_idx, UNKNOWN_LOCATION);
  }
}

basic_block gather_entries(const std::vector<edge> &entries) {
  basic_block preheader = split_edge(entries[0]);
  if (entries.size() > 1)
    split_phis(preheader);
  for (size_t i = 1; i < entries.size(); i++) {
    preheader->count += entries[i]->count();
    flush_pending_stmts(redirect_edge_and_branch(entries[i], preheader));
  }
  return preheader;
}

} // namespace

basic_block ensure_preheader(pass_context &context, lo_flow &flow, int loop) {
  function *fn = context.fn;
  int existing = lo_preheader(&flow, loop);
  if (existing != LO_ABSENT)
    return BASIC_BLOCK_FOR_FN(fn, existing);

  basic_block header = BASIC_BLOCK_FOR_FN(fn, flow.loops[loop].header);
  std::vector<edge> entries;
  for (unsigned i = 0; i < EDGE_COUNT(header->preds); i++)
    if (!lo_loop_has_block(&flow, loop, EDGE_PRED(header, i)->src->index))
      entries.push_back(EDGE_PRED(header, i));
  basic_block preheader = gather_entries(entries);
  int added = lo_add_preheader(&flow, loop);
  // Both sides give a new block the next index.
  gcc_assert(added == preheader->index);
  if (dom_info_available_p(CDI_DOMINATORS)) {
    set_immediate_dominator(CDI_DOMINATORS, preheader,
                            BASIC_BLOCK_FOR_FN(fn, flow.blocks[added].idom));
    set_immediate_dominator(CDI_DOMINATORS, header, preheader);
  }
  context.report->stats.preheaders++;
  if (context.trace)
    fprintf(context.trace, "block %d is the new preheader of the loop at block %d; entries: %d\n",
            added, header->index, int(entries.size()));
  return preheader;
}

unsigned run_preheader(pass_context &context) {
  lo_flow flow = read_flow(context);
  for (int loop = 1; loop < flow.loop_count; loop++) {
    basic_block header = BASIC_BLOCK_FOR_FN(context.fn, flow.loops[loop].header);
    if (lo_preheader(&flow, loop) != LO_ABSENT || loop_is_excluded(header->loop_father))
      continue;
    location_t location = loop_location(context.fn, flow, loop);
    if (lo_can_have_preheader(&flow, loop)) {
      if (may_transform(context, "add a preheader", location))
        ensure_preheader(context, flow, loop);
      continue;
    }
    if (context.trace)
      fprintf(context.trace, "the entry of the loop at block %d cannot be split\n", header->index);
    if (context.options->report && !unit.silent)
      inform(location, "loopopt: no code can be placed before this loop, because an indirect jump "
                       "or an exception leads into it [unsplittable-entry]");
  }
  return 0;
}

} // namespace loopopt
