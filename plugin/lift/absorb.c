/* Make an inner loop that cannot be counted part of the body around it (iteration.h).

   Its round becomes straight-line code, in which each block has a condition.  Its blocks stay where
   they are, but belong to the loop outside, and run once.  What is used after it, and what decides
   its ways out, becomes a call in the first block that gives the last value.  The last values of
   those tests then lead out the same way that the loop took. */
#include "loopopt/iteration.h"

enum { MAX_ROUND_VALUES = 200 };

typedef struct absorber {
  lo_arena *arena;
  const lo_region *source;
  int loop, header, latch;
  lo_iteration *iteration;
  int inputs[LO_MAX_OPERANDS];
  int *nodes;      /* for each value, or -1 */
  int *conditions; /* for each block */
} absorber;

static bool is_inside(const absorber *a, int block) {
  return block >= a->header && block <= a->latch;
}

static bool leaves(const absorber *a, int block) {
  const int *successors = a->source->blocks[block].successors;
  return successors[0] > a->latch || successors[1] > a->latch;
}

/* Each way out must be tested in every round, and lead into the loop around. */
static bool is_plain_arithmetic(const absorber *a) {
  const lo_region *source = a->source;
  int reach = 0, outer_latch = source->loops[source->loops[a->loop].parent].latch;
  if (source->blocks[a->latch].end - source->blocks[a->header].first > MAX_ROUND_VALUES)
    return false;
  for (int b = a->header; b <= a->latch; b++) {
    const lo_region_block *block = &source->blocks[b];
    if (block->barred || (leaves(a, b) && reach > b) || block->successors[0] > outer_latch ||
        block->successors[1] > outer_latch)
      return false;
    for (int side = 0; side < 2; side++)
      reach = is_inside(a, block->successors[side]) && block->successors[side] > reach
                  ? block->successors[side]
                  : reach;
    for (const lo_value *v = source->values + block->first; v < source->values + block->end; v++)
      if (v->block == b && (v->op == LO_OP_LOAD || v->op == LO_OP_STORE || v->op == LO_OP_CALL ||
                            !v->vectorizable || !v->type->vectorizable))
        return false;
  }
  return true;
}

static int add(absorber *a, lo_op op, const lo_type *type, int first, int second) {
  lo_node node = lo_node_make(op, type, -1, (lo_domain){0});
  node.args[0] = first;
  node.args[1] = second;
  *LO_APPEND(a->arena, a->iteration->round.nodes, a->iteration->round.node_count) = node;
  return a->iteration->round.node_count - 1;
}

static void add_given(absorber *a, int value) {
  a->nodes[value] = add(a, LO_OP_EXTERNAL, a->source->values[value].type, -1, -1);
  a->iteration->round.nodes[a->nodes[value]].source = &a->source->values[value];
}

/* VALUE is used in the loop.  Give it a node if it is computed in the nest, or with OUTSIDE before.
 */
static bool take_in(absorber *a, int value, bool outside) {
  int block = a->source->values[value].block;
  if (a->nodes[value] >= 0 || is_inside(a, block) || (block < 0) != outside)
    return true;
  if (!outside && a->iteration->input_count == LO_MAX_OPERANDS)
    return false;
  if (!outside)
    a->inputs[a->iteration->input_count++] = value;
  add_given(a, value);
  return true;
}

static bool take_in_all(absorber *a, bool outside) {
  const lo_region *source = a->source;
  bool fits = true;
  for (int b = a->header; b <= a->latch; b++) {
    for (const lo_value *v = source->values + source->blocks[b].first;
         v < source->values + source->blocks[b].end; v++)
      for (int i = 0; v->block == b && i < v->arg_count; i++)
        fits &= take_in(a, v->args[i], outside);
    fits &= source->blocks[b].condition < 0 || take_in(a, source->blocks[b].condition, outside);
  }
  return fits;
}

