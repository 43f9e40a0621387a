/* Have isl turn the validated schedule into loops, and emit them.  The functions that follow isl's
   syntax tree recurse as deep as it is, which the depth of the plan bounds. */
#include "emitter.h"
#include "loopopt/schedule.h"

/* NOLINTBEGIN(misc-no-recursion) */

/* isl counts its allocations and pivots, so the quota gives the same answer on every machine. */
enum { OPERATION_QUOTA = 3000000, MAX_ITERATORS = 4 * LO_MAX_DEPTH };

typedef struct generator {
  lo_emitter *e;
  const lo_kernel_part *mark;
  isl_id *iterators[MAX_ITERATORS]; /* compared only */
  int symbols[MAX_ITERATORS];
  int depth;
} generator;

static const lo_poly *integer(generator *g, isl_ast_expr *expr);

static int in_register(generator *g, const lo_poly *poly) {
  return lo_evaluate(g->e, g->e->nest->region->index_type, poly);
}

static const lo_poly *identifier(generator *g, isl_id *id) {
  for (int i = g->depth - 1; i >= 0; i--)
    if (g->iterators[i] == id)
      return lo_poly_symbol(g->e->arena, g->symbols[i]);
  const lo_monomial *monomial = isl_id_get_user(id);
  return monomial ? lo_poly_term(g->e->arena, *monomial, 1) : NULL;
}

static int truth(generator *g, isl_ast_expr *expr) {
  static const struct {
    enum isl_ast_expr_op_type type;
    lo_op op;
  } ops[] = {{isl_ast_expr_op_and, LO_OP_AND}, {isl_ast_expr_op_and_then, LO_OP_AND},
             {isl_ast_expr_op_or, LO_OP_OR},   {isl_ast_expr_op_or_else, LO_OP_OR},
             {isl_ast_expr_op_eq, LO_OP_EQ},   {isl_ast_expr_op_le, LO_OP_LE},
             {isl_ast_expr_op_lt, LO_OP_LT},   {isl_ast_expr_op_ge, LO_OP_GE},
             {isl_ast_expr_op_gt, LO_OP_GT}};
  for (size_t i = 0; isl_ast_expr_get_type(expr) == isl_ast_expr_op && i < sizeof ops / sizeof *ops;
       i++) {
    if (isl_ast_expr_op_get_type(expr) != ops[i].type)
      continue;
    int operands[2];
    for (int side = 0; side < 2; side++) {
      isl_ast_expr *operand = isl_ast_expr_op_get_arg(expr, side);
      operands[side] = ops[i].op == LO_OP_AND || ops[i].op == LO_OP_OR
                           ? truth(g, operand)
                           : in_register(g, integer(g, operand));
    }
    isl_ast_expr_free(expr);
    return lo_binary(g->e, ops[i].op, operands[0], operands[1]);
  }
  return lo_binary(g->e, LO_OP_NE, in_register(g, integer(g, expr)),
                   lo_constant(g->e, g->e->nest->region->index_type, 0));
}

static const lo_poly *opaque(generator *g, lo_op op, const lo_poly *a, const lo_poly *b) {
  int first = in_register(g, a);
  return lo_bind(g->e, lo_binary(g->e, op, first, in_register(g, b)));
}

