/* The invariants of a nest, which the lifter establishes and every rewrite keeps.

   Each function checks one part, relies only on the parts checked before it, and returns the first
   thing that it finds wrong, or NULL.  Only the form is checked, with no linear system solved: that
   a nest means what its source does is for the interpreters and the fuzzer to show. */
#include "loopopt/nest.h"

/* Whether POLY exists, and is made of NEST's parameters and the counters of LOOPS. */
static bool is_in_scope(const lo_nest *nest, const lo_poly *poly, lo_loop_set loops) {
  return lo_poly_is_linear(poly) && !(lo_poly_loops(poly) & ~loops) &&
         !lo_poly_mentions(poly, LO_FIRST_PARAMETER + nest->parameter_count, LO_SYMBOL_COUNT - 1);
}

static bool all_in_scope(const lo_nest *nest, const lo_poly *const *polys, int count,
                         lo_loop_set loops) {
  for (int i = 0; i < count; i++)
    if (!is_in_scope(nest, polys[i], loops))
      return false;
  return true;
}

static bool is_domain_in(const lo_nest *nest, lo_domain domain, lo_loop_set loops) {
  return all_in_scope(nest, domain.bounds, domain.count, loops);
}

static bool is_invariant(const lo_nest *nest, lo_poly_list list) {
  return all_in_scope(nest, list.items, list.count, 0);
}

static bool is_loop_or_outside(const lo_nest *nest, int loop) {
  return loop >= -1 && loop < nest->loop_count;
}

static const char *check_loop(const lo_nest *nest, int index) {
  const lo_nest_loop *loop = &nest->loops[index];
  if (index ? loop->parent < 0 || loop->parent >= index ||
                  !(nest->loops[index - 1].around & LO_LOOP_BIT(loop->parent))
            : loop->parent != -1)
    return "the loops are not in preorder";
  lo_loop_set outer = lo_nest_around(nest, loop->parent);
  if (loop->around != (outer | LO_LOOP_BIT(index)) || loop->depth != __builtin_popcount(outer))
    return "its depth or the loops around it disagree with its parent";
  if (!is_in_scope(nest, loop->lower, outer) || !is_in_scope(nest, loop->upper, outer))
    return "a bound is missing or out of scope";
  return is_domain_in(nest, loop->domain, loop->around) ? NULL : "its domain is out of scope";
}

static bool is_scalar(const lo_array *array) {
  return array->kind == LO_ARRAY_VARIABLE || array->kind == LO_ARRAY_OUTPUT;
}

static const char *check_array(const lo_nest *nest, int index) {
  const lo_array *array = &nest->arrays[index];
  if (array->rank < 0 || array->rank > LO_MAX_DEPTH)
    return "its rank is out of range";
  if (is_scalar(array) && (!array->type || array->rank != __builtin_popcount(array->private_in)))
    return "a variable lacks its type, or a subscript for each of its loops";
  if (!is_scalar(array) && (array->private_in || array->is_panel))
    return "memory is private to a loop";
  if (array->bounded && !(is_invariant(nest, array->starts) && is_invariant(nest, array->ends)))
    return "its range is not invariant";
  for (int other = 0; other < index; other++) {
    lo_overlap overlap = lo_nest_overlap(nest, index, other);
    if (overlap != lo_nest_overlap(nest, other, index))
      return "its overlaps are not symmetric";
    if ((overlap == LO_OVERLAP_TESTED || overlap == LO_OVERLAP_TYPED) &&
        !(array->bounded && nest->arrays[other].bounded))
      return "an overlap is tested without a range";
  }
  return NULL;
}

/* How many operands OP takes; -1 for any number.  Not for loads and stores. */
static int arity(lo_op op) {
  switch (op) {
  case LO_OP_CONSTANT:
  case LO_OP_EXTERNAL:
  case LO_OP_INDEX:
  case LO_OP_TEST:
    return 0;
  case LO_OP_CONVERT:
  case LO_OP_NEGATE:
  case LO_OP_NOT:
  case LO_OP_SQRT:
  case LO_OP_TO_REAL:
  case LO_OP_TO_INTEGER:
  case LO_OP_BITS:
    return 1;
  case LO_OP_SELECT:
    return 3;
  case LO_OP_CALL:
  case LO_OP_OTHER:
    return -1;
  default:
    return 2;
  }
}

static bool is_access(const lo_node *node) {
  return node->op == LO_OP_LOAD || node->op == LO_OP_STORE;
}

static bool has_its_operands(const lo_node *node) {
  if (is_access(node))
    return (node->args[1] >= 0) == (node->op == LO_OP_STORE) && node->args[2] < 0;
  for (int i = 0; arity(node->op) >= 0 && i < LO_MAX_OPERANDS; i++)
    if ((node->args[i] >= 0) != (i < arity(node->op)))
      return false;
  return true;
}

static const char *check_inputs(const lo_statement *statement, int n) {
  const lo_node *node = &statement->nodes[n];
  for (int i = 0; i < LO_MAX_INPUTS; i++) {
    int input = lo_node_input(node, i);
    if (input < -1 || input >= n)
      return "an input does not come before it";
    if (input >= 0 && statement->nodes[input].op == LO_OP_NONE)
      return "an input has been dropped";
  }
  return has_its_operands(node) ? NULL : "it has the wrong number of operands";
}

