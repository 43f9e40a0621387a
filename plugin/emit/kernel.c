/* Emit an innermost loop: its statements one after the other, for each copy in turn.

   A vector loop is a series of stages that share the counter.  Each takes as many iterations as
   fill its lanes and leaves the rest to the next, so nothing is touched that the source does not
   touch:

       while (i + 8 <= n) eight lanes;   if (i + 4 <= n) four lanes;   while (i < n) one;

   A place that does not move stays in a register through all of them. */
#include "alignment.h"
#include "wavefront.h"

typedef struct stage {
  int lanes, vector_bytes; /* 0 for scalars */
  int trips;               /* a guess; 0 if it runs at most once */
} stage;

typedef struct loop {
  lo_writer w;
  const lo_run *runs;
  int run_count;
  int next, last; /* the variable that holds the next count; the last count */
  int64_t left;   /* how many counts are left, or -1 if that is not known */
} loop;

static lo_run *list_runs(lo_emitter *e, const lo_kernel_part *part, const lo_call *calls,
                         int *count) {
  const lo_plan *kernel = part->kernel;
  *count = part->unrolled ? part->copy_count : *count;
  lo_run *runs = LO_NEW(e->arena, lo_run, *count);
  for (int r = 0; r < *count; r++) {
    lo_run *run = &runs[r];
    run->call = calls[part->unrolled ? 0 : r];
    run->call.statement = part->unrolled ? part->copies[r].statement : run->call.statement;
    for (int j = 0; part->unrolled && j < kernel->jam_count; j++) {
      const lo_poly **counter = &run->call.counters[kernel->jams[j].loop];
      *counter = lo_poly_scale(e->arena, *counter, 1, part->copies[r].offsets[j]);
    }
    const lo_statement *whole = &e->nest->statements[run->call.statement];
    lo_statement folded = lo_statement_within(
        e->nest, whole, lo_domain_meet(e->arena, whole->domain, kernel->within));
    run->statement = lo_copy(e->arena, &folded, 1, sizeof folded);
  }
  return runs;
}

static lo_instruction plain_access(lo_writer *w, const lo_place *place, lo_op op) {
  return lo_access_in_lane(w, &(lo_request){.place = place, .node = place->node, .address = -1}, op,
                           0);
}

static void keep_in_registers(lo_writer *w) {
  lo_emitter *e = w->e;
  for (int at = 0; at < w->places.count; at++) {
    lo_place *place = &w->places.items[at];
    if (place->moves || place->in_register || !place->always_written ||
        !lo_is_alone(&w->places, at, LO_CONFLICT_CARRIED, false))
      continue;
    int first = place->node->op == LO_OP_LOAD || place->node->when >= 0
                    ? lo_read_fixed_place(w, place)
                    : lo_constant(e, place->node->type, 0);
    place->kept_in = lo_variable(e, &e->outside, first);
  }
}

static void store_kept(lo_writer *w) {
  lo_emitter *e = w->e;
  for (int at = 0; at < w->places.count; at++) {
    const lo_place *place = &w->places.items[at];
    if (place->kept_in < 0)
      continue;
    lo_instruction last = plain_access(w, place, LO_OP_STORE);
    last.args[1] = lo_value_of(e, &e->outside, place->kept_in);
    lo_append(e, &e->outside, last, NULL);
  }
}

/* Made once, for all the stages. */
static void find_pointers(lo_writer *w) {
  for (int at = 0; at < w->places.count; at++) {
    const lo_place *place = &w->places.items[at];
    if (place->offset && !place->in_register &&
        !(place->row && lo_poly_mentions(place->row, w->counter, w->counter)))
      lo_fixed_pointer(w, place, 0);
  }
}

/* The variable of a reduction or a running sum that stays in vectors until the stage ends, or -1.
 */
static int accumulator(lo_emitter *e, const lo_place *place) {
  if (!e->lanes || (!place->reduction && place->summed_by < 0))
    return -1;
  return place->in_register ? lo_home(e, place->node->access->array, true) : place->kept_in;
}

static void start_accumulator(lo_writer *w, const lo_run *run) {
  lo_emitter *e = w->e;
  lo_place *place = lo_stored_place(w, run);
  int variable = accumulator(e, place);
  e->failed |= e->lanes && place->summed_by >= 0 &&
               (variable < 0 || !lo_fills_vectors(e, place->node->type));
  if (variable < 0 || e->failed || place->partials || place->carry >= 0)
    return;
  int before = lo_value_of(e, &e->outside, variable);
  if (place->summed_by >= 0)
    lo_start_running_sum(e, place, before);
  else if (w->kernel->narrow_sums >> run->call.statement & 1)
    lo_start_narrow_sum(w, run);
  if (place->carry >= 0)
    return;
  place->partials =
      lo_wide_variable(e, &e->outside, lo_split_partials(e, place->reduction, before));
  place->value = lo_wide_value_of(e, &e->inside, place->partials, place->node->type);
}

