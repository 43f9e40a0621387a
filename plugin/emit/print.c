/* Generated code as text.  A variable is written v12, and any other register r12.

         41  loop
         42    r17 = copy i64 v12
         43    r18 = load f32x8 [r16 + 32] 'b'
         44    store [r15] r18 if r14 'a'
         45  end_loop r21 */
#include <inttypes.h>

#include "loopopt/code.h"

static void print_register(FILE *out, const lo_code *code, const char *before, int reg) {
  fprintf(out, "%s%c%d", before, code->registers[reg].variable ? 'v' : 'r', reg);
}

static void print_access(FILE *out, const lo_code *code, const lo_instruction *in) {
  print_register(out, code, " [", in->args[0]);
  if (in->constant)
    fprintf(out, " %c %" PRIdMAX, in->constant < 0 ? '-' : '+', imaxabs(in->constant));
  fputc(']', out);
  if (in->args[1] >= 0)
    print_register(out, code, " ", in->args[1]);
  if (in->args[2] >= 0)
    print_register(out, code, " if ", in->args[2]);
}

static void print_lanes(FILE *out, const lo_code *code, const lo_instruction *in) {
  for (int i = 0; i < code->registers[in->result].type->lanes; i++)
    if (in->op == LO_OP_BUILD)
      print_register(out, code, i ? " " : " <", in->lanes[i]);
    else
      fprintf(out, "%s%d", i ? " " : " <", in->lanes[i]);
  fputc('>', out);
}

static bool has_constant(const lo_instruction *in) {
  return in->constant || in->op == LO_OP_CONSTANT || in->op == LO_OP_OUTPUT ||
         in->op == LO_OP_EXTRACT || in->op == LO_OP_WIDEN;
}

static void print_operands(FILE *out, const lo_code *code, const lo_instruction *in) {
  for (int i = 0; i < LO_MAX_OPERANDS; i++)
    if (in->args[i] >= 0)
      print_register(out, code, " ", in->args[i]);
  if (has_constant(in))
    fprintf(out, " #%" PRId64, in->constant);
  if (in->op == LO_OP_EXTERNAL && in->source->op == LO_OP_CONSTANT)
    fprintf(out, " #%" PRId64, in->source->constant);
  if (in->op == LO_OP_BUFFER) {
    fputs(" of ", out);
    lo_print_type(out, in->element);
  }
  if (in->op == LO_OP_BUILD || in->op == LO_OP_SHUFFLE)
    print_lanes(out, code, in);
}

static void print_instruction(FILE *out, const lo_code *code, const lo_instruction *in) {
  if (in->result >= 0) {
    print_register(out, code, "", in->result);
    fprintf(out, " = %s ", lo_op_name(in->op));
    lo_print_type(out, code->registers[in->result].type);
  } else {
    fputs(lo_op_name(in->op), out);
  }
  if (in->op == LO_OP_LOAD || in->op == LO_OP_STORE)
    print_access(out, code, in);
  else
    print_operands(out, code, in);
  if (in->source && in->source->name)
    fprintf(out, " '%s'", in->source->name);
  fputc('\n', out);
}

void lo_print_code(FILE *out, const lo_code *code) {
  for (int i = 0, depth = 0; i < code->count; i++) {
    const lo_instruction *in = &code->instructions[i];
    if (in->op == LO_OP_NONE)
      continue;
    depth -= in->op == LO_OP_ELSE || in->op == LO_OP_END_IF || in->op == LO_OP_END_LOOP;
    fprintf(out, "%5d  %*s", i, 2 * depth, "");
    print_instruction(out, code, in);
    depth += in->op == LO_OP_ELSE || in->op == LO_OP_IF || in->op == LO_OP_LOOP;
  }
}
