/* Loads and stores for all the lanes of a vector loop: whole vectors where the elements are
   consecutive, forwards or backwards, and otherwise one element at a time, in the order of the
   lanes.  A lane whose condition is false touches nothing. */
#include "writer.h"

/* 1 or -1 if whole vectors serve REQUEST, else 0. */
static int direction_of(const lo_writer *w, const lo_request *request) {
  const lo_type *type = request->node->type;
  int64_t step = 0;
  if (request->consecutive)
    return lo_fills_vectors(w->e, type);
  if (!lo_fills_vectors(w->e, type) || !lo_moves_by_elements(w, request->place, &step))
    return 0;
  if (lo_is_wide(w->e, request->when))
    return step == 1 && type->maskable;
  return step == 1 ? 1 : -(step == -1 && type->shuffles);
}

static int in_direction(lo_emitter *e, int vector, int direction) {
  int width = e->code.registers[vector].type->lanes, lanes[LO_MAX_VECTOR_LANES];
  for (int i = 0; i < width; i++)
    lanes[i] = width - 1 - i;
  return direction > 0 ? vector : lo_shuffle(e, vector, vector, lanes);
}

/* The access to vector V of those that REQUEST takes. */
static lo_instruction vector_access(lo_writer *w, const lo_request *request, lo_op op, int v,
                                    int direction) {
  const lo_type *vector = lo_vector_type(w->e, request->node->type);
  lo_instruction access = lo_access_in_lane(
      w, request, op, direction > 0 ? v * vector->lanes : (v + 1) * vector->lanes - 1);
  if (lo_is_wide(w->e, request->when))
    access.args[2] = lo_masks(w->e, request->when, vector->size)[v];
  return access;
}

static int uniform_condition(const lo_emitter *e, const lo_request *request) {
  return lo_is_wide(e, request->when) ? -1 : request->when;
}

static const int *load_consecutive(lo_writer *w, const lo_request *request, int direction) {
  lo_emitter *e = w->e;
  const lo_type *vector = lo_vector_type(e, request->node->type);
  int count = lo_vector_count(e, vector), *vectors = LO_NEW(e->arena, int, count);
  for (int v = 0; v < count; v++) {
    lo_instruction load = vector_access(w, request, LO_OP_LOAD, v, direction);
    vectors[v] = in_direction(
        e, lo_append_if(e, w->body, uniform_condition(e, request), load, vector), direction);
  }
  return vectors;
}

/* The lanes that are not wanted load the first that is, which takes no branch. */
static int load_some_lanes(lo_writer *w, const lo_request *request) {
  lo_emitter *e = w->e;
  const lo_type *type = request->node->type;
  int set = lo_lane_set(e, request->when, 0), first = lo_binary(e, LO_OP_LOWEST, set, -1);
  const lo_type *word = e->code.registers[set].type;
  int zero = lo_constant(e, word, 0), *lanes = LO_NEW(e->arena, int, e->lanes);
  for (int lane = 0; lane < e->lanes; lane++) {
    int bit = lo_binary(e, LO_OP_AND, set, lo_constant(e, word, (int64_t)(UINT64_C(1) << lane)));
    int chosen = lo_select(e, lo_binary(e, LO_OP_NE, bit, zero), lo_constant(e, word, lane), first);
    lo_instruction load = lo_access_in_lane(w, request, LO_OP_LOAD, 0);
    load.args[0] = lo_add_elements(e, load.args[0], chosen, type->size);
    lanes[lane] = lo_append(e, w->body, load, type);
  }
  return lo_of_lanes(e, type, lanes);
}

/* A conditional load of consecutive elements, where the target has no instruction for that. */
static const int *load_without_masks(lo_writer *w, const lo_request *request) {
  lo_emitter *e = w->e;
  const lo_type *type = request->node->type;
  lo_request whole = *request;
  whole.when = -1;
  if (!lo_has_masks(e, request->when) || e->lanes > LO_SET_LANES || type->kind == LO_TYPE_BOOLEAN ||
      direction_of(w, &whole) != 1)
    return NULL;
  const int *result = lo_wide_variable(e, w->body, lo_constant(e, type, 0));
  lo_scope_mark any = lo_open_inner_if(e, lo_any_lane(e, request->when), LO_EVEN);
  int all = lo_all_lanes(e, request->when);
  lo_scope_mark branch = lo_open_inner_if(e, all, LO_EVEN);
  lo_wide_assign(e, w->body, result, lo_of_vectors(e, type, load_consecutive(w, &whole, 1)));
  lo_open_inner_else(e, branch);
  lo_wide_assign(e, w->body, result, load_some_lanes(w, request));
  lo_close_inner_if(e, branch);
  lo_close_inner_if(e, any);
  return lo_vectors(e, lo_wide_value_of(e, w->body, result, type));
}

