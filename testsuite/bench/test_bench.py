"""The benchmark passes equal results, and fails when a stand-in compiler miscompiles."""
import os
import shlex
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


def bench(kernel, edit="", options="--suites nests --sizes in-cache --levels O2"):
    with tempfile.TemporaryDirectory() as directory:
        compiler = Path(directory, "cc")
        compiler.write_text(COMPILER.format(edit=edit, cc=os.environ.get("CC", "gcc")))
        compiler.chmod(0o755)
        done = subprocess.run(
            [sys.executable, "-m", "testsuite.bench", "--cc", compiler, "--build", directory,
             "--plugin", os.environ.get("LOOPOPT_PLUGIN", "loopopt.so"), "--kernels", kernel,
             *shlex.split(f"{options} --peers none --rounds 1")],
            cwd=ROOT, text=True, capture_output=True)
        return done.returncode, done.stdout + done.stderr


def sweep(edit="", level="O2-sse2", shapes="3x5 3x6 3x7 40x50"):
    return bench("matvec", edit, f"--suites shapes --levels {level} --shapes {shapes}")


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

    def test_a_difference_in_the_returned_value_fails(self):
        outcome = bench("sample_total", "s/total = 0/total = 1/", "--suites blocked --levels O2")
        self.expect(outcome, 1, "the returned value differs")

    def test_the_plugins_own_vector_code_is_marked(self):
        status, output = bench("matmul_flat")
        self.assertRegex(output, r"matmul_flat in-cache +[\d.]+ .s +[\d.]+ v")
        self.assertEqual(status, 0)

    def test_a_crash_fails(self):
        self.expect(bench("matvec", "s/y.i. = sum/__builtin_abort()/"), 1, "by loopopt: crashed")

    def test_an_emulator_runs_the_programs(self):
        for suite in ("nests --sizes in-cache", "shapes --shapes 40x50"):
            outcome = bench("matvec", 's/y.i. = sum/& + !!getenv("ODD")/; '
                            "s/^void/char *getenv(const char *); &/",
                            f"--suites {suite} --levels O2-sse2 --emulator 'env ODD=1'")
            self.expect(outcome, 1, "array 1 differs")

    def test_an_emulator_that_does_not_work_is_named(self):
        outcome = bench("matvec", options="--suites nests --emulator no-such-emulator")
        self.expect(outcome, 2, "(see --emulator): no-such-emulator: No such file")

    def test_an_unknown_kernel_is_named(self):
        self.expect(bench("matvex"), 2, "matches 'matvex'")

    def test_a_sweep_folds_its_losers_and_passes(self):
        outcome = sweep("s/float sum = 0;/& for (volatile int t = 0; t < 2000; t++);/")
        self.expect(outcome, 0, "3 x 5..7 ")
        self.expect(outcome, 0, "4 shapes, 4 timed: 4 below 0.95 and more than 1 ns slower, 0 wr")

    def test_a_sweep_goes_on_after_a_crash_and_compares_bits(self):
        outcome = sweep("s/float sum = 0;/double sum = 0; if (cols == 6) __builtin_abort();/")
        self.expect(outcome, 1, "FAIL: matvec 3 x 6 at O2-sse2: crashed")
        self.expect(outcome, 1, "FAIL: matvec 40 x 50 at O2-sse2: array 1 differs")

    def test_ofast_allows_rounding_and_nothing_more(self):
        outcome = sweep("s/float sum = 0/double sum = cols == 6/", "Ofast-sse2", "3x6 40x50")
        self.expect(outcome, 1, "FAIL: matvec 3 x 6 ")
        self.expect(outcome, 1, ", 1 wrong")


if __name__ == "__main__":
    unittest.main()
