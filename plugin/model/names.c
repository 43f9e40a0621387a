/* What the dumps of nests and of generated code call operations and types. */
#include "loopopt/region.h"

static const char *const OP_NAMES[LO_OP_COUNT] = {
    [LO_OP_NONE] = "none",
    [LO_OP_CONSTANT] = "constant",
    [LO_OP_EXTERNAL] = "external",
    [LO_OP_PHI] = "phi",
    [LO_OP_LOAD] = "load",
    [LO_OP_STORE] = "store",
    [LO_OP_CONVERT] = "convert",
    [LO_OP_ADD] = "add",
    [LO_OP_SUB] = "sub",
    [LO_OP_MUL] = "mul",
    [LO_OP_NEGATE] = "negate",
    [LO_OP_SHIFT_LEFT] = "shift_left",
    [LO_OP_DIVIDE] = "divide",
    [LO_OP_SQRT] = "sqrt",
    [LO_OP_SHIFT_RIGHT] = "shift_right",
    [LO_OP_TO_REAL] = "to_real",
    [LO_OP_TO_INTEGER] = "to_integer",
    [LO_OP_BITS] = "bits",
    [LO_OP_MIN] = "min",
    [LO_OP_MAX] = "max",
    [LO_OP_AND] = "and",
    [LO_OP_OR] = "or",
    [LO_OP_XOR] = "xor",
    [LO_OP_NOT] = "not",
    [LO_OP_LT] = "lt",
    [LO_OP_LE] = "le",
    [LO_OP_GT] = "gt",
    [LO_OP_GE] = "ge",
    [LO_OP_EQ] = "eq",
    [LO_OP_NE] = "ne",
    [LO_OP_SELECT] = "select",
    [LO_OP_CALL] = "call",
    [LO_OP_OTHER] = "other",
    [LO_OP_INDEX] = "index",
    [LO_OP_TEST] = "test",
    [LO_OP_COPY] = "copy",
    [LO_OP_BUFFER] = "buffer",
    [LO_OP_IF] = "if",
    [LO_OP_ELSE] = "else",
    [LO_OP_END_IF] = "end_if",
    [LO_OP_LOOP] = "loop",
    [LO_OP_END_LOOP] = "end_loop",
    [LO_OP_BREAK] = "break",
    [LO_OP_REQUIRE] = "require",
    [LO_OP_COMMIT] = "commit",
    [LO_OP_OUTPUT] = "output",
    [LO_OP_SPLAT] = "splat",
    [LO_OP_BUILD] = "build",
    [LO_OP_EXTRACT] = "extract",
    [LO_OP_SHUFFLE] = "shuffle",
    [LO_OP_WIDEN] = "widen",
    [LO_OP_NARROW] = "narrow",
    [LO_OP_TO_MASK] = "to_mask",
    [LO_OP_LANE_SET] = "lane_set",
    [LO_OP_PREFETCH] = "prefetch",
    [LO_OP_LOWEST] = "lowest",
    [LO_OP_ANY] = "any",
    [LO_OP_ALL] = "all",
};

const char *lo_op_name(lo_op op) {
  return OP_NAMES[op];
}

void lo_print_type(FILE *out, const lo_type *type) {
  if (type->kind == LO_TYPE_BOOLEAN && type->lanes)
    fprintf(out, "m%d", type->element->bits);
  else if (type->kind == LO_TYPE_BOOLEAN || type->kind == LO_TYPE_POINTER)
    fputs(type->kind == LO_TYPE_BOOLEAN ? "bool" : "ptr", out);
  else
    fprintf(out, "%c%d",
            type->kind == LO_TYPE_REAL ? 'f'
            : type->is_signed          ? 'i'
                                       : 'u',
            type->bits);
  if (type->lanes)
    fprintf(out, "x%d", type->lanes);
}
