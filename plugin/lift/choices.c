/* Forms that are one of several polynomials.

       a[i == 0 ? n - 1 : i - 1]          a[c], where c is i - 1 if i - 1 >= 0, and else n - 1

   A minimum, a maximum, an absolute value, a selection or a meeting of paths gets a symbol that
   stands for a choice between two polynomials.  Those, and the test between them, may hold earlier
   choices.  Arithmetic carries the symbol along like any other.  Where the value matters, the
   polynomial is taken apart into cases, by splitting the domain at each test that it leaves open.
 */
#include "lifter.h"

enum { MAX_CASES = 16, MAX_ANSWERS = 400 };

bool lo_has_choices(const lo_poly *poly) {
  return poly && lo_poly_mentions(poly, LO_FIRST_CHOICE, LO_SYMBOL_COUNT - 1);
}

bool lo_is_linear_by_cases(const lo_poly *poly) {
  return lo_has_choices(poly) ? !lo_poly_mentions(poly, LO_FIRST_SCRATCH, LO_FIRST_CHOICE - 1)
                              : lo_poly_is_linear(poly);
}

lo_loop_set lo_hidden_loops(const lo_lifter *l, const lo_poly *poly) {
  lo_loop_set loops = 0;
  for (int c = 0; poly && c < l->choice_count; c++)
    if (lo_poly_mentions(poly, LO_FIRST_CHOICE + c, LO_FIRST_CHOICE + c))
      loops |= l->choices[c].loops;
  return loops;
}

static lo_loop_set all_loops(const lo_lifter *l, const lo_poly *poly) {
  return poly ? lo_poly_loops(poly) | lo_hidden_loops(l, poly) : 0;
}

static bool same_choice(const lo_form_choice *a, const lo_form_choice *b) {
  return a->condition == b->condition && (a->condition >= 0 || lo_poly_equal(a->test, b->test)) &&
         lo_poly_equal(a->yes, b->yes) && lo_poly_equal(a->no, b->no);
}

static const lo_poly *symbol_for(lo_lifter *l, lo_form_choice choice) {
  if (!(l->ways & LO_WAY_CHOICES) || !lo_is_linear_by_cases(choice.yes) ||
      !lo_is_linear_by_cases(choice.no) ||
      (choice.condition < 0 && !lo_is_linear_by_cases(choice.test)))
    return NULL;
  int at = 0;
  while (at < l->choice_count && !same_choice(&l->choices[at], &choice))
    at++;
  if (at == LO_MAX_CHOICES)
    return NULL;
  choice.loops = all_loops(l, choice.test) | all_loops(l, choice.yes) | all_loops(l, choice.no);
  if (choice.condition >= 0)
    choice.loops |= lo_nest_around(l->nest, lo_loop_of(l, choice.condition));
  l->choices[at] = choice;
  l->choice_count += at == l->choice_count;
  l->tried |= LO_WAY_CHOICES;
  return lo_poly_symbol(l->arena, LO_FIRST_CHOICE + at);
}

const lo_poly *lo_choose_by_sign(lo_lifter *l, const lo_poly *test, const lo_poly *yes,
                                 const lo_poly *no) {
  return symbol_for(l, (lo_form_choice){.test = test, .condition = -1, .yes = yes, .no = no});
}

static const lo_poly *by_comparison(lo_lifter *l, lo_comparison c, const lo_poly *yes,
                                    const lo_poly *no) {
  if (c.op == LO_OP_GE)
    return lo_choose_by_sign(l, c.difference, yes, no);
  const lo_poly *equal = c.op == LO_OP_EQ ? yes : no, *other = c.op == LO_OP_EQ ? no : yes;
  const lo_poly *negated = lo_poly_scale(l->arena, c.difference, -1, 0);
  return lo_choose_by_sign(l, c.difference, lo_choose_by_sign(l, negated, equal, other), other);
}

const lo_poly *lo_choose_by_value(lo_lifter *l, int condition, const lo_poly *yes,
                                  const lo_poly *no) {
  const lo_value_state *state = &l->values[condition];
  if (state->comparison.difference || state->by_cases.difference)
    return by_comparison(l, state->comparison.difference ? state->comparison : state->by_cases, yes,
                         no);
  lo_conjunction all = state->conjunction;
  if (!all.bounds.count)
    return symbol_for(l, (lo_form_choice){.condition = condition, .yes = yes, .no = no});
  const lo_poly *result = all.negated ? no : yes;
  for (int i = 0; i < all.bounds.count; i++)
    result = lo_choose_by_sign(l, all.bounds.bounds[i], result, all.negated ? yes : no);
  return result;
}

