"""SARIF 2.1.0: a note for each loop that is not wholly vectorized, an error for each regression."""
from __future__ import annotations

import json
import os
from typing import Any
from urllib.parse import quote

from .model import Build, Loop, Position, Reason
from .source import Sources
from .summary import sentence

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
    words = f"Loop in {loop.shown.function}, {loop.verdict()}."
    if loop.obstacle and loop.obstacle.remedy:
        words += f" Remedy: {loop.obstacle.remedy}."
    related = dict.fromkeys((positions[0], sentence(edge, sources)) for edge in loop.shown.cycles()
                            if (positions := loop.shown.statements.get(edge.sink)))
    return {
        "ruleId": rule.name,
        "level": "error" if rule is REGRESSION else "note",
        "message": text(words),
        "locations": [location(loop.position, sources)],
        "relatedLocations": [{"id": number, "message": text(told), **location(at, sources)}
                             for number, (at, told) in enumerate(related)],
    }


def render(build: Build, sources: Sources, regressions: list[Loop]) -> str:
    found = [(loop, REGRESSION) for loop in regressions]
    found += [(loop, loop.obstacle) for loop in build.loops if loop.obstacle]
    results = [result(loop, rule, sources) for loop, rule in found]
    rules = [{"id": name, "shortDescription": {"text": rule.wording},
              "help": {"text": rule.remedy or rule.wording}}
             for name, rule in {rule.name: rule for _, rule in found}.items()]
    notifications = [{"level": "warning", "message": text(problem)}
                     for problem in build.problems + sources.problems]
    return json.dumps({"version": "2.1.0", "runs": [{
        "tool": {"driver": {"name": "loopopt", "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "originalUriBaseIds": {"SRCROOT": {"uri": sources.root.as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }]}) + "\n"
