/* Recover the dimensions of an array from the byte offsets of its accesses.

   Dividing every offset by a stride gives a subscript and a remainder.  If all remainders lie in a
   window no wider than the stride, two accesses meet only if their subscripts and their remainders
   both do.  That is assumed where it cannot be proved, so the choice of stride is only a guess that
   cannot make a result wrong.  Strides are taken from the largest down. */
#include <stdlib.h>

#include "lifter.h"

/* A constant stride of fewer elements is taken for a row only if that can be proved. */
enum { LEAST_ASSUMED_ROW = 16, MAX_CANDIDATES = 8 };

typedef struct shaper {
  lo_lifter *l;
  lo_use_list uses;
  const lo_poly **rests; /* what is left of each offset */
  int rank;
} shaper;

static lo_term leading(const lo_poly *poly) {
  return poly->terms[poly->count - 1];
}

static int64_t round_divide(int64_t dividend, int64_t divisor) {
  return lo_floor_divide(dividend + divisor / 2, divisor);
}

static const lo_poly *divide_by_constant(shaper *s, int use, int64_t stride) {
  lo_arena *arena = s->l->arena;
  const lo_poly *rest = s->rests[use], *quotient = lo_poly_constant(arena, 0);
  for (int i = 0; i < rest->count; i++)
    if (rest->terms[i].monomial)
      quotient = lo_poly_add(arena, quotient,
                             lo_poly_term(arena, rest->terms[i].monomial,
                                          round_divide(rest->terms[i].coefficient, stride)));
  /* Put the least remainder in the first row if it is known, else the constant nearest zero. */
  const lo_poly *left = lo_poly_add(arena, rest, lo_poly_scale(arena, quotient, -stride, 0));
  const lo_poly *least = lo_extreme(s->l, left, s->uses.items[use].domain, -1);
  return lo_poly_scale(arena, quotient, 1,
                       lo_poly_is_constant(least) ? lo_floor_divide(lo_poly_at(least, 0), stride)
                                                  : round_divide(lo_poly_at(rest, 0), stride));
}

static const lo_poly *divide_by_parameter(shaper *s, int use, lo_term stride) {
  lo_arena *arena = s->l->arena;
  const lo_poly *rest = s->rests[use], *quotient = lo_poly_constant(arena, 0);
  /* In a[i*n + (n-1-j)] the lone n belongs to the column. */
  const lo_poly *moving = lo_poly_constant(arena, 0);
  for (int i = 0; i < rest->count; i++) {
    lo_term term = rest->terms[i];
    lo_monomial monomial = 0;
    if (lo_monomial_divide(term.monomial, stride.monomial, &monomial))
      quotient = lo_poly_add(arena, quotient,
                             lo_poly_divide(arena, lo_poly_term(arena, monomial, term.coefficient),
                                            stride.coefficient));
    else if (lo_monomial_loops(term.monomial))
      moving = lo_poly_add(arena, moving, lo_poly_term(arena, term.monomial, term.coefficient));
  }
  const lo_poly *least = lo_extreme(s->l, moving, s->uses.items[use].domain, -1);
  int64_t borrowed = least ? lo_poly_at(least, stride.monomial) : 0;
  return lo_poly_scale(arena, quotient, 1, lo_floor_divide(borrowed, stride.coefficient));
}

static bool try_stride(shaper *s, const lo_poly *stride) {
  lo_lifter *l = s->l;
  lo_arena *arena = l->arena;
  const lo_poly **quotients = LO_NEW(arena, const lo_poly *, s->uses.count);
  const lo_poly **rests = LO_NEW(arena, const lo_poly *, s->uses.count);
  lo_poly_list starts = {0}, ends = {0};
  lo_mark mark = lo_mark_assumptions(l);
  bool fits = true, constant = lo_poly_is_constant(stride), moves = !constant;
  for (int i = 0; fits && i < s->uses.count; i++) {
    const lo_use *use = &s->uses.items[i];
    quotients[i] = constant ? divide_by_constant(s, i, leading(stride).coefficient)
                            : divide_by_parameter(s, i, leading(stride));
    rests[i] = lo_poly_sub(arena, s->rests[i], lo_poly_mul(arena, quotients[i], stride));
    const lo_poly *start = lo_extreme(l, rests[i], use->domain, -1);
    const lo_poly *end = lo_poly_scale(arena, lo_extreme(l, rests[i], use->domain, 1), 1,
                                       use->access->reference->type->size);
    fits = start && end && lo_poly_is_affine(quotients[i]);
    if (fits) {
      moves |= lo_poly_loops(rests[i]) != 0;
      lo_keep_extreme(arena, &starts, start, -1);
      lo_keep_extreme(arena, &ends, end, 1);
    }
  }
  for (int i = 0; fits && moves && i < starts.count * ends.count; i++) {
    const lo_poly *span =
        lo_poly_sub(arena, ends.items[i / starts.count], starts.items[i % starts.count]);
    fits = lo_assume(l, lo_poly_sub(arena, stride, span), (lo_domain){0});
  }
  int64_t element = s->uses.items[0].access->reference->type->size;
  if (!fits || !moves ||
      (constant && leading(stride).coefficient < LEAST_ASSUMED_ROW * element &&
       l->nest->assumptions.count > mark.assumptions)) {
    lo_undo_assumptions(l, mark);
    return false;
  }
  for (int i = 0; i < s->uses.count; i++)
    s->uses.items[i].access->subscripts[s->rank] = quotients[i];
  s->rests = rests;
  s->rank++;
  return true;
}

