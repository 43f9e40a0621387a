/* Check a register block.  The schedule has it as plain loops over its rows, its columns and its
   sums, and the other checks prove those right.  But its code runs the sums of many rows and
   columns in step, some of them twice over, each from a value that is loaded before the first term
   to one that is stored after the last.  That gives the same results if:
   - the loops make a box;
   - every access is made in each iteration, at a place that the counters give;
   - each store is to a temporary, or to a place that no sum loop moves;
   - two accesses that conflict are spelt alike, and are in the same row and column. */
#include "validator.h"

/* The set of the block's loops if they stand directly around ROUTE's kernel, in their order and
   with bounds that do not speak of each other; otherwise 0. */
static lo_loop_set loops_of_box(const lo_route *route) {
  const lo_register_block *block = route->step->part.kernel->block;
  if (!block->sums || __builtin_popcount(block->sums) > LO_MAX_BLOCK_SUMS)
    return 0;
  int loops[LO_MAX_BLOCK_LOOPS], count = lo_block_loops(block, loops);
  lo_loop_set all = 0;
  for (int i = 0; i < count; i++)
    all |= LO_LOOP_BIT(loops[i]);
  for (int i = count - 1; i >= 0; i--, route = route->outer) {
    const lo_step *step = route->step;
    if (!step || step->symbol != LO_COUNTER(loops[i]))
      return 0;
    for (int b = 0; b < step->bounds.count; b++)
      if (lo_poly_loops(step->bounds.bounds[b]) & all & ~LO_LOOP_BIT(loops[i]))
        return 0;
  }
  return count > __builtin_popcount(block->sums) ? all : 0;
}

/* Whether ROUTE keeps LOOP within SIZE counts; if ALIGNED, within a block of that size. */
static bool is_confined(const lo_validator *v, const lo_route *route, int loop, int64_t size,
                        bool aligned) {
  LO_EACH (b, route->blocked) {
    lo_blocking blocking = v->schedule->blockings[b];
    if (blocking.loop == loop && blocking.size <= size && (!aligned || size % blocking.size == 0))
      return true;
  }
  return false;
}

/* Each row finds its own cell in a buffer.  Columns and terms move through it without wrapping. */
static void check_access(lo_validator *v, const lo_route *route, const lo_node *node,
                         lo_loop_set box, const lo_storage *storage) {
  const lo_plan *kernel = route->step->part.kernel;
  const lo_array *array = &v->nest->arrays[node->access->array];
  lo_require(v, node->when < 0 && node->access->offset && array->kind != LO_ARRAY_OUTPUT,
             LO_FLAW_MALFORMED);
  if ((array->private_in & LO_LOOP_BIT(kernel->loop)) &&
      lo_is_temporary(v, route->step, node->access))
    return;
  if (node->op == LO_OP_STORE)
    lo_require(v, !(lo_access_loops(v->nest, node->access) & kernel->block->sums),
               LO_FLAW_REDUCTION);
  LO_EACH (loop, array->private_in & box)
    lo_require(v,
               is_confined(v, route, loop, storage[node->access->array].sizes[loop],
                           loop != kernel->block->row_loop),
               LO_FLAW_STORAGE);
}

void lo_check_block(lo_validator *v, const lo_route *route, const lo_storage *storage) {
  const lo_plan *kernel = route->step->part.kernel;
  lo_loop_set box = loops_of_box(route);
  lo_require(v, box && !kernel->jam_count && !kernel->scans, LO_FLAW_MALFORMED);
  if (kernel->block->staged_bytes)
    lo_require(v, is_confined(v, route, kernel->loop, kernel->block->depth, false),
               LO_FLAW_STORAGE);
  LO_EACH (s, route->step->statements)
    for (int n = 0; n < v->nest->statements[s].node_count; n++)
      if (lo_is_access(&v->nest->statements[s].nodes[n]))
        check_access(v, route, &v->nest->statements[s].nodes[n], box, storage);
}

void lo_check_in_block(lo_validator *v, const lo_step *kernel, const lo_pair *pair) {
  const lo_register_block *block = kernel->part.kernel->block;
  const lo_node *a = &v->nest->statements[pair->statements[0]].nodes[pair->nodes[0]],
                *b = &v->nest->statements[pair->statements[1]].nodes[pair->nodes[1]];
  if (a->type != b->type || !lo_access_same(a->access, b->access)) {
    lo_extent saved = lo_save(v);
    lo_suppose_all(v->supposed, LO_FIRST, kernel->bounds);
    lo_suppose_all(v->supposed, LO_SECOND, kernel->bounds);
    lo_rule_out(v, saved, LO_FLAW_REDUCTION);
    return;
  }
  const int across[] = {block->row_loop, block->column_loop};
  for (int i = 0; i < 2; i++)
    for (int later = 0; across[i] >= 0 && later < 2; later++) {
      lo_extent saved = lo_save(v);
      lo_suppose_advance(v->supposed, LO_COUNTER(across[i]), later ? 1 : -LO_UNLIMITED,
                         later ? LO_UNLIMITED : -1);
      lo_rule_out(v, saved, LO_FLAW_LANES);
    }
}