static bool stores(const lo_run *run) {
  return lo_statement_store(run->statement)->op == LO_OP_STORE;
}

static void emit_run(lo_writer *w, const lo_run *run) {
  for (lo_place *place = w->places.items; place < w->places.items + w->places.count; place++)
    if (place->added_by == run->call.statement) {
      lo_emit_running_sum(w, run, place);
      return;
    }
  if (stores(run) && lo_stored_place(w, run)->narrow_sum)
    lo_emit_narrow_sum(w, run);
  else if (!w->e->lanes || !(w->kernel->scans >> run->call.statement & 1))
    lo_emit_guarded(w, run);
}

static void emit_iteration(lo_writer *w, const lo_run *runs, int count) {
  lo_forget_places(w);
  for (const lo_run *run = runs; run < runs + count; run++)
    if (stores(run))
      start_accumulator(w, run);
  for (const lo_run *run = runs; run < runs + count && !w->e->failed; run++)
    emit_run(w, run);
  if (w->e->failed)
    return;
  lo_store_deferred(w);
  for (int at = 0; at < w->places.count; at++) {
    const lo_place *place = &w->places.items[at];
    if (place->partials)
      lo_wide_assign(w->e, &w->e->inside, place->partials, place->value);
  }
}

static int total_of(lo_emitter *e, const lo_place *place) {
  if (place->narrow_sum)
    return lo_finish_narrow_sum(e, place, lo_value_of(e, &e->outside, accumulator(e, place)));
  if (place->carry >= 0)
    return lo_finish_running_sum(e, place);
  return lo_combine_partials(e, place->reduction,
                             lo_wide_value_of(e, &e->outside, place->partials, place->node->type));
}

static void combine_partials(lo_writer *w) {
  for (int at = 0; at < w->places.count; at++) {
    const lo_place *place = &w->places.items[at];
    if (place->partials || place->carry >= 0)
      lo_assign(w->e, &w->e->outside, accumulator(w->e, place), total_of(w->e, place));
  }
}

static void emit_stage(loop *l, stage s, bool sure_to_run) {
  lo_emitter *e = l->w.e;
  const lo_type *index = e->nest->region->index_type;
  int step = s.lanes ? s.lanes : 1;
  if (l->left >= 0) {
    if (l->left < step)
      return;
    sure_to_run = true;
    s.trips = l->left < 2 * step ? 0 : s.trips;
    l->left %= step;
  }
  int last =
      step == 1 ? l->last : lo_binary(e, LO_OP_SUB, l->last, lo_constant(e, index, step - 1));
  if (!sure_to_run) {
    int runs = lo_binary(e, LO_OP_LE, lo_value_of(e, &e->outside, l->next), last);
    lo_append(e, &e->outside,
              lo_control(LO_OP_IF, runs, s.trips > LO_FEW_TRIPS ? LO_LIKELY : LO_EVEN), NULL);
  }
  lo_scope_mark scope = lo_open_scope(e);
  lo_use_lanes(e, s.lanes, s.vector_bytes);
  if (s.trips)
    lo_append(e, &e->inside, lo_control(LO_OP_LOOP, -1, s.trips), NULL);
  int now = e->symbols[l->w.counter] = lo_value_of(e, &e->inside, l->next);
  emit_iteration(&l->w, l->runs, l->run_count);
  int next = lo_binary(e, LO_OP_ADD, now, lo_constant(e, index, step));
  lo_assign(e, &e->inside, l->next, next);
  if (s.trips)
    lo_append(e, &e->inside,
              lo_instruction_of(LO_OP_END_LOOP, lo_binary(e, LO_OP_LE, next, last), -1), NULL);
  lo_flush_inside(e);
  combine_partials(&l->w);
  lo_use_lanes(e, 0, 0);
  if (!sure_to_run)
    lo_append(e, &e->outside, lo_instruction_of(LO_OP_END_IF, -1, -1), NULL);
  lo_close_scope(e, scope);
}