/* Where a[2*i*n] meets a[(2*i+1)*n], the stride is n. */
static const lo_poly *reduced(const shaper *s, const lo_poly *stride) {
  lo_term lead = leading(stride);
  int64_t common = llabs(lead.coefficient);
  for (int i = 0; lead.monomial && i < s->uses.count; i++)
    for (int t = 0; t < s->rests[i]->count; t++) {
      lo_monomial quotient = 0;
      if (lo_monomial_divide(s->rests[i]->terms[t].monomial, lead.monomial, &quotient))
        common = lo_gcd(common, s->rests[i]->terms[t].coefficient);
    }
  return lo_poly_divide(s->l->arena, stride, lead.coefficient / common);
}

/* Whether stride A should be tried before B.  A walk along a diagonal has a stride just above a
   row's, with one more term or with fewer factors of two. */
static bool comes_first(const lo_poly *a, const lo_poly *b) {
  lo_term x = leading(a), y = leading(b);
  if (x.monomial != y.monomial)
    return x.monomial > y.monomial;
  if (x.monomial)
    return a->count < b->count;
  if (llabs(x.coefficient - y.coefficient) < x.coefficient / 4)
    return (x.coefficient & -x.coefficient) > (y.coefficient & -y.coefficient);
  return x.coefficient > y.coefficient;
}

static bool split_off_dimension(shaper *s) {
  const lo_poly *candidates[MAX_CANDIDATES];
  int count = 0;
  for (int i = 0; i < s->uses.count; i++)
    LO_EACH (loop, lo_poly_loops(s->rests[i])) {
      const lo_poly *stride =
          reduced(s, lo_poly_coefficient(s->l->arena, s->rests[i], LO_COUNTER(loop)));
      bool known = !stride || count == MAX_CANDIDATES;
      for (int c = 0; c < count; c++)
        known |= lo_poly_equal(candidates[c], stride);
      if (known)
        continue;
      int at = count++;
      for (; at > 0 && comes_first(stride, candidates[at - 1]); at--)
        candidates[at] = candidates[at - 1];
      candidates[at] = stride;
    }
  for (int c = 0; c < count; c++) {
    bool pointless =
        lo_poly_is_constant(candidates[c]) && (count == 1 || s->l->nest->loop_count == 1);
    if (!pointless && try_stride(s, candidates[c]))
      return true;
  }
  return false;
}

bool lo_all_affine(lo_use_list uses) {
  for (int i = 0; i < uses.count; i++)
    if (!uses.items[i].access->offset)
      return false;
  return true;
}

void lo_find_subscripts(lo_lifter *l, lo_array *array, lo_use_list all) {
  shaper s = {.l = l, .rests = LO_NEW(l->arena, const lo_poly *, all.count)};
  for (int i = 0; i < all.count; i++)
    if (all.items[i].access->offset) {
      s.rests[s.uses.count] = all.items[i].access->offset;
      *LO_APPEND(l->arena, s.uses.items, s.uses.count) = all.items[i];
    }
  lo_mark mark = lo_mark_assumptions(l);
  while (s.rank < LO_MAX_DEPTH - 1 && split_off_dimension(&s)) {
  }
  int64_t unit = 0;
  for (int i = 0; i < s.uses.count; i++) {
    if (!lo_poly_is_affine(s.rests[i])) {
      lo_undo_assumptions(l, mark);
      return;
    }
    unit = lo_gcd(unit, s.uses.items[i].access->width);
    for (int t = 0; t < s.rests[i]->count; t++)
      unit = lo_gcd(unit, s.rests[i]->terms[t].coefficient);
  }
  for (int i = 0; i < s.uses.count; i++) {
    lo_access *access = s.uses.items[i].access;
    access->subscripts[s.rank] = lo_poly_divide(l->arena, s.rests[i], unit);
    access->subscripted = true;
    array->unit = unit;
  }
  /* Every access's width is in the same unit, whether it has subscripts or not. */
  for (int i = 0; i < all.count; i++)
    all.items[i].access->width = (all.items[i].access->width + array->unit - 1) / array->unit;
  array->rank = s.rank + 1;
}
