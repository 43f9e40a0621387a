/* Building the SSA model and its chains of uses. */
#include "loopopt/ssa.h"

lo_ssa lo_ssa_new(const lo_flow *flow, int value_count) {
  lo_ssa ssa = {.flow = flow,
                .blocks = LO_NEW(flow->arena, lo_ssa_block, flow->block_count),
                .values = LO_NEW(flow->arena, lo_ssa_value, value_count),
                .value_count = value_count};
  for (int value = 0; value < value_count; value++)
    ssa.values[value] = (lo_ssa_value){.definition = LO_ABSENT, .block = LO_ENTRY};
  return ssa;
}

lo_ssa_statement *lo_ssa_add_statement(lo_ssa *ssa, int block, lo_ssa_kind kind, int result) {
  int index = ssa->statement_count;
  if (ssa->blocks[block].end == 0)
    ssa->blocks[block].first = index;
  ssa->blocks[block].end = index + 1;
  if (result != LO_ABSENT) {
    ssa->values[result].definition = index;
    ssa->values[result].block = block;
  }
  lo_ssa_statement *added = LO_APPEND(ssa->flow->arena, ssa->statements, ssa->statement_count);
  *added = (lo_ssa_statement){
      .kind = kind, .block = block, .result = result, .first_operand = ssa->operand_count};
  return added;
}

lo_ssa_operand *lo_ssa_add_operand(lo_ssa *ssa, int value) {
  int statement = ssa->statement_count - 1;
  ssa->statements[statement].operand_count++;
  if (value != LO_ABSENT)
    lo_indices_add(ssa->flow->arena, &ssa->values[value].uses, ssa->operand_count);
  lo_ssa_operand *added = LO_APPEND(ssa->flow->arena, ssa->operands, ssa->operand_count);
  *added = (lo_ssa_operand){.statement = statement, .value = value};
  return added;
}