static const lo_poly *operation(generator *g, isl_ast_expr *expr) {
  lo_arena *arena = g->e->arena;
  enum isl_ast_expr_op_type type = isl_ast_expr_op_get_type(expr);
  if (type == isl_ast_expr_op_cond || type == isl_ast_expr_op_select) {
    int condition = truth(g, isl_ast_expr_op_get_arg(expr, 0));
    int yes = in_register(g, integer(g, isl_ast_expr_op_get_arg(expr, 1)));
    return lo_bind(g->e, lo_select(g->e, condition, yes,
                                   in_register(g, integer(g, isl_ast_expr_op_get_arg(expr, 2)))));
  }
  const lo_poly *result = integer(g, isl_ast_expr_op_get_arg(expr, 0));
  for (int i = 1; i < isl_ast_expr_op_get_n_arg(expr); i++) {
    const lo_poly *next = integer(g, isl_ast_expr_op_get_arg(expr, i));
    switch (type) {
    case isl_ast_expr_op_add:
      result = lo_poly_add(arena, result, next);
      break;
    case isl_ast_expr_op_sub:
      result = lo_poly_sub(arena, result, next);
      break;
    case isl_ast_expr_op_mul:
      result = lo_poly_mul(arena, result, next);
      break;
    case isl_ast_expr_op_min:
    case isl_ast_expr_op_max:
      result = opaque(g, type == isl_ast_expr_op_min ? LO_OP_MIN : LO_OP_MAX, result, next);
      break;
    case isl_ast_expr_op_div:
    case isl_ast_expr_op_fdiv_q:
    case isl_ast_expr_op_pdiv_q:
      result = opaque(g, LO_OP_DIVIDE, result, next);
      break;
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
      result = lo_poly_sub(arena, result,
                           lo_poly_mul(arena, opaque(g, LO_OP_DIVIDE, result, next), next));
      break;
    default:
      return NULL;
    }
  }
  return type == isl_ast_expr_op_minus ? lo_poly_scale(arena, result, -1, 0) : result;
}

/* Takes EXPR. */
static const lo_poly *integer(generator *g, isl_ast_expr *expr) {
  const lo_poly *result = NULL;
  enum isl_ast_expr_type type = isl_ast_expr_get_type(expr);
  if (type == isl_ast_expr_int) {
    isl_val *value = isl_ast_expr_get_val(expr);
    result = lo_poly_constant(g->e->arena, isl_val_get_num_si(value));
    isl_val_free(value);
  } else if (type == isl_ast_expr_id) {
    isl_id *id = isl_ast_expr_get_id(expr);
    result = identifier(g, id);
    isl_id_free(id);
  } else if (type == isl_ast_expr_op) {
    result = operation(g, expr);
  }
  isl_ast_expr_free(expr);
  g->e->failed |= !result;
  return result;
}

static lo_call call_of(generator *g, isl_ast_node *leaf) {
  const lo_nest *nest = g->e->nest;
  isl_ast_expr *expr = isl_ast_node_user_get_expr(leaf), *callee = isl_ast_expr_op_get_arg(expr, 0);
  isl_id *id = isl_ast_expr_get_id(callee);
  const lo_statement *statement = isl_id_get_user(id);
  lo_call call = {.statement = statement ? (int)(statement - nest->statements) : 0};
  g->e->failed |= !statement;
  LO_EACH (loop, statement ? lo_nest_around(nest, statement->loop) : 0)
    call.counters[loop] = integer(g, isl_ast_expr_op_get_arg(expr, nest->loops[loop].depth + 1));
  isl_id_free(id);
  isl_ast_expr_free(callee);
  isl_ast_expr_free(expr);
  return call;
}

/* The statements of NODE.  Takes NODE. */
static isl_ast_node_list *statements_of(isl_ast_node *node) {
  if (isl_ast_node_get_type(node) != isl_ast_node_block)
    return isl_ast_node_list_from_ast_node(node);
  isl_ast_node_list *list = isl_ast_node_block_get_children(node);
  isl_ast_node_free(node);
  return list;
}

/* Whether BODY is only calls; if so, they are given. */
static bool plain_calls(generator *g, isl_ast_node *body, lo_call **calls, int *count) {
  isl_ast_node_list *list = statements_of(isl_ast_node_copy(body));
  bool plain = true;
  for (int i = 0; plain && i < isl_ast_node_list_size(list); i++) {
    isl_ast_node *leaf = isl_ast_node_list_get_at(list, i);
    plain = isl_ast_node_get_type(leaf) == isl_ast_node_user;
    if (plain)
      *LO_APPEND(g->e->arena, *calls, *count) = call_of(g, leaf);
    isl_ast_node_free(leaf);
  }
  isl_ast_node_list_free(list);
  return plain && *count > 0;
}

