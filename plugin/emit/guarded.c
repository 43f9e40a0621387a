/* A statement of a vector loop that stores under a condition.  Where that nearly always or never
   holds, the source's branch is free, so the work is put behind tests of the whole mask:

       p = b[i..] > 0;
       if (any(p)) {
         if (all(p)) a[i..] += b[i..] * c[i..];
         else for (each lane l in p) a[i+l] += b[i+l] * c[i+l];
       }

   Where the target has masked accesses they take the place of the last loop, and where those are
   fast, of the test for all lanes too.  The loop visits the set bits of a word, so it has no branch
   for each lane to be mispredicted. */
#include <string.h>

#include "writer.h"

/* A store of a ready value is made so many times a trip, the first again if no lane is left. */
enum { STORES_PER_TRIP = 4 };

typedef struct guarded {
  lo_writer *w;
  const lo_run *run;
  const lo_node *nodes;
  int count, when;
  int *registers;
  bool *rest;        /* the nodes that are emitted behind the tests */
  bool *holds;       /* those that are true in each lane that stores */
  lo_place *before;  /* the places before the tests */
  const int *stored; /* wide variables for what the store's place then holds, or NULL */
} guarded;

static lo_place *place_of(const guarded *g, int n) {
  return &g->w->places.items[g->run->places[n]];
}

static void *copy_of(const guarded *g, const void *for_each_node, size_t size) {
  return lo_copy(g->w->e->arena, for_each_node, (size_t)g->count, size);
}

/* The condition, the calls that are made for their effect, and what is known of the old value. */
static bool *find_prelude(const guarded *g) {
  bool *first = LO_NEW(g->w->e->arena, bool, g->count);
  int store = g->count - 1;
  first[g->nodes[store].when] = true;
  for (int n = store - 1; n >= 0; n--) {
    const lo_node *node = &g->nodes[n];
    first[n] |= (node->op == LO_OP_CALL && node->source->sets_errno) ||
                (g->run->places[n] == g->run->places[store] && place_of(g, n)->always_used);
    for (int i = 0; first[n] && i < LO_MAX_INPUTS; i++)
      if (lo_node_input(node, i) >= 0)
        first[lo_node_input(node, i)] = true;
  }
  return first;
}

static bool *find_implied(const guarded *g) {
  bool *holds = LO_NEW(g->w->e->arena, bool, g->count);
  holds[g->nodes[g->count - 1].when] = true;
  for (int n = g->count - 1; n >= 0; n--)
    if (holds[n] && g->nodes[n].op == LO_OP_AND)
      holds[g->nodes[n].args[0]] = holds[g->nodes[n].args[1]] = true;
  return holds;
}

/* What a branch has loaded or stored is not known outside it. */
static void leave_branch(guarded *g) {
  memcpy(g->w->places.items, g->before, (size_t)g->w->places.count * sizeof *g->before);
  g->w->loads.count = 0;
}

static void in_vectors(guarded *g, const bool *holds) {
  int *registers = copy_of(g, g->registers, sizeof *registers);
  lo_emit_more(g->w, g->run, registers, g->rest, holds);
  if (g->stored)
    lo_wide_assign(g->w->e, &g->w->e->inside, g->stored, registers[g->nodes[g->count - 1].args[1]]);
}

/* The store, the loads that would need a mask, and all that lies between them. */
static bool *find_scalar_part(const guarded *g) {
  bool *scalar = LO_NEW(g->w->e->arena, bool, g->count);
  for (int n = 0; n < g->count; n++) {
    const lo_node *node = &g->nodes[n];
    if (!g->rest[n] || node->op == LO_OP_NONE)
      continue;
    scalar[n] = node->op == LO_OP_STORE || (node->op == LO_OP_LOAD && node->when >= 0 &&
                                            place_of(g, n)->moves && !place_of(g, n)->always_used);
    for (int i = 0; i < LO_MAX_INPUTS; i++)
      scalar[n] |= lo_node_input(node, i) >= 0 && scalar[lo_node_input(node, i)];
    /* A variable, or what is yet to be stored, may be only in vectors. */
    scalar[n] &= node->op != LO_OP_LOAD || (node->access->reference && !place_of(g, n)->deferred);
  }
  return scalar;
}

