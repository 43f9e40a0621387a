"""Prints the results."""

from statistics import geometric_mean
from typing import Callable

from .cases import SIZES
from .contenders import BASE, PLUGIN
from .measure import SLOWER, Result

LEGEND = """\
Ratios are speed-ups over GCC without the plugin.  v: a loop was vectorized.  !: wrong or no result.
=: the plugin left the machine code unchanged.  r: measured again because it seemed slower."""


def _row(label: str, cells: list[str]) -> None:
    print((f"{label:34}" + "".join(f"{cell:>12}" for cell in cells)).rstrip())


def duration(seconds: float) -> str:
    for scale, unit in ((1e3, "ms"), (1e6, "us")):
        if seconds * scale >= 1:
            return f"{seconds * scale:.1f} {unit}"
    return f"{seconds * 1e9:.1f} ns"


def _cell(result: Result, name: str) -> str:
    ratio = result.ratio(name)
    marks = "v" * (name in result.program.vectorized) + "!" * (name in result.problems)
    if name == PLUGIN:
        marks += "=" * result.program.unchanged + "r" * result.retried
    value = duration(result.seconds[BASE]) if name == BASE else f"{ratio:.2f}" if ratio else "-"
    return f"{value} {marks:3}"


def _statistic(label: str, results: list[Result], names: list[str],
               combine: Callable[[list[float]], float] = geometric_mean) -> None:
    cells = []
    for name in names:
        ratios = [ratio for result in results if (ratio := result.ratio(name))]
        cells.append(f"{combine(ratios):.2f}    " if ratios else "")
    _row(label, cells)


def print_suite(title: str, results: list[Result], names: list[str]) -> None:
    heading = [f"{name}    " for name in names]
    print(f"\n{title}")
    _row("", heading)
    for result in results:
        _row(result.program.case.label, [_cell(result, name) for name in names])
    if len(results) == 1:
        return
    print()
    _row("", heading)
    for size in SIZES:
        part = [result for result in results if result.program.case.size == size]
        if 1 < len(part) < len(results):
            _statistic(f"geometric mean, {size}", part, names)
    _statistic(f"geometric mean of {len(results)}", results, names)
    _statistic("lowest ratio", results, names, min)
    _row("vectorized",
         [f"{sum(name in r.program.vectorized for r in results)}    " for name in names])
    ranked = sorted((ratio, r.program.case.label) for r in results if (ratio := r.ratio(PLUGIN)))
    slower = sum(ratio < SLOWER for ratio, _ in ranked)
    changed = sum(not result.program.unchanged for result in results)
    print(f"{PLUGIN} changed the code of {changed}; {slower} below {SLOWER}; slowest:",
          ", ".join(f"{label} {ratio:.2f}" for ratio, label in ranked[:max(3, slower)]))


def print_compile_time(title: str, seconds: dict[str, float]) -> None:
    print(f"\n{title}")
    added = {}
    for name, without in ((PLUGIN, BASE), ("polly", "clang")):
        if name in seconds and without in seconds:
            added[name] = seconds[name] - seconds[without]
            print(f"{name} adds {added[name]:.3f} s to {without}'s {seconds[without]:.3f} s")
    if added.get("polly", 0) > 0:
        print(f"{PLUGIN} adds {added[PLUGIN] / added['polly']:.2f} times what polly adds")
