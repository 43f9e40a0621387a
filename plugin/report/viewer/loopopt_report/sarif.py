"""SARIF 2.1.0: a note for each loop that is not wholly vectorized, an error for each regression.

GitHub keeps 5,000 results of a run and 100 locations of a result, rejects a file with many more,
and takes 10 MB after gzip.  Regressions come first and then the loops by rank, so the end is cut.
"""
from __future__ import annotations

import gzip
import json
import os
from typing import Any
from urllib.parse import quote

from .model import Build, Loop, Position, Reason, percent
from .source import Sources
from .summary import sentence

MOST_RESULTS = 5000
MOST_RELATED = 20
MOST_BYTES = 9_000_000  # after gzip, with room for another compressor
REGRESSION = Reason("regression", "the loop is less vectorized than in the baseline", "")


def text(words: str) -> dict[str, str]:
    """A message, in which SARIF gives brackets and braces a meaning."""
    escapes = {"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": "".join(escapes.get(letter, letter) for letter in words)}


def location(position: Position, sources: Sources) -> dict[str, Any]:
    name = sources.name(position.file)
    uri = quote(os.fsencode(name))
    artifact = {"uri": f"file://{uri}"} if os.path.isabs(name) else {
        "uri": uri, "uriBaseId": "SRCROOT"}
    region = {"startLine": max(position.line, 1)}
    if column := sources.column(position):
        region["startColumn"] = column
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def result(loop: Loop, rule: Reason, sources: Sources) -> dict[str, Any]:
    words = f"Loop in {loop.shown.written_in}, {loop.verdict()}."
    if loop.obstacle and loop.obstacle.remedy:
        words += f" Remedy: {loop.obstacle.remedy}."
    if loop.share:
        words += f" It has {percent(loop.share)} of the samples."
    edges = sorted(loop.shown.cycles(), key=lambda edge: (not edge.proved, not edge.carried))
    related = list(dict.fromkeys((positions[0], sentence(edge, sources)) for edge in edges
                                 if (positions := loop.shown.statements.get(edge.sink))))
    if len(related) > MOST_RELATED:
        words += f" {MOST_RELATED} of the {len(related):,} dependences of its cycles are marked."
    return {
        "ruleId": rule.name,
        "level": "error" if rule is REGRESSION else "note",
        "message": text(words),
        "locations": [location(loop.position, sources)],
        "relatedLocations": [{"id": number, "message": text(told), **location(at, sources)}
                             for number, (at, told) in enumerate(related[:MOST_RELATED])],
    }


def document(found: list[tuple[Loop, Reason]], problems: list[str], sources: Sources) -> str:
    results = [result(loop, rule, sources) for loop, rule in found]
    rules = [{"id": name, "shortDescription": {"text": rule.wording},
              "help": {"text": rule.wording}}
             for name, rule in {rule.name: rule for _, rule in found}.items()]
    notifications = [{"level": "warning", "message": text(problem)}
                     for problem in sources.problems + problems]
    return json.dumps({"version": "2.1.0", "runs": [{
        "tool": {"driver": {"name": "loopopt", "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "originalUriBaseIds": {"SRCROOT": {"uri": sources.root.as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }]}) + "\n"


def render(build: Build, sources: Sources, regressions: list[Loop]) -> str:
    found = [(loop, REGRESSION) for loop in regressions]
    found += [(loop, loop.obstacle) for loop in build.loops if loop.obstacle]
    kept = MOST_RESULTS
    while True:
        cut = [f"the SARIF file has the first {kept:,} of {len(found):,} results, to stay within "
               "GitHub's limits"] * (kept < len(found))
        written = document(found[:kept], build.problems + cut, sources)
        if not kept or len(gzip.compress(written.encode(), compresslevel=1)) <= MOST_BYTES:
            sources.problems += cut
            return written
        kept = min(kept, len(found)) // 2
