/* From values in SSA form to operations on arrays and variables.

   Only what feeds a store, a branch or a use after the nest is kept.  A PHI with a polynomial form
   becomes an index, a PHI where paths meet becomes a choice, and any other PHI of a header becomes
   a variable: set before the loop, read at its top and set again at its end.  Branches disappear;
   an operation that could trap or touch memory names the condition under which it runs. */
#include <stdlib.h>

#include "lifter.h"

/* Larger steps are no real array's, and leave no room for the arithmetic of the run-time test. */
#define MAX_STRIDE (INT64_C(1) << 40)

enum { LAGS = 3 }; /* the first iteration, the second, and all the others */

typedef struct role {
  bool needed;
  bool is_index;
  const lo_poly *offsets[LAGS]; /* a load or store; only the first unless it lags an index */
  lo_case_list cases;           /* ... or these, if its address holds choices */
  const lo_access *variable;    /* a header's PHI */
  int set_in;            /* ... and the block under whose condition it gets its first value */
  int reads;             /* another PHI: the header's PHI whose variable it equals, or -1 */
  const lo_access *last; /* the variable that holds its last value after its loop */
  bool last_needed;
  int node;
} role;

typedef struct builder {
  lo_lifter *l;
  lo_nest *nest;
  const lo_value *values;
  const lo_region_block *blocks;
  role *roles;
  int *pending, pending_count;
  int *predicates; /* for each block: a node, or -1 if it always runs */
} builder;

static void need(builder *b, int value) {
  if (!b->roles[value].needed) {
    b->roles[value].needed = true;
    b->pending[b->pending_count++] = value;
  }
}

static bool is_usable(builder *b, int value, lo_form form) {
  return lo_poly_is_linear(form.poly) && !lo_is_in_row(b->l, form) && lo_require(b->l, value);
}

/* Whether the variable of PHI, in LOOP's header, is left with VALUE.  If the exit test comes before
   its next value, it keeps its own. */
static bool ends_as(const builder *b, int loop, int phi, int value) {
  int next = b->values[phi].args[1];
  return value == (b->values[next].block > b->l->region->loops[loop].exit ? phi : next);
}

/* The PHI of LOOP's header that VALUE is carried round in, or -1. */
static int carrier_of(builder *b, int loop, int value) {
  const lo_region_block *header = &b->blocks[b->l->region->loops[loop].header];
  for (int phi = header->first; phi < header->end; phi++)
    if (b->values[phi].op == LO_OP_PHI && ends_as(b, loop, phi, value) &&
        lo_loop_of(b->l, value) == loop && !is_usable(b, phi, b->l->values[phi].form))
      return phi;
  return -1;
}

/* The loop that PHI's operand I is the last value of, or -1. */
static int loop_behind(const builder *b, const lo_value *phi, int i) {
  int left = lo_loop_left(b->l, b->blocks[phi->block].predecessors[i], phi->block);
  return left >= 0 && lo_loop_of(b->l, phi->args[i]) == left ? left : -1;
}

static bool is_live(const builder *b, const lo_value *phi, int i) {
  return lo_edge_is_live(b->l, b->blocks[phi->block].predecessors[i], phi->block);
}

/* Where a loop may be skipped, PHI(what it leaves in a variable, the variable's first value) is
   just the variable, once that is set whether the loop runs or not. */
static int variable_around_guard(builder *b, const lo_value *phi) {
  for (int i = 0; phi->arg_count == 2 && i < 2; i++) {
    const lo_value *exit = loop_behind(b, phi, i) >= 0 ? phi : &b->values[phi->args[i]];
    int at = exit == phi ? i : 0;
    if (exit != phi && (exit->op != LO_OP_PHI || exit->arg_count != 1))
      continue;
    int loop = loop_behind(b, exit, at);
    int carrier = loop < 0 ? -1 : carrier_of(b, loop, exit->args[at]);
    if (carrier < 0 || b->values[carrier].args[0] != phi->args[1 - i] || !is_live(b, phi, i) ||
        !b->l->blocks[phi->block].affine || b->roles[carrier].set_in >= 0)
      continue;
    int from = b->blocks[phi->block].predecessors[i];
    int entry = b->blocks[b->values[carrier].block].predecessors[0];
    if (entry >= 0 && b->blocks[entry].loop == b->blocks[phi->block].loop &&
        (exit == phi || (b->blocks[from].condition < 0 &&
                         lo_paths_equal(&b->l->blocks[from].paths, &b->l->blocks[entry].paths)))) {
      b->roles[carrier].set_in = phi->block;
      return carrier;
    }
  }
  return -1;
}

