/* Which accesses belong to one array, and how different arrays may overlap. */
#include "lifter.h"

/* a[i] and a[i + k] are better told apart by a run-time test than by their subscripts, unless
   the second is a case of a clamped subscript. */
static bool shifted_by_unknown(lo_lifter *l, const lo_poly *a, const lo_poly *b) {
  const lo_poly *shift = lo_poly_sub(l->arena, a, b);
  if (!shift || lo_poly_loops(shift) || lo_poly_is_constant(shift) || !lo_poly_is_affine(a))
    return false;
  return lo_poly_loops(a) != 0;
}

static bool belongs_to(lo_lifter *l, int array, const lo_value *source, lo_form form) {
  const lo_nest *nest = l->nest;
  if (nest->arrays[array].kind != LO_ARRAY_MEMORY || nest->arrays[array].base != form.base ||
      nest->arrays[array].table || form.base < 0)
    return false;
  for (int n = 0; n < l->body_count; n++) {
    const lo_access *other = l->body[n].access;
    if (other && other->array == array &&
        (other->reference->member != source->member ||
         (!l->values[form.base].has_cases && shifted_by_unknown(l, other->offset, form.poly))))
      return false;
  }
  return true;
}

lo_access *lo_add_access(lo_lifter *l, const lo_value *source, lo_form form) {
  if (lo_is_in_row(l, form))
    return lo_add_row_access(l, source, form);
  lo_nest *nest = l->nest;
  int array = 0;
  while (array < nest->array_count && !belongs_to(l, array, source, form))
    array++;
  if (array == nest->array_count)
    *LO_APPEND(l->arena, nest->arrays, nest->array_count) =
        (lo_array){.kind = LO_ARRAY_MEMORY, .base = form.base, .unit = 1, .name = source->name};
  nest->arrays[array].written |= source->op == LO_OP_STORE;
  lo_access *access = LO_NEW(l->arena, lo_access, 1);
  *access = (lo_access){
      .array = array, .reference = source, .offset = form.poly, .width = source->type->size};
  return access;
}

static int64_t extent_of(const lo_lifter *l, const lo_array *array) {
  return array->base < 0 || array->table ? 0 : l->region->values[array->base].extent;
}

static bool find_bounds(lo_lifter *l, lo_array *array, lo_use_list uses) {
  if (array->bounded)
    return true;
  array->starts.count = array->ends.count = 0;
  for (int i = 0; i < uses.count; i++) {
    const lo_use *use = &uses.items[i];
    const lo_poly *start = lo_extreme(l, use->access->offset, use->domain, -1);
    const lo_poly *end = lo_poly_scale(l->arena, lo_extreme(l, use->access->offset, use->domain, 1),
                                       1, use->access->reference->type->size);
    if (!start || !end) {
      if (!extent_of(l, array))
        return false;
      start = lo_poly_constant(l->arena, 0);
      end = lo_poly_constant(l->arena, extent_of(l, array));
    }
    lo_keep_extreme(l->arena, &array->starts, start, -1);
    lo_keep_extreme(l->arena, &array->ends, end, 1);
  }
  array->bounded = true;
  return true;
}

static lo_alias alias_between(const lo_lifter *l, lo_use_list a, lo_use_list b) {
  lo_alias worst = LO_ALIAS_NEVER;
  for (int i = 0; i < a.count && worst != LO_ALIAS_MAYBE; i++)
    for (int j = 0; j < b.count && worst != LO_ALIAS_MAYBE; j++) {
      lo_alias alias =
          l->region->alias(l->region, a.items[i].access->reference, b.items[j].access->reference);
      worst = alias > worst ? alias : worst;
    }
  return worst;
}

static lo_overlap overlap_between(lo_lifter *l, int a, int b, const lo_use_list *uses) {
  lo_array *x = &l->nest->arrays[a], *y = &l->nest->arrays[b];
  if (!uses[a].count || !uses[b].count || !(x->written || y->written))
    return LO_OVERLAP_NEVER;
  lo_alias alias = alias_between(l, uses[a], uses[b]);
  bool pinned = x->kind == LO_ARRAY_PINNED || y->kind == LO_ARRAY_PINNED;
  /* A store of another type may reuse a place after its last load.  That is harmless to an early
     load, but the new code reads a row's pointer again. */
  bool read_once = pinned && !l->values[x->kind == LO_ARRAY_PINNED ? x->load : y->load].is_row;
  if (alias == LO_ALIAS_NEVER || (read_once && alias == LO_ALIAS_BY_TYPE))
    return LO_OVERLAP_NEVER;
  /* Different members of one structure. */
  bool typed =
      alias == LO_ALIAS_BY_TYPE ||
      (x->base == y->base && x->base >= 0 && !x->table && !y->table &&
       uses[a].items[0].access->reference->member != uses[b].items[0].access->reference->member);
  /* A test that is sure to fail is none. */
  bool whole = x->base == y->base && !(lo_all_affine(uses[a]) && lo_all_affine(uses[b]));
  if (!whole && find_bounds(l, x, uses[a]) && find_bounds(l, y, uses[b]))
    return typed ? LO_OVERLAP_TYPED : LO_OVERLAP_TESTED;
  if (pinned)
    lo_refuse(l, LO_REASON_MAY_ALIAS, 0);
  return typed ? LO_OVERLAP_UNTESTED_TYPED : LO_OVERLAP_UNTESTED;
}

