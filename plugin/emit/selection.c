/* Find the winning iterations of a selection in vectors.  Each lane keeps the best candidate that
   it has seen, and the count at which it did:

       for (i = 0; i < n; i += 8) {            best = the greatest of key[0..7]
         taken = a[i..] > key;                 the winner is the least at[l] + l
         key = taken ? a[i..] : key;             for which key[l] == best
         at = taken ? i : at;
       }

   The last step ends with the range, and so may go over some iterations again.  The scan has no
   effect, and whatever it is in doubt about leaves the whole range to the scalar loop. */
#include "writer.h"

/* Counts are relative to the first, and fit a word. */
#define LONGEST_RANGE INT32_MAX

typedef struct contest {
  const lo_key *key;
  const lo_type *count_type;
  int start;                /* the key before the loop */
  const int *best, *counts; /* wide variables; a count is negative until its lane has a winner */
} contest;

static const lo_type *type_of(const lo_emitter *e, int reg) {
  return e->code.registers[reg].type;
}

static int compare(lo_emitter *e, lo_op op, int a, int b) {
  return lo_widened(e, lo_instruction_of(op, a, b), e->nest->region->boolean_type);
}

static int both(lo_emitter *e, int a, int b) {
  return a < 0 ? b : b < 0 ? a : compare(e, LO_OP_AND, a, b);
}

static int start_of(const lo_writer *loop, const lo_run *runs, const lo_key *key) {
  lo_writer ahead = *loop, *w = &ahead;
  w->body = &w->e->outside;
  if (key->reload) {
    lo_forget_places(w);
    return lo_emit_nodes(w, &runs[key->statement], key->reload)[key->node];
  }
  const lo_place *place = w->places.items;
  while (!lo_access_same(place->node->access, key->load->access))
    place++;
  return lo_read_fixed_place(w, place);
}

/* The tests are quiet: the keys are compared only once they are known to be numbers. */
static int may_scan(lo_emitter *e, const lo_selection *s, const contest *contests) {
  int numbers = -1, starts[LO_MAX_KEYS] = {0};
  for (int k = 0; k < s->key_count; k++) {
    int start = starts[k] = contests[k].start;
    if (start >= 0 && type_of(e, start)->kind == LO_TYPE_REAL) {
      int is_number = compare(e, LO_OP_EQ, start, start);
      numbers = both(e, numbers, is_number);
      starts[k] = lo_select(e, is_number, start, lo_constant(e, type_of(e, start), 0));
    }
  }
  int high = s->keys[1].greatest;
  return s->needs_order ? both(e, numbers, compare(e, LO_OP_LE, starts[!high], starts[high]))
                        : numbers;
}

/* Where the guard fails, the candidate is one that can be no better. */
static int candidate_of(lo_emitter *e, const contest *c, const int *registers) {
  int x = registers[c->key->candidate];
  return c->key->guard < 0 ? x : lo_wide_select(e, registers[c->key->guard], x, c->start);
}

static void leave_at_nans(lo_emitter *e, const contest *c, const int *registers) {
  int x = candidate_of(e, c, registers), nans = lo_any_lane(e, compare(e, LO_OP_NE, x, x));
  lo_append(e, &e->inside, lo_control(LO_OP_BREAK, nans, LO_UNLIKELY), NULL);
}

/* Update the lanes' keys, and return those that were won.  A comparison of reals that has no other
   use becomes the target's own minimum or maximum. */
static int challenge(lo_emitter *e, const contest *c, int x) {
  const lo_type *type = type_of(e, x);
  int old = lo_wide_value_of(e, &e->inside, c->best, type);
  int better = compare(e, c->key->greatest ? LO_OP_GT : LO_OP_LT, x, old);
  int best = lo_wide_select(e, better, x, old);
  lo_wide_assign(e, &e->inside, c->best, best);
  if (c->key->last_wins)
    return compare(e, LO_OP_EQ, best, x);
  return type->kind == LO_TYPE_REAL ? compare(e, LO_OP_NE, best, old) : better;
}

static void compete(lo_emitter *e, const contest *c, const int *registers, int count) {
  const lo_key *key = c->key;
  int taken = key->load ? challenge(e, c, candidate_of(e, c, registers)) : -1;
  if (key->last_wins && key->guard >= 0)
    taken = both(e, registers[key->guard], taken);
  int old = lo_wide_value_of(e, &e->inside, c->counts, c->count_type);
  lo_wide_assign(e, &e->inside, c->counts,
                 lo_wide_select(e, taken, lo_convert(e, c->count_type, count), old));
}

/* Steps start from FIRST to FINAL.  Returns whether they were all taken. */
static int scan_range(lo_writer *scan, const lo_run *run, const contest *contests, int first,
                      int final) {
  lo_emitter *e = scan->e;
  const lo_selection *s = scan->kernel->selection;
  const lo_type *index = e->nest->region->index_type;
  int step = lo_constant(e, index, e->lanes), end = lo_binary(e, LO_OP_ADD, final, step);
  int next = lo_variable(e, &e->outside, first);
  lo_scope_mark scope = lo_open_scope(e);
  lo_append(e, &e->inside, lo_control(LO_OP_LOOP, -1, LO_MANY_TRIPS), NULL);
  int regular = lo_value_of(e, &e->inside, next);
  int now = e->symbols[scan->counter] = lo_binary(e, LO_OP_MIN, regular, final);
  bool *wanted = LO_NEW(e->arena, bool, s->scan.node_count);
  for (int n = 0; n < s->own_nodes; n++)
    wanted[n] = true;
  lo_forget_places(scan);
  const int *registers = lo_emit_nodes(scan, run, wanted);
  for (int k = 0; k < s->key_count && !e->failed; k++)
    if (s->keys[k].doubts_nans)
      leave_at_nans(e, &contests[k], registers);
  for (int k = 0; k < s->key_count && !e->failed; k++)
    compete(e, &contests[k], registers, lo_binary(e, LO_OP_SUB, now, first));
  int after = lo_binary(e, LO_OP_ADD, regular, step);
  lo_assign(e, &e->inside, next, after);
  lo_append(e, &e->inside,
            lo_instruction_of(LO_OP_END_LOOP, lo_binary(e, LO_OP_LT, after, end), -1), NULL);
  lo_flush_inside(e);
  lo_close_scope(e, scope);
  return lo_binary(e, LO_OP_GE, lo_value_of(e, &e->outside, next), end);
}

