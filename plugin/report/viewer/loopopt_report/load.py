"""Reads the files of docs/report-format.md, checks them, and merges the copies of each loop."""
from __future__ import annotations

import json
import math
import os
import re
from pathlib import Path
from typing import Any, TypeVar

from .model import (LEVEL, Build, Component, Copy, Dependence, Kernel, Loop, Position, Reason,
                    Reference)
from .progress import counted

FORMAT = 1
KINDS = ("true", "anti", "output", "control")
VERDICTS = ("vector", "sequential", "reduction", "assumed")
STATEMENT = re.compile("S[0-9]+")
REASON_TAG = re.compile(r" \[[a-z-]+\]$")

Value = TypeVar("Value")
Record = dict[str, Any]


class Foreign(Exception):
    """Sound JSON that loopopt did not write."""


def member(record: Record, key: str, kind: type[Value], default: Value | None = None) -> Value:
    """RECORD[KEY], which must be of KIND.  With a DEFAULT it may be null or absent."""
    value = record.get(key)
    if isinstance(value, kind):
        return value
    if value is None and default is not None:
        return default
    raise ValueError(f'"{key}" is {"missing" if value is None else "of the wrong type"}')


def members(record: Record, key: str, kind: type[Value]) -> list[Value]:
    values: list[Value] = member(record, key, list, [])
    if not all(isinstance(value, kind) for value in values):
        raise ValueError(f'an element of "{key}" is of the wrong type')
    return values


def amount(record: Record, key: str) -> float:
    value = record.get(key, 0)
    if not isinstance(value, (int, float)) or not 0 <= value < math.inf:
        raise ValueError(f'"{key}" is not a count')
    return value


def choice(value: Any, choices: Any, what: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"unknown {what} {json.dumps(value)}")
    return value


