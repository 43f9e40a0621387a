"""Each directive passes on what is true and fails on what is not.

A copy of the harness runs on a stand-in compiler that always writes the same report.
"""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SUITE = Path(__file__).resolve().parents[1]

REPORT = {"functions": [{"name": "f", "stats": {"hoisted": 2}, "loops": [{
    "file": "case.c", "line": 1, "depth": 1,
    "dependences": [{"from": "S3", "to": "S1", "kind": "true", "distance": 1, "proved": True}],
    "components": [{"statements": ["S2"], "verdict": "vector"},
                   {"statements": ["S1", "S3"], "verdict": "sequential", "reason": "recurrence"}],
    "applied": ["reorder", "distribute"], "reason": None, "vectorized": "partly"}]},
    {"name": "g", "stats": {"hoisted": 1}, "loops": []}]}

COMPILER = f"""
for word; do
  shift
  case $word in
    -fplugin=*) set -- "$@" -DWITH_PLUGIN ;;
    -fplugin*) ;;
    *) set -- "$@" "$word" ;;
  esac
done
echo '{json.dumps(REPORT)}' > report.json
exec {os.environ["CC"]} "$@"
"""

PRINTS = "#include <stdio.h>\nint main(void) {\n#ifdef %s\nputs(\"a\");\n#endif\nputs(\"b\"); }"

TRUE = [
    '/* { dg-loop applied "reorder !jam" reason null vectorized yes|partly depth 1 } */',
    '/* { dg-loop verdicts "S2:vector S1,S3:sequential:recurrence" } */',
    '\n/* { dg-loop .-1 dependences "S3->S1:true:1:proved S3->* !S2->S1" } */',
    "/* { dg-stats f hoisted 2 } */\n/* { dg-stats * hoisted >2 } */",
    '/* { dg-json {.functions[0].name == "f"} } */',
    '#warning odd /* { dg-warning "odd" } */',
    '/* { dg-error "odd" .+1 } */\n#error odd\n/* { dg-error "odd" 0 } */',
    '#pragma message "odd" /* { dg-note "odd" } */',
    "int odd; /* { dg-scan *.s {^odd:} 1 } */\n/* { dg-scan-not compiler . } */",
    "/* { dg-if gcc<3 dg-stats f hoisted 9 } */\n/* { dg-if !-O2 dg-stats f hoisted 9 } */",
    "/* { dg-do compare } */\n/* { dg-scan run ^b$ } */\n" + PRINTS % "NEVER",
]

FALSE = [
    "/* { dg-loop applied jam } */",
    '/* { dg-loop applied "" } */',
    "/* { dg-loop applied !reorder } */",
    "/* { dg-loop vectorized yes } */",
    "/* { dg-loop verdicts S2:vector } */",
    '/* { dg-loop verdicts "S1,S3:sequential S2:vector" } */',
    "/* { dg-loop dependences S3->S1:true:2 } */",
    "/* { dg-loop 2 depth 1 } */",
    "/* { dg-loop misspelt 1 } */",
    "/* { dg-stats f hoisted 3 } */",
    "/* { dg-stats absent hoisted 0 } */",
    '/* { dg-json {.functions[].name == "f"} } */',
    "/* { dg-json empty } */",
    "#warning odd",
    '/* { dg-warning "odd" } */\n#warning odd',
    '/* { dg-error "odd" } */',
    "#error odd",
    "int odd; /* { dg-scan *.s {^odd:} 2 } */",
    "/* { dg-scan-not *.absent x } */",
    "/* { dg-if -O2 dg-stats f hoisted 9 } */",
    "/* { dg-misspelt } */",
    "/* { dg-stats f\nhoisted 9 } */",
    '/* { dg-option-sets "" -DODD } */\n#ifdef ODD\n#error odd\n#endif',
    "/* { dg-do run } */ \nint main(void) { __builtin_abort(); }",
    "/* { dg-do compare } */\n" + PRINTS % "WITH_PLUGIN",
    "/* { dg-do compare } */\nint main(void) {}",
]


def run_suite(sources):
    """The exit status, and the numbers of the sources that passed and of those that failed."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name) / "with space"
        for part in "lib", "config":
            shutil.copytree(SUITE / part, root / "testsuite" / part)
        tests = root / "testsuite/loopopt.dg"
        tests.mkdir()
        shutil.copy(SUITE / "loopopt.dg/loopopt.exp", tests)
        for number, source in enumerate(sources):
            (tests / str(number)).mkdir()
            (tests / str(number) / "case.c").write_text(source + "\n")
        Path(name, "cc").write_text(COMPILER)
        done = subprocess.run(["sh", root / "testsuite/lib/runtests.sh", root / "out", "2"],
                              env={**os.environ, "CC": f"sh {name}/cc", "TESTS": ""},
                              capture_output=True, text=True)
        lines = (root / "out/loopopt.sum").read_text().splitlines()
    failed = {int(line.split("/")[1]) for line in lines if not line.startswith("PASS")}
    return done.returncode, {int(line.split("/")[1]) for line in lines} - failed, failed


class Harness(unittest.TestCase):
    def test_true_directives_pass(self):
        self.assertEqual(run_suite(TRUE), (0, set(range(len(TRUE))), set()))

    def test_false_directives_fail(self):
        self.assertEqual(run_suite(FALSE), (1, set(), set(range(len(FALSE)))))

    def test_unknown_directive_fails_a_passing_suite(self):
        self.assertEqual(run_suite(["int x;", "/* { dg-misspelt } */"]), (1, {0}, {1}))

    def test_empty_suite_fails(self):
        self.assertEqual(run_suite([]), (1, set(), set()))
