/* Loop-invariant code motion.

       for (i = 0; i < n; i++)              t = x * y + z;
         a[i] = x * y + z;          =>      for (i = 0; i < n; i++)
                                              a[i] = t;

   One pass over the statements, definitions before uses, finds for each the outermost loop that it
   could leave if its operands went as far as they can.  If moving it is worth while, it takes along
   the operands that it needs, even those that were not worth moving alone.  */
#include "loopopt/licm.h"

#include <limits.h>

/* Only so many uses of a value are searched for another one in the same loop. */
enum { USES_SEARCHED = 16, SATURATED = INT_MAX / 4 };

typedef struct loop_facts {
  int size; /* statements, with those of inner loops */
  bool calls, can_have_preheader;
  bool measured;
  lo_registers pressure; /* once measured */
  lo_registers added;    /* by the motions so far */
} loop_facts;

/* What moving a statement involves, together with the operands that it would take along. */
typedef struct chain {
  int cost;
  lo_registers growth;
} chain;

typedef struct planner {
  const lo_ssa *ssa;
  const lo_flow *flow;
  const lo_licm_host *host;
  loop_facts *loops;
  const int *certain; /* by statement */
  lo_bitset steering;
  lo_motions motions;
  int *motion_of; /* by value: the motion that has a loop for its definition, or LO_ABSENT */
  chain *chains;  /* by value, likewise */
  int *pending;   /* a stack of motions */
  lo_indices *pressure_work;
} planner;

const char *lo_stay_wording(lo_stay stay) {
  static const char *const wordings[] = {
      [LO_STAY_NOT] = "it moves",
      [LO_STAY_CLOSED] = "the loop is excluded or optimized for size",
      [LO_STAY_NO_PREHEADER] = "the entry of the loop cannot be split",
      [LO_STAY_MAY_TRAP] = "it may trap and is not certain to execute",
      [LO_STAY_ENVIRONMENT] = "a call in the loop may use the floating-point environment",
      [LO_STAY_SUBSCRIPT] = "a subscript or bound would have to wrap",
      [LO_STAY_RARE] = "it runs less often than the loop is entered",
      [LO_STAY_CHEAP] = "it is too cheap",
      [LO_STAY_ADDRESS] = "it is an address plus a constant",
      [LO_STAY_LARGE_LOOP] = "the loop is too large for its number of uses",
      [LO_STAY_REGISTERS] = "too few registers would be left"};
  return wordings[stay];
}

static int loop_of(const planner *p, int statement) {
  return p->flow->blocks[p->ssa->statements[statement].block].loop;
}

static void survey_loops(planner *p) {
  for (int s = 0; s < p->ssa->statement_count; s++) {
    loop_facts *facts = &p->loops[loop_of(p, s)];
    facts->size += p->ssa->statements[s].kind != LO_SSA_PHI;
    facts->calls |= (p->ssa->statements[s].flags & LO_SSA_CALLS) != 0;
  }
  for (int loop = p->flow->loop_count - 1; loop > LO_FUNCTION; loop--) {
    loop_facts *outer = &p->loops[p->flow->loops[loop].parent];
    outer->size += p->loops[loop].size;
    outer->calls |= p->loops[loop].calls;
    p->loops[loop].can_have_preheader = lo_can_have_preheader(p->flow, loop);
  }
}

/* The operands that go with a motion are those from this one on. */
static int first_moved_operand(const planner *p, const lo_motion *motion) {
  const lo_ssa_statement *statement = &p->ssa->statements[motion->statement];
  return statement->first_operand + (motion->reciprocal ? statement->operand_count - 1 : 0);
}

static int end_of_operands(const planner *p, const lo_motion *motion) {
  const lo_ssa_statement *statement = &p->ssa->statements[motion->statement];
  return statement->first_operand + statement->operand_count;
}

/* Legality. */

static bool can_be_outside(const planner *p, int value, int loop) {
  int home = p->flow->blocks[p->ssa->values[value].block].loop;
  if (p->motion_of[value] != LO_ABSENT)
    home = p->flow->loops[p->motions.items[p->motion_of[value]].loop].parent;
  return !p->ssa->values[value].uninitialized && !lo_loop_encloses(p->flow, loop, home);
}

static bool is_invariant(const planner *p, const lo_motion *motion, int loop) {
  for (int i = first_moved_operand(p, motion); i < end_of_operands(p, motion); i++)
    if (!can_be_outside(p, p->ssa->operands[i].value, loop))
      return false;
  return true;
}

