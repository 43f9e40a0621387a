"""Two builds compared.

Between builds a tree moves and lines shift, so loops are paired by their order within a function,
never by line.  Those left over, whose function was renamed or inlined, are paired by their shape.
"""
from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import PurePath
from typing import TypeVar

from . import summary
from .model import LEVEL, Build, Loop
from .source import Sources

Item = TypeVar("Item")
Pair = tuple[Loop, Loop]


@dataclass
class Comparison:
    paired: int
    worse: list[Loop]
    better: list[Loop]
    gone: list[Loop]  # vectorized in the baseline, and absent now


def grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> dict[Hashable, list[Item]]:
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def pair_files(old: Iterable[str], new: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs each file with the one whose path ends in the most of the same names."""
    def shared(pair: tuple[str, str]) -> int:
        return len(os.path.commonprefix([PurePath(file).parts[::-1] for file in pair]))

    named = grouped(new, os.path.basename)
    candidates = [(file, other) for file in old for other in named.get(os.path.basename(file), [])]
    pairs: dict[str, str] = {}
    taken = set()
    for file, other in sorted(candidates, key=shared, reverse=True):
        if file not in pairs and other not in taken:
            pairs[file] = other
            taken.add(other)
    return list(pairs.items())


def shape(loop: Loop) -> Hashable:
    return loop.position.column, loop.shown.index, loop.shown.innermost


def pair_in_order(old: list[Loop], new: list[Loop]) -> list[Pair]:
    """Where loops were added or removed, those that look unchanged are paired first."""
    if len(old) == len(new):
        return list(zip(old, new))
    before, after = ([(shape(loop), len(loop.shown.statements), loop.status) for loop in loops]
                     for loops in (old, new))
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [pair for _, a, b, c, d in blocks for pair in zip(old[a:b], new[c:d])]


def pair_loops(old: list[Loop], new: list[Loop]) -> list[Pair]:
    def functions(loop: Loop) -> Hashable:
        return frozenset(copy.function for copy in loop.copies)

    pairs: list[Pair] = []
    for key in (functions, shape):
        paired = {id(loop) for pair in pairs for loop in pair}
        before, after = (grouped((loop for loop in loops if id(loop) not in paired), key)
                         for loops in (old, new))
        for name, group in before.items():
            pairs += pair_in_order(group, after.get(name, []))
    return pairs


def changes(old: Loop, new: Loop) -> list[int]:
    """The change in each function that has the loop in both builds, so a new caller is no loss."""
    before, after = ({function: min(LEVEL[copy.vectorized] for copy in copies)
                      for function, copies in grouped(loop.copies, lambda c: c.function).items()}
                     for loop in (old, new))
    return ([after[function] - before[function] for function in before if function in after]
            or [max(after.values()) - max(before.values())])


def compare(baseline: Build, build: Build) -> Comparison:
    old, new = (grouped(sorted(each.loops, key=lambda loop: loop.shown.key),
                        lambda loop: loop.position.file) for each in (baseline, build))
    pairs = [pair for file, other in pair_files(map(str, old), map(str, new))
             for pair in pair_loops(old[file], new[other])]
    paired = {id(before) for before, _ in pairs}
    # An outer loop's outcome only repeats that of the loops inside it.
    steps = [(after, changes(before, after)) for before, after in pairs
             if (before.status, after.status) != ("outer", "outer")]
    return Comparison(
        paired=len(pairs),
        worse=[loop for loop, step in steps if min(step) < 0],
        better=[loop for loop, step in steps if min(step) >= 0 and max(step) > 0],
        gone=[loop for loop in baseline.loops
              if id(loop) not in paired and loop.status in ("yes", "partly")])


def render(comparison: Comparison, build: Build, sources: Sources) -> list[str]:
    lines = [f"{summary.plural(comparison.paired, 'loop')} compared with the baseline: "
             f"{len(comparison.worse):,} less vectorized, {len(comparison.better):,} more."]
    if comparison.worse:
        lines += ["", "Less vectorized than in the baseline:"]
        lines += [line for loop in comparison.worse
                  for line in summary.entry(loop, build, sources)]
    for title, loops in (("More vectorized:", comparison.better),
                         ("Vectorized in the baseline, and not in this build's reports:",
                          comparison.gone)):
        if loops:
            lines += ["", title]
            lines += [f"{sources.where(loop.position)}: in {loop.shown.written_in}"
                      for loop in loops]
    return lines