static const lo_poly *upper_bound(generator *g, isl_ast_node *loop) {
  if (isl_ast_node_for_is_degenerate(loop) == isl_bool_true)
    return integer(g, isl_ast_node_for_get_init(loop));
  isl_ast_expr *test = isl_ast_node_for_get_cond(loop);
  enum isl_ast_expr_op_type type = isl_ast_expr_op_get_type(test);
  const lo_poly *bound = integer(g, isl_ast_expr_op_get_arg(test, 1));
  isl_ast_expr_free(test);
  g->e->failed |= type != isl_ast_expr_op_le && type != isl_ast_expr_op_lt;
  return lo_poly_scale(g->e->arena, bound, 1, -(type == isl_ast_expr_op_lt));
}

static void emit(generator *g, isl_ast_node *node);

/* Whether the loop around BODY could be emitted as a kernel.  Its counter is to be the next scratch
   symbol, so the calls are read with that one reserved, and must not need another. */
static bool emit_as_kernel(generator *g, isl_ast_node *body, const lo_poly *lower,
                           const lo_poly *upper) {
  lo_emitter *e = g->e;
  lo_call *calls = NULL;
  int count = 0;
  /* A first reading binds whatever the calls need that is invariant; the counter stands for 0. */
  int placeholder = g->symbols[g->depth - 1] = LO_FIRST_SCRATCH + e->symbol_count;
  int zero = lo_append(e, &e->outside, lo_instruction_of(LO_OP_CONSTANT, -1, -1),
                       e->nest->region->index_type);
  lo_bind(e, zero);
  int emitted = e->outside.count;
  bool plain = plain_calls(g, body, &calls, &count);
  for (int i = emitted; i < e->outside.count; i++)
    for (int a = 0; a < LO_MAX_OPERANDS; a++)
      plain &= e->outside.items[i].args[a] != zero;
  if (!plain || e->failed)
    return false;
  const lo_poly *counter = lo_poly_symbol(e->arena, LO_FIRST_SCRATCH + e->symbol_count);
  for (int c = 0; c < count; c++)
    for (int loop = 0; loop < LO_MAX_LOOPS; loop++)
      calls[c].counters[loop] =
          lo_poly_substitute(e->arena, calls[c].counters[loop], placeholder, counter);
  lo_emit_kernel(e, g->mark, calls, count, lower, upper);
  return true;
}

static void emit_loop(generator *g, isl_ast_node *node) {
  lo_emitter *e = g->e;
  const lo_poly *lower = integer(g, isl_ast_node_for_get_init(node)), *upper = upper_bound(g, node);
  const lo_poly *step = integer(g, isl_ast_node_for_get_inc(node));
  e->failed |= g->depth == MAX_ITERATORS || !lower || !upper || !lo_poly_is_constant(step);
  if (e->failed)
    return;
  isl_ast_expr *iterator = isl_ast_node_for_get_iterator(node);
  isl_ast_node *body = isl_ast_node_for_get_body(node);
  g->iterators[g->depth++] = isl_ast_expr_get_id(iterator);
  if (!g->mark || lo_poly_at(step, 0) != 1 || !emit_as_kernel(g, body, lower, upper)) {
    lo_instruction head = lo_instruction_of(LO_OP_LOOP, -1, -1);
    int first = in_register(g, lower), last = in_register(g, upper);
    lo_counted_loop loop = lo_open_loop(e, &e->outside, head, first, last, in_register(g, step));
    g->symbols[g->depth - 1] = loop.symbol;
    emit(g, isl_ast_node_copy(body));
    lo_close_loop(e, &loop);
    lo_close_if(e, loop.scope);
  }
  isl_id_free(g->iterators[--g->depth]);
  isl_ast_node_free(body);
  isl_ast_expr_free(iterator);
}