static void mark_phi(builder *b, int value) {
  const lo_value *phi = &b->values[value];
  role *r = &b->roles[value];
  r->is_index = is_usable(b, value, b->l->values[value].form);
  if (r->is_index)
    return;
  if (lo_is_header(b->l, phi->block)) {
    int parent = b->nest->loops[lo_loop_of(b->l, value)].parent;
    r->variable = lo_nest_add_variable(b->nest, parent, phi->type, phi->name);
    need(b, phi->args[0]);
    need(b, phi->args[1]);
    return;
  }
  r->reads = variable_around_guard(b, phi);
  if (r->reads >= 0)
    need(b, r->reads);
  for (int i = 0; r->reads < 0 && i < phi->arg_count; i++) {
    if (!is_live(b, phi, i))
      continue;
    int loop = loop_behind(b, phi, i), arg = phi->args[i];
    int carrier = loop < 0 ? -1 : carrier_of(b, loop, arg);
    need(b, carrier >= 0 ? carrier : arg);
    b->roles[arg].last_needed |= loop >= 0 && carrier < 0;
  }
}

static bool has_modest_strides(const lo_poly *offset) {
  for (int i = 0; i < offset->count; i++)
    if (llabs(offset->terms[i].coefficient) > MAX_STRIDE)
      return false;
  return true;
}

static bool mark_cases(builder *b, int value) {
  lo_lifter *l = b->l;
  int address = b->values[value].args[0];
  lo_form form = l->values[address].form;
  if (form.base < 0 || !lo_has_choices(form.poly) ||
      !(l->region->transforms & LO_TRANSFORM_BIT(SPLIT_SUBSCRIPTS)))
    return false;
  lo_case_list cases = lo_find_cases(l, form.poly, lo_domain_of(l, value));
  /* Without masks, a choice by data would be a branch in each lane where the source may have none.
   */
  for (int i = 0; i < cases.count; i++)
    if (!has_modest_strides(cases.items[i].poly) ||
        (cases.items[i].guard_count && !b->values[value].type->maskable))
      return false;
  if (!cases.count || !lo_require(l, address))
    return false;
  for (int i = 0; i < cases.count; i++)
    for (int g = 0; g < cases.items[i].guard_count; g++)
      need(b, cases.items[i].guards[g].condition);
  b->roles[value].cases = cases;
  l->values[form.base].has_cases = true;
  l->used |= LO_WAY_CHOICES;
  b->nest->applied |= LO_TRANSFORM_BIT(SPLIT_SUBSCRIPTS);
  return true;
}

static void mark_address(builder *b, int value) {
  const lo_value *v = &b->values[value];
  const lo_poly **offsets = b->roles[value].offsets;
  lo_form form = b->l->values[v->args[0]].form;
  bool lags = form.poly && !lo_poly_is_linear(form.poly) && v->op == LO_OP_LOAD;
  bool affine = form.base >= 0;
  for (int i = 0; affine && i < (lags ? LAGS : 1); i++) {
    offsets[i] = lags ? lo_resolve_lag(b->l, form.poly, lo_loop_of(b->l, value), i) : form.poly;
    affine = offsets[i] && lo_poly_is_linear(offsets[i]) && has_modest_strides(offsets[i]);
  }
  if (!affine || !lo_require(b->l, v->args[0])) {
    offsets[0] = offsets[1] = NULL;
    need(b, v->args[0]);
  }
}