static bool is_certain(const planner *p, int statement, int loop) {
  return p->certain[statement] != LO_ABSENT && p->certain[statement] <= loop;
}

/* What keeps an invariant inside LOOP, and so inside the loops around that too. */
static lo_stay obstacle(const planner *p, int index, const lo_expression *expression, int loop) {
  const lo_ssa_statement *statement = &p->ssa->statements[index];
  if (lo_bitset_has(p->host->closed_loops, loop))
    return LO_STAY_CLOSED;
  if (expression->uses_environment && p->loops[loop].calls)
    return LO_STAY_ENVIRONMENT;
  if (is_certain(p, index, loop))
    return LO_STAY_NOT;
  if (statement->flags & LO_SSA_MAY_TRAP)
    return LO_STAY_MAY_TRAP;
  if (p->host->heuristics && p->host->keep_subscripts && expression->may_overflow &&
      lo_bitset_has(p->steering, statement->result))
    return LO_STAY_SUBSCRIPT;
  return LO_STAY_NOT;
}

/* Sets the motion's loop to the outermost one before which it can stand, or says why it has none.
 */
static void choose_loop(const planner *p, lo_motion *motion, const lo_expression *expression) {
  double frequency = p->host->block_frequency[p->ssa->statements[motion->statement].block];
  for (int loop = loop_of(p, motion->statement);
       loop != LO_FUNCTION && is_invariant(p, motion, loop); loop = p->flow->loops[loop].parent) {
    motion->stay = obstacle(p, motion->statement, expression, loop);
    if (motion->stay != LO_STAY_NOT)
      break;
    if (!p->loops[loop].can_have_preheader)
      motion->stay = LO_STAY_NO_PREHEADER;
    else if (p->host->heuristics && frequency < p->host->entry_frequency[loop])
      motion->stay = LO_STAY_RARE;
    else
      motion->loop = loop;
  }
  if (motion->loop != LO_ABSENT)
    motion->speculative = !is_certain(p, motion->statement, motion->loop);
}

/* Profit. */

/* The motion that must be made too if VALUE is wanted before LOOP, or LO_ABSENT. */
static int needed_motion(const planner *p, int value, int loop) {
  int motion = p->motion_of[value];
  bool needed = motion != LO_ABSENT && p->motions.items[motion].stay != LO_STAY_NOT &&
                lo_loop_has_block(p->flow, loop, p->ssa->values[value].block);
  return needed ? motion : LO_ABSENT;
}

/* Whether no other statement in the loop reads the operand's value, nor a later operand. */
static bool is_last_use(const planner *p, int operand, int loop) {
  const lo_ssa_operand *own = &p->ssa->operands[operand];
  lo_indices uses = p->ssa->values[own->value].uses;
  if (uses.count > USES_SEARCHED)
    return false;
  for (int i = 0; i < uses.count; i++) {
    int user = p->ssa->operands[uses.items[i]].statement;
    if (user == own->statement ? uses.items[i] > operand
                               : lo_loop_encloses(p->flow, loop, loop_of(p, user)))
      return false;
  }
  return true;
}

/* Chains that share operands count them twice, so the sums can grow without bound. */
static int add_saturating(int first, int second) {
  int sum = first + second;
  if (sum > SATURATED)
    return SATURATED;
  return sum < -SATURATED ? -SATURATED : sum;
}

static void add_registers(lo_registers *sum, lo_registers more) {
  for (int bank = 0; bank < LO_REGISTER_CLASSES; bank++)
    sum->count[bank] = add_saturating(sum->count[bank], more.count[bank]);
}

/* The result ties up a register, and an operand that the loop no longer reads frees one. */
static chain measure_chain(const planner *p, const lo_motion *motion, int cost) {
  const lo_ssa_value *values = p->ssa->values;
  chain total = {.cost = cost};
  total.growth.count[values[p->ssa->statements[motion->statement].result].register_class] = 1;
  for (int i = first_moved_operand(p, motion); i < end_of_operands(p, motion); i++) {
    int value = p->ssa->operands[i].value;
    if (needed_motion(p, value, motion->loop) != LO_ABSENT) {
      total.cost = add_saturating(total.cost, p->chains[value].cost);
      add_registers(&total.growth, p->chains[value].growth);
    }
    if (is_last_use(p, i, loop_of(p, motion->statement)))
      total.growth.count[values[value].register_class]--;
  }
  return total;
}

