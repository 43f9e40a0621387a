#define _XOPEN_SOURCE 700
#include "loopopt/output.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A failure here shows, with its cause, when the file is opened. */
static void make_parents(lo_arena *arena, const char *path) {
  for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
    mkdir(lo_format(arena, "%.*s/", (int)(slash - path), path), S_IRWXU | S_IRWXG | S_IRWXO);
}

bool lo_output_open(lo_arena *arena, lo_output *output, const char *path) {
  *output = (lo_output){.path = path};
  struct stat status;
  if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
    /* Renaming over a link or a device such as /dev/stdout would destroy it. */
    output->stream = fopen(path, "w");
    return output->stream != NULL;
  }
  make_parents(arena, path);
  output->temporary = lo_format(arena, "%s.%ld.tmp", path, (long)getpid());
  output->stream = fopen(output->temporary, "w");
  return output->stream != NULL;
}

bool lo_output_close(lo_output *output) {
  bool written = !ferror(output->stream);
  written &= fclose(output->stream) == 0;
  if (!output->temporary)
    return written;
  if (written && rename(output->temporary, output->path) == 0)
    return true;
  int cause = errno;
  remove(output->temporary);
  errno = cause;
  return false;
}

bool lo_is_directory(const char *path) {
  struct stat status;
  return (*path && path[strlen(path) - 1] == '/') ||
         (stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

const char *lo_unique_path(lo_arena *arena, const char *directory, const char *label,
                           const char *identity, const char *extension) {
  static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
  char *name = lo_format(arena, "%.100s", label);
  for (char *c = name; *c; c++)
    if (!strchr(safe, *c) || (c == name && (*c == '.' || *c == '-')))
      *c = '_';
  uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a */
  for (const char *c = identity; *c; c++)
    hash = (hash ^ (unsigned char)*c) * 0x100000001b3U;
  const char *slash = directory[strlen(directory) - 1] == '/' ? "" : "/";
  return lo_format(arena, "%s%s%s-%016" PRIx64 ".%s", directory, slash, name, hash, extension);
}

/* Length of the well-formed UTF-8 character at TEXT, or 0. */
static int character_length(const unsigned char *text) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  if (*text < 0x80)
    return 1;
  if (*text < 0xc0 || *text >= 0xf8)
    return 0;
  int length = 2 + (*text >= 0xe0) + (*text >= 0xf0);
  uint32_t code = *text & (0x7fU >> length);
  for (int i = 1; i < length; i++) {
    if ((text[i] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (text[i] & 0x3fU);
  }
  bool surrogate = code >= 0xd800 && code < 0xe000;
  return code < smallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

static void put_string(FILE *out, const char *text, bool json) {
  fputc('"', out);
  for (const unsigned char *c = (const unsigned char *)text; *c;) {
    int length = character_length(c);
    if (!length)
      fputs("\xef\xbf\xbd", out);
    else if (*c == '"' || *c == '\\')
      fprintf(out, "\\%c", *c);
    else if (*c == '\n')
      fputs("\\n", out);
    else if (*c < ' ' && json)
      fprintf(out, "\\u%04x", *c);
    else if (*c < ' ')
      fputc(' ', out);
    else if (*c == '&' && !json)
      fputs("&amp;", out); /* Graphviz expands entities even in plain labels */
    else
      fwrite(c, 1, (size_t)length, out);
    c += length ? length : 1;
  }
  fputc('"', out);
}

void lo_put_json_string(FILE *out, const char *text) {
  put_string(out, text, true);
}

void lo_put_dot_string(FILE *out, const char *text) {
  put_string(out, text, false);
}
