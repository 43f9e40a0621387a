/* Ways to spoil correct code, which show that each fault can be found. */
#ifndef CORRUPT_H
#define CORRUPT_H

#include "machine.h"

/* A copy of CODE with one random change that may cause WANTED.  It has no instructions if no
   instruction that was EXECUTED suits the change. */
lo_code corrupt(lo_arena *arena, const lo_code *code, const bool *executed, fault wanted);

#endif
