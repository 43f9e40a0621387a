"""The benchmark passes equal results, and fails when a stand-in compiler miscompiles."""
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Edits the kernel when the plugin is loaded.
COMPILER = """#!/bin/sh
for last; do :; done
case "$*" in *-fplugin=*kernel.c) sed -i '{edit}' "$last" ;; esac
exec {cc} "$@"
"""


def bench(kernel, edit=""):
    with tempfile.TemporaryDirectory() as directory:
        compiler = Path(directory, "cc")
        compiler.write_text(COMPILER.format(edit=edit, cc=os.environ.get("CC", "gcc")))
        compiler.chmod(0o755)
        done = subprocess.run(
            [sys.executable, "-m", "testsuite.bench", "--cc", compiler, "--build", directory,
             "--plugin", os.environ.get("LOOPOPT_PLUGIN", "loopopt.so"), "--kernels", kernel,
             *"--suites nests --sizes in-cache --levels O2 --peers none --rounds 1".split()],
            cwd=ROOT, text=True, capture_output=True)
        return done.returncode, done.stdout + done.stderr


class Bench(unittest.TestCase):
    def expect(self, outcome, status, text):
        self.assertIn(text, outcome[1])
        self.assertEqual(outcome[0], status)

    def test_equal_results_pass(self):
        self.expect(bench("matvec"), 0, "1 of 1 results are bit-identical")

    def test_a_difference_in_rounding_fails(self):
        self.expect(bench("matvec", "s/float sum/double sum/"), 1, "array 1 differs")

    def test_a_difference_in_a_global_fails(self):
        self.expect(bench("stencil_columns", "s/x < N - 1/x < N - 2/"), 1, "laplacian differs")

    def test_a_crash_fails(self):
        self.expect(bench("matvec", "s/y.i. = sum/__builtin_abort()/"), 1, "by loopopt: crashed")

    def test_an_unknown_kernel_is_named(self):
        self.expect(bench("matvex"), 2, "matches 'matvex'")


if __name__ == "__main__":
    unittest.main()
