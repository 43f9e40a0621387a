/* Write the model and the plan down for isl. */
#include "loopopt/schedule.h"

static int parameter_number(const lo_isl *m, lo_monomial monomial) {
  for (int i = 0; i < m->monomial_count; i++)
    if (m->monomials[i] == monomial)
      return i;
  return -1;
}

static void collect(lo_isl *m, const lo_poly *const *polys, int count) {
  for (int p = 0; p < count; p++)
    for (int i = 0; polys[p] && i < polys[p]->count; i++) {
      lo_monomial monomial = polys[p]->terms[i].monomial;
      if (monomial && !lo_monomial_loops(monomial) && parameter_number(m, monomial) < 0)
        *LO_APPEND(m->nest->arena, m->monomials, m->monomial_count) = monomial;
    }
}

static isl_space *statement_space(const lo_isl *m, int statement) {
  const lo_statement *s = &m->nest->statements[statement];
  isl_space *space = isl_space_set_from_params(isl_space_copy(m->parameters));
  space = isl_space_add_dims(space, isl_dim_set,
                             (unsigned)__builtin_popcount(lo_nest_around(m->nest, s->loop)));
  return isl_space_set_tuple_id(
      space, isl_dim_set,
      isl_id_alloc(m->ctx, lo_format(m->nest->arena, "S%d", statement), (void *)s));
}

void lo_isl_start(lo_isl *m, isl_ctx *ctx, const lo_choice *choice, lo_domain facts,
                  bool bounds_only) {
  const lo_nest *nest = choice->nest;
  *m = (lo_isl){.ctx = ctx, .nest = nest};
  for (int s = 0; s < nest->statement_count; s++) {
    const lo_statement *statement = &nest->statements[s];
    collect(m, statement->domain.bounds, statement->domain.count);
    for (int n = 0; !bounds_only && n < statement->node_count; n++)
      if (statement->nodes[n].access) {
        collect(m, statement->nodes[n].access->subscripts, LO_MAX_DEPTH);
        collect(m, statement->nodes[n].domain.bounds, statement->nodes[n].domain.count);
      }
  }
  lo_plan_list plans = lo_plan_nodes(nest->arena, choice->plan);
  for (int i = 0; i < plans.count; i++)
    collect(m, plans.items[i]->within.bounds, plans.items[i]->within.count);
  collect(m, facts.bounds, bounds_only ? 0 : facts.count);
  m->parameters = isl_space_params_alloc(ctx, (unsigned)m->monomial_count);
  for (int i = 0; i < m->monomial_count; i++)
    m->parameters =
        isl_space_set_dim_id(m->parameters, isl_dim_param, (unsigned)i,
                             isl_id_alloc(ctx, lo_format(nest->arena, "p%d", i), &m->monomials[i]));
  for (int s = 0; s < nest->statement_count; s++) {
    m->domains[s] = isl_set_universe(statement_space(m, s));
    isl_set *domain = lo_isl_set(m, s, nest->statements[s].domain);
    isl_set_free(m->domains[s]);
    m->domains[s] = domain;
  }
}

void lo_isl_finish(lo_isl *m) {
  for (int s = 0; s < m->nest->statement_count; s++)
    isl_set_free(m->domains[s]);
  isl_space_free(m->parameters);
}

static isl_aff *aff_in(const lo_isl *m, isl_space *space, const lo_poly *poly) {
  isl_aff *aff = isl_aff_zero_on_domain(isl_local_space_from_space(space));
  for (int i = 0; poly && i < poly->count; i++) {
    lo_monomial monomial = poly->terms[i].monomial;
    isl_val *value = isl_val_int_from_si(m->ctx, poly->terms[i].coefficient);
    if (!monomial)
      aff = isl_aff_set_constant_val(aff, value);
    else if (lo_monomial_loops(monomial))
      aff = isl_aff_set_coefficient_val(aff, isl_dim_in, m->nest->loops[monomial - 1].depth, value);
    else
      aff = isl_aff_set_coefficient_val(aff, isl_dim_param, parameter_number(m, monomial), value);
  }
  return poly ? aff : isl_aff_free(aff);
}

isl_aff *lo_isl_aff(const lo_isl *m, int statement, const lo_poly *poly) {
  return aff_in(m, isl_set_get_space(m->domains[statement]), poly);
}

static isl_set *at_least_zero(isl_set *set, isl_aff *aff) {
  isl_aff *zero = isl_aff_zero_on_domain(isl_aff_get_domain_local_space(aff));
  return isl_set_intersect(set, isl_set_from_basic_set(isl_aff_ge_basic_set(aff, zero)));
}

isl_set *lo_isl_set(const lo_isl *m, int statement, lo_domain domain) {
  isl_set *set = isl_set_universe(isl_set_get_space(m->domains[statement]));
  for (int i = 0; i < domain.count; i++)
    set = at_least_zero(set, lo_isl_aff(m, statement, domain.bounds[i]));
  return set;
}

