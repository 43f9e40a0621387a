/* The nest and its plan as isl's sets, maps and schedule trees.  After isl has run out of
   operations every object is NULL and every answer an error, so callers check only at the end. */
#ifndef LOOPOPT_SCHEDULE_H
#define LOOPOPT_SCHEDULE_H

#include <isl/aff.h>
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/ctx.h>
#include <isl/id.h>
#include <isl/local_space.h>
#include <isl/map.h>
#include <isl/options.h>
#include <isl/schedule.h>
#include <isl/schedule_node.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <isl/val.h>

#include "loopopt/code.h"

/* Each product of parameters is one parameter to isl.  The user pointer of a parameter's identifier
   is its lo_monomial, of a statement's its lo_statement, and of a mark's a lo_kernel_part. */
typedef struct lo_isl {
  isl_ctx *ctx;
  const lo_nest *nest;
  lo_monomial *monomials;
  int monomial_count;
  isl_space *parameters;
  isl_set *domains[LO_MAX_STATEMENTS];
} lo_isl;

/* isl_model.c.  With BOUNDS_ONLY, the parameters are those of the loops' bounds alone. */
void lo_isl_start(lo_isl *m, isl_ctx *ctx, const lo_choice *choice, lo_domain facts,
                  bool bounds_only);
void lo_isl_finish(lo_isl *m);
isl_aff *lo_isl_aff(const lo_isl *m, int statement, const lo_poly *poly);
isl_set *lo_isl_set(const lo_isl *m, int statement, lo_domain domain);
isl_set *lo_isl_context(const lo_isl *m, lo_domain facts);
/* With ABRIDGED, a full block of a jammed loop is stood for by its first statement's first copy. */
isl_schedule *lo_isl_schedule(const lo_isl *m, const lo_plan *plan, bool abridged);

/* isl_validate.c */
isl_bool lo_isl_validate(const lo_isl *m, const lo_choice *choice, lo_domain facts);

#endif
