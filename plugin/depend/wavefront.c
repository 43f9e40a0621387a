/* Follow the values of a skewed loop from lane to lane and from step to step.

   An array that the loop writes must be walked as a grid: one subscript moves with the rows, and
   the last with the steps.  Two accesses to it then meet at one distance in lanes and steps, or
   never.  A load takes its value from the last store before it, or from a load in the same lane
   that came later still.  If that store is the row before's, the first lane reads memory: a store
   in its own row would have come later, as it does in the source.  So do all the lanes of a load
   with no link. */
#include "loopopt/wavefront.h"

#include <stdlib.h>

/* Of subscripts: beyond this, their products might overflow. */
enum { FAR = 1 << 20 };

typedef struct finder {
  const lo_nest *nest;
  lo_statement_set statements;
  int rows, steps; /* the two loops */
  lo_wavefront wave;
} finder;

static bool is_comparison(lo_op op) {
  return op >= LO_OP_LT && op <= LO_OP_NE;
}

static bool is_leaf(const lo_node *node) {
  return node->op == LO_OP_LOAD || node->op == LO_OP_CONSTANT || node->op == LO_OP_EXTERNAL;
}

static bool fits_a_lane(const lo_node *node) {
  const lo_type *type = node->type;
  if (lo_is_widened_in_lanes(type))
    return is_leaf(node) && (!node->access || node->access->reference);
  if (type->kind == LO_TYPE_BOOLEAN)
    return !node->access || !node->access->reference;
  return (type->kind == LO_TYPE_INTEGER || type->kind == LO_TYPE_REAL) && type->vectorizable &&
         type->shuffles && type->size >= LO_LEAST_WAVE_LANE_BYTES;
}

static bool runs_in_lanes(const finder *f, const lo_statement *statement, const lo_node *node) {
  if (!fits_a_lane(node) || node->op == LO_OP_TEST)
    return false;
  if (node->poly)
    return !(lo_poly_loops(node->poly) & (LO_LOOP_BIT(f->rows) | LO_LOOP_BIT(f->steps)));
  if (is_leaf(node) || node->op == LO_OP_STORE)
    return true;
  lo_operation operation = {node->op, node->source, node->type, .second_varies = true};
  for (int i = 0; i < LO_MAX_OPERANDS && node->args[i] >= 0; i++) {
    operation.operands[i] = statement->nodes[node->args[i]].type;
    if (lo_is_widened_in_lanes(operation.operands[i]) && !is_comparison(node->op) &&
        !lo_is_conversion(node->op))
      return false;
  }
  return lo_has_vector_form(&operation);
}

static bool is_used_outside(const finder *f, int array) {
  LO_EACH (s, lo_statements_in(f->nest, -1) & ~f->statements)
    for (int n = 0; n < f->nest->statements[s].node_count; n++) {
      const lo_node *node = &f->nest->statements[s].nodes[n];
      if (node->op != LO_OP_NONE && node->access && node->access->array == array)
        return true;
    }
  return false;
}

static bool add_access(finder *f, const lo_node *node, int position, int number) {
  const lo_access *access = node->access;
  const lo_array *array = &f->nest->arrays[access->array];
  if (!access->offset || array->kind == LO_ARRAY_OUTPUT || array->is_panel)
    return false;
  lo_wave_access added = {node, position, number, .link.access = -1};
  added.moves = (lo_access_loops(f->nest, access) & LO_LOOP_BIT(f->steps)) != 0;
  added.temporary = added.moves && !access->reference;
  int64_t stride = 0;
  if (!lo_is_widened_in_lanes(node->type) &&
      lo_has_constant_stride(f->nest, access, f->steps, &stride) &&
      llabs(stride) == node->type->size)
    added.direction = stride > 0 ? 1 : -1;
  *LO_APPEND(f->nest->arena, f->wave.accesses, f->wave.count) = added;
  return added.temporary ? !is_used_outside(f, access->array) : node->type->kind != LO_TYPE_BOOLEAN;
}

static bool list_accesses(finder *f) {
  int position = 0;
  LO_EACH (s, f->statements) {
    const lo_statement *statement = &f->nest->statements[s];
    if (lo_statement_store(statement)->op != LO_OP_STORE)
      return false;
    for (int n = 0; n < statement->node_count; n++) {
      const lo_node *node = &statement->nodes[n];
      if (node->op == LO_OP_NONE)
        continue;
      if (!runs_in_lanes(f, statement, node) || (node->access && !add_access(f, node, position, n)))
        return false;
      int size = lo_is_widened_in_lanes(node->type) ? LO_LEAST_WAVE_LANE_BYTES : node->type->size;
      if (node->type->kind != LO_TYPE_BOOLEAN && (!f->wave.narrowest || size < f->wave.narrowest))
        f->wave.narrowest = size;
    }
    position++;
  }
  return f->wave.narrowest > 0;
}