static const char *check_types(const lo_statement *statement, int n) {
  const lo_node *nodes = statement->nodes, *node = &nodes[n];
  if (!node->type || node->type->lanes)
    return "it has no scalar type";
  if (node->when >= 0 && nodes[node->when].type->kind != LO_TYPE_BOOLEAN)
    return "its condition is no truth value";
  if (node->op == LO_OP_TEST && node->type->kind != LO_TYPE_BOOLEAN)
    return "a test gives no truth value";
  if (node->op == LO_OP_STORE && nodes[node->args[1]].type != node->type)
    return "it stores a value of another type";
  if (node->op == LO_OP_SELECT &&
      (nodes[node->args[0]].type->kind != LO_TYPE_BOOLEAN ||
       nodes[node->args[1]].type != node->type || nodes[node->args[2]].type != node->type))
    return "the operands of a choice have the wrong types";
  return NULL;
}

static const char *check_place(const lo_nest *nest, const lo_node *node, lo_loop_set loops) {
  const lo_access *access = node->access;
  const lo_array *array = &nest->arrays[access->array];
  if ((access->offset != NULL) == (node->args[0] >= 0))
    return "it needs either an offset or an address";
  if (access->offset && !is_in_scope(nest, access->offset, loops))
    return "its offset is out of scope";
  if (array->table ? !is_in_scope(nest, access->row, loops) : access->row != NULL)
    return "its row disagrees with its array";
  if (access->subscripted && !all_in_scope(nest, access->subscripts, array->rank, loops))
    return "a subscript is missing or out of scope";
  return access->width > 0 ? NULL : "it has no width";
}

static const char *check_access(const lo_nest *nest, const lo_node *node, lo_loop_set loops) {
  const lo_access *access = node->access;
  if (!access || access->array < 0 || access->array >= nest->array_count)
    return "it accesses no array";
  const lo_array *array = &nest->arrays[access->array];
  if ((array->kind == LO_ARRAY_MEMORY) != (access->reference != NULL) ||
      array->kind == LO_ARRAY_PINNED)
    return "its reference disagrees with the kind of its array";
  if (node->op == LO_OP_STORE ? !array->written : array->kind == LO_ARRAY_OUTPUT)
    return "it stores to an array that is not written, or loads an output";
  if (node->type != (access->reference ? access->reference->type : array->type))
    return "its type is not that of its place";
  return check_place(nest, node, loops);
}

static const char *check_node(const lo_nest *nest, const lo_statement *statement, int n) {
  const lo_node *node = &statement->nodes[n];
  lo_loop_set loops = lo_nest_around(nest, statement->loop);
  if (node->op == LO_OP_NONE)
    return NULL;
  if (node->op == LO_OP_PHI || node->op > LO_OP_TEST)
    return "its operation does not belong in a nest";
  if ((node->op == LO_OP_STORE) != (n == statement->node_count - 1))
    return "the last node must be the only store";
  if (!is_loop_or_outside(nest, node->loop) || (lo_nest_around(nest, node->loop) & ~loops))
    return "its loop does not hold its statement";
  if (!is_domain_in(nest, node->domain, loops))
    return "its domain is out of scope";
  if ((node->op == LO_OP_INDEX || node->op == LO_OP_TEST) && !is_in_scope(nest, node->poly, loops))
    return "its polynomial is missing or out of scope";
  const char *flaw = check_inputs(statement, n);
  flaw = flaw ? flaw : check_types(statement, n);
  return flaw || !is_access(node) ? flaw : check_access(nest, node, loops);
}

/* The loops that statement S is in, though an earlier statement had left them. */
static lo_loop_set reentered_loops(const lo_nest *nest, int s) {
  lo_loop_set entered = 0, last = 0;
  for (int t = 0; t < s; t++) {
    last = lo_nest_around(nest, nest->statements[t].loop);
    entered |= last;
  }
  return lo_nest_around(nest, nest->statements[s].loop) & entered & ~last;
}

static const char *check_statement(const lo_nest *nest, int s) {
  const lo_statement *statement = &nest->statements[s];
  if (!is_loop_or_outside(nest, statement->loop) || reentered_loops(nest, s))
    return "it is not with the others of its loop";
  if (statement->owner < 0 || statement->owner >= nest->statement_count)
    return "its owner is no statement";
  if (!is_domain_in(nest, statement->domain, lo_nest_around(nest, statement->loop)))
    return "its domain is out of scope";
  if (statement->node_count < 1 || !lo_statement_store(statement)->access)
    return "it does not end in a store";
  for (int n = 0; n < statement->node_count; n++) {
    const char *flaw = check_node(nest, statement, n);
    if (flaw)
      return lo_format(nest->arena, "node %d: %s", n, flaw);
  }
  return NULL;
}

static const char *check_each(const lo_nest *nest, const char *part, int count,
                              const char *(*check)(const lo_nest *, int)) {
  for (int i = 0; i < count; i++) {
    const char *flaw = check(nest, i);
    if (flaw)
      return lo_format(nest->arena, "%s %d: %s", part, i, flaw);
  }
  return NULL;
}

const char *lo_check_nest(const lo_nest *nest) {
  if (nest->loop_count < 1 || nest->loop_count > LO_MAX_LOOPS ||
      nest->statement_count > LO_MAX_STATEMENTS)
    return "the number of loops or statements is out of range";
  if (!is_invariant(nest, nest->assumptions) || !is_domain_in(nest, nest->facts, 0))
    return "an assumption is not invariant";
  const char *flaw = check_each(nest, "loop", nest->loop_count, check_loop);
  flaw = flaw ? flaw : check_each(nest, "array", nest->array_count, check_array);
  return flaw ? flaw : check_each(nest, "statement", nest->statement_count, check_statement);
}
