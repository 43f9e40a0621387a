/* Cuts references, statements and loop heads out of the source.  GCC's ranges are approximate once
   it has folded an expression, so each quotation is given only if it has the expected shape. */
#include <ctype.h>
#include <string.h>

#include "loopopt/writers.h"

enum { MAX_REFERENCE = 80, MAX_STATEMENT = 400 };

static bool is_word(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static bool is_keyword(const char *text, size_t at, const char *word) {
  size_t length = strlen(word);
  return (at == 0 || !is_word(text[at - 1])) && strncmp(text + at, word, length) == 0 &&
         !is_word(text[at + length]);
}

static int depth_change(char c) {
  return (c == '(' || c == '[') - (c == ')' || c == ']');
}

static bool is_step(const char *text) {
  return strncmp(text, "++", 2) == 0 || strncmp(text, "--", 2) == 0;
}

static bool is_assignment(const char *text) {
  size_t length = strspn(text, "+-*/%&|^<>");
  return is_step(text) || (length <= 2 && text[length] == '=' && text[length + 1] != '=');
}

/* The end of the comment that starts at TEXT, or TEXT. */
static const char *skip_comment(const char *text) {
  if (strncmp(text, "//", 2) == 0)
    return text + strcspn(text, "\n");
  const char *end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
  return end ? end + 2 : text;
}

/* The text from START to END on one line, without comments.  NULL if it is empty, longer than
   LIMIT, or has unbalanced brackets. */
static const char *one_line(lo_arena *arena, const char *start, const char *end, size_t limit) {
  char *line = lo_alloc(arena, limit + 2, 1);
  size_t length = 0;
  int depth = 0;
  bool gap = false;
  for (const char *c = start; c < end && length < limit && depth >= 0; start = c) {
    c = skip_comment(c);
    if (c != start || (unsigned char)*c <= ' ') {
      c += c == start;
      gap = length > 0;
      continue;
    }
    if (gap)
      line[length++] = ' ';
    gap = false;
    depth += depth_change(*c);
    line[length++] = *c++;
  }
  return length && length < limit && depth == 0 ? line : NULL;
}

/* Whether TEXT is like a[i], p->x, *p or (*p)[i], with no operator outside its brackets. */
static bool is_reference(const char *text) {
  int depth = 0;
  bool indirect = *text == '*';
  for (const char *c = text + strspn(text, "* "); *c; c++) {
    depth += depth_change(*c);
    if (depth == 0 && (strncmp(c, "->", 2) == 0 || is_step(c)))
      indirect |= *++c == '>';
    else if (depth == 0 && !is_word(*c) && !strchr(" .:)]", *c))
      return false;
    indirect |= *c == '[' || *c == '.';
  }
  return indirect && *text != '[' && *text != '.';
}

/* The start of the name, with its members and subscripts, that ends at END. */
static size_t operand_start(const char *text, size_t end) {
  size_t at = end;
  for (int depth = 0; at > 0; at--) {
    char c = text[at - 1];
    bool arrow = (c == '>' && at > 1 && text[at - 2] == '-') || (c == '-' && text[at] == '>');
    bool closes = c == ']' || (c == ')' && (at == end || strchr("[.-", text[at])));
    if (depth == 0 && !closes && !arrow && !is_word(c) && c != '.')
      break;
    depth += depth_change(c);
  }
  return at;
}

/* In templates and LTO only the caret is right.  At a subscript or an assignment it is enough. */
static lo_excerpt widen(lo_excerpt excerpt) {
  const char *text = excerpt.text;
  size_t end = excerpt.caret;
  bool assigned = is_assignment(text + end);
  if (assigned) {
    while (end > 0 && isspace((unsigned char)text[end - 1]))
      end--;
  } else if (text[end] == '[') {
    for (int depth = 1; depth > 0 && text[++end];)
      depth += depth_change(text[end]);
    end += text[end] != 0;
  } else if (text[end++] != ']') {
    return excerpt;
  }
  size_t start = operand_start(text, end);
  while (assigned && start > 0 && text[start - 1] == '*')
    start--;
  return (lo_excerpt){text, start, end, end};
}

/* GCC gives an argument the place of its call.  The only argument of the calls around TEXT, or TEXT
   if it is no call; NULL if there are several. */
static const char *inside_calls(lo_arena *arena, const char *text) {
  while (text) {
    const char *open = text;
    while (is_word(*open) || *open == ':' || (*open == ' ' && open > text))
      open++;
    if (open == text || *open != '(')
      break;
    const char *close = open + 1;
    bool several = false;
    for (int depth = 1; (depth += depth_change(*close)) > 0; close++)
      several |= depth == 1 && *close == ',';
    if (close[1])
      break;
    text = several ? NULL : one_line(arena, open + 1, close, MAX_REFERENCE);
  }
  return text;
}

static const char *reference_in(lo_arena *arena, lo_excerpt excerpt) {
  const char *start = excerpt.text + excerpt.start;
  const char *caret = excerpt.text + excerpt.caret;
  const char *end = excerpt.text + excerpt.end;
  if (caret == start && is_step(caret))
    start += 2;
  else if (caret > start && caret < end && is_assignment(caret))
    end = caret;
  const char *text = inside_calls(arena, one_line(arena, start, end, MAX_REFERENCE));
  return text && is_reference(text) ? text : NULL;
}

const char *lo_quote_reference(lo_arena *arena, lo_excerpt excerpt) {
  const char *text = reference_in(arena, excerpt);
  return text ? text : reference_in(arena, widen(excerpt));
}

/* Whether AT is where a statement may start, as opposed to within a comment or directive. */
static bool follows_statement(const char *text, size_t at) {
  while (at > 0 && isblank((unsigned char)text[at - 1]))
    at--;
  return at == 0 || strchr("\n;{})", text[at - 1]);
}

/* Where the `if` or `else` starts that directly governs the statement at START, or START. */
static size_t guard_start(const char *text, size_t start) {
  size_t guard = start;
  for (size_t at = start; at-- > 0 && !strchr(";{}", text[at]) && !is_keyword(text, at, "while");)
    if ((is_keyword(text, at, "if") || is_keyword(text, at, "else")) && follows_statement(text, at))
      guard = at;
  return guard;
}

const char *lo_quote_statement(lo_arena *arena, lo_excerpt excerpt) {
  if (excerpt.start == excerpt.caret && is_assignment(excerpt.text + excerpt.caret) &&
      !is_step(excerpt.text + excerpt.caret)) {
    excerpt = widen(excerpt);
  }
  if (excerpt.start == excerpt.end)
    return NULL;
  /* A range stops at the name of a macro, so read on to the end of the expression. */
  const char *end = excerpt.text + excerpt.end;
  for (int depth = 0; *end && (depth > 0 || !strchr(";,)}\n", *end)); end++)
    depth += depth_change(*end);
  const char *text =
      one_line(arena, excerpt.text + guard_start(excerpt.text, excerpt.start), end, MAX_STATEMENT);
  return text ? lo_format(arena, "%s;", text) : NULL;
}

const char *lo_find_loop_keyword(lo_excerpt excerpt) {
  int depth = 0;
  for (size_t at = excerpt.caret;; at--) {
    if (is_keyword(excerpt.text, at, "for") || is_keyword(excerpt.text, at, "while"))
      return depth > 0 || at == excerpt.caret ? excerpt.text + at : NULL;
    if (at == 0 || (at < excerpt.caret && is_keyword(excerpt.text, at, "if")))
      return NULL;
    depth += depth_change(excerpt.text[at - 1]);
  }
}

const char *lo_quote_loop(lo_arena *arena, lo_excerpt excerpt) {
  const char *start = lo_find_loop_keyword(excerpt);
  const char *end = start ? strchr(start, '(') : NULL;
  for (int depth = 0; end && *end; end++) {
    depth += depth_change(*end);
    if (depth == 0)
      return one_line(arena, start, end + 1, MAX_STATEMENT);
  }
  return NULL;
}
