/* A region as text, for the report of a failure.  Constants are written in place. */
#include <inttypes.h>

#include "machine.h"

static void print_operand(FILE *out, const lo_region *region, int v) {
  const lo_value *value = &region->values[v];
  if (value->op == LO_OP_CONSTANT)
    fprintf(out, " #%" PRId64, value->constant);
  else
    fprintf(out, " x%d", v);
}

static void print_value(FILE *out, const lo_region *region, int v) {
  static const char *const variants[] = {"remainder", "unordered", "absolute", "logarithm"};
  const lo_value *value = &region->values[v];
  fprintf(out, "  x%d = %s ", v, lo_op_name(value->op));
  if (value->code >= CODE_REMAINDER)
    fprintf(out, "(%s) ", variants[value->code - CODE_REMAINDER]);
  lo_print_type(out, value->type);
  for (int i = 0; i < value->arg_count; i++)
    print_operand(out, region, value->args[i]);
  const external *facts = value->op == LO_OP_EXTERNAL ? value->handle : NULL;
  if (facts && facts->input < 0)
    fprintf(out, " with bits %#" PRIx64, facts->bits);
  if (value->name)
    fprintf(out, " '%s'", value->name);
  if (value->extent)
    fprintf(out, " of %" PRId64 " bytes", value->extent);
  fputc('\n', out);
}

void print_region(FILE *out, const lo_region *region) {
  fputs("before the nest:\n", out);
  for (int v = 0; v < region->value_count; v++)
    if (region->values[v].block < 0 && region->values[v].op != LO_OP_CONSTANT)
      print_value(out, region, v);
  for (int b = 0; b < region->block_count; b++) {
    const lo_region_block *block = &region->blocks[b];
    fprintf(out, "block %d in loop %d, from", b, block->loop);
    for (int i = 0; i < block->predecessor_count; i++)
      fprintf(out, " %d", block->predecessors[i]);
    fputs(":\n", out);
    for (int v = block->first; v < block->end; v++)
      if (region->values[v].block == b)
        print_value(out, region, v);
    if (block->condition >= 0)
      fprintf(out, "  if x%d to %d, else to %d\n", block->condition, block->successors[0],
              block->successors[1]);
  }
}
