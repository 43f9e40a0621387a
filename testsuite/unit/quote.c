#include "loopopt/writers.h"

#include "expect_text.h"

static lo_arena arena;

/* In MARKED, backquotes enclose the range and '@' stands before the caret. */
static lo_excerpt excerpt(const char *marked) {
  char *text = lo_alloc(&arena, strlen(marked) + 1, 1);
  lo_excerpt result = {.text = text};
  size_t length = 0;
  size_t *edge = &result.start;
  for (; *marked; marked++) {
    if (*marked == '`') {
      *edge = length;
      edge = &result.end;
    } else if (*marked == '@') {
      result.caret = length;
    } else {
      text[length++] = *marked;
    }
  }
  return result;
}

#define REFERENCE(marked, wanted) EXPECT_TEXT(lo_quote_reference(&arena, excerpt(marked)), wanted)
#define STATEMENT(marked, wanted) EXPECT_TEXT(lo_quote_statement(&arena, excerpt(marked)), wanted)
#define LOOP(marked, wanted) EXPECT_TEXT(lo_quote_loop(&arena, excerpt(marked)), wanted)

int main(void) {
  REFERENCE("x[i]=`z@[i-1]`+7;", "z[i-1]");
  REFERENCE("`a[i][j] @= b[i] == 2`;", "a[i][j]");
  REFERENCE("`p->v[i] @<<= 2`;", "p->v[i]");
  REFERENCE("`h[k[i]]@++`;", "h[k[i]]");
  REFERENCE("`@--h[i]`;", "h[i]");
  REFERENCE("`*p++ @= 0`;", "*p++");
  REFERENCE("y = `@*(p + 1)`;", "*(p + 1)");
  REFERENCE("`größe@[i /* ] */ -\r\n\t1]`", "größe[i - 1]");
  REFERENCE("`a[i] @+ b[i]`", NULL);
  REFERENCE("`a[i] @== b[i]`", NULL);
  REFERENCE("`@f(x)`", NULL);
  REFERENCE("`@sinf(phase[i])`", "phase[i]");
  REFERENCE("`@f (std::abs( p->v[g(i, j)] ))`", "p->v[g(i, j)]");
  REFERENCE("`@powf(a[i], b[i])`", NULL);
  REFERENCE("`@sinf(a[i] + 1)`", NULL);
  REFERENCE("`row(i)@[j]`", "row(i)[j]");
  REFERENCE("`a[i]@[`j]", "a[i][j]");
  REFERENCE("x = 2*s->a[i]`@`[j + k[0]]+1;", "s->a[i][j + k[0]]");
  REFERENCE("if(c)(*p)[i`@`] = 0;", "(*p)[i]");
  REFERENCE("y = m[i]`@[j - 1]`;", "m[i][j - 1]");
  REFERENCE("if(c)a[i] `@+=` 1;", "a[i]");
  REFERENCE("; *p `@`= 1;", "*p");
  REFERENCE("a[i] `@`+ 1", NULL);
  REFERENCE("a`@`[i", NULL);

  STATEMENT("for (;;) `x[i] @= y[i] + // one\r\n    1`;\r\n", "x[i] = y[i] + 1;");
  STATEMENT("`x[i] @= MAX`(a, b), j++;", "x[i] = MAX(a, b);");
  STATEMENT("  if (b[i] > 0)\n    `a[i] @= 0`;", "if (b[i] > 0) a[i] = 0;");
  STATEMENT("if (c) x = 1; else if (d) `x @= 2`;", "else if (d) x = 2;");
  STATEMENT("// see if it fits\n`x @= 2`;", "x = 2;");
  STATEMENT("#else\n`x @= 2`;", "x = 2;");
  STATEMENT("for (;;) v[i] `@`= f(1, 2);", "v[i] = f(1, 2);");
  STATEMENT("x = y `@`+ 2;", NULL);

  LOOP("  `@for` (i = f(0);\n i < n; i++) {", "for (i = f(0); i < n; i++)");
  LOOP("} while (`before @< n`);", "while (before < n)");
  LOOP("`@for` (i = 0;", NULL);
  LOOP("again: `@x`++;", NULL);
  lo_arena_release(&arena);
  return failures != 0;
}
