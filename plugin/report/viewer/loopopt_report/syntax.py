"""Finds the lines of each loop in a C, C++ or Fortran file.

A report gives one position for a loop, and a profile needs all its lines.  No more is parsed than
says where a statement ends: brackets, semicolons and a few keywords, or DO and its closing line.
A jump back to a label is a loop as well.
"""
from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

FIXED_FORM = (".f", ".for", ".ftn", ".fpp")
FREE_FORM = (".f90", ".f95", ".f03", ".f08")
WAY_OUT = re.compile(r"\b(if|switch|break|return|exit)\b", re.IGNORECASE)

C_TOKEN = re.compile(r"""
    (?P<ignored> //(?:\\\n|.)* | /\*[\s\S]*?\*/ | R"(?P<mark>\w*)\([\s\S]*?\)(?P=mark)"
               | "(?:\\[\s\S]|[^"\\\n])*" | (?<![0-9])'(?:\\.|[^'\\\n])+' )
  | ^[ \t]*\#[ \t]*(?P<directive>\w*)(?:\\\n|/\*[\s\S]*?\*/|.)*
  | ^[ \t]*(?P<label>\w+)[ \t]*:(?!:)
  | \bgoto\s+(?P<target>\w+)
  | \b(?:for|while|do|if|else|switch)\b | [(){};]""", re.VERBOSE | re.MULTILINE)
CLOSING = {"(": ")", "{": "}"}

FORTRAN_NOISE = re.compile(r"""'[^']*'|"[^"]*"|!.*""")
FORTRAN_DO = re.compile(r"(?:\w+\s*:\s*)?do(?:\s*(\d+)\s*,?\s*|\s+|$)"
                        r"(?:$|\w+\s*=|(?:while|concurrent)\s*\()")
FORTRAN_END = re.compile(r"end\s*do\b")
FORTRAN_JUMP = re.compile(r"\bgo\s*to\s*(\d+)")


class Span(NamedTuple):
    lines: range
    control: range  # the lines of its `for (...)`, DO statement, closing `while (...)` or jump


def between(first: int, last: int) -> range:
    return range(first, last + 1)


class CFile:
    """Of the branches of an #if, a statement that starts before them sees only the first."""

    def __init__(self, lines: list[str]) -> None:
        self.tokens: list[str] = []
        self.lines: list[int] = []
        self.branch_ends: dict[int, int] = {}  # from the first token of an #else to that after it
        self.loops: list[Span] = []
        self._read("\n".join(lines))
        closing_tests: set[int] = set()
        for at, token in enumerate(self.tokens):
            if token == "do":
                test = self._next(self._statement_end(self._next(at)))
                closing_tests.add(test)
                self._add_loop(at, self._simple_end(test), test, self._simple_end(test))
            elif token in ("for", "while") and at not in closing_tests:
                self._add_loop(at, self._statement_end(at), at, self._group_end(self._next(at)))

    def _read(self, text: str) -> None:
        line, offset = 1, 0
        labels: dict[str, int] = {}
        jumps: dict[int, int] = {}
        conditionals: list[list[int]] = []  # where each branch starts
        for match in C_TOKEN.finditer(text):
            line, offset = line + text.count("\n", offset, match.start()), match.start()
            if match["directive"] is not None:
                self._follow_directive(match["directive"], conditionals)
            elif match["label"]:
                labels[match["label"]] = line
            elif match["target"] in labels:
                jumps[labels[match["target"]]] = line
            elif not match["ignored"] and not match["target"]:
                self.tokens.append(match[0])
                self.lines.append(line)
                if match[0] == "}" and text[offset - 1] == "\n":  # the end of a function
                    labels.clear()
        self.loops += [Span(between(label, jump), between(jump, jump))
                       for label, jump in jumps.items()]
        self.tokens.append("")  # every search stops here
        self.lines.append(line)

    def _follow_directive(self, name: str, conditionals: list[list[int]]) -> None:
        here = len(self.tokens)
        if name.startswith("if"):
            conditionals.append([here])
        elif name.startswith("el") and conditionals:
            conditionals[-1].append(here)
        elif name == "endif" and conditionals:
            starts = conditionals.pop()
            self.branch_ends.update((start, here) for start in starts if starts[0] < start < here)

    def _add_loop(self, first: int, last: int, control_first: int, control_last: int) -> None:
        self.loops.append(Span(between(self.lines[first], self.lines[last]),
                               between(self.lines[control_first], self.lines[control_last])))

    def _next(self, at: int) -> int:
        at = min(at + 1, len(self.tokens) - 1)
        while at in self.branch_ends:
            at = self.branch_ends[at]
        return at

    def _group_end(self, at: int) -> int:
        opening, depth = self.tokens[at], 1
        while opening in CLOSING and self.tokens[at] and depth:
            at = self._next(at)
            depth += (self.tokens[at] == opening) - (self.tokens[at] == CLOSING[opening])
        return at

    def _simple_end(self, at: int) -> int:
        """The last token of a block, or of an expression with its semicolon."""
        last = at
        while self.tokens[at] not in ("", ";", "{", "}"):
            last = self._group_end(at)
            at = self._next(last)
        return last if self.tokens[at] == "}" else self._group_end(at)

    def _statement_end(self, at: int) -> int:
        unfinished: list[str] = []
        while True:
            token = self.tokens[at]
            if token in ("if", "do"):
                unfinished.append(token)
            if token in ("for", "while", "switch", "if", "do"):
                at = self._next(at if token == "do" else self._group_end(self._next(at)))
                continue
            at = self._simple_end(at)
            while unfinished and (unfinished[-1], self.tokens[self._next(at)]) != ("if", "else"):
                if unfinished.pop() == "do":
                    at = self._simple_end(self._next(at))
            if not unfinished:
                return at
            unfinished.pop()
            at = self._next(self._next(at))

    def statement(self, line: int) -> range:
        """The lines of the use of a macro that starts on LINE, with any block that follows it."""
        at = bisect_left(self.lines, line)
        if at == len(self.lines) or self.lines[at] != line or self.tokens[at] != "(":
            return between(line, line)
        return between(line, self.lines[self._simple_end(at)])