static void mark_access(builder *b, int value) {
  if (!mark_cases(b, value))
    mark_address(b, value);
  if (b->values[value].op == LO_OP_STORE)
    need(b, b->values[value].args[1]);
}

static void mark_needed(builder *b) {
  const lo_region *region = b->l->region;
  for (int i = 0; i < region->block_count; i++) {
    const lo_region_block *block = &b->blocks[i];
    for (int v = block->first; b->l->blocks[i].reached && v < block->end; v++)
      if (b->values[v].op == LO_OP_STORE || b->values[v].sets_errno ||
          (block->loop < 0 && b->values[v].op == LO_OP_PHI))
        need(b, v);
    if (b->l->blocks[i].reached && block->condition >= 0)
      need(b, block->condition);
  }
  for (int i = 0; i < b->pending_count; i++) {
    int value = b->pending[i];
    const lo_value *v = &b->values[value];
    if (v->block < 0 || lo_is_test(b->l, value))
      continue;
    if (v->op == LO_OP_PHI)
      mark_phi(b, value);
    else if (v->op == LO_OP_LOAD || v->op == LO_OP_STORE)
      mark_access(b, value);
    else
      for (int a = 0; a < v->arg_count; a++)
        need(b, v->args[a]);
  }
}

static int add(builder *b, lo_node node) {
  lo_lifter *l = b->l;
  node.origin = l->body_count;
  *LO_APPEND(l->arena, l->body, l->body_count) = node;
  return node.origin;
}

static lo_node node_in(const builder *b, int block, lo_op op, const lo_type *type) {
  if (block < 0)
    return lo_node_make(op, type, -1, (lo_domain){0});
  lo_node node = lo_node_make(op, type, b->blocks[block].loop, b->l->blocks[block].domain);
  node.paths = &b->l->blocks[block].paths;
  return node;
}

/* A truth value that is meaningful throughout the loop that BLOCK is in. */
static lo_node logic_in(const builder *b, int block, lo_op op) {
  int loop = block < 0 ? -1 : b->blocks[block].loop;
  return node_in(b, loop < 0 ? -1 : b->l->region->loops[loop].header, op,
                 b->l->region->boolean_type);
}

static int add_logic(builder *b, int block, lo_op op, int x, int y) {
  if (op == LO_OP_AND && (x < 0 || y < 0))
    return x < 0 ? y : x;
  lo_node node = logic_in(b, block, op);
  node.args[0] = x;
  node.args[1] = y;
  return add(b, node);
}

static int add_test(builder *b, int block, const lo_poly *bound) {
  lo_node node = logic_in(b, block, LO_OP_TEST);
  node.poly = bound;
  return add(b, node);
}

static int add_comparison(builder *b, int block, lo_comparison c) {
  int test = add_test(b, block, c.difference);
  if (c.op == LO_OP_GE)
    return test;
  int other = add_test(b, block, lo_poly_scale(b->nest->arena, c.difference, -1, 0));
  int equal = add_logic(b, block, LO_OP_AND, test, other);
  return c.op == LO_OP_EQ ? equal : add_logic(b, block, LO_OP_NOT, equal, -1);
}

/* -1 if there are no BOUNDS. */
static int add_tests(builder *b, int block, lo_domain bounds) {
  int all = -1;
  for (int i = 0; i < bounds.count; i++)
    all = add_logic(b, block, LO_OP_AND, all, add_test(b, block, bounds.bounds[i]));
  return all;
}

static int build_test(builder *b, int value) {
  const lo_value_state *state = &b->l->values[value];
  int block = b->values[value].block;
  if (state->comparison.difference)
    return add_comparison(b, block, state->comparison);
  int all = add_tests(b, block, state->conjunction.bounds);
  return state->conjunction.negated ? add_logic(b, block, LO_OP_NOT, all, -1) : all;
}

