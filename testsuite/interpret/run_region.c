/* The interpreter of a region.  It follows the branches from block to block, and knows nothing of
   loops, counters or subscripts. */
#include <fenv.h>

#include "machine.h"

enum { MAX_STEPS = 1500 * 1000, MAX_PHIS = 32 };

static number compute(machine *m, const lo_value *value, const number *args) {
  operation o = {value->op, value->code, value->type, m->region->values[value->args[0]].type,
                 false};
  return operate(m, &o, args);
}

number outside_value(machine *m, const lo_value *value) {
  const external *facts = value->handle;
  if (value->op == LO_OP_CONSTANT)
    return (number){.bits = extend(value->type, (uint64_t)value->constant)};
  if (value->op == LO_OP_EXTERNAL)
    return (number){.bits = facts->input < 0
                                ? facts->bits
                                : extend(value->type, m->input->externals[facts->input])};
  number args[LO_MAX_OPERANDS] = {0};
  for (int i = 0; i < value->arg_count; i++)
    args[i] = outside_value(m, &m->region->values[value->args[i]]);
  return compute(m, value, args);
}

/* All the PHIs of a block take their values at once. */
static void enter(machine *m, number *values, int block, int from) {
  const lo_region_block *b = &m->region->blocks[block];
  int edge = 0, count = 0;
  while (b->predecessors[edge] != from)
    edge++;
  number taken[MAX_PHIS];
  int phis[MAX_PHIS];
  for (int v = b->first; v < b->end; v++)
    if (m->region->values[v].op == LO_OP_PHI) {
      phis[count] = v;
      taken[count++] = values[m->region->values[v].args[edge]];
    }
  for (int i = 0; i < count; i++) {
    values[phis[i]] = taken[i];
    if (block == m->region->block_count - 1) {
      m->outputs[i] = taken[i];
      m->has_output[i] = true;
    }
  }
}

static void run_block(machine *m, number *values, int block) {
  const lo_region_block *b = &m->region->blocks[block];
  for (int v = b->first; v < b->end && !m->faults; v++) {
    const lo_value *value = &m->region->values[v];
    if (value->block != block || value->op == LO_OP_PHI)
      continue;
    number args[LO_MAX_OPERANDS] = {0};
    for (int i = 0; i < value->arg_count; i++)
      args[i] = values[value->args[i]];
    if (value->op == LO_OP_LOAD)
      values[v] = load(m, value->type, args[0].bits);
    else if (value->op == LO_OP_STORE)
      store(m, value->type, args[0].bits, args[1]);
    else
      values[v] = compute(m, value, args);
    if (value->op == LO_OP_LOAD || value->op == LO_OP_STORE)
      mark_gaps(m, value, args[0].bits);
    m->steps++;
  }
}

void run_region(machine *m) {
  const lo_region *region = m->region;
  number *values = LO_NEW(m->arena, number, region->value_count);
  m->is_source = true;
  feclearexcept(FE_ALL_EXCEPT);
  for (int v = 0; v < region->value_count; v++)
    if (region->values[v].block < 0)
      values[v] = outside_value(m, &region->values[v]);
  for (int block = 0, from = -1; block >= 0 && !m->faults;) {
    const lo_region_block *b = &region->blocks[block];
    enter(m, values, block, from);
    run_block(m, values, block);
    if (++m->steps > MAX_STEPS)
      complain(m, FAULT_ENDLESS, "the source runs too long");
    from = block;
    block = b->successors[b->condition >= 0 && !values[b->condition].bits];
  }
  m->exceptions = fetestexcept(FE_ALL_EXCEPT);
}
