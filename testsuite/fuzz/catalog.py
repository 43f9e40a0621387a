"""Reads the shapes that kernels are bred from.  docs/fuzzing.md gives their notation."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Shape:
    name: str
    traits: frozenset[str]
    text: str


@cache
def shapes(pattern: str = "") -> list[Shape]:
    """Those in whose FILE/NAME the regular expression is found."""
    found = []
    for path in sorted(Path(__file__).with_name("shapes").glob("*.txt")):
        parts = re.split(r"^== (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for head, text in zip(parts[1::2], parts[2::2]):
            name, *traits = head.split()
            if re.search(pattern, f"{path.stem}/{name}"):
                found.append(Shape(name, frozenset(traits), text))
    return found
