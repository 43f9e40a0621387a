/* Emit an inner loop that runs until its data say so (iteration.h), for one element or for all the
   lanes of a vector loop.  Its calls with the same operands share one loop. */
#include "loopopt/iteration.h"

#include "writer.h"

/* A value that is carried round: its vectors, its lanes, or the scalar itself. */
typedef struct holder {
  const lo_type *type;
  int *variables, count;
  bool in_vectors, in_lanes;
  int mask_size;
} holder;

static const int *parts_of(lo_emitter *e, const holder *h, int value) {
  if (h->in_vectors)
    return h->type->kind == LO_TYPE_BOOLEAN ? lo_masks(e, value, h->mask_size)
                                            : lo_vectors(e, value);
  int *parts = LO_NEW(e->arena, int, h->count);
  for (int i = 0; i < h->count; i++)
    parts[i] = lo_lane(e, value, i);
  return parts;
}

static holder hold(lo_writer *w, int first, bool differs, int mask_size) {
  lo_emitter *e = w->e;
  holder h = {.type = e->code.registers[first].type, .mask_size = mask_size};
  bool is_truth = h.type->kind == LO_TYPE_BOOLEAN, wide = differs && e->lanes;
  h.in_vectors = wide && (is_truth || lo_fills_vectors(e, h.type));
  h.in_lanes = wide && !h.in_vectors;
  h.count = h.in_vectors ? e->lanes * (is_truth ? mask_size : h.type->size) / e->vector_bytes
            : h.in_lanes ? e->lanes
                         : 1;
  const int *parts = parts_of(e, &h, first);
  h.variables = LO_NEW(e->arena, int, h.count);
  for (int i = 0; i < h.count; i++)
    h.variables[i] = lo_variable(e, w->body, parts[i]);
  return h;
}

static int read_held(lo_writer *w, const holder *h) {
  int *parts = LO_NEW(w->e->arena, int, h->count);
  for (int i = 0; i < h->count; i++)
    parts[i] = lo_value_of(w->e, w->body, h->variables[i]);
  return h->in_vectors ? lo_of_vectors(w->e, h->type, parts)
         : h->in_lanes ? lo_of_lanes(w->e, h->type, parts)
                       : parts[0];
}

static void write_held(lo_writer *w, const holder *h, int value) {
  const int *parts = parts_of(w->e, h, value);
  for (int i = 0; i < h->count; i++)
    lo_assign(w->e, w->body, h->variables[i], parts[i]);
}

/* Masks are kept as wide as the widest values that they select. */
static int choose_mask_size(const lo_emitter *e, const lo_iteration *iteration) {
  int widest = lo_widest_in_round(iteration);
  return e->lanes && widest * e->lanes < e->vector_bytes ? e->vector_bytes / e->lanes : widest;
}

static void run_rounds(lo_writer *w, const lo_iteration *iteration, int *registers,
                       const holder *carried, const holder *results, lo_node_emitter *emit_round) {
  lo_emitter *e = w->e;
  int count = iteration->round.node_count;
  lo_run run = {.statement = &iteration->round, .places = LO_NEW(e->arena, int, count)};
  bool *computed = LO_NEW(e->arena, bool, count);
  for (int n = 0; n < count; n++) {
    run.places[n] = -1;
    computed[n] = n >= iteration->given_count;
  }
  lo_scope_mark scope = lo_open_scope(e);
  lo_append(e, w->body, lo_control(LO_OP_LOOP, -1, LO_SOME_TRIPS), NULL);
  for (int c = 0; c < iteration->carried_count; c++)
    registers[iteration->carried[c].node] = read_held(w, &carried[c]);
  emit_round(w, &run, registers, computed, NULL);
  if (e->failed)
    return;
  for (int r = 0; r < iteration->result_count; r++) {
    lo_result result = iteration->results[r];
    write_held(w, &results[r],
               lo_wide_select(e, registers[result.when], registers[result.node],
                              read_held(w, &results[r])));
  }
  for (int c = 0; c < iteration->carried_count; c++)
    write_held(w, &carried[c], registers[iteration->carried[c].next]);
  lo_append(
      e, w->body,
      lo_instruction_of(LO_OP_END_LOOP, lo_any_lane(e, registers[iteration->carried[0].next]), -1),
      NULL);
  lo_close_scope(e, scope);
}

static lo_instruction call_for(const lo_iteration *iteration, lo_instruction call, int when,
                               int result) {
  call.constant = ((int64_t)when + 1) * iteration->result_count + result;
  return call;
}

/* A result that is in scope already, or -1. */
static int known_result(const lo_emitter *e, const lo_instruction *wanted) {
  for (const lo_instruction *old = e->known.items; old < e->known.items + e->known.count; old++) {
    bool same = old->op == LO_OP_CALL && old->source &&
                old->source->iteration == wanted->source->iteration &&
                old->constant == wanted->constant;
    for (int i = 0; i < LO_MAX_OPERANDS; i++)
      same &= old->args[i] == wanted->args[i];
    if (same)
      return old->result;
  }
  return -1;
}

int lo_emit_iteration(lo_writer *w, lo_instruction call, int when, lo_node_emitter *emit_round) {
  lo_emitter *e = w->e;
  const lo_iteration *iteration = call.source->iteration;
  const lo_node *nodes = iteration->round.nodes;
  lo_instruction wanted = call_for(iteration, call, when, (int)call.source->constant);
  if (known_result(e, &wanted) >= 0)
    return known_result(e, &wanted);
  int *registers = LO_NEW(e->arena, int, iteration->round.node_count),
      mask_size = choose_mask_size(e, iteration);
  for (int n = 0; n < iteration->given_count && nodes[n].source; n++) {
    lo_instruction external = lo_instruction_of(LO_OP_EXTERNAL, -1, -1);
    external.source = nodes[n].source;
    registers[n] = n < iteration->input_count ? call.args[n] : lo_pure(e, external, nodes[n].type);
  }
  holder *carried = LO_NEW(e->arena, holder, iteration->carried_count),
         *results = LO_NEW(e->arena, holder, iteration->result_count);
  for (int c = 0; c < iteration->carried_count; c++) {
    int first = c           ? registers[iteration->carried[c].first]
                : when >= 0 ? when
                            : lo_constant(e, e->nest->region->boolean_type, 1);
    carried[c] = hold(w, first, iteration->differs[iteration->carried[c].node], mask_size);
  }
  for (int r = 0; r < iteration->result_count; r++)
    results[r] =
        hold(w, lo_constant(e, nodes[iteration->results[r].node].type, 0), true, mask_size);
  run_rounds(w, iteration, registers, carried, results, emit_round);
  for (int r = 0; r < iteration->result_count; r++) {
    lo_instruction made = call_for(iteration, call, when, r);
    made.result = read_held(w, &results[r]);
    lo_append(e, &e->known, made, NULL);
  }
  return known_result(e, &wanted);
}
