"""The table of mutants keeps up with the source and the tests."""

import unittest

import table
from table import ROOT, Mutant


class Table(unittest.TestCase):
    def test_each_mutant_changes_one_place(self):
        for mutant in table.read():
            with self.subTest(mutant.name):
                source = (ROOT / mutant.path).read_text(encoding="utf-8")
                self.assertNotEqual(mutant.apply(source).split(), source.split())

    def test_each_mutant_names_one_test(self):
        for test in {mutant.test for mutant in table.read() if mutant.test}:
            self.assertEqual(len(list((ROOT / "testsuite").rglob(test))), 1, test)

    def test_names_differ(self):
        names = [mutant.name for mutant in table.read()]
        self.assertEqual([name for name in names if names.count(name) > 1], [])

    def test_text_matches_across_lines_and_only_once(self):
        mutant = Mutant("m", "f.c", "a && b[0]", r"'\n'", "t.c", None)
        self.assertEqual(mutant.apply("if (a &&\r\n    b[0])"), r"if ('\n')")
        self.assertRaisesRegex(ValueError, "0 times", mutant.apply, "a && b0")
        self.assertRaisesRegex(ValueError, "2 times", mutant.apply, "a && b[0], a && b[0]")

    def test_incomplete_entry_is_refused(self):
        self.assertRaisesRegex(ValueError, "lost", table.parse, "== f.c\n\nlost t.c\n- old\n")
