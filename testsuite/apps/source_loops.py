"""The loops of a program's source, from the dump of the first control-flow graph that GCC builds.

That is before any inlining or unrolling, and owes nothing to loopopt or to loopopt-report.
"""

import os
import re
from pathlib import Path
from typing import Iterator, NamedTuple

DUMP_FLAG = "-fdump-tree-cfg-lineno"


class SourceLoop(NamedTuple):
    file: str
    first: int
    last: int


def _loops_of_function(dump: str, tree: Path) -> Iterator[SourceLoop]:
    parts = re.split(r"^ *<bb (\d+)> :$", dump, flags=re.MULTILINE)
    # The location of a plain jump may be that of a statement anywhere.
    places = {block: re.findall(r"^ *\[([^]:]+):(\d+):\d+[^]]*\] (?!goto)", text, re.MULTILINE)
              for block, text in zip(parts[1::2], parts[2::2])}
    for nodes in re.findall(r"^;;  depth [1-9].*\n;;  nodes: (.*)", parts[0], re.MULTILINE):
        lines = [place for block in nodes.split() for place in places.get(block, [])]
        for file in {file for file, _ in lines}:
            numbers = [int(number) for name, number in lines if name == file]
            yield SourceLoop(os.path.realpath(tree / file), min(numbers), max(numbers))


class SourceLoops:
    def __init__(self, dumps: Path, tree: Path) -> None:
        self.by_file: dict[str, set[SourceLoop]] = {}
        for path in dumps.glob("*.cfg"):
            for function in path.read_text(errors="replace").split("\n;; Function ")[1:]:
                for loop in _loops_of_function(function, tree):
                    self.by_file.setdefault(loop.file, set()).add(loop)

    def around(self, file: str, line: int) -> list[SourceLoop]:
        """Innermost first."""
        return sorted((loop for loop in self.by_file.get(file, ())
                       if loop.first <= line <= loop.last),
                      key=lambda loop: (loop.last - loop.first, loop))