static void find_readable(lo_lifter *l, const lo_array *array, const lo_node *node,
                          lo_access *access) {
  int64_t extent = extent_of(l, array);
  if (node->when < 0 || !extent || !lo_poly_is_affine(access->offset))
    return;
  lo_domain domain = l->nest->loops[node->loop].domain;
  const lo_poly *room = lo_poly_scale(l->arena, access->offset, -1, extent - node->type->size);
  access->readable = lo_domain_decide(l->nest->facts, domain, access->offset) == LO_YES &&
                     lo_domain_decide(l->nest->facts, domain, room) == LO_YES;
}

/* Nothing may be stored where the load VALUE reads.  The loads that it stands in for may see
   stores that its own type rules out. */
static void pin(lo_lifter *l, int value, lo_use_list *uses) {
  lo_nest *nest = l->nest;
  const lo_value *load = &l->region->values[value];
  lo_form form = l->values[load->args[0]].form;
  lo_use_list *list = &uses[nest->array_count];
  for (int v = value; v < l->region->value_count; v++) {
    const lo_value *alike = &l->region->values[v];
    if (alike->op != LO_OP_LOAD || nest->leaders[v] != value)
      continue;
    lo_access *access = LO_NEW(l->arena, lo_access, 1);
    *access = (lo_access){.array = nest->array_count, .reference = alike, .offset = form.poly};
    *LO_APPEND(l->arena, list->items, list->count) = (lo_use){access, lo_domain_of(l, value)};
  }
  *LO_APPEND(l->arena, nest->arrays, nest->array_count) =
      (lo_array){.kind = LO_ARRAY_PINNED, .base = form.base, .load = value, .name = load->name};
}

static lo_use_list *collect_uses(lo_lifter *l) {
  lo_nest *nest = l->nest;
  lo_use_list *uses = LO_NEW(l->arena, lo_use_list, nest->array_count + l->region->value_count);
  int count = 0;
  for (int n = 0; n < l->body_count; n++) {
    const lo_node *node = &l->body[n];
    if (!node->access || !node->access->reference)
      continue;
    lo_access *access = (lo_access *)node->access; /* ours until the lifter is done */
    lo_use_list *list = &uses[access->array];
    *LO_APPEND(l->arena, list->items, list->count) = (lo_use){access, node->domain};
    find_readable(l, &nest->arrays[access->array], node, access);
    count++;
  }
  if (count > LO_MAX_REFERENCES)
    lo_refuse(l, LO_REASON_TOO_LARGE, 0);
  for (int i = 0; i < nest->early_load_count; i++)
    pin(l, nest->early_loads[i].value, uses);
  for (int v = 0; v < l->region->value_count; v++)
    if (l->values[v].is_row && l->values[v].required)
      pin(l, v, uses);
  return uses;
}

void lo_shape_arrays(lo_lifter *l) {
  lo_nest *nest = l->nest;
  const lo_use_list *uses = collect_uses(l);
  if (l->refusal.reason)
    return;
  int count = nest->array_count;
  for (int a = 0; a < count; a++)
    if (nest->arrays[a].table)
      lo_shape_rows(l, &nest->arrays[a], uses[a]);
    else if (nest->arrays[a].kind == LO_ARRAY_MEMORY && nest->arrays[a].written)
      lo_find_subscripts(l, &nest->arrays[a], uses[a]);
  if (l->refusal.reason)
    return;
  lo_overlap *overlaps = LO_NEW(l->arena, lo_overlap, count * count);
  for (int a = 0; a < count; a++)
    for (int b = 0; b < a; b++)
      overlaps[a * count + b] = overlaps[b * count + a] = overlap_between(l, a, b, uses);
  /* Tables of rows are read as far as the bounds say, so those must be sure by then. */
  bool has_rows = false, doubtful = false;
  for (int a = 0; a < count; a++) {
    has_rows |= nest->arrays[a].table != NULL;
    for (int b = 0; nest->arrays[a].kind == LO_ARRAY_PINNED &&
                    !l->values[nest->arrays[a].load].is_row && b < count;
         b++)
      doubtful |= overlaps[a * count + b] != LO_OVERLAP_NEVER;
  }
  if (has_rows && doubtful)
    lo_refuse(l, LO_REASON_MAY_ALIAS, 0);
  nest->overlaps = overlaps;
  nest->overlap_count = count;
}
