"""The corpus blames the plugin for each kind of fault, and not for GCC's or a program's own."""
import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from programs import Program
from trial import Trials, warnings_in
from variants import Variant

# Stands in for a faulty plugin: the source sees whether it would have been loaded.
COMPILER = f"""
for word; do
  shift
  case $word in
    -fplugin*) set -- "$@" -DWITH_PLUGIN ;;
    *) set -- "$@" "$word" ;;
  esac
done
exec {os.environ["CC"]} "$@"
"""


def verdict(ours, plain=""):
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        (root / "cc").write_text(COMPILER)
        (root / "case.c").write_text(f"int main(void) {{\n#ifdef WITH_PLUGIN\n#line 1\n{ours}\n"
                                     f"#else\n#line 1\n{plain}\n#endif\n}}\n")
        with mock.patch.dict(os.environ, CC=f"sh {root}/cc"):
            trials = Trials(Program("case", (root / "case.c",), prints_result=True), root / "work")
            return trials.run(Variant("O2", "-O2", compare_debug=True)).verdict


class Blame(unittest.TestCase):
    def test_same_behaviour_passes(self):
        for code in "", '__builtin_puts("a");', "#warning odd":
            self.assertEqual(verdict(code, code), "passed", code)

    def test_fault_only_with_the_plugin_fails(self):
        for code in "#error odd", "return 1;", '__builtin_puts("a");', "#warning odd":
            self.assertEqual(verdict(code), "failed", code)

    def test_fault_without_the_plugin_too_is_skipped(self):
        for code in "#error odd", "return 1;":
            self.assertEqual(verdict(code, code), "skipped", code)

    def test_crash_while_compiling_a_failing_program_fails(self):
        self.assertEqual(verdict("#error odd", "return 1;"), "failed")

    def test_the_linker_is_not_heard(self):
        self.assertEqual(warnings_in("/usr/bin/ld: warning: /tmp/ccPa2W.o: executable stack\n"
                                     "old.c:3:1: warning: odd [-Wodd]\n"), {"old.c:3:1 [-Wodd]"})

    def test_unset_variable_is_known_by_its_name(self):
        unset = "k.c:{}:9: warning: '{}' may be used uninitialized [-Wmaybe-uninitialized]\n".format
        self.assertEqual(warnings_in(unset(22, "g")), warnings_in(unset(23, "g")))
        self.assertNotEqual(warnings_in(unset(22, "g")), warnings_in(unset(22, "h")))
