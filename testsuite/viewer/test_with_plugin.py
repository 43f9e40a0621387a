"""loopopt-report on what the plugin really writes."""
import os
import subprocess

import test_viewer

HEADER = """static inline void twice(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] = a[i] * 2 + 1;
}
"""


class WithPlugin(test_viewer.Case):
    def build(self, into, *words):
        subprocess.run([os.environ["CC"], "-O3", f"-fplugin={os.environ['LOOPOPT_PLUGIN']}",
                        f"-fplugin-arg-loopopt-json={into}/", "-S", *words],
                       cwd=self.top, check=True)

    def test_the_page_shows_the_cycle_in_the_words_of_the_source(self):
        (self.top / "k.c").write_text("int x[200], y[200], z[200]; void after(void); "
                                      + test_viewer.SOURCE)
        self.build("new", "-fplugin-arg-loopopt-no-restructure", "k.c")
        loop, = self.page()["loops"]
        self.assertEqual(loop["components"], [[["S2"], "vector"], [["S1", "S3"], "sequential"]])
        self.assertIn(["S1 reads 'z[i - 1]', written 1 iteration earlier by S3 as 'z[i]'", True],
                      loop["dependences"])

    def test_a_header_is_merged_hidden_if_it_is_the_systems_and_compared(self):
        (self.top / "twice.h").write_text(HEADER)
        for name in "ab":
            (self.top / f"{name}.c").write_text(
                f"#include <twice.h>\nvoid {name}(int *a, int n) {{ twice(a, n); }}\n")
        self.build("old", "-I.", "a.c", "b.c")
        self.build("new", "-isystem", ".", "a.c", "b.c")
        self.assertIn("Left out: 1 loop in system headers", self.view())
        self.build("new", "-I.", "a.c", "b.c")
        self.assertIn("1 loop from 2 reports. Of the 1 innermost: 1 vectorized.", self.view())
        self.view("--baseline", "old")
        self.build("new", "-I.", "-fno-tree-vectorize", "b.c")
        self.assertRegex(self.view("--baseline", "old", status=1), r"twice.h:2: in .*\bb,")
