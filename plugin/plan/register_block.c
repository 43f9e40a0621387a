/* Register blocks: many sums, each in its own order, with their loop innermost.

       for (i) for (j) for (k)           for (kk) for (jj)
         c[i][j] += a[i][k]*b[k][j];       panel = b[k in kk][j in jj];
                                           for (i += 6) for (j in jj, += two vectors)
                                             twelve vectors of c; for (k in kk) add to each

   The loops that move the sums give the rows and the columns, and no dependence may cross those.
   The rows of a step stay in the first cache while it crosses the tile, and the panel stays in the
   second for all rows.  The terms of all rows stay in the last for the next tile.

   Where a bound ties two of the loops together, one of them goes in blocks.  What all the counts of
   a block have in common is its core, which is a box again.  The fringe runs one count of the loop
   that is in the way at a time, as a block without rows or without columns. */
#include <stdlib.h>

#include "cycles.h"

/* The limits of a tile: its terms, its columns, the ratio of those, and the vectors in a row. */
enum { MOST_DEPTH = 256, MOST_WIDTH = 512, DEPTH_PER_WIDTH = 4, LEAST_VECTORS = 8 };
enum { MOST_NODES = 48 };

typedef struct product {
  lo_planner *p;
  lo_planning *search;
  lo_scope scope;         /* of the sums */
  lo_statement_set fills; /* of the panels that they read */
  lo_loop_set loops, sums;
  const lo_poly *cut; /* the bound on two of LOOPS, or NULL */
} product;

static const lo_statement *first_of(const lo_planner *p, lo_statement_set statements) {
  return &p->nest->statements[__builtin_ctzll(statements)];
}

static bool is_plain(const lo_node *node) {
  if (node->op == LO_OP_LOAD || node->op == LO_OP_STORE)
    return node->when < 0 && node->access->offset &&
           (node->type->kind != LO_TYPE_BOOLEAN || !node->access->reference);
  return node->op != LO_OP_CALL;
}

static bool is_temporary(const lo_planner *p, lo_scope scope, const lo_statement *statement) {
  int array = lo_statement_store(statement)->access->array;
  return (p->nest->arrays[array].private_in & LO_LOOP_BIT(statement->loop)) &&
         !(p->users[array] & ~scope.statements);
}

bool lo_are_plain_sums(const lo_planner *p, lo_scope scope, lo_loop_set sums) {
  const lo_statement *first = first_of(p, scope.statements);
  int nodes = 0;
  LO_EACH (s, scope.statements) {
    const lo_statement *statement = &p->nest->statements[s];
    const lo_node *store = lo_statement_store(statement);
    lo_loop_set moves = lo_access_loops(p->nest, store->access) & lo_remaining(p, scope, s);
    bool sums_up =
        moves == (lo_remaining(p, scope, s) & ~sums) && store->type->kind != LO_TYPE_BOOLEAN;
    bool is_fresh = is_temporary(p, scope, statement) && (sums & LO_LOOP_BIT(statement->loop));
    nodes += statement->node_count;
    if (store->op != LO_OP_STORE || nodes > MOST_NODES || statement->loop != first->loop ||
        !(sums_up || is_fresh))
      return false;
    for (const lo_node *node = statement->nodes; node <= store; node++)
      if (!is_plain(node))
        return false;
    if (!lo_domain_same(p->nest->facts, first->domain, statement->domain))
      return false;
  }
  return true;
}

lo_plan *lo_block_of(const lo_planner *p, lo_scope scope, lo_register_block shape) {
  lo_plan *kernel = LO_NEW(p->arena, lo_plan, 1);
  int *order = LO_NEW(p->arena, int, __builtin_popcountll(scope.statements));
  *kernel = (lo_plan){.kind = LO_PLAN_KERNEL,
                      .statements = scope.statements,
                      .loop = LO_MAX_LOOPS - 1 - __builtin_clz(shape.sums),
                      .order = order,
                      .applied = LO_TRANSFORM_BIT(REGISTER_BLOCK) | LO_TRANSFORM_BIT(JAM)};
  LO_EACH (s, scope.statements)
    order[kernel->statement_count++] = s;
  int loops[LO_MAX_BLOCK_LOOPS], count = lo_block_loops(&shape, loops);
  for (int i = 0; i < count - 1; i++) {
    kernel->applied |= lo_interchange_for(p, scope, loops[i]);
    scope.done |= LO_LOOP_BIT(loops[i]);
  }
  kernel->graph = lo_active(p, p->graph, scope);
  if (!lo_size_block(p, kernel, &shape))
    return NULL;
  kernel->block = lo_copy(p->arena, &shape, 1, sizeof shape);
  /* The lanes, in which the work is innermost, are counts of a loop that was further out. */
  kernel->applied |= kernel->vector ? LO_TRANSFORM_BIT(WIDEN) | LO_TRANSFORM_BIT(INTERCHANGE) : 0;
  LO_EACH (s, kernel->vector ? scope.statements : 0)
    for (int n = 0; n < p->nest->statements[s].node_count; n++)
      kernel->applied |=
          p->nest->statements[s].nodes[n].when >= 0 ? LO_TRANSFORM_BIT(PREDICATE) : 0;
  return kernel;
}

