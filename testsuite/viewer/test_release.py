"""A report that the plugin of commit 69a2c0c wrote still opens whole, and serves as a baseline."""
import json
import os
import shutil
import subprocess
from pathlib import Path

import test_viewer

STORED = Path(__file__).resolve().with_name("69a2c0c")


class Release(test_viewer.Case):
    def setUp(self):
        super().setUp()
        shutil.copy(STORED / "kernels.c", self.top)

    def test_every_loop_opens_with_all_that_was_stored(self):
        shutil.copytree(STORED, self.top / "new")
        shown = {loop["line"]: loop for loop in self.page("--sarif", "out.sarif")["loops"]}
        self.assertNotIn("kernels", self.errors)
        unit = json.loads((STORED / "kernels.json").read_text())
        stored = [loop for function in unit["functions"] for loop in function["loops"]]
        self.assertEqual(sorted(shown), [6, 11, 12, 13, 18, 26, 31])
        for loop in stored:
            page = shown[loop["line"]]
            self.assertEqual(page["status"], loop["vectorized"] if loop["innermost"] else "outer")
            self.assertEqual(page["applied"], [unit["transforms"][key] for key in loop["applied"]])
            self.assertEqual([part[0] for part in page["components"]],
                             [part["statements"] for part in loop["components"]])
            self.assertEqual(bool(page["dependences"]), bool(loop["dependences"]))
            self.assertIn(loop["line"], [row[1] for row in page["source"]])
            self.assertLessEqual(set(loop["tests"]), set(page["tests"]))
            self.assertGreaterEqual(len(page["after"]), len(loop["after"]))
        self.assertEqual([shown[line]["obstacle"] for line in (26, 31)], ["recurrence", "call"])
        self.assertEqual(shown[31]["reasons"][0][1:3], [
            "the loop calls a function (consume)", unit["reasons"]["call"]["remedy"]])
        self.assertIn("c[i][j] += a[i][k] * b[k][j];", shown[13]["after"][-1][0])

    def test_it_compares_with_a_build_of_today(self):
        def build(*words):
            subprocess.run([os.environ["CC"], "-O3", f"-fplugin={os.environ['LOOPOPT_PLUGIN']}",
                            "-fplugin-arg-loopopt-json=new/a.json", "-S", "kernels.c", *words],
                           cwd=self.top, check=True)

        if os.environ["HAVE_ISL"] and os.environ["GCC_TARGET"].startswith("x86_64"):
            build()
            self.assertIn("7 loops compared with the baseline: 0 less",
                          self.view("--baseline", STORED))
        build("-fno-tree-vectorize")
        self.assertIn("kernels.c:6: in scale", self.view("--baseline", STORED, status=1))
