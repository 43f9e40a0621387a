"""Checks and times the contenders of one program, through the commands of driver/driver.c."""

import math
import signal
import statistics
import subprocess
from dataclasses import dataclass, field

from .cases import BenchError
from .contenders import BASE, PLUGIN
from .programs import Program

SAMPLE_SECONDS = 0.0015
CONTENDER_SECONDS = 0.1  # a long call gets only the rounds that fit in this time
MIN_ROUNDS = 3
MAX_REPETITIONS = 1_000_000
SLOWER = 0.95
RETRIES = 3


@dataclass
class Result:
    program: Program
    seconds: dict[str, float] = field(default_factory=dict)  # the best time of one call
    problems: dict[str, str] = field(default_factory=dict)  # by contender
    retried: bool = False

    def ratio(self, name: str) -> float | None:
        return self.seconds[BASE] / self.seconds[name] if name in self.seconds else None


class _Crash(Exception):
    """The driver ended; the arguments are the contender that ran last and the cause."""


class _Session:
    """One process of the driver."""

    def __init__(self, result: Result, names: list[str], process: "subprocess.Popen[str]") -> None:
        self.result, self.names, self.process = result, names, process
        self.running = BASE
        self.had_effect = False

    def ask(self, command: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            status = self.process.wait()
            raise _Crash(self.running,
                         signal.strsignal(-status) if status < 0 else f"exit status {status}")
        return answer.strip()

    def run(self, name: str, repetitions: int) -> tuple[float, bool]:
        """The time of one call, and whether the data left the normal floating-point range."""
        self.running = name
        symbol = self.result.program.symbols[name]
        seconds, drifted = self.ask(f"run {symbol} {repetitions}").split()
        return max(float(seconds), 1e-9) / repetitions, drifted == "1"

    def keep(self) -> None:
        self.had_effect |= self.ask("keep") != "0"

    def check(self, repetitions: int) -> dict[str, float]:
        """Compares every contender's results with GCC's, and returns the times."""
        seconds = {}
        for name in self.names:
            seconds[name], _ = self.run(name, repetitions)
            if name == BASE:
                self.keep()
            elif (answer := self.ask("compare")) != "same":
                self.result.problems.setdefault(name, answer)
        return seconds

    def calibrate(self, seconds: float) -> tuple[int, int]:
        """How many calls to make in a row, as many as the data stands without drifting, and how
        many such batches from fresh data fill a sample."""
        repetitions, limit = 1, MAX_REPETITIONS
        while repetitions < limit and repetitions * seconds < SAMPLE_SECONDS / 2:
            attempt = min(limit, math.ceil(SAMPLE_SECONDS / seconds))
            measured, drifted = self.run(BASE, attempt)
            self.keep()
            if drifted:
                limit = attempt // 2
            else:
                repetitions, seconds = attempt, measured
        return repetitions, min(50, max(1, round(SAMPLE_SECONDS / (repetitions * seconds))))

    def record(self, name: str, seconds: float) -> None:
        self.result.seconds[name] = min(seconds, self.result.seconds.get(name, math.inf))

    def measure(self, rounds: int) -> None:
        first = self.check(1)
        repetitions, batches = self.calibrate(first[BASE])
        for name, seconds in (first if repetitions == 1 else self.check(repetitions)).items():
            self.record(name, seconds)
        rounds = min(rounds, max(MIN_ROUNDS, int(CONTENDER_SECONDS / first[BASE])))
        for turn in range(1, rounds):
            start = turn % len(self.names)
            for name in (self.names[start:] + self.names[:start]) * batches:
                self.record(name, self.run(name, repetitions)[0])
        if self.result.program.case.suite == "tsvc":
            # TSVC's own data is often all ones, and takes one side of most branches.
            self.ask("scramble")
            self.check(1)
        if not self.had_effect:
            raise BenchError(f"{self.result.program.case.label} changes no array that is compared")


def _measure_once(result: Result, names: list[str], rounds: int) -> None:
    """A contender that crashes is taken out of `names`, and the others start again."""
    while True:
        with subprocess.Popen([*result.program.emulator, result.program.path], text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                return _Session(result, names, process).measure(rounds)
            except _Crash as crash:
                name, cause = crash.args
                if name == BASE:
                    raise BenchError(f"{result.program.path} crashed: {cause}") from crash
                result.problems[name] = f"crashed: {cause}"
                result.seconds.pop(name, None)
                names.remove(name)


def measure(program: Program, rounds: int) -> Result:
    result = Result(program, problems=dict(program.problems))
    _measure_once(result, list(program.symbols), rounds)
    return result


def remeasure(result: Result, rounds: int) -> None:
    """Replaces the plugin's ratio with the median of new ones, each from a new process. The old
    samples are dropped, because one lucky sample of GCC's would outlast any number of new ones."""
    ratios = []
    for _ in range(RETRIES):
        again = Result(result.program, problems=result.problems)
        _measure_once(again, [BASE, PLUGIN], rounds)
        if not (ratio := again.ratio(PLUGIN)):
            return
        ratios.append(ratio)
    result.seconds[PLUGIN] = result.seconds[BASE] / statistics.median(ratios)
    result.retried = True
