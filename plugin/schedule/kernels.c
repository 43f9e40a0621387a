/* Make the innermost loops, which hold no test.  Where the statements' domains differ, the range is
   cut at each bound that only some of them keep to.

   A jammed kernel takes each bound at its worst for a block.  Those without the kernel's counter
   say whether the block is full.  Those with it and with a jammed counter cut off the edges:

       for (each block of i)
         if (the block is full) {
           for (i in the block) for (j from i, below the block's last i) S(i, j);
           for (j from the block's last i) { S(first, j); S(first + 1, j); ... }
         } else
           for (i in the block) for (j from i) S(i, j); */
#include "scanner.h"

static int copies_in(const lo_kernel_part *part, int jam) {
  const lo_jam *j = &part->kernel->jams[jam];
  return part->unrolled & LO_LOOP_BIT(j->loop) ? j->factor : 1;
}

static void list_copies(lo_arena *arena, lo_kernel_part *part, lo_statement_set statements) {
  const lo_plan *kernel = part->kernel;
  int bodies = 1;
  for (int j = 0; j < kernel->jam_count; j++)
    bodies *= copies_in(part, j);
  lo_jam_copy *copies = NULL;
  for (int body = 0; body < bodies; body++) {
    lo_jam_copy copy = {0};
    for (int j = kernel->jam_count - 1, rest = body; j >= 0; rest /= copies_in(part, j--))
      copy.offsets[j] = rest % copies_in(part, j);
    for (int i = 0; i < kernel->statement_count; i++) {
      copy.statement = kernel->order[i];
      if (statements >> copy.statement & 1)
        *LO_APPEND(arena, copies, part->copy_count) = copy;
    }
  }
  part->copies = copies;
}

/* All the statements of AT have the same instances. */
static lo_step *uniform_kernel(lo_scanner *s, lo_scan at, lo_kernel_part part) {
  int loop = part.kernel->loop;
  lo_head head =
      loop < 0 ? (lo_head){.guards = lo_take_guards(s, &at)} : lo_scan_counts(s, &at, loop);
  if (!at.statements)
    return NULL;
  list_copies(s->arena, &part, at.statements);
  lo_step kernel = {.kind = LO_STEP_KERNEL,
                    .statements = at.statements,
                    .symbol = head.symbol,
                    .bounds = head.bounds,
                    .part = part};
  return lo_branch(s, head.guards, lo_new_step(s, kernel), NULL);
}

/* A bound of one statement that another does not keep to, or NULL.  One without SYMBOL is best,
   since it leaves the loop whole. */
static const lo_poly *find_cut(const lo_scanner *s, const lo_scan *at, int symbol) {
  const lo_poly *cut = NULL;
  LO_EACH (a, at->statements)
    LO_EACH (b, at->statements)
      for (int i = 0; at->domains[a].bounds != at->domains[b].bounds && i < at->domains[a].count;
           i++) {
        const lo_poly *bound = at->domains[a].bounds[i];
        bool moves = symbol && lo_poly_at(bound, symbol);
        if ((cut && moves) || lo_implied(s, at->known, at->domains[b], bound))
          continue;
        if (!moves)
          return bound;
        cut = bound;
      }
  return cut;
}

static lo_scan on_side(const lo_scanner *s, lo_scan at, const lo_poly *bound) {
  return lo_restricted(s, at, (lo_domain){&bound, 1});
}

enum { MAX_NESTED_CUTS = 32 };

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_NESTED_CUTS */
static lo_step *separate(lo_scanner *s, lo_scan at, lo_kernel_part part, int cuts) {
  lo_domain guards = lo_take_guards(s, &at);
  s->failed |= cuts > MAX_NESTED_CUTS;
  if (!at.statements || s->failed)
    return NULL;
  int symbol = LO_COUNTER(part.kernel->loop);
  const lo_poly *cut = find_cut(s, &at, symbol);
  if (!cut)
    return lo_branch(s, guards, uniform_kernel(s, at, part), NULL);
  cut = lo_poly_at(cut, symbol) > 0 ? lo_opposite(s, cut) : cut;
  lo_step *first = separate(s, on_side(s, at, cut), part, cuts + 1);
  lo_step *second = separate(s, on_side(s, at, lo_opposite(s, cut)), part, cuts + 1);
  return lo_branch(s, guards, lo_then(s, first, second), NULL);
}