static int edge_condition(absorber *a, int from, int to) {
  const lo_region_block *block = &a->source->blocks[from];
  const lo_type *boolean = a->source->boolean_type;
  if (block->condition < 0)
    return a->conditions[from];
  int test = a->nodes[block->condition];
  return add(a, LO_OP_AND, boolean, a->conditions[from],
             block->successors[0] == to ? test : add(a, LO_OP_NOT, boolean, test, -1));
}

static void add_value(absorber *a, int value, const int *edges) {
  const lo_value *v = &a->source->values[value];
  if (v->op == LO_OP_PHI) {
    a->nodes[value] = a->nodes[v->args[0]];
    for (int i = 1; i < v->arg_count; i++) {
      int other = a->nodes[value];
      a->nodes[value] = add(a, LO_OP_SELECT, v->type, edges[i], a->nodes[v->args[i]]);
      a->iteration->round.nodes[a->nodes[value]].args[2] = other;
    }
    return;
  }
  a->nodes[value] = add(a, v->op, v->type, -1, -1);
  lo_node *node = &a->iteration->round.nodes[a->nodes[value]];
  node->source = v;
  for (int i = 0; i < v->arg_count; i++)
    node->args[i] = a->nodes[v->args[i]];
  /* An integer that overflows in a lane that has left does no harm. */
  bool on_reals =
      v->type->kind == LO_TYPE_REAL || a->source->values[v->args[0]].type->kind == LO_TYPE_REAL;
  node->when = v->may_trap && (on_reals || v->op == LO_OP_DIVIDE) ? a->conditions[v->block] : -1;
}

static void add_block(absorber *a, int b) {
  const lo_region_block *block = &a->source->blocks[b];
  int *edges = LO_NEW(a->arena, int, block->predecessor_count);
  for (int i = 0; b != a->header && i < block->predecessor_count; i++) {
    edges[i] = edge_condition(a, block->predecessors[i], b);
    a->conditions[b] =
        i ? add(a, LO_OP_OR, a->source->boolean_type, a->conditions[b], edges[i]) : edges[i];
  }
  for (int v = block->first; v < block->end; v++)
    if (a->source->values[v].block == b && a->nodes[v] < 0)
      add_value(a, v, edges);
}

static void find_differences(lo_arena *arena, lo_iteration *iteration) {
  const lo_statement *round = &iteration->round;
  bool *differs = iteration->differs = LO_NEW(arena, bool, round->node_count);
  for (int n = 0; n < iteration->input_count; n++)
    differs[n] = true;
  differs[iteration->carried[0].node] = true;
  for (int pass = 0; pass < iteration->carried_count + 1; pass++) {
    for (int n = iteration->given_count; n < round->node_count; n++)
      for (int i = 0; i < LO_MAX_INPUTS; i++)
        differs[n] |=
            lo_node_input(&round->nodes[n], i) >= 0 && differs[lo_node_input(&round->nodes[n], i)];
    for (const lo_carried *c = iteration->carried + 1;
         c < iteration->carried + iteration->carried_count; c++)
      differs[c->node] |= differs[c->first] || differs[c->next];
  }
}

static void build_round(absorber *a) {
  lo_iteration *iteration = a->iteration;
  const lo_region_block *header = &a->source->blocks[a->header];
  const lo_value *values = a->source->values;
  a->conditions[a->header] = add(a, LO_OP_EXTERNAL, a->source->boolean_type, -1, -1);
  for (int v = header->first; v < header->end; v++)
    if (values[v].op == LO_OP_PHI)
      a->nodes[v] = add(a, LO_OP_EXTERNAL, values[v].type, -1, -1);
  iteration->given_count = iteration->round.node_count;
  for (int b = a->header; b <= a->latch; b++)
    add_block(a, b);
  *LO_APPEND(a->arena, iteration->carried, iteration->carried_count) =
      (lo_carried){a->conditions[a->header], -1, a->conditions[a->latch]};
  for (int v = header->first; v < header->end; v++)
    if (values[v].op == LO_OP_PHI)
      *LO_APPEND(a->arena, iteration->carried, iteration->carried_count) =
          (lo_carried){a->nodes[v], a->nodes[values[v].args[0]], a->nodes[values[v].args[1]]};
  find_differences(a->arena, iteration);
}