static int add_select(builder *b, int block, int condition, int yes, int no) {
  lo_node node = node_in(b, block, LO_OP_SELECT, b->l->body[yes].type);
  node.args[0] = condition;
  node.args[1] = yes;
  node.args[2] = no;
  return add(b, node);
}

static int edge_predicate(builder *b, int from, int to) {
  int left = lo_loop_left(b->l, from, to);
  if (left >= 0) {
    int entry = b->blocks[b->l->region->loops[left].header].predecessors[0];
    return entry < 0 ? -1 : b->predicates[entry];
  }
  if (!b->l->blocks[from].branches)
    return b->predicates[from];
  int condition = b->roles[b->blocks[from].condition].node;
  if (b->blocks[from].successors[0] != to)
    condition = add_logic(b, from, LO_OP_NOT, condition, -1);
  return add_logic(b, from, LO_OP_AND, b->predicates[from], condition);
}

static int block_predicate(builder *b, int block) {
  const lo_block_state *states = b->l->blocks;
  if (lo_paths_all(&states[block].paths))
    return -1;
  for (int other = 0; other < block; other++)
    if (states[other].reached && b->blocks[other].loop == b->blocks[block].loop &&
        lo_paths_equal(&states[other].paths, &states[block].paths))
      return b->predicates[other];
  int any = -1;
  for (int i = 0; i < b->blocks[block].predecessor_count; i++) {
    int from = b->blocks[block].predecessors[i];
    if (lo_edge_is_live(b->l, from, block)) {
      int edge = edge_predicate(b, from, block);
      any = any < 0 ? edge : add_logic(b, block, LO_OP_OR, any, edge);
    }
  }
  return any;
}

static int read_variable(builder *b, int block, const lo_access *variable, int source) {
  lo_node node = node_in(b, block, LO_OP_LOAD, b->values[source].type);
  node.access = variable;
  node.source = &b->values[source];
  return add(b, node);
}

/* BLOCK's domain must say all about when it runs. */
static void write_variable(builder *b, int block, const lo_access *variable, int value) {
  lo_node node = node_in(b, block, LO_OP_STORE, b->values[value].type);
  node.access = variable;
  node.args[1] = b->roles[value].node;
  node.source = &b->values[value];
  add(b, node);
}

static int phi_operand(builder *b, const lo_value *phi, int i) {
  int loop = loop_behind(b, phi, i), arg = phi->args[i];
  if (loop < 0)
    return b->roles[arg].node;
  int carrier = carrier_of(b, loop, arg);
  return read_variable(b, phi->block,
                       carrier >= 0 ? b->roles[carrier].variable : b->roles[arg].last,
                       carrier >= 0 ? carrier : arg);
}

static int build_phi(builder *b, int value) {
  const lo_value *phi = &b->values[value];
  const role *r = &b->roles[value];
  if (r->is_index) {
    lo_node node = node_in(b, phi->block, LO_OP_INDEX, phi->type);
    node.poly = b->l->values[value].form.poly;
    node.base = b->l->values[value].form.base;
    node.exact = b->l->values[value].form.exact;
    return add(b, node);
  }
  if (r->variable)
    return read_variable(b, phi->block, r->variable, value);
  if (r->reads >= 0)
    return read_variable(b, phi->block, b->roles[r->reads].variable, r->reads);
  int result = -1;
  for (int i = phi->arg_count - 1; i >= 0; i--) {
    if (!is_live(b, phi, i))
      continue;
    int operand = phi_operand(b, phi, i), from = b->blocks[phi->block].predecessors[i];
    result = result < 0
                 ? operand
                 : add_select(b, phi->block, edge_predicate(b, from, phi->block), operand, result);
  }
  return result;
}