/* With no loop to keep whole, each statement can have its own test. */
static lo_step *straight_code(lo_scanner *s, lo_scan at, lo_kernel_part part) {
  lo_domain guards = lo_take_guards(s, &at);
  lo_step *steps = NULL;
  for (int i = 0; i < part.kernel->statement_count; i++) {
    lo_scan alone = at;
    alone.statements &= LO_STATEMENT_BIT(part.kernel->order[i]);
    steps = lo_then(s, steps, uniform_kernel(s, alone, part));
  }
  return lo_branch(s, guards, steps, NULL);
}

/* BOUND for the count in the current block of each of LOOPS that makes it least. */
static const lo_poly *at_worst(const lo_scanner *s, const lo_plan *kernel, const lo_poly *bound,
                               lo_loop_set loops) {
  for (int j = 0; bound && j < kernel->jam_count; j++) {
    lo_jam jam = kernel->jams[j];
    if (loops & LO_LOOP_BIT(jam.loop))
      bound = lo_worst_in_block(s, bound, jam.loop, jam.factor);
  }
  return bound;
}

/* PART for the instances of AT within RANGE, in loops for the jams that it does not unroll. */
static lo_step *jam_part(lo_scanner *s, lo_scan at, lo_kernel_part part, lo_domain range) {
  const lo_plan *kernel = part.kernel;
  lo_domain whole = at.domains[__builtin_ctzll(at.statements)];
  for (int i = 0; i < whole.count; i++)
    range = lo_bounded(s, range, at_worst(s, kernel, whole.bounds[i], part.unrolled));
  lo_domain *domains = LO_NEW(s->arena, lo_domain, s->nest->statement_count);
  LO_EACH (statement, at.statements)
    domains[statement] = range;
  at.domains = domains;

  lo_head heads[LO_MAX_JAMS] = {{0}};
  for (int j = 0; j < kernel->jam_count; j++)
    if (!(part.unrolled & LO_LOOP_BIT(kernel->jams[j].loop)))
      heads[j] = lo_scan_counts(s, &at, kernel->jams[j].loop);
  lo_step *step = uniform_kernel(s, at, part);
  for (int j = kernel->jam_count - 1; j >= 0; j--)
    step = lo_wrap_in(s, heads[j], step);
  return step;
}

/* RAGGED holds, at their worst, the bounds of the kernel's loop that move with a jammed loop. */
static lo_step *full_block(lo_scanner *s, lo_scan at, const lo_plan *kernel, lo_loop_set jammed,
                           lo_domain ragged) {
  lo_kernel_part edge = {.kernel = kernel, .unrolled = jammed & ~kernel->ragged, .edge = true};
  lo_step *before = NULL, *after = NULL;
  lo_domain middle = {0};
  for (int side = 1; side >= -1; side -= 2)
    for (int i = 0; i < ragged.count; i++) {
      const lo_poly *bound = ragged.bounds[i];
      if ((lo_poly_at(bound, LO_COUNTER(kernel->loop)) > 0) != (side > 0))
        continue;
      lo_step *step = jam_part(s, at, edge, lo_bounded(s, middle, lo_opposite(s, bound)));
      if (side > 0)
        before = lo_then(s, before, step);
      else
        after = lo_then(s, step, after);
      middle = lo_bounded(s, middle, bound);
    }
  lo_step *full = jam_part(s, at, (lo_kernel_part){.kernel = kernel, .unrolled = jammed}, middle);
  return lo_then(s, lo_then(s, before, full), after);
}

