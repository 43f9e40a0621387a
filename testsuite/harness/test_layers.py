"""The core's files use each other in one direction, as read from the symbols of their objects."""

import os
import subprocess
import unittest
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(os.environ.get("LOOPOPT_ROOT", Path(__file__).resolve().parents[2]))

# Each of these directories may use support/, the names of report/, and those before it.
LAYERS = ["model", "lift", "depend", "rewrite", "plan", "schedule", "validate", "emit"]
COMMON = ("support/", "report/names.c")


def read_uses():
    """For each file of the core, the other files whose symbols it uses, with one such symbol."""
    defined, needed = {}, defaultdict(set)
    for source in sorted((ROOT / "plugin").glob("*/*.c")):
        name = source.relative_to(ROOT / "plugin").as_posix()
        built = (ROOT / "build/host/plugin" / name).with_suffix(".o")
        if source.name.startswith("isl_") and not built.exists():
            continue
        listing = subprocess.check_output(["nm", "-Pg", built], text=True)
        for symbol, kind, *_ in map(str.split, listing.splitlines()):
            if kind == "U":
                needed[name].add(symbol)
            else:
                defined[symbol] = name
    return {name: {defined[symbol]: symbol for symbol in sorted(symbols) if symbol in defined}
            for name, symbols in needed.items()}


def find_cycle(uses):
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def may_use(user, used):
    room = user.split("/")[0]
    if room == "support":
        return used.startswith(COMMON)
    if room not in LAYERS:
        return True
    return used.startswith(COMMON) or used.split("/")[0] in LAYERS[:LAYERS.index(room) + 1]


def upward_uses(uses):
    return [f"{user} uses {symbol} of {used}" for user in uses
            for used, symbol in uses[user].items() if not may_use(user, used)]


class Layers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.uses = read_uses()

    def test_uses_are_found(self):
        self.assertIn("lift/body.c", self.uses["lift/lift.c"])

    def test_no_files_use_each_other(self):
        self.assertIsNone(find_cycle(self.uses))

    def test_no_directory_uses_a_later_one(self):
        self.assertEqual(upward_uses(self.uses), [])

    def test_violations_are_noticed(self):
        uses = {"lift/a.c": {"depend/b.c": "f"}, "depend/b.c": {"lift/a.c": "g"}}
        self.assertEqual(set(find_cycle(uses)), set(uses))
        self.assertEqual(upward_uses(uses), ["lift/a.c uses f of depend/b.c"])
