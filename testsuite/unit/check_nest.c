/* The checker accepts what the lifter and any two rewrites make of random nests, and names the flaw
   in a nest that has been corrupted. */
#include <string.h>

#include "loopopt/rewrite.h"
#include "random_nest.h"

enum { SEEDS = 600 };

/* The nodes of a nest's last statement, which loads, converts and stores under no condition. */
typedef struct victim {
  lo_nest *nest;
  lo_statement *statement;
  lo_node *load, *convert, *store;
  lo_access *access; /* the store's */
} victim;

static const lo_poly *symbol(const victim *v, int number) {
  return lo_poly_symbol(v->nest->arena, number);
}

/* CORRUPTION(name, what the checker must say, the change to V) */
#define CORRUPTIONS(CORRUPTION)                                                                    \
  CORRUPTION(no_loops, "number of loops", v->nest->loop_count = 0)                                 \
  CORRUPTION(own_parent, "preorder", v->nest->loops[0].parent = 0)                                 \
  CORRUPTION(wrong_depth, "depth", v->nest->loops[0].depth++)                                      \
  CORRUPTION(no_bound, "bound is missing", v->nest->loops[0].upper = NULL)                         \
  CORRUPTION(own_bound, "bound is missing", v->nest->loops[0].upper = symbol(v, LO_COUNTER(0)))    \
  CORRUPTION(moving_fact, "assumption", v->nest->facts = v->nest->loops[0].domain)                 \
  CORRUPTION(private_memory, "private", v->nest->arrays[0].private_in = 1)                         \
  CORRUPTION(untyped_variable, "lacks its type", v->nest->arrays[0].kind = LO_ARRAY_VARIABLE)      \
  CORRUPTION(higher_rank, "subscript is missing", v->nest->arrays[v->access->array].rank++)        \
  CORRUPTION(unwritten, "not written", v->nest->arrays[v->access->array].written = false)          \
  CORRUPTION(no_owner, "owner", v->statement->owner = v->nest->statement_count)                    \
  CORRUPTION(no_such_loop, "others of its loop", v->statement->loop = v->nest->loop_count)         \
  CORRUPTION(hoisted, "domain is out of scope", v->statement->loop = -1)                           \
  CORRUPTION(no_store, "end in a store", v->statement->node_count--)                               \
  CORRUPTION(two_stores, "only store", v->load->op = LO_OP_STORE)                                  \
  CORRUPTION(phi, "does not belong", v->convert->op = LO_OP_PHI)                                   \
  CORRUPTION(later_operand, "come before", v->convert->args[0] = v->statement->node_count - 1)     \
  CORRUPTION(dropped_operand, "dropped", v->load->op = LO_OP_NONE)                                 \
  CORRUPTION(missing_operand, "number of operands", v->convert->op = LO_OP_ADD)                    \
  CORRUPTION(real_condition, "no truth value", v->store->when = v->store->args[1])                 \
  CORRUPTION(wrong_value, "another type", v->convert->type = v->nest->region->index_type)          \
  CORRUPTION(wrong_place, "type is not that", v->load->type = v->nest->region->index_type)         \
  CORRUPTION(no_such_array, "no array", v->access->array = v->nest->array_count)                   \
  CORRUPTION(no_reference, "reference", v->access->reference = NULL)                               \
  CORRUPTION(no_offset, "offset or an address", v->access->offset = NULL)                          \
  CORRUPTION(scratch_offset, "offset is out", v->access->offset = symbol(v, LO_FIRST_SCRATCH))     \
  CORRUPTION(stray_row, "row", v->access->row = v->access->offset)

#define DEFINE(name, message, change)                                                              \
  static void name(victim *v) {                                                                    \
    change;                                                                                        \
  }
CORRUPTIONS(DEFINE)

#define ROW(name, message, change) {name, message},
static const struct {
  void (*apply)(victim *v);
  const char *message;
} corruptions[] = {CORRUPTIONS(ROW)};

static struct { int corrupted, rewritten, composed; } totals;

static bool is_plain(const lo_statement *statement) {
  const lo_node *store = lo_statement_store(statement);
  return statement->node_count == 3 && statement->nodes[0].op == LO_OP_LOAD &&
         store->op == LO_OP_STORE && store->access->subscripted;
}

static victim copy_of(const lo_nest *nest) {
  victim v = {.nest = lo_nest_copy(nest)};
  v.statement = &v.nest->statements[nest->statement_count - 1];
  v.load = v.statement->nodes = lo_copy(nest->arena, v.statement->nodes, 3, sizeof(lo_node));
  v.convert = v.load + 1;
  v.store = v.load + 2;
  v.store->access = v.access = lo_copy(nest->arena, v.store->access, 1, sizeof(lo_access));
  return v;
}

static void corrupt(const lo_nest *nest) {
  for (size_t i = 0; i < sizeof corruptions / sizeof *corruptions; i++) {
    victim v = copy_of(nest);
    CHECK(!lo_check_nest(v.nest));
    corruptions[i].apply(&v);
    const char *flaw = lo_check_nest(v.nest);
    bool named = flaw && strstr(flaw, corruptions[i].message);
    if (!named)
      fprintf(stderr, "wanted '%s', got '%s'\n", corruptions[i].message, flaw ? flaw : "");
    CHECK(named);
  }
  totals.corrupted++;
}

static double one_cycle(const lo_node *node) {
  return node->op != LO_OP_LOAD;
}

/* Put what each rewrite makes of NEST in RESULTS, and return how many apply. */
static int rewrite(const lo_nest *nest, const lo_nest **results) {
  lo_graph graph =
      lo_find_dependences(nest, (lo_graph_scope){.statements = lo_statements_in(nest, -1)});
  lo_rewrite_input in = {.nest = nest, .graph = graph, .ignore_cost = true, .cycles = one_cycle};
  int count = 0;
  for (int r = 0; r < LO_REWRITE_COUNT; r++) {
    const lo_nest *result = lo_apply_rewrite(&lo_rewrites[r], &in);
    CHECK(!lo_check_nest(nest) && !(result && lo_check_nest(result)));
    if (result)
      results[count++] = result;
  }
  return count;
}

static void check_lifted(const lo_nest *nest) {
  CHECK(!lo_check_nest(nest));
  if (nest->statement_count && is_plain(&nest->statements[nest->statement_count - 1]))
    corrupt(nest);
  const lo_nest *once[LO_REWRITE_COUNT], *twice[LO_REWRITE_COUNT];
  int count = rewrite(nest, once);
  totals.rewritten += count;
  for (int i = 0; i < count; i++)
    totals.composed += rewrite(once[i], twice);
}

int main(void) {
  for (unsigned seed = 1; seed <= SEEDS; seed++) {
    start_seed(seed);
    lo_arena arena = {0};
    program p = random_program();
    lo_refusal refusal;
    const lo_nest *nest = lo_lift(&arena, region_of(&arena, &p), &refusal);
    if (nest)
      check_lifted(nest);
    lo_arena_release(&arena);
  }
  printf("%d nests corrupted; %d rewritten, %d twice\n", totals.corrupted, totals.rewritten,
         totals.composed);
  CHECK(totals.corrupted > SEEDS / 4 && totals.rewritten > SEEDS / 10 &&
        totals.composed > SEEDS / 100);
  return 0;
}
