/* Copy a block of an array into the order in which a vector loop would read it.

       for (i) for (j) for (k)            for (jj) for (kk)
         c[i][j] += a[i][k] * b[j][k];      for (k in kk) for (j in jj) panel[k][j] = b[j][k];
                                            for (i) for (k in kk) for (j in jj)
                                              c[i][j] += a[i][k] * panel[k][j];

   The load does not move with i, so it becomes a statement of its own that runs in the first
   iteration of i that needs it, and sets a variable that i does not subscript.  It reads only what
   the source reads.  The planner does the rest, as for any variable that crosses between loops. */
#include "rewrites.h"

enum { MAX_PANELS = 2 };

static bool is_consecutive(const lo_nest *nest, const lo_node *node, int loop) {
  int64_t stride = 0;
  return lo_has_constant_stride(nest, node->access, loop, &stride) && stride == node->type->size;
}

/* The part of DOMAIN in which LOOP has its least count, for any counts of the other loops; false
   unless one bound gives that count throughout. */
static bool first_iterations(const lo_nest *nest, lo_domain domain, int loop, lo_domain *first) {
  const lo_poly *counter = lo_poly_symbol(nest->arena, LO_COUNTER(loop));
  for (int i = 0; i < domain.count; i++) {
    bool inside = lo_poly_at(domain.bounds[i], LO_COUNTER(loop)) == 1;
    const lo_poly *least = lo_poly_sub(nest->arena, counter, domain.bounds[i]);
    for (int j = 0; inside && j < domain.count; j++)
      inside = lo_domain_decide(nest->facts, domain,
                                lo_poly_substitute(nest->arena, domain.bounds[j], LO_COUNTER(loop),
                                                   least)) == LO_YES;
    if (inside) {
      *first =
          lo_domain_with(nest->arena, domain, lo_poly_scale(nest->arena, domain.bounds[i], -1, 0));
      return true;
    }
  }
  return false;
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
        !is_consecutive(nest, load, loop))
      return LO_MAX_LOOPS - 1 - __builtin_clz(reusing);
  return -1;
}

/* Make node N of statement S read a panel, which a new statement before S fills. */
static void add_panel(lo_nest *nest, int s, int n, int loop, lo_domain first) {
  lo_arena *arena = nest->arena;
  lo_statement reader = nest->statements[s];
  lo_node load = reader.nodes[n];
  lo_access *panel =
      lo_copy(arena, lo_nest_add_variable(nest, reader.loop, load.type, NULL), 1, sizeof *panel);
  lo_array *array = &nest->arrays[panel->array];
  array->is_panel = true;
  array->name = nest->arrays[load.access->array].name;
  array->private_in &= ~LO_LOOP_BIT(loop);
  array->rank = 0;
  LO_EACH (kept, array->private_in)
    panel->subscripts[array->rank++] = lo_poly_symbol(arena, LO_COUNTER(kept));
  panel->subscripts[array->rank] = NULL;

  lo_own_nodes(nest, s)[n].access = panel;
  lo_insert_statement(nest, s, lo_copying_statement(nest, panel, load, reader.loop, first));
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
