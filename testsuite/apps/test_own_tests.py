"""Who is blamed when a library's own tests complain, on a stand-in library."""
import contextlib
import io
import os
import platform
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from testsuite.apps.own_tests import Suite, try_suite  # noqa: E402

# Stands in for the plugin: it adds a kernel's symbol, and the checks see it in $FLAGS.
LOADING = ["-DLOADED"]
LIBRARY = '#ifdef LOADED\nvoid f(void) __asm__("f.loopopt.0");\n#endif\nvoid f(void) {}\n'
LOADED = "[[ $FLAGS = *LOADED* ]]"
FUSING = LIBRARY + '__asm__("vfmaddsub132pd %xmm0, %xmm1, %xmm2");\n'
ROUNDS_OTHERWISE = f"if {LOADED} && [[ $FLAGS != *-mno-fma* ]]; then echo bad 2; fi"


def problems(check, loading=LOADING, library=LIBRARY):
    suite = Suite("toy", "$CC $FLAGS -c toy.c", "toy.o", {"all": check}, "^ok", "^bad")
    with tempfile.TemporaryDirectory() as name, contextlib.redirect_stdout(io.StringIO()):
        source = Path(name, "source")
        source.mkdir()
        (source / "toy.c").write_text(library)
        found = try_suite(suite, source, Path(name, "place"),
                          {"CC": os.environ.get("CC", "gcc"), "FLAGS": "-O2"}, loading)
    return [problem.split(": ", 1)[1] for problem in found]


class Blame(unittest.TestCase):
    def test_clean_suite_passes(self):
        self.assertEqual(problems("echo ok"), [])

    def test_complaint_without_the_plugin_too_passes(self):
        self.assertEqual(problems("echo ok; echo bad 1"), [])

    def test_new_complaint_fails(self):
        self.assertEqual(problems(f"echo ok; echo bad 1; if {LOADED}; then echo bad 2; fi"),
                         ["all: bad 2"])

    def test_crash_fails(self):
        self.assertEqual(problems(f"echo ok; if {LOADED}; then exit 3; fi"),
                         ["all: exit status 3"])

    def test_stopping_earlier_fails(self):
        self.assertEqual(problems(f"echo ok; {LOADED} || echo ok; exit 1"),
                         ["all: 1 tests pass, and 2 without the plugin"])

    def test_suite_that_runs_nothing_fails(self):
        self.assertEqual(problems("true"), ["all: no test passes, with or without the plugin"])

    def test_idle_plugin_fails(self):
        self.assertEqual(problems("echo ok", []), ["the plugin restructured nothing"])


@unittest.skipUnless(platform.machine() == "x86_64", "needs x86")
class Fusing(unittest.TestCase):
    def test_complaint_that_goes_with_the_fusing_passes(self):
        self.assertEqual(problems(f"echo ok; echo bad 1; {ROUNDS_OTHERWISE}", library=FUSING), [])

    def test_complaint_that_stays_fails(self):
        check = f"echo ok; echo bad 1; if {LOADED}; then echo bad 2; fi"
        self.assertEqual(problems(check, library=FUSING), ["all: bad 2"])

    def test_no_second_chance_where_gcc_alone_passes(self):
        self.assertEqual(problems(f"echo ok; {ROUNDS_OTHERWISE}", library=FUSING), ["all: bad 2"])

    def test_no_second_chance_where_gcc_fuses_nothing(self):
        self.assertEqual(problems(f"echo ok; echo bad 1; {ROUNDS_OTHERWISE}"), ["all: bad 2"])


if __name__ == "__main__":
    unittest.main()
