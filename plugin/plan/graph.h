/* The dependences that plans keep to. */
#ifndef LOOPOPT_PLAN_GRAPH_H
#define LOOPOPT_PLAN_GRAPH_H

#include "loopopt/depend.h"

lo_graph lo_dependences_for_planning(const lo_nest *nest, lo_graph_scope scope);

#endif
