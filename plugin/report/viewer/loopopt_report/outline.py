"""The outline of a nest's new code, put back into the words of the source.

A report holds no source text: it says "for each j, in vectors" and "store to 'c' (line 9)".  The
first becomes the user's own loop header where that is still true, the second the statement.
"""
from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from .model import Copy
from .source import Sources
from .syntax import is_fortran

NAME = r"(\w+|\w+ \(line \d+\)|step of the loop at line \d+)"
BLOCKS = re.compile(rf"for each block of \d+ values of {NAME}")
FORTRAN_LABEL = re.compile(r"^(?:\d+ )?(do) ?\d+ ?,? ?", re.IGNORECASE)
LOOP = re.compile(rf"for each {NAME}(|, .*)")
STATEMENT = re.compile(r"(store to|set|compute) .*\(line (\d+)\)")
INDENT = "  "


class Row(NamedTuple):
    depth: int
    code: str
    remark: str
    is_loop: bool = False


class Outline:
    def __init__(self, root: Copy, sources: Sources) -> None:
        self.root, self.sources = root, sources
        self.loops = [root, *root.descendants()]
        self.fortran = is_fortran(root.position.file)
        counters = {loop.index for loop in self.loops} - {""}
        self.rectangular = not any(
            (counters - {loop.index}) & set(re.findall(r"\w+", sources.header(loop)))
            for loop in self.loops)

    def named(self, name: str) -> list[Copy]:
        line = re.search(r"line (\d+)", name)
        return [loop for loop in self.loops
                if (loop.position.line == int(line[1]) if line else loop.index == name)]

    def header(self, name: str, around: list[str]) -> str:
        """The source's own, unless the range may have become another."""
        headers = set()
        for loop in self.named(name):
            outer = [each for each in loop.ancestors() if each in self.loops][::-1]
            in_place = len(outer) == len(around) and all(
                each in self.named(other) for each, other in zip(outer, around))
            headers.add(self.sources.header(loop) if self.rectangular or in_place else "")
        return FORTRAN_LABEL.sub(r"\1 ", headers.pop()) if len(headers) == 1 else ""

    def pseudo_loop(self, words: str) -> str:
        return f"do {words}" if self.fortran else f"for ({words})"

    def loop(self, text: str, enclosing: list[str]) -> tuple[str, str]:
        if not (match := LOOP.fullmatch(text)):
            words, _, remark = text.removeprefix("for ").partition(", ")
            return self.pseudo_loop(words), remark
        name, remark = match[1], match[2].removeprefix(", ")
        if any((blocks := BLOCKS.fullmatch(outer)) and blocks[1] == name for outer in enclosing):
            return self.pseudo_loop(f"each {name} of the block"), remark
        around = [outer[1] if outer else "" for outer in map(LOOP.fullmatch, enclosing)]
        return self.header(name, around) or self.pseudo_loop(f"each {name}"), remark

    def statement(self, text: str, following: str) -> tuple[str, str]:
        """Nothing is quoted from a line that holds more than the statement.  Nor is a variable
        that is set ahead of its place, since what follows may use its old value."""
        match, later = STATEMENT.fullmatch(text), STATEMENT.fullmatch(following)
        if match and not (match[1] == "set" and later and int(later[2]) < int(match[2])):
            number = int(match[2])
            files = {at.file for loop in self.loops for positions in loop.statements.values()
                     for at in positions if at.line == number} or {self.root.position.file}
            if len(files) == 1 and (code := self.sources.statement(files.pop(), number)):
                # A variable may have been moved into the array that it ends up in.
                moved = match[1] == "store to" and not any(
                    name.lower() in code.lower() for name in re.findall("'(.*)'", text))
                return code, text if moved else f"line {number}"
        return "", text

    def rows(self) -> list[Row]:
        rows: list[Row] = []
        enclosing: list[str] = []
        for line, following in zip(self.root.after, [*self.root.after[1:], ""]):
            text = line.lstrip(" ")
            depth = (len(line) - len(text)) // len(INDENT)
            del enclosing[depth:]
            is_loop = text.startswith("for each ")
            code, remark = (self.loop(text, enclosing) if is_loop
                            else self.statement(text, following.lstrip(" ")))
            row = Row(depth, code, remark, is_loop)
            enclosing.append(text)
            if is_loop or row not in rows[-1:]:
                rows.append(row)
        return rows


def closed(rows: list[Row], fortran: bool) -> list[Row]:
    """With END DO, or with braces around a body of more than one part."""
    done: list[Row] = []
    unclosed: list[Row] = []
    for at, row in enumerate(rows):
        while unclosed and unclosed[-1].depth >= row.depth:
            done.append(unclosed.pop())
        body = takewhile(lambda inner: inner.depth > row.depth, rows[at + 1:])
        parts = sum(inner.depth == row.depth + 1 for inner in body)
        if row.is_loop and (fortran or parts > 1):
            unclosed.append(Row(row.depth, "end do" if fortran else "}", ""))
            row = row if fortran else row._replace(code=f"{row.code} {{")
        done.append(row)
    return done + unclosed[::-1]


def render(root: Copy, sources: Sources) -> list[tuple[str, str]]:
    """The code and the comment of each line."""
    outline = Outline(root, sources)
    mark = "!" if outline.fortran else "//"
    return [(INDENT * depth + code, remark and f"{mark} {remark}")
            for depth, code, remark, _ in closed(outline.rows(), outline.fortran)]
