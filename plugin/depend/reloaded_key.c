/* A key that the loop does not keep, but loads again by its place:

       if (a[i] > a[best]) best = i;

   Each value that `best` can get makes a[best] an element that the iteration has loaded, and the
   loop writes none of them.  So a[best] is as good as a variable that gets that element. */
#include "terms.h"

/* POLY bytes after the value BASE, or with BASE -1 the number POLY. */
typedef struct form {
  const lo_poly *poly; /* NULL if there is none */
  int base;
} form;

static form form_of(const lo_nest *nest, const lo_node *node, const form *forms) {
  const form none = {NULL, -1};
  bool is_wide = node->type->bits == nest->region->index_type->bits;
  int64_t value = 0;
  if (lo_is_integer_constant(node, &value))
    return is_wide ? (form){lo_poly_constant(nest->arena, value), -1} : none;
  if (node->op == LO_OP_EXTERNAL && node->type->kind == LO_TYPE_POINTER)
    return (form){lo_poly_constant(nest->arena, 0), (int)(node->source - nest->region->values)};
  if (node->op == LO_OP_INDEX)
    return node->exact || is_wide ? (form){node->poly, node->base} : none;
  if (!is_wide || node->when >= 0 || node->type->kind == LO_TYPE_REAL || node->args[0] < 0)
    return none;
  form a = forms[node->args[0]], b = node->args[1] < 0 ? none : forms[node->args[1]];
  if (node->op == LO_OP_CONVERT)
    return a;
  if (!a.poly || !b.poly || b.base >= 0)
    return none;
  if (node->op == LO_OP_ADD)
    return (form){lo_poly_add(nest->arena, a.poly, b.poly), a.base};
  return node->op == LO_OP_MUL && a.base < 0 && lo_poly_is_constant(b.poly)
             ? (form){lo_poly_scale(nest->arena, a.poly, lo_poly_at(b.poly, 0), 0), -1}
             : none;
}

/* The forms of the terms, if the term PLACE has the form GIVEN. */
static const form *find_forms(const lo_nest *nest, const lo_terms *terms, int place, form given) {
  form *forms = LO_NEW(nest->arena, form, terms->count);
  for (int t = 0; t < terms->count; t++)
    forms[t] = t == place ? given : form_of(nest, &terms->nodes[t], forms);
  return forms;
}

/* The term that KEY would load if the term PLACE were VALUE; or -1. */
static int element_at(const lo_nest *nest, const lo_terms *terms, const lo_cell *key, int place,
                      int value) {
  form given = find_forms(nest, terms, -1, (form){0})[value];
  form address = find_forms(nest, terms, place, given)[key->address];
  for (int t = 0; address.poly && address.base >= 0 && t < terms->count; t++) {
    const lo_node *node = &terms->nodes[t];
    if (node->op == LO_OP_LOAD && node->when < 0 && node->type == key->load->type &&
        node->access->reference && !node->access->row &&
        nest->arrays[node->access->array].base == address.base &&
        lo_poly_equal(node->access->offset, address.poly))
      return t;
  }
  return -1;
}

/* Mark the terms of KEY's address, and return the one PHI among them; or -1. */
static int mark_address(lo_terms *terms, const lo_cell *key) {
  bool in_address[LO_MAX_TERMS] = {0};
  int place = -1;
  in_address[key->address] = true;
  for (int t = key->address; t >= 0; t--) {
    const lo_node *node = &terms->nodes[t];
    if (!in_address[t])
      continue;
    if ((node->op == LO_OP_PHI && place >= 0) || node->op == LO_OP_SELECT)
      return -1;
    place = node->op == LO_OP_PHI ? t : place;
    terms->is_address[t] = node->op != LO_OP_PHI;
    for (int i = 0; i < LO_MAX_OPERANDS && node->args[i] >= 0; i++)
      in_address[node->args[i]] = true;
  }
  return place;
}

bool lo_follow_reloaded_key(const lo_nest *nest, lo_terms *terms, lo_cell *key) {
  int place = mark_address(terms, key);
  if (place < 0 || terms->cells[terms->nodes[place].constant].address >= 0)
    return false;
  int last = terms->cells[terms->nodes[place].constant].after, keys[LO_MAX_TERMS] = {0};
  bool chosen[LO_MAX_TERMS] = {0};
  chosen[last] = true;
  for (int t = last; t >= 0; t--)
    if (chosen[t] && terms->nodes[t].op == LO_OP_SELECT)
      chosen[terms->nodes[t].args[1]] = chosen[terms->nodes[t].args[2]] = true;
  for (int t = 0; t <= last; t++) {
    const lo_node *node = &terms->nodes[t];
    if (!chosen[t])
      continue;
    keys[t] = t == place ? key->before
              : node->op == LO_OP_SELECT
                  ? lo_make_term(terms, LO_OP_SELECT, key->load->type, node->args[0],
                                 keys[node->args[1]], keys[node->args[2]])
                  : element_at(nest, terms, key, place, t);
    if (keys[t] < 0)
      return false;
  }
  key->after = keys[last];
  return true;
}
