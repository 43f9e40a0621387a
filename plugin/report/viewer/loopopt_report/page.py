"""The HTML report.  The loops go in as JSON, and page.js makes elements only for those in view."""
from __future__ import annotations

import json
from pathlib import Path
from string import Template
from typing import Any

from . import graph
from .model import STATUS_WORDS, Build, Copy, Loop
from .progress import counted
from .source import Sources
from .summary import frequency, headline, sentence

MOST_DEPENDENCES = 40
MOST_COPIES = 20


def source_rows(copy: Copy, sources: Sources) -> list[tuple[str, int, str, list[str], bool]]:
    """For each line: its file if not the loop's, number, text, statements, whether it is blamed."""
    statements: dict[tuple[str, int], list[str]] = {}
    for statement, positions in copy.statements.items():
        for place in dict.fromkeys(position[:2] for position in positions):
            statements.setdefault(place, []).append(statement)
    blamed = copy.reason_position[:2] if copy.reason_position else None
    return [("" if file == copy.position.file else sources.name(file), number, text,
             statements.get((file, number), []), (file, number) == blamed)
            for file, number, text in sources.excerpt(copy)]


def loop_data(loop: Loop, sources: Sources) -> dict[str, Any]:
    copy = loop.shown
    cycles = set(copy.cycles())
    edges = sorted(copy.dependences, key=lambda edge: (edge not in cycles, not edge.proved))
    sentences = list(dict.fromkeys((sentence(edge, sources), edge in cycles) for edge in edges))
    copies = list(dict.fromkeys((each.function, each.vectorized) for each in loop.copies))
    return {
        "file": sources.name(loop.position.file),
        "line": loop.position.line,
        "function": copy.function,
        "status": loop.status,
        "verdict": loop.verdict(),
        "runs": frequency(loop),
        "obstacle": loop.obstacle.name if loop.obstacle else "",
        "reasons": [(reason.name, reason.words(), reason.remedy, copy.concerned(reason))
                    for reason in copy.reasons],
        "source": source_rows(copy, sources),
        "components": [component[:2] for component in copy.components],
        "dependences": sentences[:MOST_DEPENDENCES],
        "dependenceCount": len(sentences),
        "copies": copies[:MOST_COPIES],
        "copyCount": len(loop.copies),
        "moreCopies": len(copies) > MOST_COPIES,
        "applied": copy.applied,
        "after": copy.after,
        "tests": copy.tests,
    }


def render(build: Build, sources: Sources) -> str:
    numbers = {loop.shown.key: number for number, loop in enumerate(build.loops)}
    graphs: dict[str, int] = {}
    loops = []
    for loop in counted("reading sources", build.loops, len(build.loops)):
        data = loop_data(loop, sources)
        if description := graph.describe(loop.shown):
            data["graph"] = graphs.setdefault(description, len(graphs))
        if loop.shown.parent:
            data["parent"] = numbers.get(loop.shown.parent.key)
        loops.append(data)
    drawings = graph.draw(list(graphs), sources.problems)
    text = json.dumps({"headline": headline(build), "statuses": STATUS_WORDS, "loops": loops,
                       "problems": build.problems + sources.problems, "graphs": drawings},
                      separators=(",", ":"))
    assets = {kind: Path(__file__).with_suffix(f".{kind}").read_text(encoding="utf-8")
              for kind in ("html", "css", "js")}
    # Only these two sequences mean anything to HTML inside a script element.
    text = text.replace("</", "<\\/").replace("<!", "\\u003c!")
    return Template(assets["html"]).substitute(assets, data=text)
