"""The manual says what the tables say.  Run this file directly to rewrite docs/reasons.md."""
import os
import re
import subprocess
import unittest
from pathlib import Path
from platform import machine

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/reasons.md"
ESTIMATE = re.compile(r"(?<=speed-up )[0-9.]+")
INTRODUCTION = """# Reasons

A report gives one of these names, in brackets in a note and as `reason` in JSON, for a statement
that is not a plain vector statement and for a loop that is left as it is. The names are stable.

A note words the reason for the loop at hand. The remedy here is the usual one, and a report
[offers one](reports.md#remedies) only where it should work.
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

    def test_every_reason_is_produced(self):
        """Some directive expects each reason."""
        tests = [path for path in (ROOT / "testsuite/loopopt.dg").glob("*/*") if path.is_file()]
        text = "".join(path.read_text(errors="replace") for path in tests)
        expected = re.findall(r"dg-loop .*?\breason ([a-z-]+) ", text)
        expected += re.findall(r"dg-loop .*?S\d+:[a-z]+:([a-z-]+)", text)
        self.assertEqual(set(re.findall(r"^\| `([a-z-]+)`", reasons_page(), re.MULTILINE))
                         - set(expected), set())

    def test_sample_report(self):
        self.expect_samples("docs/reports.md", 2)

    def test_report_in_the_readme(self):
        self.expect_samples("README.md", 1)

    def expect_samples(self, page, count):
        blocks = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.DOTALL)
        source, *samples = [text for language, text in blocks if language != "sh"]
        if os.environ["GCC_MAJOR"] != "12" or not os.environ["HAVE_ISL"] or machine() != "x86_64":
            self.skipTest("the samples are from GCC 12 on x86-64")
        Path("k.c").write_text(source)
        printed = subprocess.check_output(
            [*os.environ["CC"].split(), "-O2", "-S", "k.c", "-fdiagnostics-plain-output",
             "-fplugin=" + os.environ["LOOPOPT_PLUGIN"], "-fplugin-arg-loopopt-report",
             "-fplugin-arg-loopopt-listing"], text=True, stderr=subprocess.STDOUT)
        self.assertEqual(len(samples), count)
        for sample in samples:
            self.assertIn(ESTIMATE.sub("", sample), ESTIMATE.sub("", printed))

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
