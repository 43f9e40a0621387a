/* Copy a block of an array into the order in which a vector loop would read it.

       for (i) for (j) for (k)            for (jj) for (kk)
         c[i][j] += a[i][k] * b[j][k];      for (k in kk) for (j in jj) panel[k][j] = b[j][k];
                                            for (i) for (k in kk) for (j in jj)
                                              c[i][j] += a[i][k] * panel[k][j];

   The load does not move with i, so it becomes a statement of its own that runs in the first
   iteration of i, and sets a variable that i does not subscript.  It reads only what the source
   reads in some iteration of i.  Rows that lie far apart are packed too, for a register block to
   walk down.  The planner does the rest, as for any variable that crosses between loops. */
#include <stdlib.h>

#include "rewrites.h"

enum { MAX_PANELS = 2 };

static bool is_consecutive(const lo_nest *nest, const lo_node *node, int loop) {
  int64_t stride = 0;
  return lo_has_constant_stride(nest, node->access, loop, &stride) && stride == node->type->size;
}

/* The counts of the other loops that DOMAIN has, all at the first count of LOOP.  False unless one
   bound gives the least count of LOOP for each of them. */
static bool first_iterations(const lo_nest *nest, lo_domain domain, int loop, lo_domain *first) {
  lo_arena *arena = nest->arena;
  const lo_poly *counter = lo_poly_symbol(arena, LO_COUNTER(loop));
  const lo_poly *start = lo_poly_sub(arena, counter, nest->loops[loop].lower);
  for (int i = 0; start && i < domain.count; i++) {
    bool inside = lo_poly_at(domain.bounds[i], LO_COUNTER(loop)) == 1;
    const lo_poly *least = lo_poly_sub(arena, counter, domain.bounds[i]);
    *first = lo_domain_with(arena, lo_domain_with(arena, (lo_domain){0}, start),
                            lo_poly_scale(arena, start, -1, 0));
    for (int j = 0; inside && j < domain.count; j++) {
      const lo_poly *bound = lo_poly_substitute(arena, domain.bounds[j], LO_COUNTER(loop), least);
      inside = bound && lo_domain_decide(nest->facts, domain, bound) == LO_YES;
      *first = inside && j != i ? lo_domain_with(arena, *first, bound) : *first;
    }
    if (inside)
      return true;
  }
  return false;
}

/* Whether a register block would walk down the rows of LOAD, in the loops SUMS. */
static bool is_walked_down(const lo_nest *nest, const lo_node *load, lo_loop_set sums) {
  int64_t stride = 0;
  return __builtin_popcount(sums) == 1 &&
         (!lo_has_constant_stride(nest, load->access, __builtin_ctz(sums), &stride) ||
          llabs(stride) >= nest->region->target.line_bytes);
}

/* The taps of a window would each need a panel. */
static bool is_only_load(const lo_statement *statement, const lo_node *load) {
  int64_t gap = 0;
  for (const lo_node *node = statement->nodes; node < lo_statement_store(statement); node++)
    if (node != load && node->op == LO_OP_LOAD && node->access->array == load->access->array &&
        lo_poly_gap(load->access->offset, node->access->offset, &gap))
      return false;
  return true;
}

/* The loop across which node N of STATEMENT would be reused from a panel, or -1 if it needs none.
 */
static int reusing_loop(const lo_nest *nest, const lo_statement *statement, int n) {
  const lo_node *load = &statement->nodes[n], *store = lo_statement_store(statement);
  if (load->op != LO_OP_LOAD || load->when >= 0 || !load->access->reference ||
      !load->access->offset || load->loop != statement->loop || store->op != LO_OP_STORE ||
      !lo_is_read_only(nest, load->access->array))
    return -1;
  lo_loop_set around = lo_nest_around(nest, statement->loop),
              moves = lo_access_loops(nest, load->access);
  lo_loop_set shared = moves & lo_access_loops(nest, store->access),
              reusing = around & ~moves & lo_access_loops(nest, store->access);
  if (__builtin_popcount(moves) < 2 || !reusing || shared == moves)
    return -1;
  LO_EACH (loop, shared)
    if (store->access->reference && is_consecutive(nest, store, loop) &&
        (!is_consecutive(nest, load, loop) ||
         (is_walked_down(nest, load, moves & ~shared) && is_only_load(statement, load))))
      return LO_MAX_LOOPS - 1 - __builtin_clz(reusing);
  return -1;
}

