/* Values that differ from lane to lane of a vector loop.

   The loop runs `lanes` iterations in step.  A value is uniform, and then an ordinary register, or
   wide.  A wide value fills one vector if it has the loop's narrowest type, and several if it has a
   wider one, so that no vector is ever partly used.  What the target cannot do in vectors is done
   lane by lane, and its result is a list of scalars.  Each function takes values in any form. */
#ifndef LOOPOPT_WIDE_H
#define LOOPOPT_WIDE_H

#include "emitter.h"

enum { LO_MAX_VECTOR_LANES = LO_MOST_VECTOR_BYTES };

static inline bool lo_is_wide(const lo_emitter *e, int reg) {
  return reg >= 0 && (e->facts[reg].vectors || e->facts[reg].lanes);
}

static inline bool lo_has_masks(const lo_emitter *e, int truth) {
  return truth >= 0 && e->facts[truth].vectors;
}

/* wide.c */
/* Whether values of TYPE can be held in the loop's vectors. */
bool lo_fills_vectors(const lo_emitter *e, const lo_type *type);
const lo_type *lo_integer_type(const lo_emitter *e, int size, bool is_signed);
/* The vector that holds values of TYPE as numbers, and the mask that selects SIZE bytes a lane. */
const lo_type *lo_vector_type(lo_emitter *e, const lo_type *type);
const lo_type *lo_mask_type(lo_emitter *e, int size);
int lo_vector_count(const lo_emitter *e, const lo_type *vector);

/* The wide value of TYPE that these registers make up.  A truth value's vectors are masks. */
int lo_of_vectors(lo_emitter *e, const lo_type *type, const int *vectors);
int lo_of_lanes(lo_emitter *e, const lo_type *type, const int *lanes);
const int *lo_vectors(lo_emitter *e, int value);
const int *lo_masks(lo_emitter *e, int value, int size);
int lo_lane(lo_emitter *e, int value, int lane);

/* VECTORS with their lanes converted to the type TO: by OP if that is as wide, else to twice or
   half the size. */
const int *lo_convert_vectors(lo_emitter *e, lo_op op, const int *vectors, const lo_type *to);
/* The same between integers of any two sizes. */
const int *lo_resize_vectors(lo_emitter *e, const int *vectors, const lo_type *to);
int lo_shuffle(lo_emitter *e, int a, int b, const int *lanes);
/* Variables that are FIRST for now; their values at the end of STREAM; and an assignment to them.
 */
const int *lo_wide_variable(lo_emitter *e, lo_stream *stream, int first);
int lo_wide_value_of(lo_emitter *e, lo_stream *stream, const int *variables, const lo_type *type);
void lo_wide_assign(lo_emitter *e, lo_stream *stream, const int *variables, int value);
/* Whether some lane of the truth value is true. */
int lo_any_lane(lo_emitter *e, int value);

/* lanes.c.  A truth value must have masks. */
enum { LO_SET_LANES = 64 };
int lo_all_lanes(lo_emitter *e, int value);
/* A u64 with a bit for each of LO_SET_LANES lanes from FIRST on. */
int lo_lane_set(lo_emitter *e, int value, int first);
/* A wide value of TYPE in a buffer, until another is put in the same SLOT. */
typedef struct lo_spill {
  const lo_type *type, *element;
  int pointer;
} lo_spill;
lo_spill lo_spill_lanes(lo_emitter *e, int value, int slot);
/* LANE and COUNT are registers. */
int lo_spilled_lane(lo_emitter *e, lo_spill spill, int lane);
int lo_add_elements(lo_emitter *e, int pointer, int count, int size);

/* widen.c */
/* An operation with no effect but its result, which is wide if an operand is. */
int lo_widened(lo_emitter *e, lo_instruction instruction, const lo_type *type);
int lo_wide_select(lo_emitter *e, int condition, int yes, int no);
/* The operation for each lane in turn; if WHEN is not -1, only for those in which that holds. */
int lo_by_lanes(lo_emitter *e, lo_instruction instruction, const lo_type *type, int when);
/* A call for the lanes in which WHEN holds, behind one test for whether there are any. */
int lo_call_where(lo_emitter *e, lo_instruction call, const lo_type *type, int when);
/* FIRST, and STEP more in each further lane.  Both are integers that wrap. */
int lo_progression(lo_emitter *e, int first, int step, bool by_lanes);
/* Partial results of the reduction OP that combine to the scalar VALUE; and their combination. */
int lo_split_partials(lo_emitter *e, lo_op op, int value);
int lo_combine_partials(lo_emitter *e, lo_op op, int partials);
/* The least lane of VALUE if OP is LO_OP_LT, and the greatest if it is LO_OP_GT.  None is a NaN. */
static inline int lo_extreme_lane(lo_emitter *e, lo_op op, int value) {
  return lo_combine_partials(e, op, value);
}

#endif
