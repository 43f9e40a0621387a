/* The two steps from a loop to its leaps. */
#ifndef LOOPOPT_COURSES_H
#define LOOPOPT_COURSES_H

#include "loopopt/leap.h"

/* courses.c: fill in LEAP, all but its counted loop.  False if it has none. */
bool lo_find_courses(lo_leap *leap);

#endif