int lo_load_wide(lo_writer *w, const lo_request *request) {
  lo_emitter *e = w->e;
  const lo_type *type = request->node->type;
  int direction = request->by_lanes ? 0 : direction_of(w, request);
  const int *vectors = direction ? load_consecutive(w, request, direction) : NULL;
  if (!vectors && !request->by_lanes)
    vectors = load_without_masks(w, request);
  if (!vectors && !request->by_lanes && request->when < 0 && lo_fills_vectors(e, type))
    vectors = lo_load_interleaved(w, request);
  if (vectors && type->kind == LO_TYPE_BOOLEAN) {
    const lo_type *number = e->code.registers[vectors[0]].type->element;
    int stored = lo_of_vectors(e, number, vectors);
    return lo_widened(e, lo_instruction_of(LO_OP_NE, stored, lo_constant(e, number, 0)), type);
  }
  if (vectors)
    return lo_of_vectors(e, type, vectors);
  int *lanes = LO_NEW(e->arena, int, e->lanes);
  for (int lane = 0; lane < e->lanes; lane++) {
    lo_instruction load = lo_access_in_lane(w, request, LO_OP_LOAD, lane);
    lanes[lane] = lo_append_if(e, w->body, lo_lane(e, request->when, lane), load, type);
  }
  return lo_of_lanes(e, type, lanes);
}

static int test_lanes(lo_emitter *e, lo_op op, int mask) {
  return lo_pure(e, lo_instruction_of(op, mask, -1), e->nest->region->boolean_type);
}

/* Even if the lanes of a statement are mixed, those of one vector may not be, and a masked store
   may take longer than the iterations that it replaces. */
static void store_with_short_cuts(lo_writer *w, lo_instruction store) {
  lo_emitter *e = w->e;
  lo_scope_mark any = lo_open_inner_if(e, test_lanes(e, LO_OP_ANY, store.args[2]), LO_EVEN);
  lo_scope_mark all = lo_open_inner_if(e, test_lanes(e, LO_OP_ALL, store.args[2]), LO_EVEN);
  lo_instruction whole = store;
  whole.args[2] = -1;
  lo_append(e, w->body, whole, NULL);
  lo_open_inner_else(e, all);
  lo_append(e, w->body, store, NULL);
  lo_close_inner_if(e, all);
  lo_close_inner_if(e, any);
}

void lo_store_wide(lo_writer *w, const lo_request *request, int value) {
  lo_emitter *e = w->e;
  const lo_type *type = request->node->type;
  int direction = direction_of(w, request);
  for (int lane = 0; !direction && lane < e->lanes; lane++) {
    lo_instruction store = lo_access_in_lane(w, request, LO_OP_STORE, lane);
    store.args[1] = lo_lane(e, value, lane);
    lo_append_if(e, w->body, lo_lane(e, request->when, lane), store, NULL);
  }
  if (!direction)
    return;
  const lo_type *vector = lo_vector_type(e, type);
  if (type->kind == LO_TYPE_BOOLEAN)
    value = lo_widened(e, lo_instruction_of(LO_OP_CONVERT, value, -1), vector->element);
  const int *vectors = lo_vectors(e, value);
  for (int v = 0; v < lo_vector_count(e, vector); v++) {
    lo_instruction store = vector_access(w, request, LO_OP_STORE, v, direction);
    store.args[1] = in_direction(e, vectors[v], direction);
    if (store.args[2] >= 0 && e->nest->region->target.slow_masks && lo_vector_count(e, vector) > 1)
      store_with_short_cuts(w, store);
    else
      lo_append_if(e, w->body, uniform_condition(e, request), store, NULL);
  }
}
