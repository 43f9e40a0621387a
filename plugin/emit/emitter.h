/* What the parts of the code generator share. */
#ifndef LOOPOPT_EMITTER_H
#define LOOPOPT_EMITTER_H

#include "loopopt/code.h"

enum { LO_MAX_INSTRUCTIONS = 12000 };

/* Guesses for the compiler's choice of registers and layout: percentages, and counts of trips. */
enum { LO_LIKELY = 90, LO_EVEN = 50, LO_UNLIKELY = 1 };
enum { LO_FEW_TRIPS = 2, LO_SOME_TRIPS = 4, LO_MANY_TRIPS = 32 };

typedef struct lo_stream {
  lo_instruction *items;
  int count;
} lo_stream;

typedef struct lo_register_facts {
  bool varies;   /* it is set inside the innermost loop being emitted */
  int zeroed_by; /* it is zero when this truth value is false, or -1 */
  bool is_constant;
  int64_t constant;
  /* A wide register is in no instruction.  It stands for a value in each lane of a vector loop,
     and has one of these two lists of registers. */
  const int *vectors, *lanes;
} lo_register_facts;

typedef struct lo_spill_buffer {
  int slot, bytes, pointer;
} lo_spill_buffer;

/* An operation goes into OUTSIDE unless an operand varies, which hoists invariants as a matter of
   course.  Equal operations are made once, as long as the first is in scope. */
typedef struct lo_emitter {
  lo_arena *arena;
  const lo_nest *nest;
  const lo_storage *storage;
  const struct lo_schedule *schedule; /* once it has been validated */
  lo_code code;
  lo_register_facts *facts;
  lo_stream setup, outside, inside;
  lo_stream known;              /* the operations in scope */
  int symbols[LO_SYMBOL_COUNT]; /* the register of each, or -1 */
  int symbol_count;             /* scratch symbols in use */
  int *ahead;              /* for each value of the region, its register before the nest, or -1 */
  int *homes;              /* for each variable, its register or its buffer's, or -1 */
  int lanes, vector_bytes; /* of the vector loop being emitted, or 0 */
  int first_wide;          /* no earlier register is one of its wide ones */
  const lo_type **vector_types;
  int vector_type_count;
  lo_spill_buffer *spill_buffers;
  int spill_buffer_count;
  bool failed;
} lo_emitter;

/* One run of a statement, with the counters in terms of the emitter's symbols. */
typedef struct lo_call {
  int statement;
  const lo_poly *counters[LO_MAX_LOOPS];
} lo_call;

typedef struct lo_scope_mark {
  int known, symbols;
} lo_scope_mark;

typedef struct lo_counted_loop {
  int symbol, variable, upper, step;
  lo_scope_mark scope;
} lo_counted_loop;

/* emitter.c */
void lo_start_emitter(lo_emitter *e, const lo_choice *choice);
int lo_new_register(lo_emitter *e, const lo_type *type, bool variable);
lo_instruction lo_instruction_of(lo_op op, int a, int b);
/* Append to STREAM.  With a TYPE, give it a result and return that. */
int lo_append(lo_emitter *e, lo_stream *stream, lo_instruction instruction, const lo_type *type);
void lo_assign(lo_emitter *e, lo_stream *stream, int to, int from);
/* An operation with no effect but its result. */
int lo_pure(lo_emitter *e, lo_instruction instruction, const lo_type *type);
/* The type is that of A, or the truth type for a comparison. */
int lo_binary(lo_emitter *e, lo_op op, int a, int b);
/* INSTRUCTION if WHEN holds (or is -1), and otherwise zero. */
int lo_append_if(lo_emitter *e, lo_stream *stream, int when, lo_instruction instruction,
                 const lo_type *type);
/* A new variable that is FIRST for now, and the value that a variable has at the end of STREAM. */
int lo_variable(lo_emitter *e, lo_stream *stream, int first);
int lo_value_of(lo_emitter *e, lo_stream *stream, int variable);
lo_instruction lo_control(lo_op op, int condition, int guess);
int lo_constant(lo_emitter *e, const lo_type *type, int64_t value);
int lo_convert(lo_emitter *e, const lo_type *type, int a);
int lo_select(lo_emitter *e, int condition, int yes, int no);
int lo_evaluate(lo_emitter *e, const lo_type *type, const lo_poly *poly);
/* The register that will hold a parameter, or a value of the region, ahead of the nest. */
int lo_symbol_register(lo_emitter *e, int symbol);
int lo_value_ahead(lo_emitter *e, int value);
int lo_add_to_pointer(lo_emitter *e, int pointer, const lo_poly *bytes);
/* The pointer at OFFSET in the table of ARRAY's rows, which nothing in the nest changes. */
int lo_row_pointer(lo_emitter *e, const lo_array *array, const lo_poly *offset);
/* A scratch symbol for REGISTER, as a polynomial. */
const lo_poly *lo_bind(lo_emitter *e, int reg);
/* End the innermost loop's instructions, which go after those that were hoisted out of it. */
void lo_flush_inside(lo_emitter *e);
/* Begin a vector loop or, with zeros, end it. */
void lo_use_lanes(lo_emitter *e, int lanes, int vector_bytes);
lo_scope_mark lo_open_scope(const lo_emitter *e);
void lo_close_scope(lo_emitter *e, lo_scope_mark mark);
lo_scope_mark lo_open_if(lo_emitter *e, int condition);
void lo_close_if(lo_emitter *e, lo_scope_mark mark);
/* The same inside the innermost loop; with GUESS as for lo_control. */
lo_scope_mark lo_open_inner_if(lo_emitter *e, int condition, int guess);
void lo_open_inner_else(lo_emitter *e, lo_scope_mark mark);
void lo_close_inner_if(lo_emitter *e, lo_scope_mark mark);
/* Open a loop from LOWER to UPPER whose counter is a new scratch symbol.  Its head goes into HEAD.
 */
lo_counted_loop lo_open_loop(lo_emitter *e, lo_stream *head, lo_instruction loop, int lower,
                             int upper, int step);
void lo_close_loop(lo_emitter *e, const lo_counted_loop *loop);
/* Likewise from 0 to before the register COUNT, which is positive, in about TRIPS steps of STEP. */
lo_counted_loop lo_open_count(lo_emitter *e, lo_stream *head, int count, int step, int trips);
void lo_close_count(lo_emitter *e, const lo_counted_loop *loop);

/* kernel.c.  CALLS speak of the scratch symbol that the next loop will get.  With LOWER NULL they
   run once. */
void lo_emit_kernel(lo_emitter *e, const lo_kernel_part *part, const lo_call *calls, int count,
                    const lo_poly *lower, const lo_poly *upper);

/* register_block.c.  FIRST and LAST have the counters around the block, and the ends of its own. */
void lo_emit_block(lo_emitter *e, const lo_kernel_part *part, const lo_call *first,
                   const lo_call *last);

/* overlap_test.c: require that the arrays are apart, where that is not known.  BUDGET is a register
   with the number of rows of tables that the tests may visit, or -1.  False if there are too many.
 */
bool lo_require_apart(lo_emitter *e, int budget);

/* index_range.c: registers for the least and the greatest element that the loop reads at INDEX. */
void lo_find_index_range(lo_emitter *e, const lo_access *index, int *extremes);

/* runtime_test.c: put the test and the set-up before what has been emitted, and finish the code. */
bool lo_finish_code(lo_emitter *e, const lo_size_tests *sizes);

/* isl_*.c: validate CHOICE and emit its loops, given FACTS about the parameters. */
lo_reason lo_validate_and_emit(lo_emitter *e, const lo_choice *choice, lo_domain facts);

#endif
