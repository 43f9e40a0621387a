/* The operations of regions, nests and generated code. */
#ifndef LOOPOPT_OPS_H
#define LOOPOPT_OPS_H

typedef enum lo_op {
  LO_OP_NONE,
  LO_OP_CONSTANT, /* an integer or a truth value */
  LO_OP_EXTERNAL, /* any other value from outside the nest */
  LO_OP_PHI,
  LO_OP_LOAD,  /* address */
  LO_OP_STORE, /* address, value */
  LO_OP_CONVERT,
  LO_OP_ADD, /* also pointer + bytes */
  LO_OP_SUB, /* also pointer - pointer */
  LO_OP_MUL,
  LO_OP_NEGATE,
  LO_OP_SHIFT_LEFT,
  LO_OP_DIVIDE, /* rounds down when made by us */
  LO_OP_SQRT,
  LO_OP_SHIFT_RIGHT,
  LO_OP_TO_REAL,    /* from an integer */
  LO_OP_TO_INTEGER, /* from a real, rounding towards zero */
  LO_OP_BITS,       /* the same bits as another type of the same size */
  LO_OP_MIN,
  LO_OP_MAX,
  LO_OP_AND,
  LO_OP_OR,
  LO_OP_XOR,
  LO_OP_NOT,
  LO_OP_LT,
  LO_OP_LE,
  LO_OP_GT,
  LO_OP_GE,
  LO_OP_EQ,
  LO_OP_NE,
  LO_OP_SELECT, /* condition, if true, if false */
  LO_OP_CALL,   /* of a function that touches no memory but errno */
  LO_OP_OTHER,

  /* Only in the model. */
  LO_OP_INDEX, /* a polynomial in the counters */
  LO_OP_TEST,  /* whether such a polynomial is >= 0 */

  /* Only in generated code; see code.h. */
  LO_OP_COPY,
  LO_OP_BUFFER,
  LO_OP_IF,
  LO_OP_ELSE,
  LO_OP_END_IF,
  LO_OP_LOOP,
  LO_OP_END_LOOP,
  LO_OP_BREAK,
  LO_OP_REQUIRE,
  LO_OP_COMMIT,
  LO_OP_OUTPUT,
  LO_OP_PREFETCH,
  LO_OP_SPLAT,
  LO_OP_BUILD,
  LO_OP_EXTRACT,
  LO_OP_SHUFFLE,
  LO_OP_WIDEN,
  LO_OP_NARROW,
  LO_OP_TO_MASK,
  LO_OP_LANE_SET,
  LO_OP_LOWEST,
  LO_OP_ANY,
  LO_OP_ALL
} lo_op;

enum { LO_OP_COUNT = LO_OP_ALL + 1 };

#endif