typedef struct visit {
  const bool *scalar;
  int *registers;
  lo_spill *spills; /* for each node: where the scalar part finds its lanes, if it is wide */
  int stores_per_trip;
} visit;

static visit prepare_visit(guarded *g, const bool *scalar) {
  lo_emitter *e = g->w->e;
  visit v = {scalar, copy_of(g, g->registers, sizeof *g->registers),
             LO_NEW(e->arena, lo_spill, g->count), STORES_PER_TRIP};
  bool *vector = copy_of(g, g->rest, sizeof *g->rest);
  for (int n = 0; n < g->count; n++)
    vector[n] &= !scalar[n];
  lo_emit_more(g->w, g->run, v.registers, vector, NULL);
  for (int n = 0, slot = 0; n < g->count && !e->failed; n++)
    for (int i = 0; scalar[n] && i < LO_MAX_INPUTS; i++) {
      int input = lo_node_input(&g->nodes[n], i);
      v.stores_per_trip = n < g->count - 1 ? 1 : v.stores_per_trip;
      if (input >= 0 && !scalar[input] && !v.spills[input].type &&
          lo_is_wide(e, v.registers[input]) && !(i == LO_MAX_OPERANDS && g->holds[input]))
        v.spills[input] = lo_spill_lanes(e, v.registers[input], slot++);
    }
  return v;
}

static void run_lane(guarded *g, const visit *v, int lane) {
  lo_writer *w = g->w;
  lo_emitter *e = w->e;
  int *registers = copy_of(g, v->registers, sizeof *registers);
  for (int n = 0; n < g->count; n++)
    if (v->spills[n].type)
      registers[n] = lo_spilled_lane(e, v->spills[n], lane);
  int now = e->symbols[w->counter], lanes = e->lanes;
  e->symbols[w->counter] = lo_binary(e, LO_OP_ADD, now, lane);
  e->lanes = 0;
  lo_forget_places(w);
  lo_emit_more(w, g->run, registers, v->scalar, g->holds);
  e->lanes = lanes;
  e->symbols[w->counter] = now;
}

/* The lanes from FIRST on that are in SET, which is not empty. */
static void visit_lanes(guarded *g, const visit *v, int set, int first) {
  lo_emitter *e = g->w->e;
  const lo_type *word = e->code.registers[set].type, *index = e->nest->region->index_type;
  int left = lo_variable(e, &e->inside, set), zero = lo_constant(e, word, 0), more = -1;
  lo_append(e, &e->inside, lo_control(LO_OP_LOOP, -1, LO_FEW_TRIPS), NULL);
  int rest = lo_value_of(e, &e->inside, left);
  for (int i = 0; i < v->stores_per_trip; i++) {
    int lowest = lo_binary(e, LO_OP_LOWEST, i ? lo_select(e, more, rest, set) : rest, -1);
    run_lane(g, v,
             lo_binary(e, LO_OP_ADD, lo_convert(e, index, lowest), lo_constant(e, index, first)));
    rest = lo_binary(e, LO_OP_AND, rest, lo_binary(e, LO_OP_SUB, rest, lo_constant(e, word, 1)));
    more = lo_binary(e, LO_OP_NE, rest, zero);
  }
  lo_assign(e, &e->inside, left, rest);
  lo_append(e, &e->inside, lo_instruction_of(LO_OP_END_LOOP, more, -1), NULL);
}

