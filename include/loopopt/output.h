/* Output files that appear whole or not at all, and the quoting of users' text for them. */
#ifndef LOOPOPT_OUTPUT_H
#define LOOPOPT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

#include "loopopt/arena.h"

typedef struct lo_output {
  FILE *stream;
  const char *path;
  const char *temporary; /* renamed to PATH when complete; NULL for a device or pipe */
} lo_output;

/* Both return false and set errno on failure, and then an earlier file at PATH is untouched.
   Missing directories are created. */
bool lo_output_open(lo_arena *arena, lo_output *output, const char *path);
bool lo_output_close(lo_output *output);

/* Whether PATH ends in a slash or names a directory. */
bool lo_is_directory(const char *path);

/* DIRECTORY/LABEL-HASH.EXTENSION, with LABEL made safe and short, and HASH taken from IDENTITY. */
const char *lo_unique_path(lo_arena *arena, const char *directory, const char *label,
                           const char *identity, const char *extension);

/* TEXT in double quotes.  Bytes that are not UTF-8 become U+FFFD; a newline stays a line break. */
void lo_put_json_string(FILE *out, const char *text);
void lo_put_dot_string(FILE *out, const char *text);

#endif
