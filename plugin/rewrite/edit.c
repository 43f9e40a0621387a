/* Small changes to a copy of a nest.  The copy shares nodes and accesses with the original, so each
   is copied before it is changed. */
#include "rewrites.h"

lo_node *lo_own_nodes(lo_nest *nest, int s) {
  lo_statement *statement = &nest->statements[s];
  statement->nodes =
      lo_copy(nest->arena, statement->nodes, (size_t)statement->node_count, sizeof(lo_node));
  return statement->nodes;
}

bool lo_insert_statement(lo_nest *nest, int at, lo_statement statement) {
  if (nest->statement_count == LO_MAX_STATEMENTS)
    return false;
  lo_statement *statements = LO_NEW(nest->arena, lo_statement, nest->statement_count + 1);
  for (int s = 0; s < nest->statement_count; s++) {
    lo_statement *moved = &statements[s + (s >= at)];
    *moved = nest->statements[s];
    moved->owner += moved->owner >= at;
  }
  statements[at] = statement;
  statements[at].owner = at;
  nest->statements = statements;
  nest->statement_count++;
  return true;
}

void lo_remove_statements(lo_nest *nest, lo_statement_set removed) {
  int kept = 0;
  for (int s = 0; s < nest->statement_count; s++) {
    if (removed & LO_STATEMENT_BIT(s))
      continue;
    lo_statement statement = nest->statements[s];
    int owner = removed & LO_STATEMENT_BIT(statement.owner) ? s : statement.owner;
    statement.owner = owner - __builtin_popcountll(removed & (LO_STATEMENT_BIT(owner) - 1));
    nest->statements[kept++] = statement;
  }
  nest->statement_count = kept;
}

lo_statement lo_copying_statement(const lo_nest *nest, const lo_access *variable, lo_node load,
                                  int loop, lo_domain domain) {
  lo_statement statement = {.loop = loop, .domain = domain};
  lo_node store = lo_node_make(LO_OP_STORE, load.type, loop, domain);
  store.access = variable;
  store.source = load.source;
  store.args[1] = lo_append_node(nest, &statement, load);
  lo_append_node(nest, &statement, store);
  return statement;
}

void lo_read_instead(lo_nest *nest, int s, int n, const lo_access *place) {
  const lo_statement *statement = &nest->statements[s];
  lo_node *nodes = lo_own_nodes(nest, s);
  lo_node load = lo_node_make(LO_OP_LOAD, nodes[n].type, statement->loop, statement->domain);
  load.access = place;
  load.source = nodes[n].source;
  load.origin = nodes[n].origin;
  nodes[n] = load;
  lo_drop_unused_nodes(nest->arena, nodes, statement->node_count);
}

lo_access *lo_access_at(const lo_nest *nest, const lo_access *access, int loop,
                        const lo_poly *count) {
  lo_arena *arena = nest->arena;
  lo_access *moved = lo_copy(arena, access, 1, sizeof *access);
  moved->offset = lo_poly_substitute(arena, access->offset, LO_COUNTER(loop), count);
  moved->row = lo_poly_substitute(arena, access->row, LO_COUNTER(loop), count);
  for (int d = 0; d < LO_MAX_DEPTH; d++)
    moved->subscripts[d] =
        lo_poly_substitute(arena, access->subscripts[d], LO_COUNTER(loop), count);
  return moved;
}