static bool are_independent(const product *x) {
  lo_graph graph = lo_active(x->p, x->p->graph, x->scope);
  for (const lo_dependence *d = graph.items; d < graph.items + graph.count; d++)
    if (((d->less | d->greater) & x->loops & ~x->sums) ||
        !lo_access_same(lo_end_of(x->p, d, false)->access, lo_end_of(x->p, d, true)->access))
      return false;
  return true;
}

/* False if the loops are tied by more than one bound, or in a way that leaves no box. */
static bool find_cut(product *x) {
  lo_domain domain = first_of(x->p, x->scope.statements)->domain;
  for (int i = 0; i < domain.count; i++) {
    lo_loop_set tied = lo_poly_loops(domain.bounds[i]) & x->loops;
    if (__builtin_popcount(tied) < 2)
      continue;
    if (x->cut || __builtin_popcount(tied) > 2 || __builtin_popcount(x->sums) > 1)
      return false;
    LO_EACH (loop, tied)
      if (llabs(lo_poly_at(domain.bounds[i], LO_COUNTER(loop))) != 1)
        return false;
    x->cut = domain.bounds[i];
  }
  return true;
}

static bool find_product(product *x) {
  const lo_planner *p = x->p;
  LO_EACH (s, x->scope.statements) {
    const lo_statement *statement = &p->nest->statements[s];
    const lo_access *place = lo_statement_store(statement)->access;
    if (p->nest->arrays[place->array].is_panel)
      x->fills |= LO_STATEMENT_BIT(s);
    else
      x->sums |= x->loops & ~lo_access_loops(p->nest, place);
  }
  x->scope.statements &= ~x->fills;
  int across = __builtin_popcount(x->loops & ~x->sums);
  return x->sums && __builtin_popcount(x->sums) <= LO_MAX_BLOCK_SUMS && across >= 1 &&
         across <= 2 && !(x->scope.stripped & x->loops) &&
         lo_are_plain_sums(p, x->scope, x->sums) && are_independent(x) && find_cut(x);
}

/* The bytes, for one column and one term, of what all the rows of SHAPE share; -1 if some panel is
   not of that kind. */
static int shared_bytes(const product *x, const lo_register_block *shape) {
  const lo_nest *nest = x->p->nest;
  lo_loop_set both = LO_LOOP_BIT(shape->column_loop) | shape->sums;
  int bytes = 0;
  LO_EACH (s, x->fills) {
    int panel = lo_statement_store(&nest->statements[s])->access->array;
    if ((nest->arrays[panel].private_in & x->loops) != both || shape->row_loop < 0 ||
        __builtin_popcount(shape->sums) > 1 ||
        (x->p->users[panel] & ~x->fills & ~x->scope.statements))
      return -1;
  }
  LO_EACH (s,
           shape->row_loop >= 0 && __builtin_popcount(shape->sums) == 1 ? x->scope.statements : 0)
    for (int n = 0; n < nest->statements[s].node_count; n++) {
      const lo_node *node = &nest->statements[s].nodes[n];
      if (node->op == LO_OP_LOAD && (lo_access_loops(nest, node->access) & x->loops) == both &&
          !lo_has_lower_neighbour(&nest->statements[s], node))
        bytes += node->type->size;
    }
  return bytes;
}

/* The least power of two that holds all the counts of LOOP, but at most LIMIT, which is one. */
static int fitted(const lo_planner *p, int loop, int limit) {
  int64_t most =
      lo_has_constant_trips(p, loop) ? (int64_t)p->trips[loop] : lo_most_trips(p->nest, loop);
  while (most && limit / 2 >= most && limit > 2)
    limit /= 2;
  return limit;
}

/* Give SHAPE the deepest tile that is still wide enough, and return its kernel.  Each pass over the
   terms loads and stores the sums, and each pass over the columns reads the rows again. */
static const lo_plan *tiled_block(const product *x, lo_register_block *shape, int bytes) {
  const lo_planner *p = x->p;
  const lo_target *target = &p->nest->region->target;
  int64_t room = p->policy.buffer_bytes ? p->policy.buffer_bytes : LO_MAX_STACK_BYTES;
  int64_t padding = (int64_t)__builtin_popcountll(x->fills) * LO_PANEL_PADDING;
  room = room < target->l2_bytes / 2 ? room : target->l2_bytes / 2;
  for (int depth = fitted(p, __builtin_ctz(shape->sums), MOST_DEPTH); depth > 1; depth /= 2) {
    int width = MOST_WIDTH;
    while (width > 1 && depth * ((int64_t)width * bytes + padding) > room)
      width /= 2;
    shape->depth = depth;
    shape->width = fitted(p, shape->column_loop, width);
    if (shape->width == width &&
        (depth > DEPTH_PER_WIDTH * width || width * bytes < LEAST_VECTORS * target->vector_bytes))
      continue;
    const lo_plan *kernel = lo_block_of(p, x->scope, *shape);
    if (!kernel ||
        depth * ((int64_t)shape->width * bytes + padding) + kernel->block->staged_bytes <= room)
      return kernel;
  }
  return NULL;
}

