/* A nest as text: its parameters, assumptions and arrays, then its loops and statements.

       for i0 = 0 .. p0 - 1
         S0 where i0 >= 0, -i0 + p0 - 1 >= 0
           n0 = load f32 A1 'b' + (4*i0)
           store f32 A0 'a'[i0] n0

   An access shows its subscripts if it has any, and otherwise its offset in bytes. */
#include <inttypes.h>

#include "loopopt/nest.h"

static void print_symbol(FILE *out, int symbol) {
  if (symbol < LO_FIRST_PARAMETER)
    fprintf(out, "i%d", symbol - LO_COUNTER(0));
  else if (symbol < LO_FIRST_SCRATCH)
    fprintf(out, "p%d", symbol - LO_FIRST_PARAMETER);
  else
    fprintf(out, "s%d", symbol - LO_FIRST_SCRATCH);
}

static void print_term(FILE *out, lo_term term, bool first) {
  bool negative = term.coefficient < 0;
  int64_t magnitude = negative ? -term.coefficient : term.coefficient;
  if (!first)
    fputs(negative ? " - " : " + ", out);
  else if (negative)
    fputc('-', out);
  bool has_factor = magnitude != 1 || !term.monomial;
  if (has_factor)
    fprintf(out, "%" PRId64, magnitude);
  for (lo_monomial rest = term.monomial; rest; rest >>= 8, has_factor = true) {
    fputs(has_factor ? "*" : "", out);
    print_symbol(out, (int)(rest & UINT8_MAX));
  }
}

void lo_print_poly(FILE *out, const lo_poly *poly) {
  if (!poly || !poly->count) {
    fputs(poly ? "0" : "?", out);
    return;
  }
  /* The constant is the first term, and is written last. */
  int start = poly->terms[0].monomial == 0;
  for (int i = 0; i < poly->count; i++)
    print_term(out, poly->terms[(start + i) % poly->count], i == 0);
}

static void print_between(FILE *out, const char *before, const lo_poly *poly, const char *after) {
  fputs(before, out);
  lo_print_poly(out, poly);
  fputs(after, out);
}

void lo_print_domain(FILE *out, lo_domain domain) {
  for (int i = 0; i < domain.count; i++)
    print_between(out, i ? ", " : " where ", domain.bounds[i], " >= 0");
}

static void print_name(FILE *out, const char *name) {
  if (name)
    fprintf(out, " '%s'", name);
}

static void print_value(FILE *out, const lo_nest *nest, int value) {
  fprintf(out, " v%d", value);
  print_name(out, nest->region->values[value].name);
}

static void print_parameter(FILE *out, const lo_nest *nest, int index) {
  const lo_parameter *parameter = &nest->parameters[index];
  fprintf(out, "  p%d =", index);
  if (parameter->kind == LO_PARAMETER_QUOTIENT) {
    print_between(out, " (", parameter->dividend, ")");
    print_between(out, " / (", parameter->divisor, ")");
  } else {
    print_value(out, nest, parameter->value);
  }
  if (parameter->kind == LO_PARAMETER_DIFFERENCE) {
    fputs(" -", out);
    print_value(out, nest, parameter->other);
  }
  fputc('\n', out);
}

static void print_array(FILE *out, const lo_nest *nest, int index) {
  static const char *const kinds[] = {[LO_ARRAY_MEMORY] = "memory",
                                      [LO_ARRAY_PINNED] = "early load",
                                      [LO_ARRAY_VARIABLE] = "variable",
                                      [LO_ARRAY_OUTPUT] = "output"};
  const lo_array *array = &nest->arrays[index];
  fprintf(out, "  A%d", index);
  print_name(out, array->name);
  fprintf(out, ": %s%s%s", array->is_panel ? "panel" : kinds[array->kind],
          array->table ? " in rows" : "", array->written ? ", written" : "");
  for (int other = 0; other < index; other++) {
    lo_overlap overlap = lo_nest_overlap(nest, index, other);
    if (overlap != LO_OVERLAP_NEVER)
      fprintf(out, ", %s A%d",
              overlap >= LO_OVERLAP_UNTESTED_TYPED ? "may overlap" : "tested against", other);
  }
  fputc('\n', out);
}

