/* The cycles of single operations, and a table of them for each kind of vector unit. */
#include "cycles.h"

#include <math.h>

#include "loopopt/iteration.h"

#define INTEGER_CYCLES 0.3
#define REAL_CYCLES 0.4
#define FLOAT_DIVISION_CYCLES 3.5
#define DIVISION_CYCLES 5.0
#define CONSTANT_DIVISION_CYCLES 1.5
#define FUNCTION_CYCLES 25.0
#define USUAL_ROUNDS 8
#define MISPREDICTION_CYCLES 15.0
#define REAL_LATENCY 3.0 /* and an integer product's */

const lo_vector_cycles *lo_vector_cycles_of(const lo_target *target) {
  static const lo_vector_cycles table[] = {
      /* clang-format off */
      /*                shuffles  insert extract select narrow masked     multiply */
      [LO_ISA_SSE2] =   {0.5, 1.2, 0.5,  0.7,    0.9,   1.8,   0,   0,   {2.5, 0.5, 2.2, 2.5}},
      [LO_ISA_SSE4] =   {0.5, 1.0, 0.5,  0.7,    0.5,   1.0,   0,   0,   {2.5, 0.5, 0.7, 2.5}},
      [LO_ISA_AVX] =    {0.7, 1.8, 0.6,  0.8,    0.5,   1.5,   1.0, 2.5, {3.0, 0.5, 0.7, 2.5}},
      [LO_ISA_AVX512] = {1.0, 1.0, 0.7,  1.0,    0.5,   1.0,   1.0, 1.5, {3.0, 0.7, 1.0, 1.5}},
      [LO_ISA_NEON] =   {0.5, 1.0, 0.5,  0.7,    0.4,   0.7,   0,   0,   {0.7, 0.7, 0.7, 3.0}},
      /* clang-format on */
  };
  return &table[target->isa];
}

static double plain_cycles(const lo_node *node) {
  switch (node->op) {
  case LO_OP_NONE:
  case LO_OP_CONSTANT:
  case LO_OP_EXTERNAL:
  case LO_OP_LOAD:
  case LO_OP_STORE:
    return 0;
  case LO_OP_DIVIDE:
  case LO_OP_SQRT:
    if (node->type->kind != LO_TYPE_REAL && node->source && !node->source->may_trap)
      return CONSTANT_DIVISION_CYCLES;
    return node->type->kind == LO_TYPE_REAL && node->type->size <= 4 ? FLOAT_DIVISION_CYCLES
                                                                     : DIVISION_CYCLES;
  case LO_OP_CALL:
    return node->source->rare ? LO_BRANCH_CYCLES : FUNCTION_CYCLES;
  default:
    return node->type->kind == LO_TYPE_REAL ? REAL_CYCLES : INTEGER_CYCLES;
  }
}

/* The rounds of an iteration wait for each other, and the last one ends in a surprise. */
double lo_node_cycles(const lo_node *node) {
  const lo_iteration *iteration = node->op == LO_OP_CALL ? node->source->iteration : NULL;
  if (!iteration)
    return plain_cycles(node);
  double round = 0;
  for (int n = 0; n < iteration->round.node_count; n++)
    round += plain_cycles(&iteration->round.nodes[n]);
  return (USUAL_ROUNDS * round + MISPREDICTION_CYCLES) / iteration->result_count;
}

static double node_latency(const lo_node *node) {
  if (node->op == LO_OP_DIVIDE || node->op == LO_OP_SQRT || node->op == LO_OP_CALL)
    return REAL_LATENCY * lo_node_cycles(node);
  if (node->op == LO_OP_SELECT || node->op == LO_OP_STORE)
    return node->op == LO_OP_SELECT;
  if (node->type->kind == LO_TYPE_REAL || node->op == LO_OP_MUL)
    return REAL_LATENCY;
  return node->op == LO_OP_ADD || node->op == LO_OP_SUB ? 0.5 : 1; /* sums can be regrouped */
}

double lo_path_latency(const lo_planner *p, const lo_statement *statement, int load) {
  double *ready =
      LO_NEW(p->arena, double, statement->node_count); /* 0 where it is not on the path */
  ready[load] = 1;
  for (int n = load + 1; n < statement->node_count; n++)
    for (int i = 0; statement->nodes[n].op != LO_OP_NONE && i < LO_MAX_OPERANDS; i++) {
      int arg = statement->nodes[n].args[i];
      if (arg >= 0 && ready[arg] > 0)
        ready[n] = fmax(ready[n], ready[arg] + node_latency(&statement->nodes[n]));
    }
  return fmax(ready[statement->node_count - 1] - 1, 0);
}