static bool has_registers(planner *p, int loop, lo_registers growth) {
  loop_facts *facts = &p->loops[loop];
  lo_registers supply = facts->calls ? p->host->registers_across_calls : p->host->registers;
  for (int bank = 0; bank < LO_REGISTER_CLASSES; bank++) {
    int added = facts->added.count[bank] + growth.count[bank];
    if (growth.count[bank] <= 0 || added <= 0)
      continue;
    if (!facts->measured)
      facts->pressure = lo_loop_pressure(p->ssa, loop, supply, p->pressure_work);
    facts->measured = true;
    if (facts->pressure.count[bank] + added > supply.count[bank])
      return false;
  }
  return true;
}

static lo_stay weigh(planner *p, int statement, const lo_expression *expression, chain moved) {
  int loop = loop_of(p, statement);
  int64_t uses = p->ssa->values[p->ssa->statements[statement].result].uses.count;
  if (!p->host->heuristics)
    return LO_STAY_NOT;
  if (expression->address_offset)
    return LO_STAY_ADDRESS;
  if (moved.cost <= p->host->min_cost)
    return LO_STAY_CHEAP;
  if (p->loops[loop].size >= uses * p->host->max_loop_size)
    return LO_STAY_LARGE_LOOP;
  return has_registers(p, loop, moved.growth) ? LO_STAY_NOT : LO_STAY_REGISTERS;
}

/* Planning. */

static void take_operands_along(planner *p, int first) {
  int count = 0;
  p->pending[count++] = first;
  while (count > 0) {
    const lo_motion *motion = &p->motions.items[p->pending[--count]];
    for (int i = first_moved_operand(p, motion); i < end_of_operands(p, motion); i++) {
      int needed = needed_motion(p, p->ssa->operands[i].value, motion->loop);
      if (needed == LO_ABSENT)
        continue;
      p->motions.items[needed].stay = LO_STAY_NOT;
      p->pending[count++] = needed;
    }
  }
}

static void consider(planner *p, int index) {
  const lo_ssa_statement *statement = &p->ssa->statements[index];
  int loop = loop_of(p, index);
  if (statement->kind != LO_SSA_COMPUTE || (statement->flags & LO_SSA_PINNED) ||
      loop == LO_FUNCTION)
    return;
  lo_motion motion = {.statement = index, .loop = LO_ABSENT, .reuses = LO_ABSENT};
  motion.reciprocal = !is_invariant(p, &motion, loop);
  if (motion.reciprocal && !is_invariant(p, &motion, loop))
    return;
  lo_expression expression = p->host->describe(statement);
  if (motion.reciprocal && !expression.allows_reciprocal)
    return;

  int number = p->motions.count;
  choose_loop(p, &motion, &expression);
  if (motion.loop != LO_ABSENT) {
    chain moved = measure_chain(p, &motion, expression.cost);
    motion.stay = weigh(p, index, &expression, moved);
    if (motion.stay == LO_STAY_NOT)
      add_registers(&p->loops[loop].added, moved.growth);
    if (!motion.reciprocal) {
      p->motion_of[statement->result] = number;
      p->chains[statement->result] = moved;
    }
  }
  p->motions.items[p->motions.count++] = motion;
  if (motion.stay == LO_STAY_NOT)
    take_operands_along(p, number);
}

lo_motions lo_plan_motions(const lo_ssa *ssa, const lo_licm_host *host) {
  lo_arena *arena = ssa->flow->arena;
  planner p = {.ssa = ssa,
               .flow = ssa->flow,
               .host = host,
               .loops = LO_NEW(arena, loop_facts, ssa->flow->loop_count),
               .certain = lo_find_certain_loops(ssa),
               .steering = lo_steering_values(ssa),
               .motions = {.items = LO_NEW(arena, lo_motion, ssa->statement_count)},
               .motion_of = LO_NEW(arena, int, ssa->value_count),
               .chains = LO_NEW(arena, chain, ssa->value_count),
               .pending = LO_NEW(arena, int, ssa->statement_count),
               .pressure_work = LO_NEW(arena, lo_indices, ssa->flow->block_count)};
  for (int value = 0; value < ssa->value_count; value++)
    p.motion_of[value] = LO_ABSENT;
  survey_loops(&p);
  for (int statement = 0; statement < ssa->statement_count; statement++)
    consider(&p, statement);
  lo_share_motions(ssa, host, p.motions);
  return p.motions;
}
