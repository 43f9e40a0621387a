/* All that is chosen once for a region: its features, types, arrays, target and policy. */
#include "generator.h"

const lo_type *random_type(const generator *g) {
  if (g->main_type && (!g->with[WITH_MIXED_TYPES] || one_in(3)))
    return g->main_type;
  const type_set *types = g->b.types;
  if (below(5) < 2)
    return &types->reals[below(2)];
  int size = PICK(0, 1, 2, 2, 3);
  return &types->integers[size][below(2)];
}

static const lo_type *random_stored_type(const generator *g) {
  return g->with[WITH_FLAGS] && !one_in(3) ? &g->b.types->boolean : random_type(g);
}

lo_alias alias_of_arrays(const sample *s, int a, int b) {
  const array *x = &s->arrays[a], *y = &s->arrays[b];
  if (a == b)
    return LO_ALIAS_MAYBE;
  if (x->kind == ARRAY_RESTRICT || x->kind == ARRAY_DECLARED || y->kind == ARRAY_RESTRICT ||
      y->kind == ARRAY_DECLARED)
    return LO_ALIAS_NEVER;
  bool alike = x->element->kind == y->element->kind && x->element->size == y->element->size;
  return s->strict_aliasing && !alike && x->element->size > 1 && y->element->size > 1
             ? LO_ALIAS_BY_TYPE
             : LO_ALIAS_MAYBE;
}

static lo_alias alias(const lo_region *region, const lo_value *a, const lo_value *b) {
  if ((a->type->kind == LO_TYPE_POINTER) != (b->type->kind == LO_TYPE_POINTER))
    return LO_ALIAS_BY_TYPE;
  const reference_facts *x = a->handle, *y = b->handle;
  return alias_of_arrays(region->handle, x->array, y->array);
}

static lo_target random_target(void) {
  lo_target target = {.line_bytes = 64};
  target.vector_bytes = PICK(0, 16, 16, 16, 32, 32, 32, 32, 64, 64);
  target.mixed_vector_bytes =
      target.vector_bytes > 16 && one_in(6) ? target.vector_bytes / 2 : target.vector_bytes;
  target.isa = target.vector_bytes <= 16 ? PICK(LO_ISA_SSE2, LO_ISA_SSE4, LO_ISA_NEON)
               : target.vector_bytes == 32 && !one_in(3) ? LO_ISA_AVX
                                                         : LO_ISA_AVX512;
  target.vector_registers = PICK(16, 16, 32);
  /* Small caches make blocks that short loops fill. */
  target.l1_bytes = PICK(1, 4, 32) * 1024;
  target.l2_bytes = target.l1_bytes * PICK(2, 8);
  target.alias_checks = PICK(0, 10);
  target.may_reassociate = one_in(4);
  target.finite_math = target.may_reassociate ? !one_in(4) : one_in(8);
  target.jams = one_in(2);
  target.slow_masks = one_in(2);
  target.cheap_cost_model = one_in(2);
  return target;
}

static void copy_abilities(lo_type *to, const lo_type *from) {
  to->vectorizable = from->vectorizable;
  to->maskable = from->maskable;
  to->shuffles = from->shuffles;
}

static void give_vectors(type_set *types, const lo_target *target) {
  int least_masked = PICK(1, 1, 4, 4, 16), least_shuffled = PICK(1, 1, 4),
      least_shifted = PICK(2, 4, 16);
  lo_type *all[] = {types->integers[0], types->integers[1], types->integers[2], types->integers[3],
                    types->reals};
  for (size_t i = 0; i < sizeof all / sizeof *all; i++)
    for (lo_type *type = all[i]; type < all[i] + 2; type++) {
      type->vectorizable = target->vector_bytes > 0;
      type->maskable = type->vectorizable && type->size >= least_masked;
      type->shuffles = type->vectorizable && type->size >= least_shuffled;
      type->shifts_lanes =
          type->vectorizable && type->kind == LO_TYPE_INTEGER && type->size >= least_shifted;
    }
  copy_abilities(&types->pointer, types->pointer.wrapping);
  copy_abilities(&types->boolean, &types->integers[0][0]);
}

