/* Small questions about the nest model, and the pieces that it is made of. */
#include "loopopt/nest.h"

lo_nest *lo_nest_copy(const lo_nest *nest) {
  lo_nest *copy = lo_copy(nest->arena, nest, 1, sizeof *nest);
  copy->arrays = NULL;
  copy->array_count = 0;
  for (int a = 0; a < nest->array_count; a++)
    *LO_APPEND(nest->arena, copy->arrays, copy->array_count) = nest->arrays[a];
  copy->statements =
      lo_copy(nest->arena, nest->statements, (size_t)nest->statement_count, sizeof(lo_statement));
  return copy;
}

void lo_add_assumption(lo_nest *nest, const lo_poly *bound) {
  lo_poly_list shared = nest->assumptions, *own = &nest->assumptions;
  *own = (lo_poly_list){0};
  for (int i = 0; i <= shared.count; i++)
    *LO_APPEND(nest->arena, own->items, own->count) = i < shared.count ? shared.items[i] : bound;
  nest->facts = lo_domain_with(nest->arena, nest->facts, bound);
}

lo_loop_set lo_nest_around(const lo_nest *nest, int loop) {
  return loop < 0 ? 0 : nest->loops[loop].around;
}

lo_overlap lo_nest_overlap(const lo_nest *nest, int a, int b) {
  int count = nest->overlap_count;
  return a < count && b < count ? nest->overlaps[a * count + b] : LO_OVERLAP_NEVER;
}

bool lo_is_read_only(const lo_nest *nest, int array) {
  for (int a = 0; a < nest->array_count; a++)
    if (nest->arrays[a].written &&
        (a == array || lo_nest_overlap(nest, a, array) >= LO_OVERLAP_UNTESTED_TYPED))
      return false;
  return true;
}

bool lo_is_innermost(const lo_nest *nest, int loop) {
  return loop + 1 == nest->loop_count || nest->loops[loop + 1].parent != loop;
}

bool lo_is_tested_apart(const lo_nest *nest, int a, int b) {
  if (a == b)
    return nest->arrays[a].table && nest->arrays[a].written;
  lo_overlap overlap = lo_nest_overlap(nest, a, b);
  return overlap == LO_OVERLAP_TESTED || overlap == LO_OVERLAP_TYPED;
}

const lo_access *lo_nest_add_variable(lo_nest *nest, int loop, const lo_type *type,
                                      const char *name) {
  lo_access *access = LO_NEW(nest->arena, lo_access, 1);
  *access = (lo_access){.array = nest->array_count,
                        .offset = lo_poly_constant(nest->arena, 0),
                        .subscripted = true,
                        .width = 1,
                        .readable = true};
  lo_array array = {.kind = LO_ARRAY_VARIABLE,
                    .base = -1,
                    .unit = 1,
                    .written = true,
                    .private_in = lo_nest_around(nest, loop),
                    .type = type,
                    .name = name};
  LO_EACH (outer, array.private_in)
    access->subscripts[array.rank++] = lo_poly_symbol(nest->arena, LO_COUNTER(outer));
  *LO_APPEND(nest->arena, nest->arrays, nest->array_count) = array;
  return access;
}

lo_node lo_node_make(lo_op op, const lo_type *type, int loop, lo_domain domain) {
  return (lo_node){.op = op,
                   .type = type,
                   .args = {-1, -1, -1, -1, -1, -1},
                   .when = -1,
                   .base = -1,
                   .loop = loop,
                   .domain = domain,
                   .origin = -1};
}

int lo_append_node(const lo_nest *nest, lo_statement *statement, lo_node node) {
  *LO_APPEND(nest->arena, statement->nodes, statement->node_count) = node;
  return statement->node_count - 1;
}

void lo_renumber_inputs(lo_node *node, const int *numbers) {
  for (int i = 0; i < LO_MAX_OPERANDS; i++)
    node->args[i] = node->args[i] < 0 ? -1 : numbers[node->args[i]];
  node->when = node->when < 0 ? -1 : numbers[node->when];
}

void lo_drop_unused_nodes(lo_arena *arena, lo_node *nodes, int count) {
  bool *used = LO_NEW(arena, bool, count);
  for (int n = count - 1; n >= 0; n--) {
    if (nodes[n].op != LO_OP_STORE && !used[n])
      nodes[n].op = LO_OP_NONE;
    for (int i = 0; nodes[n].op != LO_OP_NONE && i < LO_MAX_INPUTS; i++)
      if (lo_node_input(&nodes[n], i) >= 0)
        used[lo_node_input(&nodes[n], i)] = true;
  }
}

bool lo_nodes_exclusive(const lo_node *a, const lo_node *b) {
  if (a->loop != b->loop || !a->paths || !b->paths)
    return false;
  for (size_t i = 0; i < sizeof a->paths->words / sizeof *a->paths->words; i++)
    if (a->paths->words[i] & b->paths->words[i])
      return false;
  return true;
}

bool lo_same_typing(const lo_access *a, const lo_access *b) {
  return !a->reference || a->reference->typing == b->reference->typing;
}

bool lo_access_same(const lo_access *a, const lo_access *b) {
  return a->array == b->array && a->width == b->width && lo_poly_equal(a->offset, b->offset) &&
         lo_same_typing(a, b);
}

lo_loop_set lo_access_loops(const lo_nest *nest, const lo_access *access) {
  if (!access->offset)
    return ~(lo_loop_set)0;
  return lo_poly_loops(access->offset) | nest->arrays[access->array].private_in;
}

const lo_poly *lo_access_column(const lo_nest *nest, const lo_access *access) {
  if (!access->row)
    return access->offset;
  return lo_poly_add(nest->arena, access->offset,
                     lo_poly_scale(nest->arena, access->row, -LO_ROW_SPACING, 0));
}

const lo_poly *lo_access_stride(const lo_nest *nest, const lo_access *access, int loop) {
  return lo_poly_coefficient(nest->arena, access->offset, LO_COUNTER(loop));
}

bool lo_has_constant_stride(const lo_nest *nest, const lo_access *access, int loop,
                            int64_t *bytes) {
  const lo_poly *stride = lo_access_stride(nest, access, loop);
  *bytes = lo_poly_is_constant(stride) ? lo_poly_at(stride, 0) : 0;
  return lo_poly_is_constant(stride);
}