static void print_access(FILE *out, const lo_nest *nest, const lo_access *access) {
  const lo_array *array = &nest->arrays[access->array];
  fprintf(out, " A%d", access->array);
  print_name(out, array->name);
  for (int d = 0; access->subscripted && d < array->rank; d++)
    print_between(out, "[", access->subscripts[d], "]");
  if (!access->subscripted && access->offset)
    print_between(out, " + (", access->offset, ")");
}

/* What NODE works on, other than its operands. */
static void print_subject(FILE *out, const lo_nest *nest, const lo_node *node) {
  if (node->op == LO_OP_LOAD || node->op == LO_OP_STORE)
    print_access(out, nest, node->access);
  else if (node->op == LO_OP_CONSTANT)
    fprintf(out, " %" PRId64, node->constant);
  else if (node->op == LO_OP_EXTERNAL && node->source->op == LO_OP_CONSTANT)
    fprintf(out, " %" PRId64, node->source->constant);
  else if (node->op == LO_OP_EXTERNAL)
    print_value(out, nest, (int)(node->source - nest->region->values));
  else if (node->poly)
    print_between(out, " ", node->poly, node->op == LO_OP_TEST ? " >= 0" : "");
  if (node->base >= 0) {
    fputs(" from", out);
    print_value(out, nest, node->base);
  }
}

static void print_node(FILE *out, const lo_nest *nest, const lo_node *node, int n, int indent) {
  fprintf(out, "%*s", indent, "");
  if (node->op != LO_OP_STORE)
    fprintf(out, "n%d = ", n);
  fprintf(out, "%s ", lo_op_name(node->op));
  lo_print_type(out, node->type);
  print_subject(out, nest, node);
  for (int i = 0; i < LO_MAX_INPUTS; i++)
    if (lo_node_input(node, i) >= 0)
      fprintf(out, i < LO_MAX_OPERANDS ? " n%d" : " if n%d", lo_node_input(node, i));
  fputc('\n', out);
}

static void print_loop(FILE *out, const lo_nest *nest, int index) {
  const lo_nest_loop *loop = &nest->loops[index];
  fprintf(out, "%*sfor i%d", 2 * loop->depth + 2, "", index);
  print_name(out, nest->region->loops[index].index);
  print_between(out, " = ", loop->lower, "");
  print_between(out, " .. ", loop->upper, "\n");
}

static void print_statement(FILE *out, const lo_nest *nest, int s) {
  const lo_statement *statement = &nest->statements[s];
  int indent = 2 * __builtin_popcount(lo_nest_around(nest, statement->loop)) + 2;
  fprintf(out, "%*sS%d", indent, "", s);
  lo_print_domain(out, statement->domain);
  fputc('\n', out);
  for (int n = 0; n < statement->node_count; n++)
    if (statement->nodes[n].op != LO_OP_NONE)
      print_node(out, nest, &statement->nodes[n], n, indent + 2);
}

void lo_print_nest(FILE *out, const lo_nest *nest) {
  for (int p = 0; p < nest->parameter_count; p++)
    print_parameter(out, nest, p);
  for (int i = 0; i < nest->assumptions.count; i++)
    print_between(out, "  assume ", nest->assumptions.items[i], " >= 0\n");
  for (int a = 0; a < nest->array_count; a++)
    print_array(out, nest, a);
  lo_loop_set open = 0;
  for (int s = 0; s < nest->statement_count; s++) {
    lo_loop_set around = lo_nest_around(nest, nest->statements[s].loop);
    LO_EACH (loop, around & ~open)
      print_loop(out, nest, loop);
    open = around;
    print_statement(out, nest, s);
  }
}
