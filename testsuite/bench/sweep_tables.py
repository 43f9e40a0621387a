"""Prints the results of sweeps."""

import sys
from statistics import geometric_mean

from .measure import SLOWER
from .shape_sets import Shape
from .sweep import MARGIN_SECONDS, Outcome, Timing
from .tables import duration

FEW = 4


def _label(first: Shape, last: Shape) -> str:
    return " x ".join(str(a) if a == b else f"{a}..{b}" for a, b in zip(first, last))


def _times(timing: Timing) -> str:
    return f"{timing.ratio:5.2f}  {duration(timing.base):>9} -> {duration(timing.plugin):>9}"


def fold(shapes: list[Shape]) -> list[list[Shape]]:
    """Splits the shapes into runs, along which the same extents grow by one."""
    runs: list[list[Shape]] = []
    stride = None
    for shape in shapes:
        step = [b - a for a, b in zip(runs[-1][-1], shape)] if runs else []
        if step and set(step) <= {0, 1} and stride in (None, step):
            runs[-1].append(shape)
            stride = step
        else:
            runs.append([shape])
            stride = None
    return runs


def _print_losers(outcome: Outcome, limit: int | None) -> None:
    runs = sorted(((min(run, key=lambda shape: outcome.timings[shape].ratio), run)
                   for run in fold(outcome.losers)), key=lambda r: outcome.timings[r[0]].ratio)
    for worst, run in runs[:limit]:
        where = f"  at {_label(worst, worst)}" * (len(run) > 1)
        print(f"    {_label(run[0], run[-1]):27}{_times(outcome.timings[worst])}{where}")
    if rest := sum(len(run) for _, run in runs[limit or len(runs):]):
        print(f"    and {rest} more")


def _print_problems(outcome: Outcome, limit: int | None) -> None:
    for shape, problem in list(outcome.problems.items())[:limit]:
        where = f" {_label(shape, shape)}" * bool(shape)
        print(f"FAIL: {outcome.sweep.name}{where} at {outcome.level}: {problem}")


def _untimed(outcome: Outcome) -> str:
    return "same code" if outcome.program.unchanged else "no result"


def print_sweeps(title: str, outcomes: list[Outcome], show: str) -> None:
    limit = FEW if show == "worst" else None
    print(f"\n{title}\n{'':24}{'mean':>6}{'lowest':>8}{'shapes':>8}{'losers':>8}")
    for outcome in outcomes:
        ratios = [timing.ratio for timing in outcome.timings.values()]
        print(f"{outcome.sweep.name:24}" + (
            f"{geometric_mean(ratios):6.2f}{min(ratios):8.2f}{len(ratios):8}{len(outcome.losers):8}"
            if ratios else f"  {_untimed(outcome)}"))
        if show == "all":
            for shape, timing in outcome.timings.items():
                print(f"    {_label(shape, shape):27}{_times(timing)}{'  loses' * timing.loses}")
        else:
            _print_losers(outcome, limit)
        _print_problems(outcome, limit)
    sys.stdout.flush()


def print_single_shapes(title: str, outcomes: list[Outcome]) -> None:
    print(f"\n{title}")
    for outcome in outcomes:
        shape = outcome.sweep.shapes[0]
        timing = outcome.timings.get(shape)
        print(f"{outcome.sweep.name:25}{outcome.level:12}{_label(shape, shape):18}"
              + (_times(timing) + "  loses" * timing.loses if timing else _untimed(outcome)))
        _print_problems(outcome, None)


def print_total(outcomes: list[Outcome]) -> None:
    print(f"\n{sum(len(o.sweep.shapes) for o in outcomes)} shapes,"
          f" {sum(len(o.timings) for o in outcomes)} timed:"
          f" {sum(len(o.losers) for o in outcomes)} below {SLOWER} and more than"
          f" {MARGIN_SECONDS * 1e9:g} ns slower, {sum(len(o.problems) for o in outcomes)} wrong.")
