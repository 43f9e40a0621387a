/* Arrays whose rows are reached through a table of pointers, as in  double **a  or a vector of
   vectors.  The table's offset is the first subscript, on the assumptions that the nest does not
   change the table and that the rows of an array that it writes do not overlap.  To test those, all
   the rows' pointers are read before the nest, so the nest must be sure to read them too. */
#include <stdlib.h>

#include "lifter.h"

bool lo_loads_row(const lo_lifter *l, int value) {
  const lo_value *v = &l->region->values[value];
  if (!(l->ways & LO_WAY_ROWS) || v->op != LO_OP_LOAD || v->type->kind != LO_TYPE_POINTER ||
      !l->blocks[v->block].always)
    return false;
  lo_form table = l->values[v->args[0]].form;
  if (table.base < 0 || lo_is_in_row(l, table) || !lo_poly_is_affine(table.poly))
    return false;
  /* In a single loop, a pointer that changes is just data. */
  return __builtin_popcount(lo_poly_loops(table.poly)) == 1 && l->nest->loop_count > 1;
}

static int64_t step_of(const lo_poly *row) {
  return llabs(lo_poly_at(row, LO_COUNTER(__builtin_ctz(lo_poly_loops(row)))));
}

/* Whether ROW and OTHER are offsets of the same member of the table's elements. */
static bool in_step(lo_lifter *l, const lo_poly *row, const lo_poly *other) {
  const lo_poly *shift = lo_poly_invariant_part(l->arena, lo_poly_sub(l->arena, row, other));
  return step_of(row) == step_of(other) && lo_poly_divide(l->arena, shift, step_of(row));
}

lo_access *lo_add_row_access(lo_lifter *l, const lo_value *source, lo_form form) {
  lo_nest *nest = l->nest;
  const lo_value *load = &l->region->values[form.base];
  lo_form table = l->values[load->args[0]].form;
  int index = nest->array_count;
  for (int n = 0; n < l->body_count; n++) {
    const lo_access *other = l->body[n].access;
    if (other && other->row && nest->arrays[other->array].base == table.base &&
        in_step(l, table.poly, other->row))
      index = other->array;
  }
  if (index == nest->array_count)
    *LO_APPEND(l->arena, nest->arrays, nest->array_count) =
        (lo_array){.kind = LO_ARRAY_MEMORY,
                   .base = table.base,
                   .unit = 1,
                   .table = load,
                   .row_step = step_of(table.poly),
                   .name = load->name};
  lo_array *array = &nest->arrays[index];
  array->written |= source->op == LO_OP_STORE;
  lo_access *access = LO_NEW(l->arena, lo_access, 1);
  *access =
      (lo_access){.array = index,
                  .reference = source,
                  .offset = lo_poly_add(l->arena, form.poly,
                                        lo_poly_scale(l->arena, table.poly, LO_ROW_SPACING, 0)),
                  .row = table.poly,
                  .width = source->type->size};
  const lo_poly *first = lo_extreme(l, table.poly, lo_domain_of(l, form.base), -1);
  const lo_poly *last = lo_extreme(l, table.poly, lo_domain_of(l, form.base), 1);
  if (!access->offset || !first || !last || !lo_poly_is_affine(form.poly)) {
    lo_refuse(l, LO_REASON_MAY_ALIAS, 0);
  } else {
    lo_keep_extreme(l->arena, &array->first_rows, first, -1);
    lo_keep_extreme(l->arena, &array->last_rows, last, 1);
  }
  return access;
}

void lo_shape_rows(lo_lifter *l, lo_array *array, lo_use_list uses) {
  array->rank = 2;
  array->bounded = true;
  for (int i = 0; i < uses.count; i++) {
    lo_access *access = uses.items[i].access;
    const lo_poly *column = lo_access_column(l->nest, access);
    const lo_poly *start = lo_extreme(l, column, uses.items[i].domain, -1);
    const lo_poly *end =
        lo_poly_scale(l->arena, lo_extreme(l, column, uses.items[i].domain, 1), 1, access->width);
    if (!start || !end) {
      lo_refuse(l, LO_REASON_MAY_ALIAS, 0);
      return;
    }
    lo_keep_extreme(l->arena, &array->starts, start, -1);
    lo_keep_extreme(l->arena, &array->ends, end, 1);
    access->subscripts[0] = access->row;
    access->subscripts[1] = column;
    access->subscripted = true;
  }
}
