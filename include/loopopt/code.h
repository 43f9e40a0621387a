/* The new nest as a list of instructions on registers, which the adapter turns into the compiler's
   own form.  The first few stand before the original nest, and the others are a function of their
   own.

   An instruction with a SOURCE repeats that value's operation.  Beyond arithmetic there are:
     CONSTANT  the integer CONSTANT in the result's type
     EXTERNAL  SOURCE, a value from outside the nest
     COPY      also the only way to read or set a register that is a variable
     LOAD      from CONSTANT bytes after args[0], like the reference SOURCE or else in a buffer
     STORE     args[1] there
     PREFETCH  a hint that CONSTANT bytes after args[0], which may be any address, are needed soon
     BUFFER    the address of CONSTANT elements of type ELEMENT on the stack
     IF args[0] ... END_IF, taken about CONSTANT times in a hundred; it may have an ELSE
     LOOP ... END_LOOP, which goes round again while args[0], about CONSTANT times
     BREAK     leave the innermost LOOP if args[0], about CONSTANT times in a hundred.  It may stand
               inside IFs.  Of what the loop sets after it, only variables may be used after the
   loop BITS      args[0], which is no truth value, as any scalar or vector of the same total size
     LOWEST    the number of the lowest set bit of args[0], a u64 that is not zero
     REQUIRE   run the original nest instead, unless args[0]
     COMMIT    nothing is required after this, and nothing is stored before it
     OUTPUT    args[0] is the value of PHI number CONSTANT after the nest

   Arithmetic, comparisons and SELECT work lane by lane on vectors, where integers wrap and a truth
   value is a mask.  The amount of a shift may be a scalar.  CONVERT, TO_REAL and TO_INTEGER keep
   the size of a lane.  CONSTANT fills all lanes.  LOAD and STORE take consecutive elements; with a
   mask in args[2] they touch only its lanes, and a load leaves any bits in the others.  Also:
     SPLAT     the scalar args[0] in each lane
     BUILD     the scalar registers LANES, one for each lane
     EXTRACT   lane CONSTANT of args[0]
     SHUFFLE   for each lane, the one numbered in LANES from args[0] followed by args[1]
     WIDEN     half CONSTANT (0 or 1) of the lanes of args[0], converted to twice their size
     NARROW    the lanes of args[0] and then of args[1], converted to half their size
     TO_MASK   the mask of args[0], whose lanes are all ones or zero
     LANE_SET  a u64 with bit N set if lane N of the mask args[0] is true
     ANY, ALL  whether some lane, or every lane, of the mask args[0] is true
   WIDEN and NARROW convert between integers, between reals, or between an integer of four bytes
   and a real of eight.  BUILD, EXTRACT, SHUFFLE, WIDEN and NARROW do not work on masks. */
#ifndef LOOPOPT_CODE_H
#define LOOPOPT_CODE_H

#include <stdio.h>

#include "loopopt/plan.h"

typedef struct lo_instruction {
  lo_op op;
  int result;                /* a register, or -1 */
  int args[LO_MAX_OPERANDS]; /* likewise */
  int64_t constant;
  const lo_value *source;
  const lo_value *at; /* whose place in the source it has, or NULL */
  const lo_type *element;
  const int *lanes;
} lo_instruction;

typedef struct lo_register {
  const lo_type *type;
  bool variable; /* if not, it is set once, before every use */
} lo_register;

typedef struct lo_code {
  lo_instruction *instructions;
  int count;
  int in_caller; /* how many stand before the original nest: at most those before COMMIT */
  lo_register *registers;
  int register_count;
} lo_code;

typedef struct lo_outcome {
  lo_reason reason; /* none if there is code */
  lo_code code;
  lo_choice choice;
} lo_outcome;

/* Validate CHOICE's plan and generate its code.  CORRUPT spoils the plan first, for tests. */
lo_outcome lo_restructure(lo_choice choice, bool corrupt);

/* One instruction a line, numbered, and indented as they nest. */
void lo_print_code(FILE *out, const lo_code *code);

/* Put the outline of the new nest and its run-time tests into REPORT. */
void lo_describe(const lo_outcome *outcome, lo_arena *report_arena, lo_loop_report *report);

#endif