/* Whether every step is sure to make access A, or may as well. */
static bool is_unconditional(const finder *f, const lo_wave_access *a) {
  if (a->node->when < 0 || a->node->op == LO_OP_STORE)
    return a->node->when < 0;
  bool used = a->node->access->readable;
  for (const lo_wave_access *b = f->wave.accesses; b < f->wave.accesses + f->wave.count; b++)
    used |= b->node->when < 0 && lo_access_same(a->node->access, b->node->access);
  return used;
}

static int64_t slope(const finder *f, const lo_poly *subscript, int loop) {
  const lo_poly *step = lo_poly_coefficient(f->nest->arena, subscript, LO_COUNTER(loop));
  return lo_poly_is_constant(step) ? lo_poly_at(step, 0) : INT64_MAX;
}

/* The subscript that the rows move, if ACCESS walks its array as a grid; else -1. */
static int row_subscript(const finder *f, const lo_access *access) {
  int last = f->nest->arrays[access->array].rank - 1, found = -1;
  if (!access->subscripted || last < 1 ||
      llabs(slope(f, access->subscripts[last], f->steps)) < access->width)
    return -1;
  for (int d = 0; d <= last; d++) {
    int64_t across = slope(f, access->subscripts[d], f->rows),
            along = slope(f, access->subscripts[d], f->steps);
    if (llabs(across) > FAR || llabs(along) > (d == last ? FAR : 0) ||
        (across && d < last && found >= 0))
      return -1;
    found = across && d < last ? d : found;
  }
  return found;
}

/* Where A in lane L and step U is at the place of B in lane L + LANES and step U - STEPS. */
typedef struct meeting {
  lo_answer answer; /* LO_MAYBE if that is not all there is to say */
  int64_t lanes, steps;
} meeting;

static meeting meeting_in_grid(const finder *f, const lo_access *a, const lo_access *b) {
  int row = row_subscript(f, a), last = f->nest->arrays[a->array].rank - 1;
  int64_t gaps[LO_MAX_DEPTH];
  bool apart = false;
  if (row < 0 || row != row_subscript(f, b) || !lo_same_typing(a, b))
    return (meeting){.answer = LO_MAYBE};
  for (int d = 0; d <= last; d++) {
    if (!lo_poly_gap(a->subscripts[d], b->subscripts[d], &gaps[d]) || llabs(gaps[d]) > FAR)
      return (meeting){.answer = LO_MAYBE};
    apart |= gaps[d] && d != row && d != last;
  }
  int64_t across = slope(f, a->subscripts[row], f->rows), lanes = gaps[row] / across;
  int64_t along = slope(f, a->subscripts[last], f->steps);
  int64_t back = lanes * slope(f, a->subscripts[last], f->rows) - gaps[last];
  if (gaps[row] % across || back % along)
    return (meeting){.answer = LO_MAYBE};
  return (meeting){apart ? LO_NO : LO_YES, lanes, back / along};
}

/* With SIDE 1, the last time before access A that B is at its place; with -1, the next. */
static meeting nearest_meeting(const finder *f, int a, int b, int side) {
  const lo_wave_access *x = &f->wave.accesses[a], *y = &f->wave.accesses[b];
  const lo_access *p = x->node->access, *q = y->node->access;
  if (p->array != q->array)
    return (meeting){.answer = LO_NO};
  bool in_this_step = side * (a - b) > 0;
  meeting m = {.answer = LO_MAYBE};
  if (x->node->type != y->node->type)
    return m;
  if (p->reference)
    m = meeting_in_grid(f, p, q);
  else if (f->nest->arrays[p->array].private_in & LO_LOOP_BIT(f->rows))
    m = (meeting){LO_YES, 0, x->temporary || in_this_step ? 0 : side};
  m.steps *= side;
  if (m.answer == LO_YES && !m.steps && m.lanes)
    m.answer = LO_MAYBE;
  if (m.answer == LO_YES && (m.steps < 0 || (!m.steps && !in_this_step)))
    m.answer = LO_NO;
  return m;
}

static bool is_store(const finder *f, int access) {
  return f->wave.accesses[access].node->op == LO_OP_STORE;
}

