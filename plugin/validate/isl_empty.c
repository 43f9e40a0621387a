/* Decide whether what is supposed has an integer solution.  Unless it plainly has none, isl does.
   Questions and isl's operations are counted, so the answer is the same on every machine.
 */
#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

#include "loopopt/work.h"
#include "validator.h"

/* For a row of a question; for each cell of one that isl gets; and the most that it may do on one.
 */
enum { ROW_WORK = 60, CELL_WORK = 200, MOST_OPERATIONS = 100000 };

static isl_mat *rows_for_isl(isl_ctx *ctx, const lo_matrix *m, bool equalities) {
  unsigned count = 0;
  for (int r = 0; r < m->size.rows; r++)
    count += m->rows[r].equality == equalities;
  isl_mat *mat = isl_mat_alloc(ctx, count, (unsigned)m->size.columns);
  for (int r = 0, row = 0; r < m->size.rows; row += m->rows[r++].equality == equalities)
    for (int c = 0; m->rows[r].equality == equalities && c < m->size.columns; c++) {
      int64_t a = m->rows[r].at[c];
      if (a == (int)a)
        mat = isl_mat_set_element_si(mat, row, c, (int)a);
      else if (a == (long)a)
        mat = isl_mat_set_element_val(mat, row, c, isl_val_int_from_si(ctx, (long)a));
      else
        mat = isl_mat_free(mat);
    }
  return mat;
}

static bool isl_finds_empty(lo_validator *v, const lo_matrix *m) {
  if (!v->isl) {
    v->isl = isl_ctx_alloc();
    isl_options_set_on_error(v->isl, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(v->isl, MOST_OPERATIONS);
  }
  isl_ctx_reset_operations(v->isl);
  lo_spend_work((int64_t)m->size.rows * m->size.columns * CELL_WORK);
  isl_basic_set *set = isl_basic_set_from_constraint_matrices(
      isl_space_set_alloc(v->isl, 0, (unsigned)m->size.columns - 1), rows_for_isl(v->isl, m, true),
      rows_for_isl(v->isl, m, false), isl_dim_cst, isl_dim_set, isl_dim_param, isl_dim_div);
  isl_bool empty = set ? isl_basic_set_is_empty(set) : isl_bool_error;
  isl_basic_set_free(set);
  lo_require(v, empty != isl_bool_error && isl_ctx_last_error(v->isl) == isl_error_none,
             LO_FLAW_UNDECIDED);
  return empty != isl_bool_false;
}

static bool simplifies_to_nothing(lo_validator *v, lo_matrix *simple) {
  lo_require(v, lo_spend_work((int64_t)v->supposed->matrix.size.rows * ROW_WORK),
             LO_FLAW_UNDECIDED);
  return v->flaw || !lo_simplify(&v->supposed->matrix, simple);
}

bool lo_plainly_impossible(lo_validator *v) {
  lo_matrix simple;
  return simplifies_to_nothing(v, &simple);
}

bool lo_impossible(lo_validator *v) {
  lo_matrix simple;
  if (simplifies_to_nothing(v, &simple))
    return true;
  lo_extent saved = lo_save(v);
  lo_suppose_all(v->supposed, LO_FIRST, v->facts);
  bool plain = simplifies_to_nothing(v, &simple);
  lo_restore(v, saved);
  if (plain)
    return true;
  lo_drop_slack(&simple);
  return simple.size.rows && isl_finds_empty(v, &simple);
}

void lo_rule_out(lo_validator *v, lo_extent saved, lo_flaw flaw) {
  lo_require(v, lo_impossible(v), flaw);
  lo_restore(v, saved);
}

void lo_release_isl(lo_validator *v) {
  if (v->isl)
    isl_ctx_free(v->isl);
}