/* The target lacks a vector instruction for some operation on some size. */
static void withhold_operation(lo_region *region) {
  const lo_value *chosen = &region->values[below(region->value_count)];
  if (chosen->block < 0 || chosen->op <= LO_OP_CONVERT || chosen->op == LO_OP_SELECT)
    return;
  for (int v = 0; v < region->value_count; v++)
    if (region->values[v].code == chosen->code && region->values[v].type == chosen->type)
      region->values[v].vectorizable = false;
}

static lo_policy random_policy(void) {
  lo_policy policy = {
      .transforms = (1U << LO_TRANSFORM_COUNT) - 1, .ignore_cost = !one_in(3), .checked = true};
  for (int left = PICK(0, 0, 0, 1, 2, 5); left > 0; left--)
    policy.transforms &= ~(1U << below(LO_TRANSFORM_COUNT));
  return policy;
}

static void choose_arrays(generator *g) {
  sample *s = g->sample;
  array_kind usual = PICK(ARRAY_POINTER, ARRAY_POINTER, ARRAY_RESTRICT, ARRAY_DECLARED);
  usual = s->levels > 1 && one_in(8) ? ARRAY_OF_ROWS : usual;
  s->array_count = between(3, 6);
  for (int a = 0; a < s->array_count; a++) {
    s->arrays[a].kind = one_in(5) ? (array_kind)below(ARRAY_OF_ROWS) : usual;
    s->arrays[a].element = a > 2 ? random_stored_type(g) : random_type(g);
    s->arrays[a].written = a == 0 || (a > 2 && !one_in(3));
    g->usual[a] = random_pattern(g);
  }
}

static void choose_sizes(sample *s) {
  s->row_length = s->levels > 1 && one_in(2) ? PICK(24, 40, 72, 300) : 0;
  if (!one_in(4))
    return;
  random_bounds(s->bounds, s->levels, s->row_length);
  for (int level = 0; level < s->levels; level++)
    s->bounds[level] = one_in(5) || s->bounds[level] < 4 ? 0 : s->bounds[level];
}

static void choose_scalars(generator *g) {
  for (int i = 0; i < SCALARS; i++) {
    const lo_type *type = i % 2 ? random_stored_type(g) : random_type(g);
    g->b.variables[i] = random_invariant(g, type);
    g->reductions[i] = i < SCALARS / 2 ? random_reduction(type) : LO_OP_NONE;
  }
}

sample *random_sample(lo_arena *arena) {
  sample *s = LO_NEW(arena, sample, 1);
  generator g = {.b = start_region(arena), .sample = s};
  lo_region *region = s->region = g.b.region;
  region->target = random_target();
  region->alias = alias;
  region->handle = s;
  give_vectors(g.b.types, &region->target);
  s->policy = random_policy();
  region->transforms = s->policy.transforms;
  g.b.trapping_math = s->trapping_math = !region->target.may_reassociate && !one_in(6);
  s->strict_aliasing = !one_in(3);
  s->widest_stride = 1;

  bool product = one_in(7);
  for (int f = 0; f < FEATURE_COUNT; f++)
    g.with[f] = one_in(f <= WITH_REDUCTIONS && !product ? 2 : f < WITH_RUN_TIME_STRIDES ? 4 : 7);
  g.main_type = random_type(&g);
  g.with[WITH_MIXED_TYPES] |= g.with[WITH_SUMS];
  int counter_size = PICK(2, 2, 3);
  g.counter_type = &g.b.types->integers[counter_size][!one_in(3)];
  s->levels = product ? PICK(2, 3, 3) : PICK(1, 1, 1, 1, 1, 2, 2, 2, 3);
  choose_sizes(s);
  choose_arrays(&g);
  choose_scalars(&g);
  if (product)
    add_product_nest(&g);
  else
    add_random_nest(&g);

  for (int i = 0; i < MAX_VARIABLES; i++)
    if (i >= SCALARS ? !one_in(10) : !g.reductions[i] && one_in(2))
      g.b.variables[i] = -1;
  prune_region(&g.b);
  if (one_in(4))
    withhold_operation(region);
  return s;
}