static void in_scalars(guarded *g, const bool *scalar) {
  lo_emitter *e = g->w->e;
  visit v = prepare_visit(g, scalar);
  for (int first = 0; first < e->lanes && !e->failed; first += LO_SET_LANES) {
    int set = lo_lane_set(e, g->when, first);
    if (e->lanes <= LO_SET_LANES) {
      visit_lanes(g, &v, set, first);
      continue;
    }
    int some = lo_binary(e, LO_OP_NE, set, lo_constant(e, e->code.registers[set].type, 0));
    lo_scope_mark scope = lo_open_inner_if(e, some, LO_EVEN);
    visit_lanes(g, &v, set, first);
    lo_close_inner_if(e, scope);
  }
}

/* Whether the vector part needs nothing of the scalar part. */
static bool comes_last(const guarded *g, const bool *scalar) {
  for (int n = 0; n < g->count; n++)
    for (int i = 0; g->rest[n] && !scalar[n] && g->nodes[n].op != LO_OP_NONE && i < LO_MAX_INPUTS;
         i++)
      if (lo_node_input(&g->nodes[n], i) >= 0 && scalar[lo_node_input(&g->nodes[n], i)])
        return false;
  return true;
}

static void emit_branches(guarded *g, bool has_masks) {
  lo_emitter *e = g->w->e;
  lo_scope_mark any = lo_open_inner_if(e, lo_any_lane(e, g->when), LO_EVEN);
  if (has_masks && !e->nest->region->target.slow_masks) {
    in_vectors(g, NULL);
    leave_branch(g);
    lo_close_inner_if(e, any);
    return;
  }
  int all = lo_all_lanes(e, g->when);
  lo_scope_mark branch = lo_open_inner_if(e, all, LO_EVEN);
  in_vectors(g, g->holds);
  leave_branch(g);
  lo_open_inner_else(e, branch);
  const bool *scalar = find_scalar_part(g);
  if (has_masks || !comes_last(g, scalar))
    in_vectors(g, NULL);
  else
    in_scalars(g, scalar);
  leave_branch(g);
  lo_close_inner_if(e, branch);
  lo_close_inner_if(e, any);
}

static void emit_behind_tests(guarded *g) {
  lo_writer *w = g->w;
  lo_emitter *e = w->e;
  int store = g->count - 1;
  const lo_type *type = g->nodes[store].type;
  int64_t step = 0;
  bool has_masks = type->maskable && lo_fills_vectors(e, type) && place_of(g, store)->offset &&
                   lo_moves_by_elements(w, place_of(g, store), &step) && step == 1;
  /* A load would have to wait for a masked store. */
  if (has_masks && place_of(g, store)->read && type->kind != LO_TYPE_BOOLEAN)
    g->stored = lo_wide_variable(e, &e->inside, lo_constant(e, type, 0));
  for (int at = 0; at < w->places.count; at++)
    w->places.items[at].unread_to = 0;
  g->before = lo_copy(e->arena, w->places.items, (size_t)w->places.count, sizeof *g->before);
  g->holds = find_implied(g);
  emit_branches(g, has_masks);
  lo_note_store(w, g->run->places[store], g->when,
                g->stored ? lo_wide_value_of(e, &e->inside, g->stored, type) : -1);
}

void lo_emit_guarded(lo_writer *w, const lo_run *run) {
  lo_emitter *e = w->e;
  guarded g = {w, run, run->statement->nodes, .count = run->statement->node_count};
  const lo_node *store = lo_statement_store(run->statement);
  if (!e->lanes || store->op != LO_OP_STORE || store->when < 0 ||
      !place_of(&g, g.count - 1)->moves || place_of(&g, g.count - 1)->always_written) {
    lo_emit_nodes(w, run, NULL);
    return;
  }
  g.rest = find_prelude(&g);
  g.registers = lo_emit_nodes(w, run, g.rest);
  if (e->failed)
    return;
  for (int n = 0; n < g.count; n++)
    g.rest[n] = !g.rest[n];
  g.when = g.registers[store->when];
  if (lo_has_masks(e, g.when))
    emit_behind_tests(&g);
  else
    lo_emit_more(w, run, g.registers, g.rest, NULL);
}
