/* Join the statements of a loop into one expression, by value numbering.  A load of what the
   iteration has stored is that value, and a conditional store is a choice between it and the old
   one. */
#include "terms.h"

static lo_cell *cell_of(lo_terms *terms, const lo_node *node) {
  for (int c = 0; c < terms->cell_count; c++)
    if (lo_access_same(terms->cells[c].store->access, node->access)) {
      terms->failed |= terms->cells[c].store->type != node->type;
      return &terms->cells[c];
    }
  return NULL;
}

static bool moves(const lo_nest *nest, const lo_node *node, int loop) {
  return (lo_access_loops(nest, node->access) & LO_LOOP_BIT(loop)) != 0;
}

static bool add_cell(lo_terms *terms, const lo_nest *nest, const lo_node *store, int loop) {
  lo_array_kind kind = nest->arrays[store->access->array].kind;
  if (kind == LO_ARRAY_OUTPUT || (moves(nest, store, loop) && kind != LO_ARRAY_VARIABLE) ||
      terms->cell_count == LO_MAX_CELLS)
    return false;
  if (!cell_of(terms, store))
    terms->cells[terms->cell_count++] =
        (lo_cell){.store = store, .before = -1, .after = -1, .address = -1};
  return true;
}

static int contents(lo_terms *terms, lo_cell *cell) {
  if (cell->after < 0) {
    lo_node phi = lo_node_make(LO_OP_PHI, cell->store->type, -1, (lo_domain){0});
    phi.constant = cell - terms->cells;
    cell->before = cell->after = lo_add_term(terms, phi);
  }
  return cell->after;
}

static int reload(lo_terms *terms, const lo_node *load, int address) {
  for (lo_cell *cell = terms->cells; cell < terms->cells + terms->cell_count; cell++)
    if (cell->address == address && cell->load->type == load->type)
      return cell->before;
  terms->failed |= terms->cell_count == LO_MAX_CELLS;
  if (terms->failed)
    return 0;
  terms->cells[terms->cell_count] = (lo_cell){load, load, -1, -1, address};
  return contents(terms, &terms->cells[terms->cell_count++]);
}

static int term_for(lo_terms *terms, const lo_nest *nest, const lo_node *original,
                    const int *numbers, int loop) {
  lo_node node = *original;
  lo_renumber_inputs(&node, numbers);
  if (node.op == LO_OP_LOAD && node.when < 0 && node.args[0] >= 0 &&
      terms->reliance[node.args[0]] == LO_DEPENDENT)
    return reload(terms, original, node.args[0]);
  lo_cell *cell = node.access ? cell_of(terms, &node) : NULL;
  if (!cell)
    return lo_add_term(terms, node);
  bool fresh = moves(nest, &node, loop);
  if (node.op == LO_OP_LOAD) {
    terms->failed |= fresh && cell->after < 0;
    if (node.when < 0 || !node.access->reference || node.access->readable)
      cell->load = original;
    return contents(terms, cell);
  }
  cell->after = node.when < 0 || (fresh && cell->after < 0)
                    ? node.args[1]
                    : lo_make_term(terms, LO_OP_SELECT, node.type, node.when, node.args[1],
                                   contents(terms, cell));
  return -1;
}

lo_terms *lo_find_terms(const lo_nest *nest, const lo_statement *statements, int count, int loop) {
  for (int s = 0; s < count; s++) {
    const lo_node *store = lo_statement_store(&statements[s]);
    if (store->access->reference && moves(nest, store, loop))
      return NULL; /* the usual case, which need not take any memory */
  }
  lo_terms *terms = LO_NEW(nest->arena, lo_terms, 1);
  for (int s = 0; s < count; s++) {
    const lo_node *store = lo_statement_store(&statements[s]);
    if (store->op == LO_OP_STORE && !add_cell(terms, nest, store, loop))
      return NULL;
  }
  for (int s = 0; s < count; s++) {
    int *numbers = LO_NEW(nest->arena, int, statements[s].node_count);
    for (int n = 0; n < statements[s].node_count && !terms->failed; n++)
      if (statements[s].nodes[n].op != LO_OP_NONE)
        numbers[n] = term_for(terms, nest, &statements[s].nodes[n], numbers, loop);
  }
  for (lo_cell *cell = terms->cells; cell < terms->cells + terms->cell_count; cell++)
    terms->failed =
        terms->failed || (cell->address >= 0 && !lo_follow_reloaded_key(nest, terms, cell));
  return terms->failed ? NULL : terms;
}