isl_set *lo_isl_context(const lo_isl *m, lo_domain facts) {
  isl_set *set = isl_set_universe(isl_space_copy(m->parameters));
  for (int i = 0; i < facts.count; i++) {
    bool known = true;
    for (int t = 0; t < facts.bounds[i]->count; t++) {
      lo_monomial monomial = facts.bounds[i]->terms[t].monomial;
      known &= !monomial || parameter_number(m, monomial) >= 0;
    }
    if (known)
      set = at_least_zero(set, aff_in(m, isl_space_copy(m->parameters), facts.bounds[i]));
  }
  return set;
}

/* The number of the block of SIZE counts of LOOP. */
static isl_aff *block_number(const lo_isl *m, int statement, int loop, int64_t size) {
  isl_aff *count = lo_isl_aff(m, statement, lo_poly_symbol(m->nest->arena, LO_COUNTER(loop)));
  return size == 1 ? count : isl_aff_floor(isl_aff_scale_down_ui(count, (unsigned)size));
}

/* How far LOOP's count is from the start of its block. */
static isl_aff *place_in_block(const lo_isl *m, int statement, lo_jam jam) {
  return isl_aff_mod_val(block_number(m, statement, jam.loop, 1),
                         isl_val_int_from_si(m->ctx, jam.factor));
}

static isl_schedule_node *top_of(isl_schedule *schedule) {
  isl_schedule_node *root = isl_schedule_get_root(schedule);
  isl_schedule_free(schedule);
  return isl_schedule_node_child(root, 0);
}

static isl_schedule *whole_of(isl_schedule_node *node) {
  isl_schedule *schedule = isl_schedule_node_get_schedule(node);
  isl_schedule_node_free(node);
  return schedule;
}

static isl_schedule *in_loop(const lo_isl *m, isl_schedule *body, lo_statement_set statements,
                             int loop, int64_t size, enum isl_ast_loop_type type) {
  isl_union_pw_aff *counts = isl_union_pw_aff_empty(isl_space_copy(m->parameters));
  LO_EACH (s, statements)
    counts =
        isl_union_pw_aff_add_pw_aff(counts, isl_pw_aff_from_aff(block_number(m, s, loop, size)));
  isl_schedule_node *band = isl_schedule_node_insert_partial_schedule(
      top_of(body), isl_multi_union_pw_aff_from_union_pw_aff(counts));
  return whole_of(isl_schedule_node_band_member_set_ast_loop_type(band, 0, type));
}

static isl_schedule *followed_by(isl_schedule *first, isl_schedule *second, bool is_first) {
  return is_first ? second : isl_schedule_sequence(first, second);
}

/* The iterations whose whole block, in every jammed loop, keeps to those bounds of the statement in
   which the kernel's own counter has the sign SIDE. */
static isl_set *whole_blocks(const lo_isl *m, const lo_plan *kernel, int statement, int side) {
  lo_domain domain = m->nest->statements[statement].domain;
  isl_set *set = isl_set_universe(isl_set_get_space(m->domains[statement]));
  for (int i = 0; i < domain.count; i++) {
    int64_t own = lo_poly_at(domain.bounds[i], LO_COUNTER(kernel->loop));
    if ((own > 0) - (own < 0) != side)
      continue;
    isl_aff *worst = lo_isl_aff(m, statement, domain.bounds[i]);
    for (int j = 0; j < kernel->jam_count; j++) {
      int64_t step = lo_poly_at(domain.bounds[i], LO_COUNTER(kernel->jams[j].loop));
      isl_aff *way = isl_aff_neg(place_in_block(m, statement, kernel->jams[j]));
      way = isl_aff_add_constant_si(way, step < 0 ? kernel->jams[j].factor - 1 : 0);
      worst = isl_aff_add(worst, isl_aff_scale_val(way, isl_val_int_from_si(m->ctx, step)));
    }
    set = at_least_zero(set, worst);
  }
  return set;
}

/* The parts of a block, in their order.  A kernel with no jam is all CUT_OFF. */
typedef enum part { LOWER_EDGE, FULL, UPPER_EDGE, CUT_OFF } part;

static isl_set *iterations_of(const lo_isl *m, const lo_plan *kernel, int statement, part which) {
  isl_set *set = isl_set_intersect(isl_set_copy(m->domains[statement]),
                                   lo_isl_set(m, statement, kernel->within));
  if (!kernel->jam_count)
    return set;
  set = (which == CUT_OFF ? isl_set_subtract
                          : isl_set_intersect)(set, whole_blocks(m, kernel, statement, 0));
  if (which == CUT_OFF || !kernel->ragged)
    return set;
  set = (which == LOWER_EDGE ? isl_set_subtract
                             : isl_set_intersect)(set, whole_blocks(m, kernel, statement, 1));
  if (which == LOWER_EDGE)
    return set;
  return (which == UPPER_EDGE ? isl_set_subtract
                              : isl_set_intersect)(set, whole_blocks(m, kernel, statement, -1));
}

