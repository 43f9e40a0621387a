"""The user's source files: their names as shown, and the lines that belong to a loop."""
from __future__ import annotations

import os
import re
from pathlib import Path

from .model import Copy, Position, Reference

MOST_LINES = 80
CONTEXT = 4
LOOP_WORD = re.compile(r"\b(for|while|do)\b", re.IGNORECASE)
# a[i][j] or p->row[b[i]].x: a name, then members and subscripts, one of them at least a subscript.
MEMBERS = r"(?:(?:->|\.)\w+)*"
ELEMENT = re.compile(rf"\w+(?:{MEMBERS}\[(?:[^][]|\[[^][]*])*])+{MEMBERS}")


def indentation(line: str) -> int:
    text = line.expandtabs()
    return len(text) - len(text.lstrip())


class Sources:
    def __init__(self, root: str) -> None:
        self.root = Path(os.path.realpath(root))
        self.problems: list[str] = []
        self._paths: dict[str, Path] = {}
        self._lines: dict[str, list[str]] = {}

    def path(self, file: str) -> Path:
        """Where FILE is now: under the root, if the tree has moved there since it was built."""
        if file not in self._paths:
            path = Path(file)
            moved = (self.root.joinpath(*path.parts[at:]) for at in range(1, len(path.parts)))
            self._paths[file] = next(filter(os.path.isfile, (path, *moved)), path)
        return self._paths[file]

    def name(self, file: str) -> str:
        return str(self.path(file)).removeprefix(os.path.join(self.root, ""))

    def where(self, position: Position) -> str:
        return f"{self.name(position.file)}:{position.line}"

    def lines(self, file: str) -> list[str]:
        if file not in self._lines:
            self._lines[file] = []
            try:
                text = self.path(file).read_text(encoding="utf-8-sig", errors="replace")
                self._lines[file] = text.removesuffix("\n").split("\n")
            except OSError as error:
                self.problems.append(f"{file}: {error.strerror}; its loops are shown without "
                                     "source (--root says where the sources are now)")
        return self._lines[file]

    def column(self, position: Position) -> int:
        """The column in characters, from 1; 0 where it is unknown."""
        if position.column <= 0 or not 0 < position.line <= len(self.lines(position.file)):
            return 0
        before = self.lines(position.file)[position.line - 1].encode()[:position.column - 1]
        return len(before.decode(errors="replace")) + 1

    def quote(self, reference: Reference) -> str:
        """The element as the source spells it where that is certain, or else the bare name."""
        at = reference.position
        if reference.name and (column := self.column(at)):
            line = self.lines(at.file)[at.line - 1]
            for match in ELEMENT.finditer(line):
                # GCC points into what is read, and at the operator of an assignment.
                end = match.end() + len(line[match.end():]) - len(line[match.end():].lstrip())
                if match.start() < column <= end + 1 and re.match(
                        rf"(\w+(->|\.))*{re.escape(reference.name)}\b", match[0]):
                    return match[0]
        return reference.name

    def extent(self, position: Position) -> range:
        """The lines of the loop at POSITION, going by indentation, so that any language will do."""
        lines, first = self.lines(position.file), position.line
        if not 0 < first <= len(lines):
            return range(0)
        if not LOOP_WORD.search(lines[first - 1]):  # a macro, or the exit test of an endless loop
            return range(first - CONTEXT, first + CONTEXT + 1)
        margin, last = indentation(lines[first - 1]), first
        upwards = lines[first - 1].lstrip().startswith("}")  # the test of a do-while
        step = -1 if upwards else 1
        for number in range(first + step, first + step * MOST_LINES, step):
            if not 0 < number <= len(lines):
                break
            text = lines[number - 1].strip()
            if not text or text.startswith("#"):
                continue
            deeper = indentation(lines[number - 1]) > margin
            if deeper or text.startswith("{") and number == first + 1:
                last = number
                continue
            closes = upwards or text.lower().startswith(("}", "end do", "enddo"))
            if closes and indentation(lines[number - 1]) == margin:
                last = number
            break
        return range(min(first, last), max(first, last) + 1)

    def excerpt(self, copy: Copy) -> list[tuple[str, int, str]]:
        """File, number and text of the loop's lines, then of the lines inlined into it."""
        home = copy.position.file
        own = {(home, number) for number in self.extent(copy.position)}
        marked = [position for positions in copy.statements.values() for position in positions]
        wanted = own | {at[:2] for at in (*marked, copy.reason_position) if at}
        return [(file, number, self.lines(file)[number - 1].rstrip())
                for file, number in sorted(wanted,
                                           key=lambda at: (at not in own, at[0] != home, at))
                if 0 < number <= len(self.lines(file))]
