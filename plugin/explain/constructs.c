/* Names the construct behind a cause: the operator that has no vector form, what a subscript is
   computed with, how far apart the elements are. */
#include "constructs.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_in_memory(const lo_node *node) {
  return node->op != LO_OP_NONE && node->access && node->access->reference;
}

static const char *array_name(lo_arena *arena, const lo_nest *nest, const lo_node *node) {
  const char *name = nest->arrays[node->access->array].name;
  return name ? lo_format(arena, "'%s'", name) : "an array";
}

/* What the operands of a node are made from, within one loop. */
typedef struct origins {
  bool load; /* of an element that changes from one iteration to the next */
  bool operations[LO_OP_COUNT];
  bool remainder;
} origins;

/* Add what feeds the node ROOT of STATEMENT.  Returns the statements that set the variables. */
static lo_statement_set trace_nodes(lo_site site, const lo_statement *statement, int root,
                                    origins *found) {
  const lo_nest *nest = site.nest;
  bool *feeds = LO_NEW(nest->arena, bool, statement->node_count);
  lo_statement_set setters = 0;
  feeds[root] = true;
  for (int n = root; n >= 0; n--) {
    const lo_node *node = &statement->nodes[n];
    if (!feeds[n] || node->op == LO_OP_NONE || node->loop != site.loop)
      continue;
    for (int i = 0; i < LO_MAX_OPERANDS; i++)
      if (node->args[i] >= 0)
        feeds[node->args[i]] = true;
    found->operations[node->op] = true;
    found->remainder |= node->source && node->source->meaning == LO_MEANS_REMAINDER;
    if (node->op != LO_OP_LOAD)
      continue;
    found->load |= is_in_memory(node) && (lo_access_loops(nest, node->access) >> site.loop & 1);
    LO_EACH (s, is_in_memory(node) ? 0 : lo_statements_in(nest, site.loop))
      if (lo_statement_store(&nest->statements[s])->access->array == node->access->array)
        setters |= LO_STATEMENT_BIT(s);
  }
  return setters;
}

static origins origins_of(lo_site site, int root) {
  origins found = {0};
  lo_statement_set reached = trace_nodes(site, site.statement, root, &found);
  for (lo_statement_set done = 0; reached != done;) {
    int s = __builtin_ctzll(reached & ~done);
    const lo_statement *setter = &site.nest->statements[s];
    done |= LO_STATEMENT_BIT(s);
    reached |= trace_nodes(site, setter, setter->node_count - 1, &found);
  }
  return found;
}

/* Completes "a subscript ...". */
static const char *subscript_text(lo_site site) {
  static const struct {
    lo_op op;
    const char *text;
  } constructs[] = {{LO_OP_TO_INTEGER, "is converted from a real"},
                    {LO_OP_DIVIDE, "is computed by a division"},
                    {LO_OP_SHIFT_RIGHT, "is computed by a shift or a division"},
                    {LO_OP_MIN, "is clamped"},
                    {LO_OP_MAX, "is clamped"},
                    {LO_OP_SELECT, "is clamped, or chosen by a condition"},
                    {LO_OP_AND, "is computed by a mask or '%'"},
                    {LO_OP_XOR, "is computed with '^'"},
                    {LO_OP_OR, "is computed with '|'"}};
  origins found = site.node->args[0] < 0 ? (origins){0} : origins_of(site, site.node->args[0]);
  if (found.load)
    return "depends on a value that the loop loads";
  if (found.remainder)
    return "is computed with '%'";
  for (size_t i = 0; i < sizeof constructs / sizeof *constructs; i++)
    if (found.operations[constructs[i].op])
      return constructs[i].text;
  return "does not advance by a step that loopopt can follow";
}

static const char *type_text(lo_arena *arena, const lo_type *type) {
  if (type->kind == LO_TYPE_POINTER)
    return "pointers";
  return type->kind == LO_TYPE_BOOLEAN
             ? "truth values"
             : lo_format(arena, "%d-bit %s", type->bits,
                         type->kind == LO_TYPE_REAL ? "reals" : "integers");
}

