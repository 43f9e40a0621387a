/* What the phases of the lifter share.  lift.c says what each does.  A file calls only those
   that are listed before it here. */
#ifndef LOOPOPT_LIFTER_H
#define LOOPOPT_LIFTER_H

#include "loopopt/nest.h"

/* An integer equals POLY modulo 2^bits; a pointer is POLY bytes after the value BASE.  Either
   holds only once lo_require has accepted the value. */
typedef struct lo_form {
  const lo_poly *poly; /* NULL if there is none */
  int base;            /* -1 for an integer, or where none is known */
  bool exact;          /* equal, not only congruent */
} lo_form;

typedef enum lo_phi_kind { LO_PHI_UNKNOWN, LO_PHI_INDUCTION, LO_PHI_OTHER } lo_phi_kind;

/* A comparison as DIFFERENCE >= 0, = 0 or != 0. */
typedef struct lo_comparison {
  const lo_poly *difference; /* NULL if it is not affine */
  lo_op op;                  /* GE, EQ or NE */
} lo_comparison;

/* That all of BOUNDS hold; or, if NEGATED, that some does not. */
typedef struct lo_conjunction {
  lo_domain bounds; /* empty if there is none */
  bool negated;
} lo_conjunction;

/* The last scratch symbols stand for choices, and the others for PHIs. */
enum { LO_MAX_CHOICES = 64, LO_FIRST_CHOICE = LO_SYMBOL_COUNT - LO_MAX_CHOICES };

/* YES where TEST >= 0, or where the value CONDITION is true, and otherwise NO. */
typedef struct lo_form_choice {
  const lo_poly *test, *yes, *no;
  int condition;     /* -1 if there is a test */
  lo_loop_set loops; /* those that it changes in */
} lo_form_choice;

enum { LO_MAX_CASE_GUARDS = 2 };

/* What a polynomial with choices is where TESTS and GUARDS hold. */
typedef struct lo_case {
  const lo_poly *poly;
  lo_domain domain, tests; /* DOMAIN is what TESTS leave of the whole */
  lo_guard guards[LO_MAX_CASE_GUARDS];
  int guard_count;
} lo_case;

typedef struct lo_case_list {
  lo_case *items;
  int count;
} lo_case_list;

/* What one attempt at lifting may do. */
typedef enum lo_way {
  LO_WAY_ROWS = 1,         /* take pointers loaded from a table for the rows of an array */
  LO_WAY_CONJUNCTIONS = 2, /* take a condition apart into several bounds */
  LO_WAY_CHOICES = 4,      /* see choices.c */
  LO_WAY_FLAGS = 8         /* make a parameter of an invariant condition, and of what it selects */
} lo_way;

typedef struct lo_value_state {
  lo_form form;
  bool opaque;    /* the form is a parameter of its own, not made from the operands' forms */
  bool invariant; /* it can be computed ahead of the nest */
  bool stale;     /* ... from a load that a store may precede, or that has a twin */
  bool is_row;    /* a pointer loaded from a table that a loop walks through */
  bool required;
  bool has_cases; /* a pointer from which some access is taken case by case */
  int visit;
  int after; /* an invariant load: the assumptions made before it */
  /* A truth value has at most one of these. */
  lo_comparison comparison;
  lo_conjunction conjunction;
  lo_comparison by_cases; /* one whose difference holds choices */

  /* These last from one sweep to the next. */
  int symbol;          /* its parameter or scratch symbol, or 0 */
  lo_phi_kind phi;     /* a header's PHI */
  const lo_poly *step; /* an induction variable's */
  bool inexact;        /* an induction variable whose step may wrap */
  bool varies;         /* a load of a place that the nest stores to */
  int twin;            /* a load that refreshes this value from outside, or -1 */
} lo_value_state;