/* The atoms are folded from the last, so each is asked only where the source has evaluated it. */
const lo_poly *lo_choose_by_paths(lo_lifter *l, int loop, const lo_poly **table) {
  const lo_loop_state *state = &l->loops[loop];
  for (int a = state->atom_count - 1; a >= 0; a--)
    for (int row = 0; row < 1 << a; row++) {
      const lo_poly *no = table[row], *yes = table[row | 1 << a];
      const lo_atom *atom = &state->atoms[a];
      if (!yes || !no || lo_poly_equal(yes, no)) {
        table[row] = yes ? yes : no;
        continue;
      }
      table[row] = atom->comparison.difference ? by_comparison(l, atom->comparison, yes, no)
                                               : lo_choose_by_value(l, atom->condition, yes, no);
      if (!table[row])
        return NULL;
    }
  return table[0];
}

typedef struct expander {
  const lo_lifter *l;
  const lo_case *at;
  const lo_poly *open_test; /* what the case must be split at; or else */
  int open_condition;       /* likewise, or -1 */
  int answers;
} expander;

/* NOLINTBEGIN(misc-no-recursion): a test holds only earlier choices, of which there are few. */

static const lo_poly *resolve(expander *x, const lo_poly *poly);

static lo_answer outcome_of(expander *x, const lo_form_choice *choice) {
  if (++x->answers > MAX_ANSWERS)
    return LO_MAYBE;
  if (choice->condition >= 0) {
    for (int i = 0; i < x->at->guard_count; i++)
      if (x->at->guards[i].condition == choice->condition)
        return x->at->guards[i].truth ? LO_YES : LO_NO;
    x->open_condition = choice->condition;
    return LO_MAYBE;
  }
  const lo_poly *test = resolve(x, choice->test);
  if (!lo_poly_is_affine(test))
    return LO_MAYBE;
  lo_answer answer = lo_domain_decide(x->l->nest->facts, x->at->domain, test);
  x->open_test = answer == LO_MAYBE ? test : NULL;
  return answer;
}

/* POLY with no choice left in it, or NULL. */
static const lo_poly *resolve(expander *x, const lo_poly *poly) {
  for (int c = x->l->choice_count - 1; poly && c >= 0; c--) {
    if (!lo_poly_mentions(poly, LO_FIRST_CHOICE + c, LO_FIRST_CHOICE + c))
      continue;
    const lo_form_choice *choice = &x->l->choices[c];
    lo_answer answer = outcome_of(x, choice);
    if (answer == LO_MAYBE)
      return NULL;
    poly = lo_poly_substitute(x->l->arena, poly, LO_FIRST_CHOICE + c,
                              answer == LO_YES ? choice->yes : choice->no);
  }
  return poly;
}

/* NOLINTEND(misc-no-recursion) */

/* The part of WHOLE in which what X has left open is TRUTH. */
static lo_case narrowed(const expander *x, lo_case whole, bool truth) {
  lo_arena *arena = x->l->arena;
  if (!x->open_test) {
    whole.guards[whole.guard_count++] = (lo_guard){x->open_condition, truth};
    return whole;
  }
  const lo_poly *bound = truth ? x->open_test : lo_poly_scale(arena, x->open_test, -1, -1);
  whole.domain = lo_domain_with(arena, whole.domain, bound);
  whole.tests = lo_domain_with(arena, whole.tests, bound);
  return whole;
}

lo_case_list lo_find_cases(const lo_lifter *l, const lo_poly *poly, lo_domain domain) {
  lo_case_list cases = {0};
  *LO_APPEND(l->arena, cases.items, cases.count) = (lo_case){.domain = domain};
  for (int i = 0; i < cases.count;) {
    lo_case whole = cases.items[i];
    expander x = {.l = l, .at = &whole, .open_condition = -1};
    const lo_poly *resolved = resolve(&x, poly);
    if (lo_poly_is_linear(resolved)) {
      cases.items[i++].poly = resolved;
      continue;
    }
    bool splits = x.open_test ? lo_poly_scale(l->arena, x.open_test, -1, -1) != NULL
                              : x.open_condition >= 0 && whole.guard_count < LO_MAX_CASE_GUARDS;
    if (!splits || cases.count == MAX_CASES)
      return (lo_case_list){0};
    cases.items[i] = narrowed(&x, whole, true);
    *LO_APPEND(l->arena, cases.items, cases.count) = narrowed(&x, whole, false);
  }
  return cases;
}

/* It is so if BOUND is the least of its cases' polynomials. */
lo_domain lo_as_conjunction(const lo_lifter *l, const lo_poly *bound, lo_domain domain) {
  lo_case_list cases = lo_find_cases(l, bound, domain);
  lo_domain all = {0};
  for (const lo_case *c = cases.items; c < cases.items + cases.count; c++) {
    if (!lo_poly_is_affine(c->poly))
      return (lo_domain){0};
    for (const lo_case *other = cases.items; other < cases.items + cases.count; other++) {
      const lo_poly *excess = lo_poly_sub(l->arena, other->poly, c->poly);
      if (!excess || lo_domain_decide(l->nest->facts, c->domain, excess) != LO_YES)
        return (lo_domain){0};
    }
    all = lo_domain_with(l->arena, all, c->poly);
  }
  return all;
}