/* The winner's count, or 0 if there is none: to run an iteration that loses does no harm.  Adds to
   SURE what else it rests on. */
static int find_winner(lo_emitter *e, const contest *c, int *sure) {
  const lo_key *key = c->key;
  const lo_type *word = lo_integer_type(e, sizeof(int32_t), true);
  int zero = lo_constant(e, word, 0),
      counts = lo_wide_value_of(e, &e->outside, c->counts, c->count_type);
  counts = lo_widened(e, lo_instruction_of(LO_OP_CONVERT, counts, -1), word);
  int eligible = compare(e, LO_OP_GE, counts, zero);
  if (key->load) {
    int keys = lo_wide_value_of(e, &e->outside, c->best, key->load->type);
    int best = lo_extreme_lane(e, key->greatest ? LO_OP_GT : LO_OP_LT, keys);
    eligible = both(e, eligible, compare(e, LO_OP_EQ, keys, best));
    if (key->doubts_zeros)
      *sure = both(e, *sure, compare(e, LO_OP_NE, best, lo_constant(e, key->load->type, 0)));
  }
  int lanes = lo_progression(e, zero, lo_constant(e, word, 1), false);
  int none = key->last_wins ? zero : lo_constant(e, word, LONGEST_RANGE);
  counts = lo_widened(e, lo_instruction_of(LO_OP_ADD, counts, lanes), word);
  int winner = lo_extreme_lane(e, key->last_wins ? LO_OP_GT : LO_OP_LT,
                               lo_wide_select(e, eligible, counts, none));
  winner = lo_select(e, lo_binary(e, LO_OP_EQ, winner, none), zero, winner);
  return lo_convert(e, e->nest->region->index_type, winner);
}

static void start_contest(lo_emitter *e, contest *c) {
  c->count_type = lo_count_type(e->nest->region, c->key);
  c->counts = lo_wide_variable(e, &e->outside, lo_constant(e, c->count_type, -1));
  c->best = c->key->load ? lo_wide_variable(e, &e->outside, c->start) : NULL;
}

/* The scan has places of its own, none of which anything writes. */
static lo_writer scan_writer(const lo_writer *w, lo_run *run, const lo_poly *lower) {
  lo_plan *kernel = lo_copy(w->e->arena, w->kernel, 1, sizeof *kernel);
  kernel->graph = (lo_graph){0};
  lo_writer scan = {.e = w->e, .kernel = kernel, .counter = w->counter, .body = w->body};
  scan.places = lo_find_places(w->e, kernel, run, 1, w->counter, lower);
  return scan;
}

lo_winners lo_scan_for_winners(lo_writer *w, const lo_run *runs, const lo_poly *lower, int first,
                               int last) {
  lo_emitter *e = w->e;
  const lo_selection *s = w->kernel->selection;
  const lo_type *index = e->nest->region->index_type;
  contest *contests = LO_NEW(e->arena, contest, s->key_count);
  for (int k = 0; k < s->key_count; k++)
    contests[k] =
        (contest){&s->keys[k], .start = s->keys[k].load ? start_of(w, runs, &s->keys[k]) : -1};
  int lanes = w->kernel->lanes;
  int final = lo_binary(e, LO_OP_SUB, last, lo_constant(e, index, lanes - 1));
  int fits =
      lo_binary(e, LO_OP_LT, lo_convert(e, index->wrapping, lo_binary(e, LO_OP_SUB, final, first)),
                lo_constant(e, index->wrapping, LONGEST_RANGE - lanes));
  lo_winners winners = {.scope = lo_open_if(e, both(e, fits, may_scan(e, s, contests)))};
  lo_run run = {.call = runs[0].call, .statement = &s->scan};
  lo_writer scan = scan_writer(w, &run, lower);
  if (e->failed)
    return winners;
  lo_use_lanes(e, lanes, w->kernel->vector_bytes);
  for (int k = 0; k < s->key_count; k++)
    start_contest(e, &contests[k]);
  winners.sure = scan_range(&scan, &run, contests, first, final);
  for (int k = 0; k < s->key_count; k++)
    winners.counts[k] = lo_binary(e, LO_OP_ADD, first, find_winner(e, &contests[k], &winners.sure));
  lo_use_lanes(e, 0, 0);
  if (s->key_count == 2) {
    int earlier = lo_binary(e, LO_OP_MIN, winners.counts[0], winners.counts[1]);
    winners.counts[1] = lo_binary(e, LO_OP_MAX, winners.counts[0], winners.counts[1]);
    winners.counts[0] = earlier;
  }
  return winners;
}
