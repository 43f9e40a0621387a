"""Times two builds of a program in turns, through the protocol of workloads/driver.c."""

import os
import select
import signal
import statistics
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator, Sequence

from .commands import AppsError

STEPS = 10  # timed, in each pair of processes
STEP_LIMIT = 60  # seconds

Command = Sequence[str | Path]


class Crash(AppsError):
    """The build with the plugin gave no result."""


@dataclass
class Timing:
    seconds: list[tuple[float, float]] = field(default_factory=list)  # without and with the plugin
    same: bool = True

    @property
    def ratio(self) -> float:
        """The two times of a step were taken one after the other, so a change in the machine's
        speed spoils few of the quotients, and the median ignores those."""
        return statistics.median(without / with_plugin for without, with_plugin in self.seconds)

    @property
    def base_seconds(self) -> float:
        return sum(without for without, _ in self.seconds)


class _Driver:
    def __init__(self, process: "subprocess.Popen[bytes]", error: type[AppsError]) -> None:
        self.process, self.error = process, error

    def step(self, seed: int) -> tuple[float, bytes]:
        """The time and the hash of the output."""
        assert self.process.stdin and self.process.stdout
        with suppress(BrokenPipeError):
            self.process.stdin.write(b"%d\n" % seed)
        if not select.select([self.process.stdout], [], [], STEP_LIMIT)[0]:
            os.killpg(self.process.pid, signal.SIGKILL)
            raise self.error(f"{self._program} gave no answer in {STEP_LIMIT} s")
        if not (answer := self.process.stdout.readline().split()):
            status = self.process.wait()
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            raise self.error(f"{self._program} ended at seed {seed}: {cause}")
        return max(float(answer[0]), 1e-9), answer[1]

    @property
    def _program(self) -> str:
        assert isinstance(self.process.args, list)
        return str(self.process.args[-1])


@contextmanager
def _start(command: Command, error: type[AppsError], core: int) -> Iterator[_Driver]:
    with tempfile.TemporaryDirectory() as directory, subprocess.Popen(
            list(command), cwd=directory, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
            start_new_session=True, preexec_fn=lambda: os.sched_setaffinity(0, {core})) as process:
        try:
            yield _Driver(process, error)
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGKILL)
            raise


def take_turns(base: Command, plugin: Command, seeds: range, timing: Timing) -> None:
    """Adds to `timing` from one pair of processes. The first seed only warms them up. The seed
    decides which goes first, so that neither is always the first to get its memory."""
    core = max(os.sched_getaffinity(0))
    with ExitStack() as stack:
        drivers = (stack.enter_context(_start(base, AppsError, core)),
                   stack.enter_context(_start(plugin, Crash, core)))
        for turn, seed in enumerate(seeds):
            answers = {side: drivers[side].step(seed) for side in ((1, 0) if seed % 2 else (0, 1))}
            timing.same &= answers[0][1] == answers[1][1]
            if turn:
                timing.seconds.append((answers[0][0], answers[1][0]))


def measure(base: Command, plugin: Command, rounds: int) -> Timing:
    """Each round has new processes, since where their memory lies moves their speed."""
    timing = Timing()
    for number in range(rounds):
        take_turns(base, plugin, range(number * (STEPS + 1), (number + 1) * (STEPS + 1)), timing)
    return timing
