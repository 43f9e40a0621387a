"""The user's source files: their names as shown, and the lines that belong to a loop."""
from __future__ import annotations

import codecs
import os
import re
from pathlib import Path

from . import syntax
from .model import Build, Copy, Position, Reference
from .progress import counted

MOST_LINES = 80
CONTEXT = 4
MOST_STATEMENT_LINES = 4
C_COMMENT = re.compile(r"/\*.*?(\*/|$)|//.*")
C_LOOP = re.compile(r"\b(for|while)\s*\(")
C_ASSIGNMENT = re.compile(r"[\w*(+-][^;{}]*?(=|\+\+|--)[^;{}]*;|(\+\+|--)[^;{}]*;")
FORTRAN_COMMENT = re.compile("!.*")
FORTRAN_ASSIGNMENT = re.compile(r"(?!do )[a-z][^;&]*=[^;&]*[\w).]", re.IGNORECASE)
# a[i][j] or p->row[b[i]].x: a name, then members and subscripts, one of them at least a subscript.
MEMBERS = r"(?:(?:->|\.)\w+)*"
ELEMENT = re.compile(rf"\w+(?:{MEMBERS}\[(?:[^][]|\[[^][]*])*])+{MEMBERS}")


def encoding(line: bytes) -> str:
    """What is not UTF-8 is taken for Latin-1, which has a character for each byte."""
    return "utf-8" if line.decode(errors="replace").encode() == line else "latin-1"


def marked(copy: Copy) -> list[Position]:
    return [position for positions in copy.statements.values() for position in positions]


class Sources:
    def __init__(self, root: str) -> None:
        self.root = Path(os.path.realpath(root))
        self.problems: list[str] = []
        self._paths: dict[str, Path] = {}
        self._bytes: dict[str, list[bytes]] = {}
        self._lines: dict[str, list[str]] = {}
        self._spans: dict[str, dict[int, syntax.Span]] = {}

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
                text = self.path(file).read_bytes().removeprefix(codecs.BOM_UTF8)
                self._bytes[file] = text.splitlines()
                self._lines[file] = [line.decode(encoding(line)) for line in self._bytes[file]]
            except OSError as error:
                self.problems.append(f"{file}: {error.strerror}; its loops are shown without "
                                     "source (--root says where the sources are now)")
        return self._lines[file]

    def column(self, position: Position) -> int:
        """The column in characters, from 1; 0 where it is unknown."""
        if position.column <= 0 or not 0 < position.line <= len(self.lines(position.file)):
            return 0
        line = self._bytes[position.file][position.line - 1]
        return len(line[:position.column - 1].decode(encoding(line), "replace")) + 1

    def keyword_column(self, position: Position) -> int:
        """That of the `for` or `while` of the loop whose test is at POSITION, in bytes."""
        if not self.column(position):
            return position.column
        line = self._bytes[position.file][position.line - 1].decode("latin-1")
        return max((match.start() + 1 for match in C_LOOP.finditer(line)
                    if match.start() < position.column), default=position.column)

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

    def find_extents(self, build: Build) -> None:
        """Sets the lines of every copy.  Without its source a loop keeps those of the report."""
        files: dict[str, list[Copy]] = {}
        for loop in build.loops + build.hidden:
            files.setdefault(loop.position.file, []).extend(loop.copies)
        for file in counted("reading sources", sorted(files.keys() - self._spans.keys()),
                            len(files)):
            places = {copy.position.line for copy in files[file]}
            self._spans[file] = syntax.extents(file, self.lines(file), places)
            for copy in files[file]:
                if self.lines(file):
                    copy.lines = self._spans[file][copy.position.line].lines

    def code(self, file: str, numbers: range) -> str:
        """Those lines as one, without comments."""
        comment = FORTRAN_COMMENT if syntax.is_fortran(file) else C_COMMENT
        lines = self.lines(file)[max(numbers.start - 1, 0):max(numbers.stop - 1, 0)]
        return " ".join(word for line in lines for word in comment.sub("", line).split())

    def header(self, copy: Copy) -> str:
        """`for (...)` or the like, where the loop starts with it and shares it with no other."""
        file, line, _ = copy.position
        span = self._spans[file][line]
        if span.control[:1] != span.lines[:1] or copy.key[1]:
            return ""
        text = self.code(file, span.control)
        if syntax.is_fortran(file):
            return text if len(span.control) == 1 and ";" not in text else ""
        starts = list(C_LOOP.finditer(text))
        if len(starts) != 1:
            return ""
        depth = 0
        for at in range(starts[0].start(), len(text)):
            depth += (text[at] == "(") - (text[at] == ")")
            if text[at] == ")" and not depth:
                return text[starts[0].start():at + 1]
        return ""

    def statement(self, file: str, number: int) -> str:
        """The assignment that is all of line NUMBER and maybe of the next few, or nothing."""
        for last in range(number, number + MOST_STATEMENT_LINES):
            text = self.code(file, syntax.between(number, last))
            if syntax.is_fortran(file):
                return text if FORTRAN_ASSIGNMENT.fullmatch(text) else ""
            if ";" in text:
                whole = text.count("(") == text.count(")") and not C_LOOP.search(text)
                return text if whole and C_ASSIGNMENT.fullmatch(text) else ""
        return ""

    def excerpt(self, copy: Copy, around: Copy) -> list[tuple[str, int, str]]:
        """File, number and text of the lines of AROUND, then of those inlined into COPY."""
        home, lines = around.position.file, around.lines
        if len(lines) == 1 and not self._spans[home][around.position.line].control:
            lines = syntax.between(lines[0] - CONTEXT, lines[0] + CONTEXT)  # what is it a part of?
        own = {(home, number) for number in lines[:MOST_LINES]}
        wanted = own | {at[:2] for at in (*marked(copy), copy.position, copy.reason_position) if at}
        return [(file, number, self.lines(file)[number - 1].rstrip())
                for file, number in sorted(wanted,
                                           key=lambda at: (at not in own, at[0] != home, at))
                if 0 < number <= len(self.lines(file))]
