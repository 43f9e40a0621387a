/* Do integer arithmetic in a narrower type, so that more of it fits a vector.

       out[i] = (a[i]*w + b[i]*(256 - w) + 128) >> 8;        bytes, which C widens to 32 bits

   Only 16 bits of that sum reach the result.  A pass forwards bounds each value, and one backwards
   finds how many of its low bits are needed.  A sum, product or bit operation is made in the narrow
   type if that holds the needed bits or the whole value.  One that looks at the high bits, such as
   a comparison or a minimum, is made there only if its operands fit. */
#include "rewrites.h"

/* Ranges are followed only this far, which keeps their products from overflowing. */
#define LARGE (INT64_C(1) << 31)

typedef struct range {
  int64_t least, most;
  bool known;
} range;

typedef struct narrower {
  const lo_nest *nest;
  const lo_statement *old;
  int size;
  range *ranges;
  int *needed; /* low bits */
  lo_statement made;
  int *numbers;
} narrower;

static range between(int64_t least, int64_t most) {
  return (range){least, most, least >= -LARGE && most <= LARGE};
}

static int64_t smaller(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static int64_t larger(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static range range_of_type(int bits, bool is_signed) {
  int64_t most = (int64_t)(UINT64_MAX >> (64 - bits + is_signed));
  return bits > 32 ? (range){0} : between(is_signed ? -most - 1 : 0, most);
}

static bool lies_within(range r, int bits, bool is_signed) {
  range whole = range_of_type(bits, is_signed);
  return r.known && (is_signed || r.least >= 0) &&
         (!whole.known || (r.least >= whole.least && r.most <= whole.most));
}

/* The amount of NODE's shift, if that is a constant below BITS; else -1. */
static int shift_of(const narrower *w, const lo_node *node, int bits) {
  range amount = w->ranges[node->args[1]];
  return amount.known && amount.least == amount.most && amount.least >= 0 && amount.least < bits
             ? (int)amount.least
             : -1;
}

static range combine(const narrower *w, const lo_node *node, range a, range b) {
  int shift =
      node->op == LO_OP_SHIFT_LEFT || node->op == LO_OP_SHIFT_RIGHT ? shift_of(w, node, 31) : 0;
  switch (shift < 0 ? LO_OP_NONE : node->op) {
  case LO_OP_ADD:
    return between(a.least + b.least, a.most + b.most);
  case LO_OP_SUB:
    return between(a.least - b.most, a.most - b.least);
  case LO_OP_MUL:
    return between(smaller(smaller(a.least * b.least, a.least * b.most),
                           smaller(a.most * b.least, a.most * b.most)),
                   larger(larger(a.least * b.least, a.least * b.most),
                          larger(a.most * b.least, a.most * b.most)));
  case LO_OP_SHIFT_LEFT:
    return between(a.least * (INT64_C(1) << shift), a.most * (INT64_C(1) << shift));
  case LO_OP_SHIFT_RIGHT:
    return between(lo_floor_divide(a.least, INT64_C(1) << shift),
                   lo_floor_divide(a.most, INT64_C(1) << shift));
  case LO_OP_MIN:
    return between(smaller(a.least, b.least), smaller(a.most, b.most));
  case LO_OP_MAX:
    return between(larger(a.least, b.least), larger(a.most, b.most));
  case LO_OP_SELECT:
    return between(smaller(a.least, b.least), larger(a.most, b.most));
  case LO_OP_AND:
    return b.least >= 0 ? between(0, b.most) : (range){0};
  default:
    return (range){0};
  }
}

static bool is_absolute(const lo_node *node) {
  return node->op == LO_OP_OTHER && node->source->meaning == LO_MEANS_ABSOLUTE;
}

static range find_range(const narrower *w, const lo_node *node) {
  const lo_type *type = node->type;
  if (type->kind != LO_TYPE_INTEGER && type->kind != LO_TYPE_BOOLEAN)
    return (range){0};
  int first = node->op == LO_OP_SELECT;
  range a = node->access || node->args[first] < 0 ? (range){0} : w->ranges[node->args[first]],
        r = {0};
  if (node->op == LO_OP_EXTERNAL && node->source->op == LO_OP_CONSTANT) {
    int64_t value = node->source->constant;
    r = between(value, value);
  } else if (node->op == LO_OP_EXTERNAL && node->source->op == LO_OP_CONVERT) {
    const lo_type *from = w->nest->region->values[node->source->args[0]].type;
    r = range_of_type(from->bits, from->is_signed);
  } else if (a.known && node->op == LO_OP_CONVERT) {
    r = a;
  } else if (a.known && is_absolute(node)) {
    r = between(0, larger(-a.least, a.most));
  } else if (a.known && node->args[first + 1] >= 0 && w->ranges[node->args[first + 1]].known) {
    r = combine(w, node, a, w->ranges[node->args[first + 1]]);
  }
  return lies_within(r, type->bits, type->is_signed) ? r
                                                     : range_of_type(type->bits, type->is_signed);
}

static bool is_wide(const narrower *w, int n) {
  const lo_type *type = w->old->nodes[n].type;
  return type->kind == LO_TYPE_INTEGER && type->size > w->size && type->bits == 8 * type->size;
}

/* Whether the low bits of NODE's value come from no higher bits of its operands. */
static bool works_on_low_bits(const narrower *w, const lo_node *node) {
  switch (node->op) {
  case LO_OP_CONVERT:
    return w->old->nodes[node->args[0]].type->kind == LO_TYPE_INTEGER ||
           w->old->nodes[node->args[0]].type->kind == LO_TYPE_BOOLEAN;
  case LO_OP_SHIFT_LEFT:
    return shift_of(w, node, 8 * w->size) >= 0;
  case LO_OP_ADD:
  case LO_OP_SUB:
    return w->old->nodes[node->args[0]].type->kind == LO_TYPE_INTEGER;
  default:
    return node->op == LO_OP_MUL || node->op == LO_OP_NEGATE || node->op == LO_OP_AND ||
           node->op == LO_OP_OR || node->op == LO_OP_XOR || node->op == LO_OP_NOT ||
           node->op == LO_OP_SELECT;
  }
}

static bool fits(const narrower *w, int n, bool is_signed) {
  return lies_within(w->ranges[n], 8 * w->size, is_signed);
}

typedef enum way { AS_IT_IS, UNSIGNED, SIGNED } way;

static way way_of(const narrower *w, int n) {
  const lo_node *node = &w->old->nodes[n];
  int bits = 8 * w->size;
  if (node->op == LO_OP_NONE || node->access || node->args[0] < 0)
    return AS_IT_IS;
  if (node->op >= LO_OP_LT && node->op <= LO_OP_NE)
    return is_wide(w, node->args[0]) && fits(w, node->args[0], true) && fits(w, node->args[1], true)
               ? SIGNED
               : AS_IT_IS;
  if (!is_wide(w, n))
    return AS_IT_IS;
  if (works_on_low_bits(w, node))
    return w->needed[n] <= bits || fits(w, n, true) || fits(w, n, false) ? UNSIGNED : AS_IT_IS;
  if (node->op == LO_OP_SHIFT_RIGHT && shift_of(w, node, bits) >= 0)
    return fits(w, node->args[0], false) || w->needed[n] + shift_of(w, node, bits) <= bits
               ? UNSIGNED
           : fits(w, node->args[0], true) ? SIGNED
                                          : AS_IT_IS;
  if (node->op == LO_OP_MIN || node->op == LO_OP_MAX)
    return fits(w, node->args[0], true) && fits(w, node->args[1], true) ? SIGNED : AS_IT_IS;
  return is_absolute(node) && fits(w, node->args[0], true) && fits(w, n, true) ? SIGNED : AS_IT_IS;
}

static void find_needs(const narrower *w, int n) {
  const lo_node *node = &w->old->nodes[n];
  int bits = 64, own = w->needed[n] < node->type->bits ? w->needed[n] : node->type->bits;
  if (node->op != LO_OP_NONE && node->type->kind == LO_TYPE_INTEGER && !node->access &&
      node->args[0] >= 0) {
    if (works_on_low_bits(w, node))
      bits = own;
    else if (node->op == LO_OP_SHIFT_RIGHT && shift_of(w, node, node->type->bits) >= 0)
      bits = own + shift_of(w, node, node->type->bits);
  }
  for (int i = 0; node->op != LO_OP_NONE && i < LO_MAX_OPERANDS; i++) {
    bool is_amount = i == 1 && (node->op == LO_OP_SHIFT_LEFT || node->op == LO_OP_SHIFT_RIGHT);
    if (node->args[i] >= 0)
      w->needed[node->args[i]] = (int)larger(w->needed[node->args[i]], is_amount ? 64 : bits);
  }
}

static const lo_type *narrow_type(const narrower *w, bool is_signed) {
  return w->nest->region->integer_types[__builtin_ctz((unsigned)w->size)][is_signed];
}

static int converted(narrower *w, int number, const lo_type *type) {
  if (w->made.nodes[number].type == type)
    return number;
  lo_node node =
      lo_node_make(LO_OP_CONVERT, type, w->made.nodes[number].loop, w->made.nodes[number].domain);
  node.args[0] = number;
  return lo_append_node(w->nest, &w->made, node);
}

/* Old node N in TYPE.  If it was narrowed and is wanted whole, it has fitted with a sign or
 * without. */
static int operand(narrower *w, int n, const lo_type *type) {
  int number = w->numbers[n];
  if (w->made.nodes[number].type != w->old->nodes[n].type && type->size > w->size)
    number = converted(w, number, narrow_type(w, !fits(w, n, false)));
  return converted(w, number, type);
}

static bool add_node(narrower *w, int n) {
  lo_node node = w->old->nodes[n];
  way how = way_of(w, n);
  const lo_type *type = narrow_type(w, how == SIGNED);
  for (int i = 0; i < LO_MAX_OPERANDS; i++) {
    int arg = node.args[i];
    bool stays = how == AS_IT_IS || (i == 0 && node.op == LO_OP_SELECT) ||
                 (i == 1 && (node.op == LO_OP_SHIFT_LEFT || node.op == LO_OP_SHIFT_RIGHT));
    if (arg >= 0 && node.op == LO_OP_CONVERT && node.type->kind == LO_TYPE_INTEGER &&
        (how != AS_IT_IS || node.type->size <= w->size))
      node.args[i] = w->numbers[arg];
    else if (arg >= 0)
      node.args[i] = operand(w, arg, stays ? w->old->nodes[arg].type : type);
  }
  node.when = node.when < 0 || how != AS_IT_IS ? -1 : w->numbers[node.when];
  if (how != AS_IT_IS && node.type->kind == LO_TYPE_INTEGER)
    node.type = is_absolute(&node) ? narrow_type(w, node.type->is_signed) : type;
  /* Another statement may need more bits of the same operation. */
  node.origin = node.access || node.args[0] < 0 ? node.origin : -1;
  w->numbers[n] = lo_append_node(w->nest, &w->made, node);
  return how != AS_IT_IS && node.op != LO_OP_CONVERT;
}

/* Narrow what can be in STATEMENT to SIZE bytes, and return whether that is any arithmetic. */
static bool narrow_to(const lo_nest *nest, lo_statement *statement, int size) {
  int count = statement->node_count;
  narrower w = {nest,
                statement,
                size,
                LO_NEW(nest->arena, range, count),
                LO_NEW(nest->arena, int, count),
                *statement,
                LO_NEW(nest->arena, int, count)};
  bool has_narrow_data = false, narrowed = false;
  for (int n = 0; n < count; n++) {
    const lo_node *node = &statement->nodes[n];
    w.ranges[n] = node->op == LO_OP_NONE ? (range){0} : find_range(&w, node);
    has_narrow_data |= node->op != LO_OP_NONE && node->access && node->type->size <= size;
  }
  if (!has_narrow_data || lo_statement_store(statement)->op != LO_OP_STORE)
    return false;
  for (int n = count - 1; n >= 0; n--)
    find_needs(&w, n);
  w.made.nodes = NULL;
  w.made.node_count = 0;
  for (int n = 0; n < count; n++)
    narrowed |= statement->nodes[n].op != LO_OP_NONE && add_node(&w, n);
  if (narrowed) {
    lo_drop_unused_nodes(nest->arena, w.made.nodes, w.made.node_count);
    *statement = w.made;
  }
  return narrowed;
}

lo_nest *lo_narrow_integers(const lo_rewrite_input *in) {
  lo_nest *nest = lo_nest_copy(in->nest);
  bool narrowed = false;
  for (int s = 0; s < nest->statement_count; s++)
    narrowed |=
        nest->statements[s].loop >= 0 && narrow_to(nest, &nest->statements[s], sizeof(int16_t));
  return narrowed ? nest : NULL;
}