typedef struct lo_block_state {
  bool reached;
  bool always;    /* runs in every iteration of every loop around it */
  bool taken[2];  /* whether each successor can follow */
  bool branches;  /* the truth tables tell its successors apart */
  lo_paths truth; /* ... and this says when the first is taken */
  lo_paths paths; /* within its loop */
  lo_domain domain;
  bool affine; /* the domain says all that the paths do */
} lo_block_state;

/* A variable of the truth tables: an affine comparison, or else the value CONDITION. */
typedef struct lo_atom {
  lo_comparison comparison;
  int condition;
} lo_atom;

typedef struct lo_loop_state {
  lo_atom atoms[LO_MAX_CONDITIONS];
  int atom_count;
  lo_domain lower_bounds, upper_bounds; /* on its counter */
  const lo_poly *shift;                 /* what is taken off that, or NULL */
  bool stale;                           /* all that it computes is, once it has been left */
} lo_loop_state;

typedef struct lo_lifter {
  lo_arena *arena;
  const lo_region *region;
  lo_nest *nest;
  lo_node *body; /* every operation once, in the order of the source; statements are cut from it */
  int body_count;
  lo_value_state *values;
  lo_block_state *blocks;
  lo_loop_state *loops;
  int scratch[LO_FIRST_CHOICE - LO_FIRST_SCRATCH]; /* the PHI that each scratch symbol stands for */
  int scratch_count;
  lo_form_choice choices[LO_MAX_CHOICES];
  int choice_count;
  /* Sets of lo_way: those allowed, those that may be why the attempt fails, and those that show in
     the nest. */
  unsigned ways, tried, used;
  const bool *units; /* for each value, whether it is assumed to be 1; or NULL */
  bool *avoided;     /* for each block, whether it is barred or may lead to one that is */
  bool flags_open;   /* all that can be learnt without flags has been */
  int flag_count, outermost_flag_count;
  lo_domain known;  /* of the parameters, by their types and definitions */
  lo_domain wishes; /* that each loop with invariant bounds runs */
  bool settled;     /* the last sweep changed nothing, so assumptions are recorded */
  bool changed;
  lo_loop_set untested; /* loops whose bounds cannot be tested before their bodies' loads */
  bool stale_guard;     /* a branch was decided by a stale value */
  bool stale_test;      /* a stale comparison has been taken for an affine one */
  int visit;
  int *stack;
  int *required, required_count; /* the values that lo_require has accepted, in that order */
  lo_refusal refusal;
} lo_lifter;

/* What to go back to when an attempt fails. */
typedef struct lo_mark {
  int assumptions, in_range, required, early_loads;
  lo_domain facts;
} lo_mark;

/* choices.c.  Those that make a choice give NULL if they cannot. */
bool lo_has_choices(const lo_poly *poly);
/* Whether POLY exists and holds no scratch symbols but choices; linear, if it holds none. */
bool lo_is_linear_by_cases(const lo_poly *poly);
/* The loops in which the choices in POLY change. */
lo_loop_set lo_hidden_loops(const lo_lifter *l, const lo_poly *poly);
const lo_poly *lo_choose_by_sign(lo_lifter *l, const lo_poly *test, const lo_poly *yes,
                                 const lo_poly *no);
const lo_poly *lo_choose_by_value(lo_lifter *l, int condition, const lo_poly *yes,
                                  const lo_poly *no);
/* TABLE, which is overwritten, has a polynomial or NULL for each row of LOOP's truth tables. */
const lo_poly *lo_choose_by_paths(lo_lifter *l, int loop, const lo_poly **table);
/* Linear cases that divide DOMAIN between them; none if there would be too many. */
lo_case_list lo_find_cases(const lo_lifter *l, const lo_poly *poly, lo_domain domain);
/* Affine bounds that, in DOMAIN, all hold just where BOUND >= 0; none if there are no such. */
lo_domain lo_as_conjunction(const lo_lifter *l, const lo_poly *bound, lo_domain domain);

