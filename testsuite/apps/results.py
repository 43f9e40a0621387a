"""Judges one program under one set of flags, measuring again what seems slower."""

from dataclasses import dataclass, field

from . import functions
from .build import Build
from .functions import Function
from .measure import Crash, measure

SLOW_PROGRAM, SLOW_FUNCTION = 0.98, 0.95
AGAIN = 3  # times as many rounds
PROFILES_AGAIN = 5
SUSPECT_FUNCTION = 0.97  # one profile can be 2% too kind


@dataclass
class Result:
    base: Build
    plugin: Build | None  # None if it could not be built
    promised: bool  # the same output
    problem: str = ""
    identical: bool = False  # the two programs, byte for byte
    instructions: float | None = None  # of the compiler, as a factor
    seconds: float = 0
    ratio: float | None = None
    same: bool = True
    retried: bool = False
    functions: list[Function] = field(default_factory=list)

    @property
    def failure(self) -> str:
        if self.problem or self.same:
            return self.problem
        if self.identical:
            return "the same program gave two outputs, so its workload is not repeatable"
        return "the output differs, though the same bits are promised" if self.promised else ""

    @property
    def slow(self) -> bool:
        return not self.identical and self.ratio is not None and self.ratio < SLOW_PROGRAM


def _suspect(function: Function) -> bool:
    return function.ratio < (SLOW_FUNCTION if function.unchanged else SUSPECT_FUNCTION)


def _time(result: Result, plugin: Build, rounds: int) -> float:
    timing = measure([result.base.path], [plugin.path], rounds)
    result.same &= timing.same
    result.seconds = result.seconds or timing.base_seconds
    result.ratio = timing.ratio
    return timing.ratio


def evaluate(result: Result, rounds: int, perf: bool) -> None:
    """A second measurement replaces the first, which was picked for being low."""
    if not (plugin := result.plugin):
        return
    base = result.base
    result.identical = base.path.read_bytes() == plugin.path.read_bytes()
    try:
        ratio = _time(result, plugin, rounds)
        if result.slow:
            ratio, result.retried = _time(result, plugin, AGAIN * rounds), True
        for profiles in (1, PROFILES_AGAIN) if perf and not result.identical else ():
            result.functions = functions.compare(functions.record(base, plugin, profiles), ratio,
                                                 base.code, plugin.code)
            if not any(map(_suspect, result.functions)):
                break
    except Crash as crash:
        result.problem = str(crash)