static isl_schedule *in_jammed_loops(const lo_isl *m, isl_schedule *body, const lo_plan *kernel,
                                     lo_statement_set statements, lo_loop_set loops) {
  for (int j = kernel->jam_count - 1; j >= 0; j--)
    if (loops & LO_LOOP_BIT(kernel->jams[j].loop))
      body = in_loop(m, body, statements, kernel->jams[j].loop, 1, isl_ast_loop_atomic);
  return body;
}

static int copies_in(const lo_kernel_part *part, int jam) {
  const lo_jam *j = &part->kernel->jams[jam];
  return part->unrolled & LO_LOOP_BIT(j->loop) ? j->factor : 1;
}

static void list_copies(lo_arena *arena, lo_kernel_part *part) {
  const lo_plan *kernel = part->kernel;
  part->copy_count = part->unrolled ? kernel->statement_count : 0;
  for (int j = 0; j < kernel->jam_count; j++)
    part->copy_count *= copies_in(part, j);
  lo_jam_copy *copies = LO_NEW(arena, lo_jam_copy, part->copy_count);
  for (int c = 0; c < part->copy_count; c++) {
    copies[c].statement = kernel->order[c % kernel->statement_count];
    for (int j = kernel->jam_count - 1, copy = c / kernel->statement_count; j >= 0;
         copy /= copies_in(part, j--))
      copies[c].offsets[j] = copy % copies_in(part, j);
  }
  part->copies = copies;
}

static isl_schedule *part_schedule(const lo_isl *m, const lo_plan *kernel, part which,
                                   bool abridged) {
  lo_kernel_part *mark = LO_NEW(m->nest->arena, lo_kernel_part, 1);
  *mark = (lo_kernel_part){.kernel = kernel, .edge = which == LOWER_EDGE || which == UPPER_EDGE};
  for (int j = 0; which != CUT_OFF && j < kernel->jam_count; j++)
    mark->unrolled |= LO_LOOP_BIT(kernel->jams[j].loop) & ~(mark->edge ? kernel->ragged : 0);
  list_copies(m->nest->arena, mark);
  abridged &= mark->unrolled != 0;

  isl_schedule *schedule = NULL;
  lo_statement_set statements = 0;
  bool uniform = true;
  for (int i = 0; i < (abridged ? 1 : kernel->statement_count); i++) {
    int s = kernel->order[i];
    isl_set *set = iterations_of(m, kernel, s, which);
    for (int j = 0; abridged && j < kernel->jam_count; j++)
      if (mark->unrolled & LO_LOOP_BIT(kernel->jams[j].loop))
        set = at_least_zero(set, isl_aff_neg(place_in_block(m, s, kernel->jams[j])));
    schedule = followed_by(schedule, isl_schedule_from_domain(isl_union_set_from_set(set)), i == 0);
    statements |= LO_STATEMENT_BIT(s);
    uniform &=
        m->nest->statements[s].domain.bounds == m->nest->statements[kernel->order[0]].domain.bounds;
  }
  schedule = in_jammed_loops(m, schedule, kernel, statements, abridged ? 0 : mark->unrolled);
  if (kernel->loop >= 0)
    schedule = in_loop(m, schedule, statements, kernel->loop, 1,
                       uniform || kernel->jam_count ? isl_ast_loop_atomic : isl_ast_loop_separate);
  schedule = whole_of(
      isl_schedule_node_insert_mark(top_of(schedule), isl_id_alloc(m->ctx, "kernel", mark)));
  return in_jammed_loops(m, schedule, kernel, statements, ~mark->unrolled);
}

static isl_schedule *kernel_schedule(const lo_isl *m, const lo_plan *kernel, bool abridged) {
  isl_schedule *schedule = part_schedule(m, kernel, CUT_OFF, abridged);
  for (int which = UPPER_EDGE; kernel->jam_count && which >= LOWER_EDGE; which--)
    if (which == FULL || kernel->ragged)
      schedule = isl_schedule_sequence(part_schedule(m, kernel, which, abridged), schedule);
  for (int j = kernel->jam_count - 1; j >= 0; j--)
    schedule = in_loop(m, schedule, kernel->statements, kernel->jams[j].loop,
                       kernel->jams[j].factor, isl_ast_loop_atomic);
  return schedule;
}

/* The recursion is as deep as the plan, a few times the depth of the nest. */
isl_schedule *lo_isl_schedule(const lo_isl *m, const lo_plan *plan,
                              bool abridged) { /* NOLINT(misc-no-recursion) */
  if (plan->kind == LO_PLAN_KERNEL)
    return kernel_schedule(m, plan, abridged);
  isl_schedule *schedule = NULL;
  for (int c = 0; c < plan->child_count; c++)
    schedule = followed_by(schedule, lo_isl_schedule(m, plan->children[c], abridged), c == 0);
  if (plan->kind == LO_PLAN_LOOP || plan->kind == LO_PLAN_BLOCKS)
    schedule = in_loop(m, schedule, plan->statements, plan->loop,
                       plan->kind == LO_PLAN_LOOP ? 1 : plan->size, isl_ast_loop_atomic);
  return schedule;
}
