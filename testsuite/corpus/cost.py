"""Measure what the plugin adds to a compilation.  Run by `make cost`."""
from __future__ import annotations

import argparse
import os
import random
import re
import shlex
import shutil
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Callable

import programs
from programs import Inputs, Program
from testsuite.apps.commands import AppsError, instructions

CAP = ["prlimit", f"--as={4 << 30}", "--cpu=300"]
LIMITS = {"instructions": 1.03, "memory": 1.05, "code": 1.05}
LONG_LOOP_LIMIT = 1.5
GROWTH_LIMIT = 2.0  # of the plugin's time per block or loop, from the smallest size to the largest
RUNS = 101


@dataclass(frozen=True)
class Usage:
    seconds: float
    memory: int  # the peak, in KiB
    printed: str


def measure(command: list[str]) -> Usage:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          encoding="latin-1") as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed, or passed its cap on memory or time: {shlex.join(command)}\n{printed}")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, printed)


def compiler(with_plugin: bool) -> list[str]:
    return os.environ["CC"].split() + [f"-fplugin={os.environ['LOOPOPT_PLUGIN']}"] * with_plugin


def libiberty(inputs: Inputs, configured: Path) -> Program:
    directory = inputs.gcc_source / "libiberty"
    objects = re.findall(r"REQUIRED_OFILES =(.*?)\n\n", (configured / "Makefile").read_text(), re.S)
    sources = [directory / f"{name}.c" for name in re.findall(r"\./([\w-]+)\.", objects[0])]
    return Program("libiberty", (programs.HERE / "use_libiberty.c", *sources),
                   ("-DHAVE_CONFIG_H", "-D_GNU_SOURCE", f"-I{configured}",
                    f"-I{inputs.gcc_source}/include"))


def library(program: Program, arguments: argparse.Namespace) -> list[str]:
    """Prints the figures of one library at -O2, and returns those that are past their limit."""
    driver, *sources = program.sources
    options = ["-O2", "-w", "-ffp-contract=off", *program.options]
    counted = random.Random(1).sample(sources, min(arguments.sample or len(sources), len(sources)))
    figures: dict[str, list[float]] = {name: [] for name in LIMITS}
    executables = []
    for with_plugin in False, True:
        command = compiler(with_plugin) + options
        place = arguments.work / f"{program.name}-{'with' if with_plugin else 'without'}"
        place.mkdir()
        objects = [f"{place}/{source.stem}.o" for source in sources]
        with ThreadPoolExecutor(arguments.jobs) as pool:
            usages = pool.map(measure, [[*command, "-c", str(source), "-o", output]
                                        for source, output in zip(sources, objects)])
            figures["memory"].append(sum(usage.memory for usage in usages))
            figures["instructions"].append(
                sum(pool.map(instructions, [[*command, str(source)] for source in counted])))
        totals = measure(["size", "--totals", *objects]).printed.splitlines()[-1]
        figures["code"].append(int(totals.split()[0]))
        executables.append(f"{place}/program")
        measure([*compiler(False), *options, str(driver), *objects, "-lm", "-o", executables[-1]])

    runs = [[measure([executable, "1"]) for executable in executables] for _ in range(RUNS)]
    if len({usage.printed for pair in runs for usage in pair}) != 1:
        sys.exit(f"{program.name} prints something else with the plugin")
    ratios = {name: ours / plain for name, (plain, ours) in figures.items()}
    # Two runs close in time share the machine's state, which drifts by more than they differ.
    ratios["run"] = statistics.median(ours.seconds / plain.seconds for plain, ours in runs)
    print(f"{program.name:10}{f'{len(counted)}/{len(sources)}':>8}"
          + "".join(f"{name:>14} {ratio - 1:+7.2%}" for name, ratio in ratios.items()), flush=True)
    return [f"{program.name}: {name}" for name, limit in LIMITS.items() if ratios[name] > limit]