/* A load whose subscript lags behind an index is a choice of three affine ones. */
static int build_lagging_load(builder *b, const lo_value *v, lo_node load, const role *r) {
  lo_arena *arena = b->nest->arena;
  int base = b->l->values[v->args[0]].form.base, result = -1;
  const lo_poly *iteration = lo_poly_sub(arena, lo_poly_symbol(arena, LO_COUNTER(load.loop)),
                                         b->nest->loops[load.loop].lower);
  int from_next = -1;
  for (int i = LAGS - 1; i >= 0; i--) {
    if (i > 0 && i < LAGS - 1 && lo_poly_equal(r->offsets[i], r->offsets[i + 1]))
      continue;
    int first = i == LAGS - 1 && lo_poly_equal(r->offsets[i], r->offsets[i - 1]) ? i - 1 : i;
    const lo_poly *reached = lo_poly_scale(arena, iteration, 1, -first);
    int from_here = add_test(b, v->block, reached), only = from_here;
    lo_node node = load;
    node.paths = NULL;
    node.domain = lo_domain_with(arena, node.domain, reached);
    if (from_next >= 0) {
      only =
          add_logic(b, v->block, LO_OP_AND, only, add_logic(b, v->block, LO_OP_NOT, from_next, -1));
      node.domain = lo_domain_with(arena, node.domain, lo_poly_scale(arena, reached, -1, 0));
    }
    node.when = add_logic(b, v->block, LO_OP_AND, node.when, only);
    node.access = lo_add_access(b->l, v, (lo_form){r->offsets[i], base, true});
    int loaded = add(b, node);
    result = result < 0 ? loaded : add_select(b, v->block, from_next, result, loaded);
    from_next = from_here;
  }
  return result;
}

/* -1 if it is the only case. */
static int case_predicate(builder *b, int block, const lo_case *c) {
  int all = add_tests(b, block, c->tests);
  for (int g = 0; g < c->guard_count; g++) {
    int condition = b->roles[c->guards[g].condition].node;
    if (!c->guards[g].truth)
      condition = add_logic(b, block, LO_OP_NOT, condition, -1);
    all = add_logic(b, block, LO_OP_AND, all, condition);
  }
  return all;
}

/* An access whose address holds choices is an affine one for each case. */
static int build_cases(builder *b, const lo_value *v, lo_node access, lo_case_list cases) {
  int base = b->l->values[v->args[0]].form.base, result = -1;
  for (const lo_case *c = cases.items; c < cases.items + cases.count; c++) {
    int holds = case_predicate(b, v->block, c);
    lo_node node = access;
    node.paths = NULL;
    node.domain = c->domain;
    node.when = add_logic(b, v->block, LO_OP_AND, access.when, holds);
    node.access = lo_add_access(b->l, v, (lo_form){c->poly, base, true});
    int made = add(b, node);
    result =
        result < 0 || v->op == LO_OP_STORE ? made : add_select(b, v->block, holds, made, result);
  }
  return result;
}

/* As a statement of its own, a call is made once, whatever becomes of those that use its value. */
static int keep_call(builder *b, int value, lo_node call) {
  const lo_value *v = &b->values[value];
  const lo_access *result = lo_nest_add_variable(b->nest, call.loop, v->type, v->name);
  b->roles[value].node = add(b, call);
  write_variable(b, v->block, result, value);
  return read_variable(b, v->block, result, value);
}

/* Whether an address that is computed from data can be trusted to lie in the object at BASE.  A
   reloaded pointer has the base of its twin, which is tested only if some subscript needs it. */
static bool is_sure_base(const builder *b, int base) {
  for (int v = 0; v < b->l->region->value_count; v++) {
    const lo_value_state *state = &b->l->values[v];
    if (state->twin >= 0 && state->form.base == base && !state->required)
      return false;
  }
  return b->values[base].block < 0;
}

