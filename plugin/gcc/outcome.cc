// Finds out what GCC's vectorizer did with the loops of the source.
//
// If-conversion leaves two copies of a loop, and the vectorizer deletes one of them, so a loop's
// number may not outlive it.  The copies are noted beforehand, and any of them counts.
// Unswitching, splitting and versioning for strides make versions that each count by themselves.
#include "compat.h"
#include "obstacles.h"
#include "unit.h"

extern "C" {
#include "loopopt/remedy.h"
}

namespace loopopt {
namespace {

bool is_temporary(tree value, const char *prefix) {
  return value && TREE_CODE(value) == SSA_NAME && SSA_NAME_IDENTIFIER(value) &&
         (!SSA_NAME_VAR(value) || DECL_ARTIFICIAL(SSA_NAME_VAR(value))) &&
         strncmp(IDENTIFIER_POINTER(SSA_NAME_IDENTIFIER(value)), prefix, strlen(prefix)) == 0;
}

// The vectorizer's names tell its vectors from those that the user wrote.
bool made_by_vectorizer(tree value) {
  if (value && (TREE_CODE(value) == MEM_REF || TREE_CODE(value) == TARGET_MEM_REF))
    value = TREE_OPERAND(value, 0);
  return is_temporary(value, "vect") &&
         (VECTOR_TYPE_P(TREE_TYPE(value)) || POINTER_TYPE_P(TREE_TYPE(value)));
}

// To keep a sum in order, the vectorizer takes its vectors apart and adds one lane at a time.
bool adds_in_order(gimple *statement) {
  tree result = gimple_get_lhs(statement);
  return (is_temporary(result, "stmp") && SCALAR_FLOAT_TYPE_P(TREE_TYPE(result))) ||
         gimple_call_internal_p(statement, IFN_FOLD_LEFT_PLUS) ||
         gimple_call_internal_p(statement, IFN_MASK_FOLD_LEFT_PLUS);
}

// Indexed by loop number.  A loop counts as vectorized if one inside it is.
std::vector<lo_vectorized> find_vector_loops(function *fn) {
  std::vector<lo_vectorized> found(number_of_loops(fn), LO_VECTORIZED_NO);
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      class loop *loop = block->loop_father;
      if (!loop->inner && adds_in_order(gsi_stmt(at)))
        found[loop->num] = LO_VECTORIZED_PARTLY;
      if (made_by_vectorizer(gimple_get_lhs(gsi_stmt(at))))
        for (; loop && found[loop->num] == LO_VECTORIZED_NO; loop = loop_outer(loop))
          found[loop->num] = LO_VECTORIZED_YES;
    }
  return found;
}

lo_vectorized combine(lo_vectorized a, lo_vectorized b) {
  if (a == LO_VECTORIZED_UNKNOWN || b == LO_VECTORIZED_UNKNOWN)
    return a == LO_VECTORIZED_UNKNOWN ? b : a;
  return a == b ? a : LO_VECTORIZED_PARTLY;
}

// A location without the discriminator, by which newer GCCs tell copies of a statement apart.  The
// block tells apart the calls of an inlined function.
using source_place = std::pair<location_t, tree>;

source_place place_of(location_t location) {
  return {LOCATION_LOCUS(location), LOCATION_BLOCK(location)};
}

// Whether the loop NUMBER came to the vectorizer with branches, if-conversion having failed.
bool kept_branches(function *fn, int number, const loop_copies &copies) {
  enum { HEADER_AND_LATCH = 2 };
  class loop *loop = get_loop(fn, number);
  return loop && copies.places.count(number) && copies.at(number).empty() &&
         loop->num_nodes > HEADER_AND_LATCH;
}

// Whether REASON is given only for want of a more certain one.
bool is_guess(lo_reason reason) {
  return reason == LO_REASON_GCC_DECLINED || reason == LO_REASON_COST_MODEL ||
         reason == LO_REASON_INTERLEAVED || reason == LO_REASON_BACKWARD_ACCESS ||
         reason == LO_REASON_MAY_ALIAS;
}

// Whether the reason for not restructuring LOOP tells the user less than why it stays scalar.
bool gives_way(const lo_loop_report &loop) {
  switch (loop.reason) {
  case LO_REASON_DISABLED_BY_FLAG:
  case LO_REASON_DISABLED_IN_SOURCE:
    // Left to decide, loopopt might have overcome these.
    return loop.if_scalar.reason != LO_REASON_GCC_DECLINED &&
           loop.if_scalar.reason != LO_REASON_COST_MODEL;
  case LO_REASON_EXCESS_PRECISION:
  case LO_REASON_MAYBE_UNSET:
  case LO_REASON_MINOR_PART:
  case LO_REASON_BISECT_LIMIT:
  case LO_REASON_TOO_LARGE:
  case LO_REASON_QUOTA:
  case LO_REASON_PLAN_REJECTED:
  case LO_REASON_NO_ISL:
    return false;
  default:
    return true;
  }
}

lo_cause cause_of(lo_reason reason) {
  lo_cause cause = {};
  cause.reason = reason;
  return cause;
}

void settle_reason(lo_loop_report &loop) {
  bool scalar = loop.vectorized == LO_VECTORIZED_NO || loop.vectorized == LO_VECTORIZED_PARTLY;
  if (loop.innermost && scalar && loop.if_scalar.reason && gives_way(loop)) {
    loop.replaced = loop.reason;
    lo_set_cause(&loop, loop.if_scalar);
    if (lo_is_overcome(loop.reason) &&
        (loop.replaced == LO_REASON_UNPROFITABLE || loop.replaced == LO_REASON_FEW_ITERATIONS))
      loop.remedy = nullptr;
  } else if (loop.innermost && loop.vectorized == LO_VECTORIZED_YES &&
             loop.reason != LO_REASON_PLAN_REJECTED) {
    lo_set_cause(&loop, {});
  } else if (loop.innermost && scalar && !loop.reason && !loop.applied) {
    lo_set_cause(&loop, cause_of(LO_REASON_GCC_DECLINED));
  }
  if (loop.innermost && loop.vectorized == LO_VECTORIZED_UNKNOWN)
    loop.remedy = nullptr;
}

// Lead from OUTER to INNER, if that is why it cannot be analysed.
void blame_inner_loop(lo_arena *arena, lo_loop_report &outer, const lo_loop_report &inner) {
  if ((outer.reason != LO_REASON_INNER_LOOP && outer.reason != LO_REASON_INNER_BOUNDS) ||
      outer.detail || inner.statement_count || !inner.reason ||
      inner.reason == LO_REASON_INNER_LOOP || inner.if_scalar.reason)
    return;
  lo_cause cause = cause_of(LO_REASON_INNER_LOOP);
  cause.detail = lo_format(arena, "line %d: %s", inner.position.line, lo_reason_name(inner.reason));
  cause.position = inner.position;
  lo_set_cause(&outer, cause);
}

// Whether STATEMENT makes a vector of elements that were loaded one by one.
bool joins_loads(const gimple *statement) {
  tree parts = gimple_assign_single_p(statement) ? gimple_assign_rhs1(statement) : NULL_TREE;
  if (!parts || TREE_CODE(parts) != CONSTRUCTOR || CONSTRUCTOR_NELTS(parts) < 2)
    return false;
  tree first = CONSTRUCTOR_ELT(parts, 0)->value;
  return TREE_CODE(first) == SSA_NAME && !VECTOR_TYPE_P(TREE_TYPE(first)) &&
         first != CONSTRUCTOR_ELT(parts, 1)->value &&
         gimple_assign_load_p(SSA_NAME_DEF_STMT(first));
}

// The vectors in the loops that GCC has made of one.
struct vector_use {
  int bytes, lanes;
  bool single_loads;
};

vector_use find_vector_use(function *fn, const loop_copies &copies, const lo_loop_report &report) {
  std::vector<int> numbers = {report.number};
  for (auto [number, place] : copies.places)
    if (place_of(place) == place_of(report.place))
      numbers.push_back(number);
  vector_use use = {};
  for (size_t i = 0; i < numbers.size(); i++) {
    if (auto spares = copies.find(numbers[i]); spares != copies.end())
      numbers.insert(numbers.end(), spares->second.begin(), spares->second.end());
    class loop *loop = get_loop(fn, numbers[i]);
    for (gimple *statement : loop ? statements_of(loop) : std::vector<gimple *>()) {
      tree result = gimple_get_lhs(statement);
      use.single_loads |= joins_loads(statement);
      if (!made_by_vectorizer(result) || !VECTOR_TYPE_P(TREE_TYPE(result)))
        continue;
      use.bytes = std::max(use.bytes, int(int_size_in_bytes(TREE_TYPE(result))));
      use.lanes =
          std::max(use.lanes, int(constant_lower_bound(TYPE_VECTOR_SUBPARTS(TREE_TYPE(result)))));
    }
  }
  return use;
}

void describe_vectors(pass_context &context, const loop_copies &copies, lo_loop_report &loop) {
  // GCC bounds a loop over an array of three elements by four.
  enum { FEWEST_WORTHWHILE_TRIPS = 5 };
  vector_use use = find_vector_use(context.fn, copies, loop);
  loop.vector_bytes = use.bytes;
  if (loop.most_trips && loop.most_trips < std::max(use.lanes, int(FEWEST_WORTHWHILE_TRIPS)))
    lo_add_caveat(context.report_arena, &loop, LO_CAVEAT_FEW_ITERATIONS);
  if (use.single_loads)
    lo_add_caveat(context.report_arena, &loop, LO_CAVEAT_SINGLE_LOADS);
}

// A nest was planned before it was known which loops of the original GCC would vectorize.
void revise_gain(const pending_nest &nest, const loop_fates &fates, lo_loop_report &root) {
  const lo_race &race = nest.stake.usual;
  double original = 0;
  for (size_t i = 0; i < LO_MAX_LOOPS; i++) {
    bool vector = i < nest.loops.size() && nest.loops[i].place &&
                  fates.of_any_version(nest.loops[i]) == LO_VECTORIZED_YES;
    original += vector ? race.vector[i] : race.scalar[i];
  }
  double factor = original / race.new_nest / root.kernels[0].gain;
  for (int i = 0; factor < 1 && i < root.kernel_count; i++)
    root.kernels[i].gain *= factor;
}

} // namespace