/* The scalar loop starts after the iterations that the winners stand for: all, or none. */
static void emit_selection(loop *l, const lo_poly *lower, int first) {
  lo_emitter *e = l->w.e;
  const lo_selection *selection = l->w.kernel->selection;
  int one = lo_constant(e, e->nest->region->index_type, 1);
  int last = selection->needs_last ? lo_binary(e, LO_OP_SUB, l->last, one) : l->last;
  lo_winners winners = lo_scan_for_winners(&l->w, l->runs, lower, first, last);
  if (e->failed)
    return;
  l->left = -1;
  lo_scope_mark sure = lo_open_if(e, winners.sure);
  for (int k = 0; k < selection->key_count; k++) {
    lo_assign(e, &e->outside, l->next, winners.counts[k]);
    emit_stage(l, (stage){0}, true);
  }
  lo_assign(e, &e->outside, l->next, lo_binary(e, LO_OP_ADD, last, one));
  lo_close_if(e, sure);
  lo_close_if(e, winners.scope);
  emit_stage(l, (stage){.trips = LO_SOME_TRIPS}, false);
}

/* A few scalar iterations, up to the count in the register UNTIL unless that is -1. */
static void emit_lead_in(loop *l, int until) {
  int last = l->last;
  l->left = -1;
  l->last = until;
  if (until >= 0)
    emit_stage(l, (stage){.trips = LO_FEW_TRIPS}, false);
  l->last = last;
}

/* What a jammed loop leaves over is not worth as much code as its full blocks. */
static void emit_stages(loop *l, const lo_kernel_part *part) {
  const lo_plan *kernel = part->kernel;
  bool minor = kernel->jam_count && !part->unrolled;
  int trips = kernel->peeled || part->edge ? LO_FEW_TRIPS : minor ? LO_SOME_TRIPS : LO_MANY_TRIPS;
  if (kernel->wavefront && part->unrolled && !part->edge) {
    emit_lead_in(l, lo_last_before_wavefront(&l->w, l->next, l->last));
    lo_emit_wavefront(&l->w, l->runs, l->next, l->last);
    emit_stage(l, (stage){.trips = LO_SOME_TRIPS}, false);
    return;
  }
  if (!kernel->vector || part->edge) {
    emit_stage(l, (stage){.trips = trips}, true);
    return;
  }
  const lo_run *final = &l->runs[l->run_count - 1];
  if (kernel->aligns && stores(final))
    emit_lead_in(l, lo_last_unaligned(&l->w, final, l->next, l->last));
  stage s = {kernel->lanes, kernel->vector_bytes, trips};
  if (kernel->unroll > 1 && !minor) {
    emit_stage(l, (stage){s.lanes * kernel->unroll, s.vector_bytes, trips}, false);
    s.trips = kernel->unroll > 2 ? LO_FEW_TRIPS : 0;
  }
  emit_stage(l, s, false);
  for (s.trips = 0; !minor && s.vector_bytes > LO_LEAST_VECTOR_BYTES;) {
    s.lanes /= 2;
    s.vector_bytes /= 2;
    emit_stage(l, s, false);
  }
  emit_stage(l, (stage){.trips = s.lanes > 2 ? LO_FEW_TRIPS : 0}, false);
}

void lo_emit_kernel(lo_emitter *e, const lo_kernel_part *part, const lo_call *calls, int count,
                    const lo_poly *lower, const lo_poly *upper) {
  const lo_type *index = e->nest->region->index_type;
  loop l = {.w = {.e = e, .kernel = part->kernel, .body = lower ? &e->inside : &e->outside},
            .left = -1};
  lo_run *runs = list_runs(e, part, calls, &count);
  l.runs = runs;
  l.run_count = count;
  if (!lower) {
    l.w.places = lo_find_places(e, part->kernel, runs, count, 0, NULL);
    if (!e->failed)
      emit_iteration(&l.w, runs, count);
    return;
  }
  int first = lo_evaluate(e, index, lower);
  int64_t span = 0;
  l.last = lo_evaluate(e, index, upper);
  l.left = lo_poly_gap(upper, lower, &span) && span >= 0 && span < INT32_MAX ? span + 1 : -1;
  lo_scope_mark scope = lo_open_if(e, lo_binary(e, LO_OP_LE, first, l.last));
  l.next = lo_variable(e, &e->outside, first);
  l.w.counter = LO_FIRST_SCRATCH + e->symbol_count;
  if (lo_bind(e, l.next))
    l.w.places = lo_find_places(e, part->kernel, runs, count, l.w.counter, lower);
  if (e->failed)
    return;
  find_pointers(&l.w);
  keep_in_registers(&l.w);
  if (!part->kernel->vector || !part->kernel->selection)
    emit_stages(&l, part);
  else if (count == part->kernel->statement_count)
    emit_selection(&l, lower, first);
  else /* a part of the range that some of the statements are not in */
    emit_stage(&l, (stage){.trips = LO_MANY_TRIPS}, true);
  store_kept(&l.w);
  lo_close_if(e, scope);
}
