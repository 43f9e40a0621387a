/* The rewrites, and the steps that they share. */
#ifndef LOOPOPT_REWRITES_H
#define LOOPOPT_REWRITES_H

#include "loopopt/rewrite.h"

/* edit.c.  A nest that is changed comes from lo_nest_copy. */

/* The nodes of statement S, which no other nest shares any more. */
lo_node *lo_own_nodes(lo_nest *nest, int s);
/* Make STATEMENT number AT.  False if the nest is full. */
bool lo_insert_statement(lo_nest *nest, int at, lo_statement statement);
void lo_remove_statements(lo_nest *nest, lo_statement_set removed);
/* The statement VARIABLE = LOAD, where LOAD has no inputs. */
lo_statement lo_copying_statement(const lo_nest *nest, const lo_access *variable, lo_node load,
                                  int loop, lo_domain domain);
/* Make node N of statement S a load of PLACE, which holds the same value. */
void lo_read_instead(lo_nest *nest, int s, int n, const lo_access *place);
/* ACCESS as it is when LOOP's counter is COUNT. */
lo_access *lo_access_at(const lo_nest *nest, const lo_access *access, int loop,
                        const lo_poly *count);

/* arms.c: in LOOP, wherever it applies. */
void lo_join_arms(lo_nest *nest, int loop);

/* recount.c */

typedef struct lo_recounting {
  lo_arena *arena;
  const lo_poly *counts[LO_MAX_LOOPS]; /* each old counter in the new ones; NULL if it stays */
  lo_domain added;                     /* bounds that every domain gains */
  lo_domain last[2];                   /* the latest domain, before and after */
  bool failed;                         /* something overflowed */
} lo_recounting;

lo_domain lo_recounted_domain(lo_recounting *change, lo_domain domain);
/* The subscripts of variables stay as they are: they only tell one iteration from another. */
void lo_recount_statement(lo_recounting *change, lo_nest *nest, int s);

/* extract.c */

/* Whether node N of statement S reads a temporary: a variable that is fresh in each iteration of
   the statement's loop, and is set once. */
bool lo_reads_temporary(const lo_nest *nest, int s, int n);
/* Give node N of statement S a statement and a temporary of its own.  S becomes S + 1, and its
   nodes keep their numbers.  False if the nest is full. */
bool lo_extract_value(lo_nest *nest, int s, int n);

/* For each node of each statement, whether it is chosen. */
typedef struct lo_node_marks {
  bool *of[LO_MAX_STATEMENTS];
} lo_node_marks;

void lo_mark_node(const lo_nest *nest, lo_node_marks *marks, int s, int n);
/* NEST with each marked node extracted; NULL if none needs it, or they are too many. */
lo_nest *lo_extract_values(const lo_nest *nest, const lo_node_marks *marks);

/* One file each. */
lo_nest *lo_recompute_values(const lo_rewrite_input *in);
lo_nest *lo_split_loads(const lo_rewrite_input *in);
lo_nest *lo_split_work(const lo_rewrite_input *in);
lo_nest *lo_sink_statements(const lo_rewrite_input *in);
lo_nest *lo_forward_stores(const lo_rewrite_input *in);
lo_nest *lo_reroll_loops(const lo_rewrite_input *in);
lo_nest *lo_narrow_integers(const lo_rewrite_input *in);
lo_nest *lo_bound_indexed_arrays(const lo_rewrite_input *in);
lo_nest *lo_pack_panels(const lo_rewrite_input *in);
lo_nest *lo_promote_elements(const lo_rewrite_input *in);

#endif
