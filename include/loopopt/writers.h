/* The forms in which a report reaches the user. */
#ifndef LOOPOPT_WRITERS_H
#define LOOPOPT_WRITERS_H

#include <stdio.h>

#include "loopopt/report.h"

typedef struct lo_note {
  lo_position position;
  const char *text;
} lo_note;

typedef struct lo_notes {
  lo_note *items;
  int count;
} lo_notes;

typedef struct lo_note_level {
  bool missed;  /* only about loops that are not wholly vectorized */
  bool verbose; /* every loop, dependence and run-time test */
} lo_note_level;

/* The notes about loop INDEX of FUNCTION, which may be none.  The first is its outcome. */
lo_notes lo_explain_loop(lo_arena *arena, const lo_function_report *function, int index,
                         lo_note_level level);
/* What became of LOOP. */
const char *lo_word_outcome(lo_arena *arena, const lo_loop_report *loop);
/* Its reason with the particulars, or NULL. */
const char *lo_word_reason(lo_arena *arena, const lo_loop_report *loop);
/* Its outcome and its verdict in one line. */
const char *lo_summarize_loop(lo_arena *arena, const lo_loop_report *loop);
/* Whether LOOP belongs in report=missed. */
bool lo_loop_is_missed(const lo_loop_report *loop);

void lo_write_listing(FILE *out, const lo_function_report *function, const lo_loop_report *loop);
void lo_write_stats(FILE *out, const lo_unit_report *unit);
void lo_write_json(FILE *out, const lo_unit_report *unit);
/* One cluster for each analysed loop. */
void lo_write_dependence_graph(lo_arena *arena, FILE *out, const lo_function_report *function);

/* The source lines around an expression, and where in them the compiler says it is. */
typedef struct lo_excerpt {
  const char *text;
  size_t start, caret, end; /* offsets; START == END where only the caret is known */
} lo_excerpt;

/* Each gives one line of the user's own text, or NULL if the excerpt holds no such thing.  A
   reference is the expression or, in an assignment, its left side. */
const char *lo_quote_reference(lo_arena *arena, lo_excerpt excerpt);
const char *lo_quote_statement(lo_arena *arena, lo_excerpt excerpt);
const char *lo_quote_loop(lo_arena *arena, lo_excerpt excerpt);
/* The `for` or `while` whose parentheses hold the caret, or NULL. */
const char *lo_find_loop_keyword(lo_excerpt excerpt);

#endif