loop_copies find_loop_copies(function *fn) {
  loop_copies copies;
  for (class loop *loop : *get_loops(fn))
    if (loop && loop_outer(loop) && !loop->inner && !loop->dont_vectorize)
      copies.places[loop->num] = location_of(loop);
  basic_block block;
  FOR_EACH_BB_FN (block, fn) {
    copies.try_emplace(block->loop_father->num);
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      gimple *call = gsi_stmt(at);
      if (!gimple_call_internal_p(call, IFN_LOOP_VECTORIZED))
        continue;
      class loop *original = get_loop(fn, tree_to_shwi(gimple_call_arg(call, 0)));
      class loop *copy = get_loop(fn, tree_to_shwi(gimple_call_arg(call, 1)));
      if (!original || !copy)
        continue;
      copies[original->num].push_back(copy->num);
      for (class loop *inner = copy->inner; original->inner && inner; inner = inner->next)
        copies[original->inner->num].push_back(inner->num);
    }
  }
  return copies;
}

loop_fates::loop_fates(function *fn, const loop_copies &copies, int first_new)
    : copies(copies), vectorized(find_vector_loops(fn)) {
  std::map<int, location_t> places = copies.places;
  for (const auto &[number, spares] : copies)
    for (int spare : spares)
      places.erase(spare);
  for (auto [number, place] : places)
    if (number >= first_new)
      versions.emplace(place_of(place), number);
}