class Unit:
    """One report.  Whatever is wrong with it raises ValueError."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.directory = member(record, "directory", str, "")
        self.files: dict[str, str] = {}
        self.transforms: Record = member(record, "transforms", dict, {})
        self.reasons: dict[str, Reason] = {}
        glossary: Record = member(record, "reasons", dict, {})
        for name in glossary:
            entry = member(glossary, name, dict)
            remedy = member(entry, "remedy", str, "")
            self.reasons[name] = Reason(name, member(entry, "wording", str), remedy, bool(remedy))

    def position(self, record: Record, file: str) -> Position:
        """FILE stands in where the record names none."""
        if name := member(record, "file", str, ""):
            if name not in self.files:
                self.files[name] = os.path.realpath(os.path.join(self.directory, name))
            file = self.files[name]
        return Position(file, member(record, "line", int, 0), member(record, "column", int, 0))

    def reason(self, record: Record, loop: Record) -> Reason | None:
        """That of LOOP or a part of it.  A loop's own remedy, even none, replaces all others."""
        name = member(record, "reason", str, "")
        if not name:
            return None
        reason = self.reasons.get(name) or Reason(name, name, "")
        if "remedy" in loop:
            reason = reason._replace(remedy=member(record, "remedy", str, ""))
        return reason._replace(detail=member(record, "detail", str, ""),
                               own_wording=member(record, "wording", str, ""))

    def statements(self, loop: Record, file: str) -> dict[str, list[Position]]:
        statements = {}
        for statement in members(loop, "statements", dict):
            name = member(statement, "id", str)
            if not STATEMENT.fullmatch(name):
                raise ValueError(f"unknown statement {json.dumps(name)}")
            statements[name] = [self.position(position, file) for position
                                in members(statement, "positions", dict) or [statement]]
        return statements

    def dependence(self, record: Record, statements: Record) -> Dependence:
        distance = None if record.get("distance") is None else member(record, "distance", int)
        source, sink = (Reference(member(end, "name", str, ""), self.position(end, ""))
                        for end in (member(record, "from_reference", dict, {}),
                                    member(record, "to_reference", dict, {})))
        directions = member(record, "directions", str, "")
        return Dependence(
            source=choice(record.get("from"), statements, "statement"),
            sink=choice(record.get("to"), statements, "statement"),
            kind=choice(record.get("kind"), KINDS, "kind of dependence"),
            distance=distance,
            carried=distance != 0 and not directions.startswith("="),
            proved=member(record, "proved", bool),
            doubt=member(record, "doubt", str, ""),
            source_reference=source,
            sink_reference=sink)

    def component(self, record: Record, loop: Record, statements: Record) -> Component:
        names = tuple(choice(name, statements, "statement")
                      for name in member(record, "statements", list))
        return Component(names, choice(record.get("verdict"), VERDICTS, "verdict"),
                         self.reason(record, loop))

    def copy(self, loop: Record, function: Record, file: str, parent: Copy | None) -> Copy:
        position = self.position(loop, file)
        statements = self.statements(loop, position.file)
        lines = [position.line, *(member(loop, key, int, 0) or position.line
                                  for key in ("first_line", "last_line"))]
        blamed = member(loop, "reason_position", dict, {})
        return Copy(
            position=position,
            system_header=member(loop, "system_header", bool, False),
            function=member(function, "name", str),
            written_in=member(loop, "written_in", str, member(function, "name", str)),
            symbol=member(function, "symbol", str, "").removeprefix("*"),
            function_file=self.position(function, file).file,
            unit=file,
            innermost=member(loop, "innermost", bool, True),
            index=member(loop, "index", str, ""),
            weight=amount(loop, "weight"),
            profiled=member(loop, "profiled", bool, False),
            vectorized=choice(loop.get("vectorized"), LEVEL, 'value of "vectorized"'),
            outcome=REASON_TAG.sub("", member(loop, "outcome", str, "")),
            caveats=members(loop, "caveats", str),
            lines=range(min(lines), max(lines) + 1),
            statements=statements,
            dependences=[self.dependence(record, statements)
                         for record in members(loop, "dependences", dict)],
            components=[self.component(record, loop, statements)
                        for record in members(loop, "components", dict)],
            reason=self.reason(loop, loop),
            reason_position=self.position(blamed, position.file) if blamed else None,
            applied=[member(self.transforms, name, str, name)
                     for name in members(loop, "applied", str)],
            after=members(loop, "after", str),
            tests=members(loop, "tests", str),
            kernels=[Kernel(member(kernel, "isa", str), member(kernel, "dispatched", bool, False),
                            member(kernel, "lanes", int, 0), amount(kernel, "gain"))
                     for kernel in members(loop, "kernels", dict)],
            parent=parent)

    def copies(self) -> list[Copy]:
        source = os.path.realpath(os.path.join(self.directory, member(self.record, "source", str)))
        copies = []
        for function in members(self.record, "functions", dict):
            enclosing: list[Copy] = []
            for loop in members(function, "loops", dict):
                del enclosing[max(member(loop, "depth", int) - 1, 0):]
                parent = enclosing[-1] if enclosing else None
                enclosing.append(self.copy(loop, function, source, parent))
                if parent:
                    parent.children.append(enclosing[-1])
                copies.append(enclosing[-1])
        return copies


def read_unit(path: Path) -> Unit:
    record = json.loads(path.read_bytes())
    if not isinstance(record, dict) or not {"format", "functions"} <= record.keys():
        raise Foreign
    if record["format"] != FORMAT:
        raise ValueError(f"it has format {record['format']}, and this program reads {FORMAT}")
    return Unit(record)


def load(paths: list[Path], system_headers: bool) -> Build:
    build = Build()
    files = {os.path.realpath(file): file for path in paths
             for file in (sorted(path.rglob("*.json")) if path.is_dir() else [path])}
    loops: dict[tuple[Position, int], list[Copy]] = {}
    for file in counted("reading reports", files.values(), len(files)):
        try:
            unit = read_unit(file)
            skipped = member(unit.record, "skipped", str, "")
            copies = unit.copies()
        except Foreign:
            build.problems.append(f"{file}: skipped: not a loopopt report")
        except (OSError, ValueError, RecursionError) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error)
            if isinstance(error, (json.JSONDecodeError, UnicodeDecodeError)):
                cause = f"truncated, or not JSON ({cause})"
            build.problems.append(f"{file}: skipped: {cause}")
            build.damaged = True
        else:
            build.reports += 1
            if skipped:
                build.skipped[skipped] += 1
            for copy in copies:
                loops.setdefault(copy.key, []).append(copy)
    for _, copies in sorted(loops.items()):
        wanted = system_headers or not all(copy.system_header for copy in copies)
        (build.loops if wanted else build.hidden).append(Loop(copies))
    build.loops.sort(key=lambda loop: loop.rank, reverse=True)
    return build
