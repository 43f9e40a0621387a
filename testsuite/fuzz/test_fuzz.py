"""A short hunt with the plugin, and hunts with a stand-in that is faulty on purpose."""

import os
import platform
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

FUZZ = Path(__file__).resolve().with_name("fuzz.py")
CC = os.environ.get("CC", "gcc")

# A compiler for which "the plugin" is a shell command that spoils the source or the flags.
STAND_IN = """#!/bin/sh
for argument; do
  shift
  case $argument in
    *-json=*) reports=yes ;;
    -fplugin*) loaded=yes ;;
    *) set -- "$@" "$argument" ;;
  esac
done
[ -n "$loaded" ] || exec {cc} "$@"
echo '{{"functions": []}}' > report.json
mkdir -p intact && cp kernels.* intact
{fault}
{cc} "$@"
status=$?
mv intact/* .
exit $status
"""


class Fuzz(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory(prefix="fuzz test ")
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)

    def hunt(self, *arguments, cc=CC):
        return subprocess.run(
            [sys.executable, "-B", FUZZ, "--cc", cc, "--jobs=1", "--out", self.directory,
             *arguments],
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)

    def assert_caught(self, kind, fault, kernels=20, flags="-O1", shapes="nests/",
                      dialect="c"):
        compiler = self.directory / "cc"
        compiler.write_text(STAND_IN.format(cc=CC, fault=fault))
        compiler.chmod(0o755)
        result = self.hunt(f"--kernels={kernels}", f"--flags={flags}", f"--shapes={shapes}",
                           f"--dialect={dialect}", "--stop-early", cc=compiler)
        self.assertEqual(result.returncode, 1, result.stdout)
        found = re.search(f"^{kind}: (k\\d+) .*\n  (sh .*)", result.stdout, re.MULTILINE)
        self.assertTrue(found, result.stdout)
        again = subprocess.run(found[2], shell=True, capture_output=True, text=True, check=False)
        self.assertIn(f"{kind}: ", again.stdout)
        return result.stdout

    def test_plugin_changes_no_result(self):
        result = self.hunt("--plugin", os.environ["LOOPOPT_PLUGIN"], "--kernels=120", "--batch=20",
                           "--drop=+count-versions", "--dialect=c")
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertRegex(result.stdout, r"120 kernels ran on \d{4} inputs")
        self.assertRegex(result.stdout, r"transformed: [1-9]\d+ ")
        self.assertRegex(result.stdout, r"widen +[1-9]\d+\n")

    def test_each_dialect_is_transformed_and_right(self):
        for dialect in ("c++", "fortran", "openmp", "fast-math"):
            with self.subTest(dialect):
                if dialect == "fortran" and subprocess.run(
                        [CC, "-fsyntax-only", "-xf95", os.devnull], capture_output=True,
                        check=False).returncode:
                    self.skipTest("needs GCC's Fortran compiler")
                result = self.hunt("--plugin", os.environ["LOOPOPT_PLUGIN"], "--kernels=16",
                                   f"--dialect={dialect}")
                self.assertEqual(result.returncode, 0, result.stdout)
                self.assertRegex(result.stdout, r"16 kernels ran on [23]\d\d inputs")
                self.assertRegex(result.stdout, rf"  {re.escape(dialect)} ([4-9]|1\d) of 16\n")

    def test_hunt_that_transforms_nothing_fails(self):
        result = self.hunt("--plugin", os.environ["LOOPOPT_PLUGIN"], "--kernels=2", "--flags=-O1")
        self.assertEqual(result.returncode, 2, result.stdout)
        self.assertIn("no kernel was transformed", result.stdout)

    def test_each_dialect_catches_a_wrong_result(self):
        for dialect in ("c++", "openmp", "fast-math"):
            with self.subTest(dialect):
                self.assert_caught("wrong-result", "sed -i 's/] += /] -= /' kernels.c*",
                                   kernels=3, shapes="scaled-rows", dialect=dialect)

    def test_large_frame_in_recursion_is_a_trap(self):
        self.assert_caught("trap", "sed -i 's/lo_recur();/volatile char frame[40000]; "
                           "for (int z = 40000; z--;) frame[z] = 0; &/' kernels.c", kernels=16)

    def test_code_that_depends_on_the_report(self):
        self.assert_caught("report-changes-code", '[ -n "$reports" ] || set -- "$@" -O0', kernels=1)

    def test_false_restrict_is_a_wrong_result(self):
        self.assert_caught("wrong-result", r"sed -i '/^void/s/ \*\([a-z]\),/ *restrict \1,/g' "
                           "kernels.c", flags="-O3")

    def test_load_past_the_end_is_a_trap(self):
        self.assert_caught("trap", r"sed -i 's/^ *a\[i\] = /(void)*(volatile char *)\&a[i + 1]; &/'"
                           " kernels.c", shapes="nests/pivot")

    def test_load_past_a_stop_is_a_trap(self):
        self.assert_caught("trap", r"sed -i '/^void.* n,.* \*a,/,/^}/s/^ *break;/if (i + 1 < n) "
                           r"(void)*(volatile char *)\&a[i + 1]; &/' kernels.c",
                           shapes="leaps/find$")

    def test_store_of_an_unchanged_value_is_a_trap(self):
        self.assert_caught("trap", r"sed -i '/^void.* \*d,/,/^}/s/^ *if (b.i. >= 0)/"
                           r"*(volatile char *)\&d[i] += 0; &/' kernels.c",
                           shapes="nests/guarded-root")

    def test_last_of_equal_extrema_is_a_wrong_result(self):
        self.assert_caught("wrong-result", "sed -i 's/ > s)/ >= s)/' kernels.c", kernels=6,
                           shapes="place-of-greatest")

    def test_other_zero_is_a_wrong_result(self):
        self.assert_caught("wrong-result", r"sed -i 's/^\( *[st] = .*\);/\1 + 0;/' kernels.c",
                           kernels=160, shapes="reductions/both-extrema$")

    def test_lost_errno_is_a_wrong_result(self):
        self.assert_caught("wrong-result", 'set -- "$@" -fno-math-errno', kernels=4,
                           shapes="arithmetic/root$")

    def test_ignoring_wrap_around_is_a_trap(self):
        self.assert_caught("trap", r"sed -i '/ + offset)/s/(unsigned)(/((long)/g' kernels.c",
                           kernels=160, shapes="nests/pivot-first")

    @unittest.skipUnless(platform.machine() == "x86_64", "needs exception flags")
    def test_new_exception_flag(self):
        self.assert_caught("new-flag", r"sed -i 's|^}|volatile float z = 0; z = 1 / z; }|' "
                           "kernels.c", kernels=2)

    def test_new_warning(self):
        self.assert_caught("new-warning", "sed -i 's/^}/int spare; }/' kernels.c", kernels=2,
                           flags="-O1 -Wall")

    def test_crash_is_isolated_and_the_rest_still_runs(self):
        output = self.assert_caught("compile-error", "sed -i 's/NAME(k2)/?/' kernels.c", kernels=4)
        self.assertRegex(output, r"(?s)compile-error: k2 .*4 kernels ran on [1-9]\d inputs")
        self.assertIn("findings: 1 compile-error\n", output)