/* assume.c */
lo_mark lo_mark_assumptions(const lo_lifter *l);
void lo_undo_assumptions(lo_lifter *l, lo_mark mark);
/* See that BOUND >= 0 throughout DOMAIN, by proof or by a run-time test.  False if it cannot. */
bool lo_assume(lo_lifter *l, const lo_poly *bound, lo_domain domain);
/* A bound of POLY in DOMAIN that holds no counter, from below (SIGN -1) or above (1), or NULL. */
const lo_poly *lo_extreme(lo_lifter *l, const lo_poly *poly, lo_domain domain, int sign);
/* Add POLY to a list of which the least (SIGN -1) or the greatest (1) matters. */
void lo_keep_extreme(lo_arena *arena, lo_poly_list *list, const lo_poly *poly, int sign);
/* Have the run-time test keep POLY well inside the index type.  False if it cannot. */
bool lo_keep_in_range(lo_lifter *l, const lo_poly *poly, lo_domain domain);
/* Assume what the form of VALUE rests on, or nothing and return false. */
bool lo_require(lo_lifter *l, int value);
/* The same, and that it is equal to its form, not only congruent, throughout DOMAIN. */
bool lo_require_exact(lo_lifter *l, int value, lo_domain domain);

/* An access, and where it is made. */
typedef struct lo_use {
  lo_access *access;
  lo_domain domain;
} lo_use;

typedef struct lo_use_list {
  lo_use *items;
  int count;
} lo_use_list;

/* rows.c */
bool lo_loads_row(const lo_lifter *l, int value);
lo_access *lo_add_row_access(lo_lifter *l, const lo_value *source, lo_form form);
/* Bound ARRAY and give its accesses their subscripts, or refuse the nest. */
void lo_shape_rows(lo_lifter *l, lo_array *array, lo_use_list uses);

/* subscripts.c */
void lo_find_subscripts(lo_lifter *l, lo_array *array, lo_use_list all);
/* Whether no address is computed from data. */
bool lo_all_affine(lo_use_list uses);

/* tables.c: truth tables */
lo_paths lo_constant_paths(bool truth);
lo_paths lo_atom_paths(int atom, bool truth);
lo_paths lo_paths_not(lo_paths a);
lo_paths lo_paths_and(lo_paths a, lo_paths b);
lo_paths lo_paths_or(lo_paths a, lo_paths b);
bool lo_paths_equal(const lo_paths *a, const lo_paths *b);
bool lo_paths_all(const lo_paths *paths);
bool lo_paths_meet(const lo_paths *a, lo_paths b);
/* When the edge from FROM to TO is taken, within the loop of TO. */
lo_paths lo_edge_paths(const lo_lifter *l, int from, int to);

/* forms.c */
void lo_find_form(lo_lifter *l, int value);
void lo_find_loop_staleness(lo_lifter *l, int loop);
/* The form of VALUE as the block TO sees it when entered from FROM. */
lo_form lo_form_along(lo_lifter *l, int value, int from, int to);
const lo_poly *lo_parameter_poly(lo_lifter *l, lo_parameter parameter);
/* A - B for two integers or two pointers. */
const lo_poly *lo_difference(lo_lifter *l, lo_form a, lo_form b);

/* strides.c */
/* For each value of the region, whether it is a stride that is likely to be 1; NULL if none is. */
const bool *lo_guess_unit_strides(const lo_nest *nest);
void lo_assume_unit_stride(lo_lifter *l, int value);

/* conditions.c */
void lo_find_comparison(lo_lifter *l, int value);
/* Whether VALUE is a condition that could be a flag. */
bool lo_could_be_flag(lo_lifter *l, int value);
/* Make VALUE, which BLOCK asks for, the test of a parameter if it can be. */
void lo_try_flag(lo_lifter *l, int value, int block);
/* Have the run-time test show that GUARD does not hold in BLOCK.  False if it cannot. */
bool lo_assume_not_taken(lo_lifter *l, int block, lo_guard guard);