static int build_value(builder *b, int value) {
  const lo_value *v = &b->values[value];
  const role *r = &b->roles[value];
  if (lo_is_test(b->l, value))
    return build_test(b, value);
  if (v->op == LO_OP_PHI)
    return build_phi(b, value);
  lo_node node = node_in(b, v->block, v->block < 0 ? LO_OP_EXTERNAL : v->op, v->type);
  node.source = v;
  if (v->block < 0)
    return add(b, node);
  bool access = v->op == LO_OP_LOAD || v->op == LO_OP_STORE;
  for (int i = r->offsets[0] || r->cases.count; i < v->arg_count; i++)
    node.args[i] = b->roles[v->args[i]].node;
  if (access || v->may_trap)
    node.when = b->predicates[v->block];
  if (r->cases.count)
    return build_cases(b, v, node, r->cases);
  if (r->offsets[1])
    return build_lagging_load(b, v, node, r);
  if (access) {
    int base = b->l->values[v->args[0]].form.base;
    if (!r->offsets[0] && base >= 0 && !is_sure_base(b, base))
      base = -1;
    node.access = lo_add_access(b->l, v, (lo_form){r->offsets[0], base, true});
  }
  return v->sets_errno ? keep_call(b, value, node) : add(b, node);
}

static void set_first_values(builder *b, int header) {
  for (int phi = b->blocks[header].first; phi < b->blocks[header].end; phi++) {
    const role *r = &b->roles[phi];
    if (r->variable)
      write_variable(b, r->set_in >= 0 ? r->set_in : b->blocks[header].predecessors[0], r->variable,
                     b->values[phi].args[0]);
  }
}

static void set_next_values(builder *b, int index) {
  const lo_region_loop *loop = &b->l->region->loops[index];
  const lo_region_block *header = &b->blocks[loop->header];
  for (int v = header->first; v < b->blocks[loop->latch].end; v++)
    if (b->roles[v].last_needed && lo_loop_of(b->l, v) == index) {
      b->roles[v].last =
          lo_nest_add_variable(b->nest, loop->parent, b->values[v].type, b->values[v].name);
      write_variable(b, loop->header, b->roles[v].last, v);
    }
  /* A variable that takes over another's value goes first, which spares a copy. */
  for (int copies = 1; copies >= 0; copies--)
    for (int phi = header->first; phi < header->end; phi++) {
      if (!b->roles[phi].variable)
        continue;
      int next = b->values[phi].args[1];
      if ((b->roles[next].variable != NULL) == copies)
        write_variable(b, b->values[next].block > loop->exit ? loop->latch : loop->header,
                       b->roles[phi].variable, next);
    }
}

static void set_outputs(builder *b, const lo_region_block *after) {
  lo_nest *nest = b->nest;
  int number = 0;
  for (int phi = after->first; phi < after->end; phi++)
    if (b->values[phi].op == LO_OP_PHI) {
      const lo_access *output = lo_nest_add_variable(nest, -1, b->values[phi].type, NULL);
      nest->arrays[output->array].kind = LO_ARRAY_OUTPUT;
      nest->arrays[output->array].base = number++;
      write_variable(b, -1, output, phi);
    }
}

void lo_build_body(lo_lifter *l) {
  const lo_region *region = l->region;
  builder b = {.l = l,
               .nest = l->nest,
               .values = region->values,
               .blocks = region->blocks,
               .roles = LO_NEW(l->arena, role, region->value_count),
               .pending = LO_NEW(l->arena, int, region->value_count),
               .predicates = LO_NEW(l->arena, int, region->block_count)};
  for (int v = 0; v < region->value_count; v++)
    b.roles[v].set_in = b.roles[v].reads = -1;
  mark_needed(&b);
  for (int v = 0; v < region->value_count; v++)
    if (b.roles[v].needed && b.values[v].block < 0)
      b.roles[v].node = build_value(&b, v);
  for (int i = 0; i < region->block_count; i++) {
    const lo_region_block *block = &b.blocks[i];
    if (!l->blocks[i].reached)
      continue;
    if (lo_is_header(l, i))
      set_first_values(&b, i);
    b.predicates[i] = block_predicate(&b, i);
    for (int v = block->first; v < block->end; v++)
      if (b.roles[v].needed && b.values[v].block == i)
        b.roles[v].node = build_value(&b, v);
    if (block->loop < 0)
      set_outputs(&b, block);
    else if (region->loops[block->loop].latch == i)
      set_next_values(&b, block->loop);
  }
}