static void make_call(absorber *a, lo_region *region, int value) {
  lo_iteration *iteration = a->iteration;
  lo_value *v = &region->values[value];
  if (!is_inside(a, v->block) || v->iteration)
    return;
  *v = (lo_value){.op = LO_OP_CALL,
                  .type = v->type,
                  .block = a->header,
                  .args = lo_copy(a->arena, a->inputs, (size_t)iteration->input_count, sizeof(int)),
                  .arg_count = iteration->input_count,
                  .constant = iteration->result_count,
                  .may_trap = true,
                  .iteration = iteration,
                  .handle = v,
                  .name = v->name,
                  .position = v->position};
  *LO_APPEND(a->arena, iteration->results, iteration->result_count) =
      (lo_result){a->nodes[value], a->conditions[v->block]};
}

/* Only the last way out is taken without a test. */
static void straighten(absorber *a, lo_region *region) {
  int last_exit = a->latch;
  while (!leaves(a, last_exit))
    last_exit--;
  for (int b = a->header; b <= a->latch; b++) {
    lo_region_block *block = &region->blocks[b];
    block->loop = region->loops[a->loop].parent;
    block->end = a->source->blocks[a->latch].end;
    block->first = b == a->header ? block->first : block->end;
    if (leaves(a, b) && b != last_exit) {
      make_call(a, region, block->condition);
      continue;
    }
    block->successors[0] = block->successors[block->successors[1] > a->latch];
    block->successors[1] = block->condition = -1;
  }
  region->blocks[a->header].predecessor_count = 1;
  region->loop_count--;
}

static const lo_region *absorb(absorber *a) {
  const lo_region *source = a->source;
  lo_region *region = lo_copy(a->arena, source, 1, sizeof *source);
  region->values = lo_copy(a->arena, source->values, (size_t)source->value_count, sizeof(lo_value));
  region->blocks =
      lo_copy(a->arena, source->blocks, (size_t)source->block_count, sizeof(lo_region_block));
  region->applied |= LO_TRANSFORM_BIT(DIVERGE);
  straighten(a, region);
  for (const lo_value *v = source->values; v < source->values + source->value_count; v++)
    for (int i = 0; !is_inside(a, v->block) && i < v->arg_count; i++)
      make_call(a, region, v->args[i]);
  for (lo_value *v = region->values; v < region->values + region->value_count; v++)
    if (is_inside(a, v->block) && !v->iteration) /* nothing uses it any more */
      *v = (lo_value){.op = LO_OP_CALL, .type = v->type, .block = a->header};
  return a->iteration->result_count ? region : NULL;
}

const lo_region *lo_absorb_last_loop(lo_arena *arena, const lo_region *region) {
  int loop = region->loop_count - 1;
  absorber a = {.arena = arena,
                .source = region,
                .loop = loop,
                .header = region->loops[loop].header,
                .latch = region->loops[loop].latch};
  /* A leap's values from outside get their handles later, which a copy would miss. */
  if (!loop || region->leap || !(region->transforms & LO_TRANSFORM_BIT(DIVERGE)) ||
      !is_plain_arithmetic(&a))
    return NULL;
  a.iteration = LO_NEW(arena, lo_iteration, 1);
  a.conditions = LO_NEW(arena, int, region->block_count);
  a.nodes = LO_NEW(arena, int, region->value_count);
  for (int v = 0; v < region->value_count; v++)
    a.nodes[v] = -1;
  if (!take_in_all(&a, false) || !a.iteration->input_count)
    return NULL;
  take_in_all(&a, true);
  build_round(&a);
  return absorb(&a);
}
