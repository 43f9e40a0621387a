"""Finds with perf how the time of each function changed."""

import os
import re
import shutil
import statistics
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from .build import Build
from .commands import AppsError, run
from .elf import parent
from .measure import Timing, take_turns

HOT = 0.05
STEPS = 21  # in each profile; odd, so that the builds take turns to start
UNTIMED = ("random_sound", "random_picture")  # in workloads/driver.c
RECORD = ["perf", "record", "--quiet", "--event=cpu-clock:u", "--count=25000", "--no-buildid",
          "--no-buildid-cache", "--no-bpf-event"]

Samples = Counter[str]


@dataclass(frozen=True)
class Function:
    name: str
    share: float  # of the time without the plugin
    ratio: float
    unchanged: bool


def why_no_perf() -> str | None:
    if not shutil.which("perf"):
        return "perf is missing: install the package linux-perf"
    with tempfile.TemporaryDirectory() as directory:
        try:
            run([*RECORD, f"--output={directory}/data", "true"])
        except AppsError:
            return "'perf record -e cpu-clock:u' fails: see the sysctl kernel.perf_event_paranoid"
    return None


def count_samples(script: str, program: Path) -> Samples:
    """From `perf script`. A shared library counts as one function, as most have no symbols."""
    samples = Samples()
    for symbol, file in re.findall(r"^ *[0-9a-f]+ (\S+) \((.*)\)$", script, re.MULTILINE):
        if file != str(program):
            samples[f"[{os.path.basename(file)}]"] += 1
        elif symbol not in UNTIMED:
            samples[parent(symbol)] += 1
    return samples


def record(base: Build, plugin: Build, rounds: int) -> list[tuple[Samples, Samples]]:
    pairs = []
    for number in range(rounds):
        with tempfile.TemporaryDirectory() as directory:
            sides = (base.path, f"{directory}/base"), (plugin.path, f"{directory}/plugin")
            first, second = ([*RECORD, f"--output={data}", str(path)] for path, data in sides)
            take_turns(first, second, range(STEPS * number, STEPS * (number + 1)), Timing())
            without, with_plugin = (count_samples(run(
                ["perf", "script", "--no-demangle", "--fields=ip,sym,dso", f"--input={data}"]),
                path) for path, data in sides)
        if not without or not with_plugin:
            raise AppsError(f"perf took no samples of {base.path}")
        pairs.append((without, with_plugin))
    return pairs


def compare(pairs: list[tuple[Samples, Samples]], speed_up: float, base_code: dict[str, bytes],
            plugin_code: dict[str, bytes]) -> list[Function]:
    """The functions that are hot in either build, hottest first. Samples give only the shares of
    the time: the whole comes from `speed_up`, which was measured without perf."""
    shares = [[{name: count / side.total() for name, count in side.items()} for side in pair]
              for pair in pairs]
    found = []
    for name in {name for pair in pairs for side in pair for name in side}:
        before, after = ([pair[side].get(name, 0.0) for pair in shares] for side in (0, 1))
        if max(statistics.mean(before), statistics.mean(after)) >= HOT:
            ratio = statistics.median(old / max(new, 1e-4) for old, new in zip(before, after))
            found.append(Function(name, statistics.mean(before), ratio * speed_up,
                                  name in base_code and base_code[name] == plugin_code.get(name)))
    return sorted(found, key=lambda function: (-function.share, function.name))