static const char *operation_text(lo_arena *arena, lo_site site) {
  const lo_node *node = site.node;
  const char *type = type_text(arena, node->type);
  if (!node->type->vectorizable || node->args[0] < 0 || !node->source)
    return type;
  const char *from = type_text(arena, site.statement->nodes[node->args[0]].type);
  if (lo_is_conversion(node->op))
    return lo_format(arena, "converting %s to %s", from, type);
  if (node->op >= LO_OP_LT && node->op <= LO_OP_NE)
    return lo_format(arena, "this comparison of %s", from);
  switch (node->op) {
  case LO_OP_DIVIDE:
    return lo_format(arena, "'%c' on %s", node->source->meaning == LO_MEANS_REMAINDER ? '%' : '/',
                     type);
  case LO_OP_MUL:
    return lo_format(arena, "multiplying %s", type);
  case LO_OP_SHIFT_LEFT:
  case LO_OP_SHIFT_RIGHT:
    return lo_format(arena, "this shift of %s", type);
  case LO_OP_MIN:
  case LO_OP_MAX:
    return lo_format(arena, "the minimum or maximum of %s", type);
  default:
    return lo_format(arena, "%s %s",
                     node->source->meaning == LO_MEANS_ABSOLUTE ? "the absolute value of"
                                                                : "this operation on",
                     type);
  }
}

static void explain_condition(lo_arena *arena, lo_site site, const char *name, lo_cause *cause) {
  bool stores = site.node->op == LO_OP_STORE;
  cause->wording = lo_format(arena, "%s is %s only under a condition, which takes a masked %s",
                             name, stores ? "written" : "read", stores ? "store" : "load");
  /* A condition on anything but data is a matter of bounds, or does not change. */
  if (origins_of(site, site.node->when).load)
    cause->remedy = lo_format(arena,
                              stores ? "if it is safe, store to %s in every iteration, and let the "
                                       "condition choose between the new value and the old"
                                     : "if it is safe, read %s before the test, in every iteration",
                              name);
}

static void explain_gaps(lo_arena *arena, lo_site site, const char *name, lo_cause *cause) {
  int64_t stride = 0;
  if (!lo_has_constant_stride(site.nest, site.node->access, site.loop, &stride))
    return;
  if (llabs(stride) > site.node->type->size) {
    cause->wording = lo_format(arena,
                               "the elements that consecutive iterations use are not next to each "
                               "other (%s, %" PRId64 " bytes apart)",
                               name, (int64_t)llabs(stride));
    cause->remedy = "keep the values that the loop uses side by side, in arrays of their own";
    return;
  }
  cause->reason = LO_REASON_CONDITIONAL_ACCESS;
  cause->wording = lo_format(arena, "%s is %s only under a condition, and %s", name,
                             site.node->op == LO_OP_STORE ? "written" : "read",
                             stride ? "backwards" : "at the same place in each iteration");
}

lo_cause lo_explain_site(lo_arena *arena, lo_site site, lo_reason reason) {
  const lo_node *node = site.node;
  const char *name = is_in_memory(node) ? array_name(arena, site.nest, node) : NULL;
  lo_cause cause = {.reason = reason,
                    .detail = name && *name == '\'' ? name : NULL,
                    .position = node->source ? node->source->position : (lo_position){0}};
  switch (reason) {
  case LO_REASON_NO_VECTOR_OPERATION:
    cause.wording = lo_format(arena, "the target has no vector instruction for %s",
                              operation_text(arena, site));
    break;
  case LO_REASON_CONDITIONAL_ACCESS:
    explain_condition(arena, site, name, &cause);
    break;
  case LO_REASON_SCATTERED_ACCESS:
    explain_gaps(arena, site, name, &cause);
    break;
  case LO_REASON_INDIRECT_ACCESS:
    cause.wording =
        lo_format(arena, "a subscript of %s %s, so elements must be moved one at a time", name,
                  subscript_text(site));
    break;
  case LO_REASON_INDIRECT_SUBSCRIPT:
    cause.wording = lo_format(arena, "a subscript of %s %s, so two iterations may use one element",
                              name, subscript_text(site));
    break;
  default:
    cause.remedy = lo_reason_remedy(reason);
  }
  return cause;
}

bool lo_is_rounded_sum(const lo_statement *statement, int load) {
  const lo_node *nodes = statement->nodes;
  int stored = lo_statement_store(statement)->args[1];
  if (stored < 0 || nodes[stored].op != LO_OP_CONVERT || nodes[stored].type->kind != LO_TYPE_REAL)
    return false;
  const lo_node *sum = &nodes[nodes[stored].args[0]];
  int uses = 0;
  for (int n = 0; n < statement->node_count; n++)
    for (int i = 0; nodes[n].op != LO_OP_NONE && i < LO_MAX_OPERANDS; i++) {
      int arg = nodes[n].args[i];
      uses +=
          arg == load || (arg >= 0 && nodes[arg].op == LO_OP_CONVERT && nodes[arg].args[0] == load);
    }
  int sides = sum->op == LO_OP_ADD ? 2 : sum->op == LO_OP_SUB;
  for (int i = 0; i < sides; i++)
    if (nodes[sum->args[i]].op == LO_OP_CONVERT && nodes[sum->args[i]].args[0] == load)
      return uses == 2; /* by the conversion, and of that by the sum */
  return false;
}
