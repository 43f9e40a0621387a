"""Loops and dependences in words, and the summary for a terminal."""
from __future__ import annotations

from collections import Counter

from .model import STATUS_WORDS, Build, Dependence, Loop
from .source import Sources

MOST_REASONS = 8
VERBS = {"true": ("read", "written"), "anti": ("overwrite", "read"),
         "output": ("overwrite", "written")}


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def frequency(loop: Loop) -> str:
    profiled, weight = loop.rank
    if profiled:
        return plural(round(weight), "iteration")
    if weight < 1:
        return "less than one iteration a call"
    return f"about {plural(round(float(f'{weight:.2g}')), 'iteration')} a call"


def sentence(edge: Dependence, sources: Sources) -> str:
    if edge.kind == "control":
        return f"whether {edge.sink} runs depends on {edge.source}"
    if edge.distance:
        when = f"{plural(edge.distance, 'iteration')} earlier"
    else:
        when = "in an earlier iteration" if edge.carried else "in the same iteration"
    verb, done = VERBS[edge.kind]
    first, second = sources.quote(edge.source_reference), sources.quote(edge.sink_reference)
    what = f"'{second or first}'," if second or first else "a value"
    alias = f" as '{first}'" if first and second and first != second else ""
    action = f"{verb}s" if edge.proved else f"may {verb}"
    return f"{edge.sink} {action} {what} {done} {when} by {edge.source}{alias}"


def headline(build: Build) -> list[str]:
    counts = Counter(loop.status for loop in build.loops)
    outer = counts.pop("outer", 0)
    outcomes = ", ".join(f"{counts[status]:,} {STATUS_WORDS[status]}"
                         for status in ("yes", "partly", "no", "unknown") if counts[status])
    lines = [f"{plural(len(build.loops), 'loop')} from {plural(build.reports, 'report')}."]
    if counts:
        lines[0] += f" Of the {len(build.loops) - outer:,} innermost: {outcomes}."
    if changed := sum(any(copy.applied for copy in loop.copies) for loop in build.loops):
        lines[0] += f" loopopt restructured {changed:,}."
    if build.hidden:
        lines.append(f"Left out: {plural(build.hidden, 'loop')} in system headers "
                     "(--system-headers includes them).")
    lines += [f"In {plural(count, 'report')}: {why}" for why, count in build.skipped.items()]
    return lines


def entry(loop: Loop, sources: Sources) -> list[str]:
    lines = [f"{sources.where(loop.position)}: in {loop.shown.function}, {frequency(loop)}",
             f"    {loop.verdict()}" + (f" [{loop.obstacle.name}]" if loop.obstacle else "")]
    if loop.obstacle and loop.obstacle.remedy:
        lines.append(f"    remedy: {loop.obstacle.remedy}")
    return lines


def render(build: Build, sources: Sources, top: int) -> list[str]:
    lines = headline(build)
    reasons = Counter(loop.obstacle.name for loop in build.loops if loop.obstacle)
    if reasons:
        lines += ["", "Commonest reasons:"]
        lines += [f"{count:7,}  {name}" for name, count in reasons.most_common(MOST_REASONS)]
    worth = [loop for loop in build.loops if loop.obstacle and loop.obstacle.remedy][:top]
    if worth:
        basis = "profile counts" if worth[0].rank[0] else "GCC's estimate (no profile)"
        lines += ["", f"Loops worth a look, ranked by {basis}:"]
        lines += [line for loop in worth for line in entry(loop, sources)]
    return lines
