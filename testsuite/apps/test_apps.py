"""The yardstick's logic, on a stand-in package: nothing is downloaded."""
import os
import platform
import shutil
import sys
import tempfile
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from testsuite.apps import catalog, elf, functions, measure, results, sources  # noqa: E402
from testsuite.apps.build import Builder  # noqa: E402
from testsuite.apps.toolchain import Toolchain  # noqa: E402

PACKAGE = {
    "debian/changelog": "toy (1.0-1) unstable; urgency=low\n",
    "used.c": """int helper(int), spare(int);
                 #ifndef RESULT
                 #define RESULT helper(x)
                 #endif
                 int used(int x) { return RESULT; }
                 int unreachable(int x) { return spare(x); }\n""",
    "helper.c": "int helper(int x) { return 3 * x; }\n",
    "spare.c": "int spare(int x) { return x; }\n",
    "fragment.c": "only meant to be included\n",
    "workload/toy.c": """unsigned random_below(unsigned);
                         void output(const void *, __SIZE_TYPE__);
                         int used(int);
                         void step(void) { int y = used(random_below(99)); output(&y, 4); }\n""",
}


def toolchain():
    return Toolchain(os.environ.get("CC", "gcc"), "g++", "gfortran")


class Programs(unittest.TestCase):
    """A macro stands in for the plugin."""

    @classmethod
    def setUpClass(cls):
        directory = tempfile.TemporaryDirectory()
        cls.addClassCleanup(directory.cleanup)
        tree = Path(directory.name).resolve()
        for name, text in PACKAGE.items():
            (tree / name).parent.mkdir(exist_ok=True)
            (tree / name).write_text(text)
        pool = ThreadPoolExecutor(1)
        cls.addClassCleanup(pool.shutdown)
        patch = mock.patch.object(catalog.App, "workload", tree / "workload/toy.c")
        patch.start()
        cls.addClassCleanup(patch.stop)
        app = catalog.App("toy", "toy", "-O2", "*.c")
        cls.builder = Builder(app, tree, tree / "build", toolchain(), pool)
        cls.base = cls.builder.build(["-O2"], [])

    def evaluate(self, expression, promised=True):
        plugin = self.builder.build(["-O2"], [f"-DRESULT={expression}"])
        result = results.Result(self.base, plugin, promised)
        results.evaluate(result, 1, perf=False)
        return result

    def test_only_reachable_files_are_built(self):
        self.assertEqual(self.builder.files, [Path("helper.c"), Path("used.c")])

    def test_a_second_build_compiles_nothing(self):
        with mock.patch("testsuite.apps.build.timed", side_effect=AssertionError):
            self.assertEqual(self.builder.build(["-O2"], []), self.base)

    @unittest.skipUnless(shutil.which("valgrind"), "needs Valgrind")
    def test_instructions_add_up_over_the_sample(self):
        one, both, more = (self.builder.count_instructions(["-O2"], [], most) for most in (1, 2, 9))
        self.assertTrue(1e6 < one < both == more, (one, both, more))

    def test_unchanged_program(self):
        result = self.evaluate("helper(x)")
        self.assertEqual((result.identical, result.same, result.failure), (True, True, ""))

    def test_other_code_with_the_same_output(self):
        result = self.evaluate("helper(x + 1) - 3")
        self.assertEqual((result.identical, result.same, result.failure), (False, True, ""))
        self.assertEqual(result.plugin.code["helper"], self.base.code["helper"])
        self.assertGreater(result.plugin.size, self.base.size)

    def test_other_output_fails_only_where_promised(self):
        self.assertIn("differs", self.evaluate("x").failure)
        result = self.evaluate("x", promised=False)
        self.assertEqual((result.same, result.failure), (False, ""))

    def test_a_crash_always_fails(self):
        self.assertIn("ended at seed 0", self.evaluate("(__builtin_trap(), 0)", False).failure)

    def test_a_slow_program_is_measured_again(self):
        result = self.evaluate("({ for (volatile int i = 0; i < 99999; i++); helper(x); })")
        self.assertTrue(result.slow and result.retried)


class Logic(unittest.TestCase):
    @unittest.skipUnless(platform.machine() == "x86_64", "needs -mfma")
    def test_promise(self):
        tools = toolchain()
        for flags, promised in (("-O3", True), ("-O2 -mfma", False), ("-Ofast", False),
                                ("-O2 -mfma -ffp-contract=off", True),
                                ("-O2 -ffast-math -ffp-contract=off", False)):
            self.assertEqual(tools.promises_same_bits(flags.split()), promised, flags)

    def test_ratio_survives_a_change_of_speed(self):
        timing = measure.Timing([(2, 1), (2, 1), (2, 1.7), (3.4, 1.7), (3.4, 1.7)])
        self.assertEqual(timing.ratio, 2)

    def test_moved_nests_count_for_their_parent(self):
        self.assertEqual(elf.parent("f.constprop.0.loopopt.12.cold"), "f.constprop.0")
        script = """  4011a0 _Z1fv (/a b/toy)
                      4012a0 _Z1fv.loopopt.0 (/a b/toy)
                      4013a0 _Z1fv.cold (/a b/toy)
                7f00000010 [unknown] (/lib/libc.so.6)
                7f00000020 malloc (/lib/libc.so.6)\n"""
        self.assertEqual(functions.count_samples(script, Path("/a b/toy")),
                         {"_Z1fv": 3, "[libc.so.6]": 2})

    def test_function_ratios(self):
        before = Counter(gains=600, stays=360, loses=20, cold=20)
        after = Counter(gains=60, stays=360, loses=60, cold=20)
        found = functions.compare([(before, after)], 2, {"stays": b"a", "loses": b"b"},
                                  {"stays": b"a", "loses": b"c"})
        self.assertEqual([(f.name, f.share, round(f.ratio, 2), f.unchanged) for f in found],
                         [("gains", 0.6, 10, False), ("stays", 0.36, 1, True),
                          ("loses", 0.02, 0.33, False)])

    def test_missing_perf(self):
        with mock.patch.dict(os.environ, PATH=""):
            self.assertIn("linux-perf", functions.why_no_perf())

    def test_source_list_has_only_the_distribution(self):
        targets = "file:/a/|stable|main|Debian\n" * 2 + "file:/b/|any|main|Vendor\n"
        self.assertEqual(sources.source_list(targets), "deb-src file:/a/ stable main\n")

    def test_each_program_has_a_workload(self):
        self.assertEqual({app.workload.suffix for app in catalog.APPS.values()},
                         {".c", ".cc", ".f90"})


if __name__ == "__main__":
    unittest.main()
