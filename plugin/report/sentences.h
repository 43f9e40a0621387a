/* Sentences about a loop's statements, its dependences and what was changed in it. */
#ifndef LOOPOPT_SENTENCES_H
#define LOOPOPT_SENTENCES_H

#include "loopopt/writers.h"

/* Longer lists are cut short; the JSON report has them whole. */
enum { LO_MAX_NAMES = 12 };

/* "the 'i' loop". */
const char *lo_loop_name(lo_arena *arena, const lo_loop_report *loop);
/* Of an analysed loop: how many statements can be vectorized, and in which order; or what an outer
   loop carries. */
const char *lo_verdict_text(lo_arena *arena, const lo_loop_report *loop);
/* Unless WORDED, the reason is only named. */
const char *lo_component_text(lo_arena *arena, const lo_loop_report *loop,
                              const lo_component_report *component, bool worded);
const char *lo_dependence_text(lo_arena *arena, const lo_loop_report *loop,
                               const lo_dependence_report *dependence);
/* APPLIED is a set of lo_transform: its names, and its words with the names in brackets. */
const char *lo_change_names(lo_arena *arena, unsigned applied);
const char *lo_changes_text(lo_arena *arena, unsigned applied);

#endif
