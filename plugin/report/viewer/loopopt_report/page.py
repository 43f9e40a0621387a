"""The HTML report.  The loops go in as JSON, and the scripts make elements for those in view."""
from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from string import Template
from typing import Any

from . import graph, outline, summary
from .model import STATUS_WORDS, Build, Copy, Loop, Reason, percent
from .progress import counted
from .source import Sources, marked

MOST_DEPENDENCES = 40
MOST_COPIES = 20
SCRIPTS = ("elements.js", "search.js", "detail.js", "index.js")


def addresses(loops: list[Loop], sources: Sources) -> list[str]:
    """FILE:LINE, with the column and then the depth in a macro only where they are needed."""
    on_line = Counter(loop.position[:2] for loop in loops)
    return [sources.where(loop.position)
            + (f":{loop.position.column}" if on_line[loop.position[:2]] > 1 else "")
            + (f":{loop.shown.key[1]}" if loop.shown.key[1] else "") for loop in loops]


def source_rows(copy: Copy, sources: Sources) -> list[tuple[str, int, str, list[str], bool]]:
    """For each line: its file if not the loop's, number, text, statements, whether it is blamed."""
    statements: dict[tuple[str, int], list[str]] = {}
    for statement, positions in copy.statements.items():
        for place in dict.fromkeys(position[:2] for position in positions):
            statements.setdefault(place, []).append(statement)
    blamed = copy.reason_position[:2] if copy.reason_position else None
    return [("" if file == copy.position.file else sources.name(file), number, text,
             statements.get((file, number), []), (file, number) == blamed)
            for file, number, text in sources.excerpt(copy, copy.restructured_nest())]


def standing_reasons(loop: Loop) -> list[Reason]:
    """What is still in the way, and is not told of a loop inside this one."""
    copy = loop.shown
    if loop.status != "outer":
        return copy.reasons[:1 if copy.applied else None] if loop.obstacle else []
    inside = {reason.name for inner in copy.descendants() for reason in inner.reasons}
    settled = copy.applied or copy.vectorized == "yes"
    return [copy.reason] if copy.reason and not settled and copy.reason.name not in inside else []


def verdict(loop: Loop) -> str:
    counts = Counter(copy.vectorized for copy in loop.shown.descendants() if copy.innermost)
    if loop.status != "outer" or not counts:
        return loop.verdict()
    return f"{loop.verdict()}. Of the innermost loops in it: {summary.outcomes(counts)}"


def dependence_data(copy: Copy, sources: Sources) -> dict[str, Any]:
    cycles = set(copy.cycles())
    edges = sorted(copy.open_dependences, key=lambda edge: (edge not in cycles, not edge.proved))
    sentences = list(dict.fromkeys((summary.sentence(edge, sources), edge in cycles)
                                   for edge in edges))
    return {
        "components": [(part.statements, copy.verdict_on(part)) for part in copy.components],
        "dependences": sentences[:MOST_DEPENDENCES],
        "dependenceCount": len(sentences),
        "settledCount": len(copy.dependences) - len(edges),
    }


def copy_data(loop: Loop) -> dict[str, Any]:
    shares: dict[tuple[str, str, bool], float] = {}
    for copy in sorted(loop.copies, key=lambda copy: -copy.share):
        key = copy.function, copy.vectorized, bool(copy.applied)
        shares[key] = shares.get(key, 0) + copy.share
    copies = [(*key, percent(share) if share else "") for key, share in shares.items()]
    return {"copies": copies[:MOST_COPIES], "copyCount": len(loop.copies),
            "moreCopies": len(copies) > MOST_COPIES}


def loop_data(loop: Loop, build: Build, sources: Sources) -> dict[str, Any]:
    copy = loop.shown
    root = copy.restructured_nest()
    inlined = {(sources.name(at.file), at.line) for at in marked(copy)
               if at.file != copy.position.file or at.line not in copy.lines}
    return {
        "file": sources.name(loop.position.file),
        "line": loop.position.line,
        "column": sources.keyword_column(loop.position),
        "lines": (copy.lines[0], copy.lines[-1]),
        "inlined": sorted(inlined),
        "header": sources.header(copy),
        "function": copy.written_in,
        "whereabouts": copy.whereabouts(),
        "functions": sorted({copy.written_in, *(each.function for each in loop.copies)}),
        "status": loop.status,
        "restructured": loop.restructured,
        "verdict": verdict(loop),
        "share": loop.share,
        "cost": summary.cost(loop, build),
        "remarks": summary.remarks(loop),
        "obstacle": loop.obstacle.name if loop.obstacle else "",
        "reasons": [(reason.name, reason.words(), reason.remedy, copy.concerned(reason))
                    for reason in standing_reasons(loop)],
        "source": source_rows(copy, sources),
        "applied": copy.applied,
        "kernels": [summary.kernel_words(kernel) for kernel in root.kernels],
        "after": outline.render(root, sources) if root.after else [],
        "tests": root.tests,
        **dependence_data(copy, sources),
        **copy_data(loop),
    }


def all_loop_data(build: Build, sources: Sources) -> tuple[list[dict[str, Any]], list[str]]:
    """A loop belongs to the nest around it only if all its copies do.  Also gives the graphs."""
    numbers = {loop.shown.key: number for number, loop in enumerate(build.loops)}
    graphs: dict[str, int] = {}
    loops = []
    for loop, address in counted("describing loops",
                                 zip(build.loops, addresses(build.loops, sources)), len(numbers)):
        data = loop_data(loop, build, sources)
        data["address"] = address
        if description := graph.describe(loop.shown):
            data["graph"] = graphs.setdefault(description, len(graphs))
        if loop.shown.parent and loop.shown.parent.key in numbers:
            always = len({copy.parent and copy.parent.key for copy in loop.copies}) == 1
            data["parent" if always else "caller"] = numbers[loop.shown.parent.key]
        loops.append(data)
    return loops, graph.draw(list(graphs), sources.problems)


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def render(build: Build, sources: Sources) -> str:
    sources.find_extents(build)
    loops, drawings = all_loop_data(build, sources)
    text = json.dumps({"headline": summary.headline(build), "order": summary.order(build),
                       "advice": "" if build.profile else summary.HOW_TO_MEASURE,
                       "statuses": STATUS_WORDS, "loops": loops, "graphs": drawings,
                       "problems": build.problems + sources.problems}, separators=(",", ":"))
    # Only these two sequences mean anything to HTML inside a script element.
    text = text.replace("</", "<\\/").replace("<!", "\\u003c!")
    return Template(asset("page.html")).substitute(
        css=asset("page.css"), js="\n".join(map(asset, SCRIPTS)), data=text)
