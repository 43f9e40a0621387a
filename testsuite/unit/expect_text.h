/* Checks for the tests of options and reports.  main returns `failures != 0`. */
#ifndef LOOPOPT_EXPECT_TEXT_H
#define LOOPOPT_EXPECT_TEXT_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static int failures;

static inline void expect_at(int line, bool holds, const char *wanted, const char *actual) {
  if (holds)
    return;
  failures++;
  printf("line %d: wanted\n%s\nbut got\n%s\n", line, wanted ? wanted : "(null)",
         actual ? actual : "(null)");
}

static inline void expect_text_at(int line, const char *actual, const char *wanted) {
  expect_at(line, actual && wanted ? strcmp(actual, wanted) == 0 : actual == wanted, wanted,
            actual);
}

static inline void expect_part_at(int line, const char *actual, const char *wanted) {
  expect_at(line, actual && strstr(actual, wanted), wanted, actual);
}

#define EXPECT(condition) expect_at(__LINE__, condition, #condition, "false")
#define EXPECT_TEXT(actual, wanted) expect_text_at(__LINE__, actual, wanted)
#define EXPECT_PART(actual, wanted) expect_part_at(__LINE__, actual, wanted)

#endif