lo_vectorized loop_fates::of(int number) const {
  if (!copies.count(number))
    return LO_VECTORIZED_UNKNOWN;
  for (std::vector<int> pending = {number}; !pending.empty();) {
    int copy = pending.back();
    pending.pop_back();
    if (vectorized[copy] != LO_VECTORIZED_NO)
      return vectorized[copy];
    pending.insert(pending.end(), copies.at(copy).begin(), copies.at(copy).end());
  }
  return LO_VECTORIZED_NO;
}

std::vector<lo_vectorized> loop_fates::of_versions(lo_watched_loop loop) const {
  std::vector<lo_vectorized> fates;
  for (auto [at, end] = versions.equal_range(place_of(loop.place)); at != end; ++at)
    fates.push_back(of(at->second));
  return fates;
}

lo_vectorized loop_fates::of_any_version(lo_watched_loop loop) const {
  lo_vectorized best = of(loop.number);
  for (lo_vectorized other : of_versions(loop))
    best = std::max(best, other);
  return best;
}

void record_outcome(pass_context &context, const loop_fates &fates) {
  lo_function_report *report = context.report;
  // Backwards, so that the loops inside one are done before it.
  for (int i = report->loop_count - 1; i >= 0; i--) {
    lo_loop_report &loop = report->loops[i];
    lo_vectorized inside = LO_VECTORIZED_UNKNOWN;
    for (int j = i + 1; j < report->loop_count && report->loops[j].depth > loop.depth; j++) {
      inside = combine(inside, report->loops[j].vectorized);
      blame_inner_loop(context.report_arena, loop, report->loops[j]);
    }
    if (!loop.applied) {
      lo_vectorized own = fates.of(loop.number);
      if (is_guess(loop.if_scalar.reason) && kept_branches(context.fn, loop.number, fates.copies))
        loop.if_scalar = cause_of(LO_REASON_BRANCHES);
      if (loop.innermost)
        for (lo_vectorized other : fates.of_versions({loop.number, loop.place})) {
          loop.versions_differ |= own != LO_VECTORIZED_UNKNOWN && own != other;
          own = combine(own, other);
        }
      loop.vectorized = inside == LO_VECTORIZED_UNKNOWN ? own : inside;
      if (loop.innermost && own > LO_VECTORIZED_NO)
        describe_vectors(context, fates.copies, loop);
    }
    for (const pending_nest &nest : *context.pending)
      if (loop.kernel_count && !nest.loops.empty() && nest.loops[0].number == loop.number)
        revise_gain(nest, fates, loop);
    if (loop.kernel_count && loop.vectorized > LO_VECTORIZED_NO)
      loop.vector_bytes = loop.kernels[0].vector_bytes;
    settle_reason(loop);
  }
}

} // namespace loopopt