static lo_step *jammed_block(lo_scanner *s, lo_scan at, const lo_plan *kernel, lo_loop_set jammed) {
  lo_domain whole = at.domains[__builtin_ctzll(at.statements)], full = {0}, ragged = {0};
  for (int i = 0; i < whole.count; i++) {
    lo_loop_set loops = lo_poly_loops(whole.bounds[i]);
    lo_domain *kind = loops & LO_LOOP_BIT(kernel->loop) ? &ragged : &full;
    if (loops & jammed)
      *kind = lo_bounded(s, *kind, at_worst(s, kernel, whole.bounds[i], jammed));
  }
  lo_kernel_part single = {.kernel = kernel};
  if (lo_implied(s, at.known, full, lo_poly_constant(s->arena, -1)))
    return jam_part(s, at, single, (lo_domain){0});
  full = lo_essential(s, at.known, full);
  lo_scan yes = at, no = at;
  yes.known = lo_domain_meet(s->arena, at.known, full);
  if (full.count == 1)
    no.known = lo_bounded(s, at.known, lo_opposite(s, full.bounds[0]));
  lo_step *rest = full.count ? jam_part(s, no, single, (lo_domain){0}) : NULL;
  return lo_branch(s, full, full_block(s, yes, kernel, jammed, ragged), rest);
}

lo_step *lo_scan_kernel(lo_scanner *s, lo_scan at, const lo_plan *kernel) {
  at = lo_restricted(s, at, kernel->within);
  lo_kernel_part whole = {.kernel = kernel};
  if (!kernel->jam_count)
    return kernel->loop < 0 ? straight_code(s, at, whole) : separate(s, at, whole, 0);
  lo_head heads[LO_MAX_JAMS] = {{0}};
  lo_loop_set jammed = 0;
  for (int j = 0; j < kernel->jam_count; j++) {
    heads[j] = lo_scan_blocks(s, &at, kernel->jams[j].loop, kernel->jams[j].factor);
    jammed |= LO_LOOP_BIT(kernel->jams[j].loop);
  }
  lo_step *step = at.statements && !s->failed ? jammed_block(s, at, kernel, jammed) : NULL;
  for (int j = kernel->jam_count - 1; j >= 0; j--)
    step = lo_wrap_in(s, heads[j], step);
  return step;
}

/* Whether the bounds of HEAD leave out the counters of LOOPS, as do its guards. */
static bool is_apart_from(lo_head head, lo_loop_set loops) {
  for (int i = 0; i < head.bounds.count + head.guards.count; i++)
    if (loops & lo_poly_loops(i < head.bounds.count ? head.bounds.bounds[i]
                                                    : head.guards.bounds[i - head.bounds.count]))
      return false;
  return true;
}

/* The loops of a register block must make a box.  If they do not, they are left as scalar loops. */
lo_step *lo_scan_block(lo_scanner *s, lo_scan at, const lo_plan *kernel) {
  int loops[LO_MAX_BLOCK_LOOPS], count = lo_block_loops(kernel->block, loops);
  lo_head heads[LO_MAX_BLOCK_LOOPS] = {{0}};
  lo_loop_set outer = 0;
  bool is_box = true;
  for (int i = 0; i < count; outer |= LO_LOOP_BIT(loops[i++])) {
    heads[i] = lo_scan_counts(s, &at, loops[i]);
    is_box &= is_apart_from(heads[i], outer);
  }
  if (!at.statements || s->failed)
    return NULL;
  for (int i = 1; is_box && i < count; i++) {
    heads[0].guards = lo_domain_meet(s->arena, heads[0].guards, heads[i].guards);
    heads[i].guards = (lo_domain){0};
  }
  lo_plan *plain = lo_copy(s->arena, kernel, 1, sizeof *kernel);
  plain->block = NULL;
  plain->vector = false;
  lo_head last = heads[count - 1];
  lo_step own = {.kind = LO_STEP_KERNEL,
                 .statements = at.statements,
                 .symbol = last.symbol,
                 .bounds = last.bounds,
                 .part.kernel = is_box ? kernel : plain};
  list_copies(s->arena, &own.part, at.statements);
  lo_step *step = lo_branch(s, last.guards, lo_new_step(s, own), NULL);
  for (int i = count - 2; i >= 0; i--)
    step = lo_wrap_in(s, heads[i], step);
  return step;
}
