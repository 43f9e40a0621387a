"""Which lines belong to a loop, and how the new code is put back into the source's words."""
import re

import test_viewer
from test_viewer import loop

# "@N" marks a line that a report gives for a loop, and "[N" and "N]" its first and last.
C = r"""
#define EACH(p) for (p = list; p; p = p->next) {
void f(void) {
for (i = 0; i < n; i++) // [1 @1
if (a[i] == '}') g("}");
else if (b) do x++; while (x < 3);
else
h(); /* for (;;) { 1] */
after();
for (i = 0; // [2
     i < n; // @2
     i++)
#pragma omp simd
  for (j = 0; j < n; j++) { // [3 @3
#ifdef A
    if (x) {
#else
    if (y) {
#endif
      g();
    }
  } // 3] 2]
do { // [4
  x++;
} while (x < 9); // @4 4]
after();
while (1) { // [5
  if (g()) break; // @5
  CLEAR(a, // [6 @6
        n); // 6]
} // 5]
again: // [7
  g();
  if (x) goto again; // @7 7]
FOREACH(p) { // [8 @8
  g();
} // 8]
while (*p++); // [9 @9 9]
after();
}
"""
FIXED = """\
      SUBROUTINE F
      DO 20 J = 1, ! [1 @1
     $   N
C     END DO
         DO 20 I = 1, N ! [2 @2
            DOT = 1
   20 CONTINUE ! 1] 2]
   30 CONTINUE ! [3
         DO WHILE (X .GT. 0) ! [4 @4
            X = X - 1
         ENDDO ! 4]
      IF (Y .GT. 0) GO TO 30 ! @3 3]
      END
"""
FREE = """\
subroutine f
  rows: do j = 1, n ! [1 @1
    print *, 'end do; end do'
    a(:, j) = b + & ! [2
      c ! @2 2]
    do ! [3
      if (g()) exit ! @3
    end do ! 3]
  end do rows ! 1]
  done = 1
end
"""


class Extents(test_viewer.Case):
    def check(self, name, text):
        def line_of(mark):
            return text[:re.search(rf"(//|/\*|!).* {re.escape(mark)}", text).end()].count("\n") + 1

        wanted = {line_of(f"@{n}"): [line_of(f"[{n}"), line_of(f"{n}]")]
                  for n in re.findall(r"@(\d)", text)}
        self.report({"f": [loop(line, file=name) for line in wanted]})
        for ending in "\n", "\r\n":
            (self.top / name).write_bytes(text.replace("\n", ending).encode())
            self.assertEqual({each["line"]: each["lines"] for each in self.page()["loops"]}, wanted)

    def test_c(self):
        self.check("k.c", C)

    def test_fixed_form_fortran(self):
        self.check("k.f", FIXED)

    def test_free_form_fortran(self):
        self.check("k.F90", FREE)

    def test_a_file_cut_short_anywhere_does_no_harm(self):
        cuts = range(0, len(C), 7)
        for cut in cuts:
            (self.top / f"{cut}.c").write_text(C[:cut])
        self.report({"f": [loop(line, file=f"{cut}.c") for cut in cuts for line in (0, 4, 27)]})
        self.assertEqual(len(self.page()["loops"]), 3 * len(cuts))


class After(test_viewer.Case):
    def after(self, name, text, outline):
        (self.top / name).write_text(text)
        self.report({"f": [
            loop(1, "yes", file=name, index="i", innermost=False, applied=["x"], after=outline),
            loop(2, "yes", file=name, index="j", depth=2, applied=["x"])]})
        return ["  ".join(row).rstrip() for row in self.page()["loops"][1]["after"]]

    def test_it_has_the_headers_and_statements_of_the_source(self):
        self.assertEqual(self.after(
            "k.c", "for (i = 0; i < g(n); i++)\n  for (j = 0; j < n; j++) { // rows\n"
                   "    a[j][i] = b[j] +\n      1;\n    p++; q++;\n  }\n",
            ["for each block of 8 values of j", "  for each j, 2 at a time",
             "    for each i, in vectors", "      store to 'a' (line 3)",
             "      set 'q' (line 5)"]),
            ["for (each block of 8 values of j)",
             "  for (each j of the block)  // 2 at a time",
             "    for (i = 0; i < g(n); i++) {  // in vectors",
             "      a[j][i] = b[j] + 1;  // line 3",
             "        // set 'q' (line 5)",
             "    }"])

    def test_a_sum_that_is_kept_in_an_array_says_so(self):
        self.assertEqual(self.after("k.c", "for (;;)\n  for (;;)\n    s += a[j];\n",
                                    ["store to 'y' (line 3)"]),
                         ["s += a[j];  // store to 'y' (line 3)"])

    def test_labels_go_and_a_variable_that_is_set_early_is_not_quoted(self):
        self.assertEqual(self.after(
            "k.f", "      DO 20 I = 1, N\n      DO 20 J = 1, N\n      A(L) = 0\n      L = L + 1\n"
                   "   20 CONTINUE\n",
            ["for each step of the loop at line 2", "  set 'l' (line 4)", "  store to 'a' (line 3)"]
        ), ["DO J = 1, N", "    ! set 'l' (line 4)", "  A(L) = 0  ! line 3", "end do"])

    def test_a_triangle_that_was_turned_over_loses_its_headers(self):
        text = "do i = 1, n\n  do j = 1, i\n    a(i, j) = 0\n  end do\nend do\n"
        for outer, inner, headers in (("i", "j", ["do i = 1, n", "  do j = 1, i"]),
                                      ("j", "i", ["do each j", "  do each i"])):
            self.assertEqual(
                self.after("k.f90", text, [f"for each {outer}", f"  for each {inner}",
                                           "    store to 'a' (line 3)"]),
                [*headers, "    a(i, j) = 0  ! line 3", "  end do", "end do"])