/* The node that alone uses node N of STATEMENT, with nothing else that changes; or -1.  A panel of
   its results spares each row that operation. */
static int sole_follower(const lo_statement *statement, int n) {
  int user = -1;
  for (int m = n + 1; m < statement->node_count; m++)
    for (int i = 0; statement->nodes[m].op != LO_OP_NONE && i < LO_MAX_INPUTS; i++)
      if (lo_node_input(&statement->nodes[m], i) == n)
        user = user < 0 || user == m ? m : statement->node_count - 1;
  const lo_node *node = &statement->nodes[user < 0 ? n : user];
  if (node->when >= 0 || node->loop != statement->loop || !node->type->vectorizable ||
      node->type->kind == LO_TYPE_BOOLEAN || !(lo_is_conversion(node->op) || node->op == LO_OP_MUL))
    return -1;
  for (int i = 0; i < LO_MAX_OPERANDS && node->args[i] >= 0; i++)
    if (node->args[i] != n && statement->nodes[node->args[i]].op != LO_OP_EXTERNAL)
      return -1;
  return user;
}

/* The statement that computes node LAST of READER into PANEL, in the iterations FIRST. */
static lo_statement filling_statement(const lo_nest *nest, const lo_statement *reader, int last,
                                      const lo_access *panel, lo_domain first) {
  lo_statement fill = {.loop = reader->loop, .domain = first};
  lo_node store = lo_node_make(LO_OP_STORE, reader->nodes[last].type, reader->loop, first);
  store.access = panel;
  store.args[1] = last;
  for (int n = 0; n <= last; n++) {
    lo_node node = reader->nodes[n];
    node.domain = first;
    node.paths = NULL;
    node.origin = -1;
    lo_append_node(nest, &fill, node);
  }
  store.source = reader->nodes[last].source;
  lo_append_node(nest, &fill, store);
  lo_drop_unused_nodes(nest->arena, fill.nodes, fill.node_count);
  return fill;
}

/* Make node N of statement S read a panel, which a new statement before S fills. */
static void add_panel(lo_nest *nest, int s, int n, int loop, lo_domain first) {
  lo_arena *arena = nest->arena;
  lo_statement reader = nest->statements[s];
  const char *name = nest->arrays[reader.nodes[n].access->array].name;
  while (sole_follower(&reader, n) >= 0)
    n = sole_follower(&reader, n);
  lo_access *panel = lo_copy(
      arena, lo_nest_add_variable(nest, reader.loop, reader.nodes[n].type, NULL), 1, sizeof *panel);
  lo_array *array = &nest->arrays[panel->array];
  array->is_panel = true;
  array->name = name;
  array->private_in &= ~LO_LOOP_BIT(loop);
  array->rank = 0;
  LO_EACH (kept, array->private_in)
    panel->subscripts[array->rank++] = lo_poly_symbol(arena, LO_COUNTER(kept));
  panel->subscripts[array->rank] = NULL;

  lo_read_instead(nest, s, n, panel);
  lo_insert_statement(nest, s, filling_statement(nest, &reader, n, panel, first));
}

lo_nest *lo_pack_panels(const lo_rewrite_input *in) {
  const lo_nest *nest = in->nest;
  lo_nest *packed = NULL;
  for (int s = nest->statement_count - 1; s >= 0; s--)
    for (int n = 0, added = 0; n < nest->statements[s].node_count && added < MAX_PANELS; n++) {
      const lo_statement *statement = &nest->statements[s];
      int loop = reusing_loop(nest, statement, n);
      lo_domain first;
      if (loop < 0 || (packed ? packed : nest)->statement_count == LO_MAX_STATEMENTS ||
          !first_iterations(nest, statement->domain, loop, &first))
        continue;
      packed = packed ? packed : lo_nest_copy(nest);
      add_panel(packed, s + added++, n, loop, first);
    }
  return packed;
}