/* Link A to the nearest access on SIDE.  False if a store may meet it in a way that is unknown. */
static bool link_to_nearest(finder *f, int a, int side) {
  meeting best = {.answer = LO_NO};
  int nearest = -1;
  for (int i = 0; i < f->wave.count; i++) {
    int b = side > 0 ? i : f->wave.count - 1 - i;
    meeting m = nearest_meeting(f, a, b, side);
    if (is_store(f, b) && m.answer == LO_MAYBE)
      return false;
    bool serves = is_store(f, b) || (!is_store(f, a) && !m.lanes && m.steps <= LO_MAX_LINK_STEPS &&
                                     f->wave.accesses[a].moves);
    if (m.answer == LO_YES && serves && (nearest < 0 || m.steps <= best.steps)) {
      best = m;
      nearest = b;
    }
  }
  if ((best.lanes && best.lanes != -side) || best.steps > LO_MAX_LINK_STEPS)
    return false;
  f->wave.accesses[a].link = (lo_link){nearest, (int)best.lanes, (int)best.steps};
  return true;
}

/* What goes only by the source's column, each row reads a little after the row before it. */
static void link_to_row_before(finder *f, int a) {
  lo_wave_access *load = &f->wave.accesses[a];
  lo_arena *arena = f->nest->arena;
  int skew = f->nest->loops[f->steps].skew;
  const lo_poly *along = lo_access_stride(f->nest, load->node->access, f->steps);
  if (skew <= LO_MAX_LINK_STEPS &&
      lo_poly_equal(lo_access_stride(f->nest, load->node->access, f->rows),
                    lo_poly_scale(arena, along, -skew, 0)))
    load->link = (lo_link){a, -1, skew};
}

/* Keep to the steps from which the iteration at M is one of the loop's too. */
static bool keep_within_reach(finder *f, meeting m) {
  lo_domain domain = f->nest->statements[__builtin_ctzll(f->statements)].domain;
  for (int i = 0; i < domain.count; i++) {
    int64_t across = slope(f, domain.bounds[i], f->rows),
            along = slope(f, domain.bounds[i], f->steps);
    if (llabs(across) > FAR || llabs(along) > FAR)
      return false;
    int64_t lack = along * m.steps - across * m.lanes;
    int *lead = along > 0 ? &f->wave.lead_in : &f->wave.lead_out;
    const lo_poly *bound = lo_poly_scale(f->nest->arena, domain.bounds[i], 1, -lack);
    if (lack > LO_MAX_LINK_STEPS || !bound)
      return false;
    if (lack > 0 && !along)
      f->wave.rows = lo_domain_with(f->nest->arena, f->wave.rows, bound);
    else if (lack > *lead)
      *lead = (int)lack;
  }
  return true;
}

/* Whether the element of a conditional LOAD is one that the loop stores, away from its borders. */
static bool is_stored_nearby(finder *f, const lo_node *load) {
  for (const lo_wave_access *b = f->wave.accesses; b < f->wave.accesses + f->wave.count; b++) {
    if (b->node->op != LO_OP_STORE || b->node->access->array != load->access->array ||
        b->node->type != load->type || !load->access->reference)
      continue;
    meeting m = meeting_in_grid(f, load->access, b->node->access);
    if (m.answer == LO_YES && llabs(m.steps) <= FAR)
      return keep_within_reach(f, m);
  }
  return false;
}

static bool link_access(finder *f, int a) {
  const lo_wave_access *access = &f->wave.accesses[a];
  bool is_safe =
      is_unconditional(f, access) || (!is_store(f, a) && is_stored_nearby(f, access->node));
  if (!is_safe || !link_to_nearest(f, a, is_store(f, a) ? -1 : 1))
    return false;
  if (is_store(f, a))
    return access->temporary || access->link.access >= 0 || access->direction;
  if (access->link.access < 0 && access->moves && !access->temporary)
    link_to_row_before(f, a);
  return !access->temporary || access->link.access >= 0;
}

/* The links know nothing of different arrays that may overlap. */
static bool has_only_known_meetings(const lo_nest *nest, lo_graph graph) {
  for (const lo_dependence *d = graph.items; d < graph.items + graph.count; d++)
    if (nest->statements[d->from].nodes[d->source].access->array !=
        nest->statements[d->to].nodes[d->sink].access->array)
      return false;
  return true;
}

const lo_wavefront *lo_find_wavefront(const lo_nest *nest, lo_statement_set statements, int loop,
                                      lo_graph graph) {
  finder f = {nest, statements, nest->loops[loop].parent, .steps = loop};
  if (!nest->loops[loop].skew || !has_only_known_meetings(nest, graph) || !list_accesses(&f))
    return NULL;
  for (int a = 0; a < f.wave.count; a++)
    if (!link_access(&f, a))
      return NULL;
  return lo_copy(nest->arena, &f.wave, 1, sizeof f.wave);
}