/* The block that is left of SHAPE when LOOP, its rows or its columns, goes outside. */
static const lo_plan *one_at_a_time(const product *x, lo_register_block shape, int loop) {
  lo_scope scope = x->scope;
  scope.done |= LO_LOOP_BIT(loop);
  if (loop == shape.row_loop) {
    shape.row_loop = -1;
  } else {
    shape.column_loop = -1;
    shape.width = shape.depth = 0;
  }
  return lo_wrap(x->p, LO_PLAN_LOOP, loop, lo_block_of(x->p, scope, shape));
}

static const lo_plan *around_cut(const product *x, lo_register_block shape, const lo_plan *core) {
  lo_loop_set tied = lo_poly_loops(x->cut) & x->loops;
  if (!core || shape.row_loop < 0)
    return NULL;
  bool by_rows = tied & LO_LOOP_BIT(shape.row_loop), cuts_sum = tied & shape.sums;
  lo_plan side = {.loop = by_rows ? shape.row_loop : shape.column_loop,
                  .size = by_rows ? core->block->rows : core->block->vectors * core->lanes,
                  .cut = x->cut};
  side.cut_loop = __builtin_ctz(tied & ~LO_LOOP_BIT(side.loop));
  const lo_plan *fringe = one_at_a_time(x, shape, cuts_sum ? side.loop : side.cut_loop);
  bool fringe_first = cuts_sum && lo_poly_at(x->cut, LO_COUNTER(side.cut_loop)) > 0;
  const lo_plan *parts[2];
  parts[fringe_first] = lo_on_side(x->p, LO_PLAN_CORE, &side, core);
  parts[!fringe_first] = lo_on_side(x->p, LO_PLAN_FRINGE, &side, fringe);
  const lo_plan *plan = lo_in_blocks(x->p, side.loop, side.size, lo_sequence(x->p, parts, 2, 0));
  return by_rows ? plan : lo_in_blocks(x->p, shape.row_loop, core->block->rows, plan);
}

static const lo_plan *in_tiles(const product *x, const lo_register_block *shape,
                               const lo_plan *plan) {
  lo_planner *p = x->p;
  lo_loop_set across = LO_LOOP_BIT(shape->column_loop);
  if (x->fills) {
    lo_scope fills = {x->fills, x->scope.done, x->scope.stripped | across | shape->sums,
                      x->scope.along | across};
    plan = lo_sequence(p, (const lo_plan *[]){x->search(p, fills), plan}, 2, 0);
  }
  lo_plan *tiled = lo_wrap(p, LO_PLAN_BLOCKS, shape->column_loop, plan);
  if (tiled) {
    tiled->size = shape->width;
    tiled->along = true;
    tiled->applied |= LO_TRANSFORM_BIT(TILE);
  }
  return lo_in_blocks(p, __builtin_ctz(shape->sums), shape->depth, tiled);
}

static bool fits_first_cache(const product *x, const lo_register_block *shape, int bytes) {
  const lo_planner *p = x->p;
  int sum = __builtin_ctz(shape->sums);
  return lo_has_constant_trips(p, sum) && lo_has_constant_trips(p, shape->column_loop) &&
         p->trips[sum] * p->trips[shape->column_loop] * bytes <= p->nest->region->target.l1_bytes;
}

static const lo_plan *plan_columns(const product *x, int column_loop) {
  lo_planner *p = x->p;
  lo_loop_set rows = x->loops & ~x->sums & ~LO_LOOP_BIT(column_loop);
  lo_register_block shape = {
      .row_loop = rows ? __builtin_ctz(rows) : -1, .column_loop = column_loop, .sums = x->sums};
  int bytes = shared_bytes(x, &shape);
  if (bytes < 0)
    return NULL;
  bool tiled = bytes && (x->fills || (!fits_first_cache(x, &shape, bytes) &&
                                      (p->policy.transforms & LO_TRANSFORM_BIT(TILE))));
  if (x->fills && !tiled)
    return NULL;
  const lo_plan *plan = tiled ? tiled_block(x, &shape, bytes) : lo_block_of(p, x->scope, shape);
  plan = x->cut ? around_cut(x, shape, plan) : plan;
  plan = plan && shape.width ? in_tiles(x, &shape, plan) : plan;
  if (!plan)
    return NULL;
  lo_sizes sizes = lo_usual_sizes(p);
  lo_plan *priced = lo_copy(p->arena, plan, 1, sizeof *plan);
  priced->cost = lo_plan_cycles(p->nest, plan, &sizes);
  return priced;
}

const lo_plan *lo_plan_register_block(lo_planner *p, lo_scope scope, lo_planning *search) {
  product x = {p, search, scope,
               .loops = lo_remaining(p, scope, __builtin_ctzll(scope.statements))};
  const lo_plan *best = NULL;
  LO_EACH (column_loop, find_product(&x) ? x.loops & ~x.sums : 0)
    best = lo_better(p, best, plan_columns(&x, column_loop));
  return best;
}