def many_blocks(count: int) -> str:
    """One loop of branches, two blocks each.  With many distinct invariants to move, or with loads
    and stores, GCC's own time would grow with the square and pass the cap."""
    body = "".join(f"    if (test({k})) use({k}, x * {k % 8 + 2} + y);\n"
                   for k in range(count // 2))
    return ("int test(int);\nvoid use(int, int);\nvoid f(int n, int x, int y) {\n"
            f"  for (int i = 0; i < n; i++) {{\n{body}  }}\n}}\n")


def many_loops(count: int) -> str:
    """Loops in a row, each of which gains from a change of order.  The calls between them end
    GCC's walks over the stores, whose time would grow with the cube and pass the cap."""
    arrays = "".join(f"float a{k}[1024], b{k}[1024];\n" for k in range(count))
    body = "".join(f"  for (int i = 0; i < 1020; i++) {{\n    a{k}[i] *= c[i];\n"
                   f"    b{k}[i] += a{k}[i + 1] * c[i];\n  }}\n  step();\n"
                   for k in range(count))
    return f"void step(void);\nfloat c[1024];\n{arrays}void f(void) {{\n{body}}}\n"


def long_loop(count: int) -> str:
    body = "".join(f"    a[{k}][i] = a[{(7 * k + 1) % count}][i + 1] * x + {k};\n"
                   for k in range(count))
    return (f"float a[{count}][256];\n"
            f"void f(float x) {{\n  for (int i = 0; i < 255; i++) {{\n{body}  }}\n}}\n")


@dataclass(frozen=True)
class Shape:
    unit: str
    source: Callable[[int], str]
    sizes: tuple[int, ...]
    level: str = "-O2"
    position: str = "loopinit"


BLOCKS = Shape("blocks", many_blocks, (2000, 5000, 10000, 20000))
LOOPS = Shape("loops", many_loops, (100, 250, 500, 1000))
SHAPES = {"blocks": [BLOCKS, replace(BLOCKS, level="-O0", position="ssa")],
          "loops": [LOOPS, replace(LOOPS, level="-O0", position="ssa")],
          "statements": [Shape("statements", long_loop, (1500,))]}


def scaling(shape: Shape, arguments: argparse.Namespace) -> list[str]:
    """Prints the cost at each size, and returns what is past its limit."""
    title = f"{shape.unit} at {shape.level}, position={shape.position}"
    print(f"\n{title}\n{'size':>8}{'GCC s':>10}{'with s':>10}{'loopopt s':>11}"
          f"{'GCC MiB':>10}{'with MiB':>10}")
    sizes, own = shape.sizes[:arguments.sample], []
    for size in sizes:
        source = arguments.work / f"{shape.unit}-{size}.c"
        source.write_text(shape.source(size))
        options = [shape.level, "-ftime-report", "-S", "-o", "/dev/null", str(source)]
        plain = measure([*CAP, *compiler(False), *options])
        ours = measure([*CAP, *compiler(True), f"-fplugin-arg-loopopt-position={shape.position}",
                        *options])
        # GCC leaves out a line whose time rounds to nothing.
        own.append(sum(map(float, re.findall(r"^ loopopt[^:]*:\s+([\d.]+)", ours.printed, re.M))))
        print(f"{size:8}{plain.seconds:10.2f}{ours.seconds:10.2f}{own[-1]:11.2f}"
              f"{plain.memory / 1024:10.0f}{ours.memory / 1024:10.0f}", flush=True)
    if len(shape.sizes) == 1:
        return [title] * (ours.seconds > LONG_LOOP_LIMIT * plain.seconds)
    tick = 0.01  # of GCC's timer
    return [title] * (own[-1] / sizes[-1] > GROWTH_LIMIT * (own[0] + tick) / sizes[0])


def main() -> int:
    libraries: dict[str, Callable[[Inputs], Program]] = {
        "zlib": programs.zlib, "stb": programs.stb,
        "libiberty": lambda inputs: libiberty(inputs, arguments.libiberty)}
    parts = [*libraries, *SHAPES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gcc_source", type=Path)
    parser.add_argument("work", type=Path, help="emptied first")
    parser.add_argument("--libiberty", type=Path, required=True, help="where it was configured")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--sample", type=int, help="so many files of a library, and sizes")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    shutil.rmtree(arguments.work, ignore_errors=True)
    arguments.work.mkdir(parents=True)

    excesses = []
    for part in dict.fromkeys(arguments.parts):
        if part in libraries:
            program = libraries[part](Inputs(arguments.gcc_source, arguments.work))
            excesses += library(program, arguments)
        for shape in SHAPES.get(part, []):
            excesses += scaling(shape, arguments)
    for excess in excesses:
        print(f"past the limit: {excess}")
    return int(bool(excesses))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except AppsError as error:
        sys.exit(f"cost: {error}")