class FortranStatement(NamedTuple):
    lines: range
    label: int
    text: str  # in lower case, without strings and comments


def fortran_lines(lines: list[str], fixed: bool) -> Iterator[tuple[int, bool, str]]:
    """The number of each line of code, whether it continues the last, and its text."""
    unfinished = False
    for number, line in enumerate(lines, 1):
        if line.startswith("#") or fixed and line[:1] in "cC*":
            continue
        marked = fixed and re.match(r" {5}[^\s0]|\t[1-9]", line)
        text = FORTRAN_NOISE.sub("", line[marked.end() if marked else 0:]).strip().lower()
        if text:
            yield number, bool(marked) or unfinished, text.strip("&")
            unfinished = text.endswith("&")


class FortranFile:
    def __init__(self, lines: list[str], fixed: bool) -> None:
        self.statements: list[FortranStatement] = []
        for number, continues, text in fortran_lines(lines, fixed):
            if continues and self.statements:
                start, label, before = self.statements.pop()
                self.statements.append(
                    FortranStatement(between(start[0], number), label, before + text))
                continue
            for part in text.split(";"):
                words = part.lstrip("0123456789")
                label = int(part.removesuffix(words) or 0)
                self.statements.append(
                    FortranStatement(between(number, number), label, words.strip()))
        self.loops = [*self._do_loops(), *self._jumps()]

    def _do_loops(self) -> Iterator[Span]:
        unclosed: list[tuple[int, range]] = []
        for lines, label, text in self.statements:
            if start := FORTRAN_DO.match(text):
                unclosed.append((int(start[1] or 0), lines))
                continue
            closed = [] if label and any(label == wanted for wanted, _ in unclosed) else (
                [unclosed.pop()] if unclosed and FORTRAN_END.match(text) else [])
            while label and unclosed and unclosed[-1][0] == label:
                closed.append(unclosed.pop())
            yield from (Span(between(control[0], lines[-1]), control) for _, control in closed)

    def _jumps(self) -> Iterator[Span]:
        labels: dict[int, int] = {}
        jumps: dict[int, range] = {}
        for lines, label, text in self.statements:
            labels[label] = lines[0]
            if (jump := FORTRAN_JUMP.search(text)) and int(jump[1]) in labels:
                jumps[labels[int(jump[1])]] = lines
            if re.match(r"end\s*(?:$|subroutine|function)", text):
                labels.clear()
        return (Span(between(first, lines[-1]), lines) for first, lines in jumps.items())

    def statement(self, line: int) -> range:
        """The lines of an assignment to a whole array, say."""
        return next((each.lines for each in self.statements if line in each.lines),
                    between(line, line))


def is_fortran(file: str) -> bool:
    return os.path.splitext(file)[1].lower() in FIXED_FORM + FREE_FORM


def extents(file: str, lines: list[str], places: set[int]) -> dict[int, Span]:
    """The loop that is meant by each of PLACES, the lines at which GCC saw one in this file.

    That is the line of the loop's test.  Where it is not that of a `for` or the like, it is the way
    out of an endless loop around it, if that has no place of its own, or else a macro."""
    fixed = os.path.splitext(file)[1].lower() in FIXED_FORM
    parsed: CFile | FortranFile = FortranFile(lines, fixed) if is_fortran(file) else CFile(lines)
    loops = sorted(parsed.loops, key=lambda loop: -len(loop.lines))
    controlled = {line: loop for loop in loops[::-1] for line in loop.control}
    found = {line: controlled[line] for line in places if line in controlled}
    exits = {line for line in places if 0 < line <= len(lines) and WAY_OUT.search(lines[line - 1])}
    for group in exits, places:
        taken = set(found.values())
        for line in group - found.keys():
            around = [loop for loop in loops if line in loop.lines]
            endless = around and around[-1] not in taken
            found[line] = around[-1] if endless else Span(parsed.statement(line), range(0))
    return found