static void emit_choice(generator *g, isl_ast_node *node) {
  int condition = truth(g, isl_ast_node_if_get_cond(node));
  lo_scope_mark scope = lo_open_if(g->e, condition);
  emit(g, isl_ast_node_if_get_then_node(node));
  lo_close_if(g->e, scope);
}

/* Takes NODE. */
static void emit(generator *g, isl_ast_node *node) {
  isl_ast_node_list *list = statements_of(node);
  g->e->failed |= !list;
  for (int i = 0; !g->e->failed && i < isl_ast_node_list_size(list); i++) {
    isl_ast_node *next = isl_ast_node_list_get_at(list, i);
    enum isl_ast_node_type type = isl_ast_node_get_type(next);
    lo_scope_mark scope = lo_open_scope(g->e);
    if (type == isl_ast_node_for) {
      emit_loop(g, next);
    } else if (type == isl_ast_node_if) {
      emit_choice(g, next);
    } else if (type == isl_ast_node_block) {
      emit(g, isl_ast_node_copy(next));
    } else if (type == isl_ast_node_mark) {
      isl_id *id = isl_ast_node_mark_get_id(next);
      g->mark = isl_id_get_user(id);
      emit(g, isl_ast_node_mark_get_node(next));
      g->mark = NULL;
      isl_id_free(id);
    } else if (type == isl_ast_node_user && g->mark) {
      lo_call call = call_of(g, next);
      if (!g->e->failed)
        lo_emit_kernel(g->e, g->mark, &call, 1, NULL, NULL);
    } else {
      g->e->failed = true;
    }
    lo_close_scope(g->e, scope);
    isl_ast_node_free(next);
  }
  isl_ast_node_list_free(list);
}

/* NOLINTEND(misc-no-recursion) */

lo_reason lo_validate_and_emit(lo_emitter *e, const lo_choice *choice, lo_domain facts) {
  isl_ctx *ctx = isl_ctx_alloc();
  isl_options_set_on_error(ctx, ISL_ON_ERROR_CONTINUE);
  isl_options_set_ast_build_allow_else(ctx, 0);
  isl_options_set_ast_build_detect_min_max(ctx, 1);
  isl_ctx_set_max_operations(ctx, OPERATION_QUOTA);
  lo_isl m;
  lo_isl_start(&m, ctx, choice, facts, false);
  /* Under contradictory facts every plan is valid, and its code is empty. */
  isl_set *context = lo_isl_context(&m, facts);
  bool never = isl_set_is_empty(context) == isl_bool_true;
  isl_set_free(context);
  isl_bool valid = never ? isl_bool_false : lo_isl_validate(&m, choice, facts);
  lo_isl_finish(&m);
  if (valid == isl_bool_true) {
    lo_isl_start(&m, ctx, choice, facts, true);
    isl_ast_build *build = isl_ast_build_from_context(lo_isl_context(&m, facts));
    generator g = {.e = e};
    isl_ast_node *ast =
        isl_ast_build_node_from_schedule(build, lo_isl_schedule(&m, choice->plan, true));
    emit(&g, ast);
    isl_ast_build_free(build);
    lo_isl_finish(&m);
  }
  enum isl_error error = isl_ctx_last_error(ctx);
  /* Other errors follow from the NULLs that the quota leaves, so ask for one operation more. */
  isl_val *probe = isl_val_zero(ctx);
  bool exhausted = !probe;
  isl_val_free(probe);
  isl_ctx_free(ctx);
  if (exhausted)
    return LO_REASON_QUOTA;
  if (never)
    return LO_REASON_UNPROFITABLE;
  if (valid != isl_bool_true || error != isl_error_none)
    return LO_REASON_PLAN_REJECTED;
  return e->failed ? LO_REASON_TOO_LARGE : LO_REASON_NONE;
}
