"""The manual says what the tables say.  Run this file directly to rewrite docs/reasons.md."""
import os
import re
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/reasons.md"
INTRODUCTION = """# Reasons

A report gives one of these names, in brackets in a note and as `reason` in JSON, for a statement
that is not a plain vector statement and for a loop that is left as it is. The names are stable.
"""


def reasons_page():
    table = (ROOT / "include/loopopt/reasons.def").read_text().split("*/", 1)[1]
    page = INTRODUCTION
    for heading, row in re.findall(r'/\* (.*?)\.? \*/|^REASON\(\w+,((?:\s*"[^"]*",?)+)\)', table,
                                   re.MULTILINE | re.DOTALL):
        if heading:
            page += f"\n## {heading}\n\n| Name | Meaning | Remedy |\n|---|---|---|\n"
        else:
            name, wording, remedy = re.findall(r'"([^"]*)"', re.sub(r'"\s+"', "", row))
            remedy = re.sub(r"(?<!\S)(-[fmO][\w=-]*)|'(#.*?)'", r"`\1\2`", remedy)
            page += f"| `{name}` | {wording} | {remedy} |\n"
    assert page.count("\n| `") == table.count("\nREASON(")
    return page


class Manual(unittest.TestCase):
    def test_reasons(self):
        self.assertEqual(PAGE.read_text(), reasons_page(), f"run python3 {__file__}")

    def test_options(self):
        usage = subprocess.check_output(
            [*os.environ["CC"].split(), "-fplugin=" + os.environ["LOOPOPT_PLUGIN"],
             "-fplugin-arg-loopopt-help", "-fsyntax-only", "-xc", os.devnull], text=True)
        keys = set(re.findall(r"^  ([a-z][a-z-]+)", usage, re.MULTILINE))
        self.assertLessEqual({"json", "licm", "interchange"}, keys)
        documented = re.findall(r"`([a-z][a-z-]+)", (ROOT / "docs/options.md").read_text())
        self.assertEqual(keys - set(documented), set())


if __name__ == "__main__":
    PAGE.write_text(reasons_page())