/* paths.c */
void lo_reach_block(lo_lifter *l, int block);
void lo_follow_branch(lo_lifter *l, int block);
/* Avoid the blocks that still lead to one that is avoided, and say whether there were any. */
bool lo_avoid_more_blocks(lo_lifter *l);

/* induction.c */
void lo_guess_reloads(lo_lifter *l);
void lo_enter_loop(lo_lifter *l, int loop);
void lo_find_trip_count(lo_lifter *l, int loop);
void lo_leave_loop(lo_lifter *l, int loop);
/* POLY with the PHIs that lag behind an index resolved: in ITERATION (0 or 1) of LOOP, or in all
   later ones (2).  NULL if that cannot be done. */
const lo_poly *lo_resolve_lag(lo_lifter *l, const lo_poly *poly, int loop, int iteration);

/* windows.c */
/* Make the loops over sliding windows count from their starts, and say whether there were any. */
bool lo_follow_windows(lo_lifter *l);
/* Replace the bounds of LOOP that hold choices by affine ones. */
void lo_loosen_bounds(lo_lifter *l, int loop);

/* arrays.c */
/* An access at FORM by the load or store SOURCE. */
lo_access *lo_add_access(lo_lifter *l, const lo_value *source, lo_form form);
void lo_shape_arrays(lo_lifter *l);

/* body.c */
void lo_build_body(lo_lifter *l);

/* unpromote.c */
void lo_unpromote(lo_lifter *l);

/* statements.c: give the nest its statements.  False if there would be too many. */
bool lo_divide_body(lo_lifter *l);
/* Take out of each statement's domain what it would leave as it is. */
void lo_trim_statements(lo_lifter *l);

static inline void lo_refuse(lo_lifter *l, lo_reason reason, int loop) {
  if (!l->refusal.reason)
    l->refusal = (lo_refusal){reason, loop};
}

static inline int lo_loop_of(const lo_lifter *l, int value) {
  int block = l->region->values[value].block;
  return block < 0 ? -1 : l->region->blocks[block].loop;
}

/* Whether VALUE is a condition that affine bounds say all about. */
static inline bool lo_is_test(const lo_lifter *l, int value) {
  return l->values[value].comparison.difference || l->values[value].conjunction.bounds.count;
}

/* Whether this sweep may make flags.  Asking is what makes a later one do so. */
static inline bool lo_may_use_flags(lo_lifter *l) {
  l->tried |= l->ways & LO_WAY_FLAGS;
  return l->flags_open;
}

static inline bool lo_compares_operands(const lo_value *v) {
  return v->op == LO_OP_MIN || v->op == LO_OP_MAX || v->meaning == LO_MEANS_ABSOLUTE;
}

static inline bool lo_is_in_row(const lo_lifter *l, lo_form form) {
  return form.base >= 0 && l->values[form.base].is_row;
}

static inline lo_domain lo_domain_of(const lo_lifter *l, int value) {
  int block = l->region->values[value].block;
  return block < 0 ? (lo_domain){0} : l->blocks[block].domain;
}

static inline bool lo_is_header(const lo_lifter *l, int block) {
  int loop = block < 0 ? -1 : l->region->blocks[block].loop;
  return loop >= 0 && l->region->loops[loop].header == block;
}

static inline bool lo_edge_is_live(const lo_lifter *l, int from, int to) {
  const int *successors = l->region->blocks[from].successors;
  return l->blocks[from].reached && ((successors[0] == to && l->blocks[from].taken[0]) ||
                                     (successors[1] == to && l->blocks[from].taken[1]));
}

/* The loop that the edge from FROM to TO leaves, or -1. */
static inline int lo_loop_left(const lo_lifter *l, int from, int to) {
  int loop = from < 0 ? -1 : l->region->blocks[from].loop;
  return loop >= 0 && to > l->region->loops[loop].latch ? loop : -1;
}

#endif
