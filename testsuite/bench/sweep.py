"""Checks and times kernels at many shapes, through driver/sweep.c."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from . import sweep_catalog
from .cases import HERE, Case, harness_of
from .contenders import PLUGIN
from .levels import is_exact
from .measure import SLOWER
from .programs import LAYOUTS, Builder, Program
from .progress import progress
from .shape_sets import Shape

MARGIN_SECONDS = 1e-9  # what a tiny call may lose
LETTERS = {1: "N", 2: "MN", 3: "MNP"}


@dataclass(frozen=True)
class Sweep:
    name: str
    case: Case
    shapes: list[Shape]
    level: str  # the only one to run at, if any


class Timing(NamedTuple):
    """The seconds of one call."""
    base: float
    plugin: float

    @property
    def ratio(self) -> float:
        return self.base / self.plugin

    @property
    def loses(self) -> bool:
        return self.ratio < SLOWER and self.plugin - self.base > MARGIN_SECONDS


@dataclass
class Outcome:
    sweep: Sweep
    level: str
    program: Program
    timings: dict[Shape, Timing] = field(default_factory=dict)
    problems: dict[Shape, str] = field(default_factory=dict)  # under () if it did not compile

    @property
    def losers(self) -> list[Shape]:
        return [shape for shape, timing in self.timings.items() if timing.loses]


def sweeps_of(suite: str, shapes: list[Shape]) -> list[Sweep]:
    """Shapes, if given, replace those of the suite `shapes`."""
    entries = sweep_catalog.SLOWER if suite == "slower" else {
        Path(entry.file).name: entry for entry in sweep_catalog.SHAPES}
    sweeps = []
    for name, entry in entries.items():
        path, rank = HERE / f"{entry.file}.c", len(entry.shapes[0])
        extents = {letter: f"lo_extents[{i}]" for i, letter in enumerate(LETTERS[rank])}
        case = Case(suite, path.stem, "", path.read_text(), harness_of(entry.kernel, path, extents),
                    entry.kernel.globals)
        chosen = entry.shapes if entry.level or not shapes else [
            shape for shape in shapes if len(shape) == rank]
        if chosen:
            sweeps.append(Sweep(name, case, chosen, entry.level))
    return sweeps


def _run(outcome: Outcome, executable: Path, shapes: list[Shape]) -> None:
    """A shape keeps the better of its ratios. After a crash, a new process takes the rest."""
    while shapes:
        done = subprocess.run(
            [*outcome.program.emulator, str(executable),
             "exact" if is_exact(outcome.level) else "close", str(SLOWER), str(MARGIN_SECONDS)],
            text=True, stdout=subprocess.PIPE,
            input="".join(" ".join(map(str, shape)) + "\n" for shape in shapes))
        answers = done.stdout.splitlines()
        for shape, answer in zip(shapes, answers):
            if "differs" in answer:
                outcome.problems[shape] = answer
                continue
            timing = Timing(*map(float, answer.split()))
            if shape not in outcome.timings or timing.ratio > outcome.timings[shape].ratio:
                outcome.timings[shape] = timing
        if len(answers) < len(shapes):
            status = done.returncode
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            outcome.problems[shapes[len(answers)]] = f"crashed: {cause}"
        shapes = shapes[len(answers) + 1:]


def _build(builder: Builder, sweep: Sweep, level: str) -> Outcome:
    outcome = Outcome(sweep, level, builder.build_sweep(sweep.case, level))
    if problem := outcome.program.problems.get(PLUGIN):
        outcome.problems[()] = problem
    elif not outcome.program.unchanged:
        builder.layout(outcome.program, 0)
    return outcome


def run_sweeps(builder: Builder, jobs: list[tuple[Sweep, str]]) -> list[Outcome]:
    """Builds each sweep at its level on all cores, and only then measures, on one. The losers are
    measured again in each further layout, after the other kernels, so that a busy spell passes."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(progress("Building", pool.map(lambda job: _build(builder, *job), jobs),
                                 len(jobs)))
    pending = [(outcome, outcome.sweep.shapes) for outcome in outcomes
               if not outcome.problems and not outcome.program.unchanged]
    for layout in range(1 if builder.emulator else LAYOUTS):
        if not pending:
            break
        title = "Measuring again" if layout else "Measuring"
        for outcome, shapes in progress(title, pending, len(pending)):
            _run(outcome, builder.layout(outcome.program, layout), shapes)
        pending = [(outcome, outcome.losers) for outcome, _ in pending if outcome.losers]
    return outcomes
