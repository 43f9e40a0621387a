/* Guess which strides are 1.

       for (i) y[i*incy] += a * x[i*incx];

   A parameter that steps an access through an innermost loop is likely to be 1, unless it is the
   length of a row.  A wrong guess costs only a comparison, after which the original runs. */
#include <stdlib.h>

#include "lifter.h"

static bool bounds_a_loop(const lo_nest *nest, int symbol) {
  for (int loop = 0; loop < nest->loop_count; loop++)
    if (lo_poly_mentions(nest->loops[loop].upper, symbol, symbol))
      return true;
  return false;
}

/* As in  ix = first; ... ix += incx,  where FIRST depends on the sign of the increment. */
static bool starts_an_index(const lo_nest *nest, lo_monomial symbol) {
  const lo_region *region = nest->region;
  const lo_parameter *parameter = &nest->parameters[symbol - LO_FIRST_PARAMETER];
  for (int v = region->blocks[0].first; !region->leap && v < region->blocks[0].end; v++)
    if (region->values[v].op == LO_OP_PHI && parameter->kind == LO_PARAMETER_VALUE &&
        region->values[v].args[0] == parameter->value)
      return true;
  return false;
}

/* Whether something else moves ACCESS along a row: a counter, or in a single loop a parameter,
   which may be the counter of a loop around it. */
static bool walks_a_column(const lo_nest *nest, const lo_access *access, lo_monomial stride) {
  for (int i = 0; i < access->offset->count; i++) {
    lo_monomial monomial = access->offset->terms[i].monomial;
    if (monomial && monomial < LO_SYMBOL_COUNT && monomial != stride &&
        (lo_monomial_loops(monomial) ||
         (nest->loop_count == 1 && !starts_an_index(nest, monomial))))
      return true;
  }
  return false;
}

/* The value that is the number of elements by which NODE moves in LOOP, or -1. */
static int stride_of(const lo_nest *nest, const lo_node *node, int loop) {
  if ((node->op != LO_OP_LOAD && node->op != LO_OP_STORE) || !node->access->offset)
    return -1;
  const lo_poly *stride = lo_access_stride(nest, node->access, loop);
  if (!stride || stride->count != 1)
    return -1;
  lo_term term = stride->terms[0];
  if (term.monomial < LO_FIRST_PARAMETER || term.monomial >= LO_FIRST_SCRATCH ||
      llabs(term.coefficient) != node->type->size || bounds_a_loop(nest, (int)term.monomial) ||
      walks_a_column(nest, node->access, term.monomial))
    return -1;
  const lo_parameter *parameter = &nest->parameters[term.monomial - LO_FIRST_PARAMETER];
  return parameter->kind == LO_PARAMETER_VALUE ? parameter->value : -1;
}

const bool *lo_guess_unit_strides(const lo_nest *nest) {
  bool *units = NULL;
  for (int s = 0; s < nest->statement_count; s++) {
    const lo_statement *statement = &nest->statements[s];
    if (statement->loop < 0 || !lo_is_innermost(nest, statement->loop))
      continue;
    for (int n = 0; n < statement->node_count; n++) {
      int value = stride_of(nest, &statement->nodes[n], statement->loop);
      if (value < 0)
        continue;
      units = units ? units : LO_NEW(nest->arena, bool, nest->region->value_count);
      units[value] = true;
    }
  }
  return units;
}

void lo_assume_unit_stride(lo_lifter *l, int value) {
  if (!l->units || !l->units[value] || !l->values[value].invariant)
    return;
  const lo_poly *stride = lo_parameter_poly(l, (lo_parameter){.value = value});
  if (!lo_require(l, value) ||
      !lo_assume(l, lo_poly_scale(l->arena, stride, 1, -1), (lo_domain){0}) ||
      !lo_assume(l, lo_poly_scale(l->arena, stride, -1, 1), (lo_domain){0}))
    lo_refuse(l, LO_REASON_TOO_LARGE, 0);
}
