"""Measures kernels compiled with and without loopopt, and compares their results bit for bit."""

import argparse
import os
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Iterable

from . import contenders, levels, products, sweep_tables, tables
from .cases import SIZES, BenchError, Case, own_cases, tsvc_cases
from .contenders import BASE, PEERS, PLUGIN
from .levels import LEVELS
from .measure import SLOWER, Result, measure, remeasure
from .programs import Builder
from .progress import progress
from .shape_sets import parse_shape
from .sweep import Outcome, Sweep, run_sweeps, sweeps_of

SWEPT_SUITES = ("shapes", "slower")
SUITES = ("tsvc", "nests", "loops", "missed", "blocked", *SWEPT_SUITES, "products")
COMPILE_ROUNDS = 3


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m testsuite.bench", description=__doc__)
    add = parser.add_argument
    add("--suites", nargs="+", choices=SUITES, default=SUITES)
    add("--kernels", nargs="+", default=["*"], metavar="PATTERN", help="names, with * and ?")
    add("--sizes", nargs="+", choices=SIZES, default=SIZES)
    add("--lengths", nargs="+", type=int, default=[], metavar="N",
        help="run at these N instead of the sizes in the catalog; not for tsvc")
    add("--levels", nargs="+", choices=list(LEVELS),
        help="default: O3 and O2; for shapes, all the others; slower has flags of its own")
    add("--shapes", nargs="+", type=parse_shape, default=[], metavar="MxNxP",
        help="sweep these instead, with each kernel that has as many extents")
    add("--show", choices=("worst", "losers", "all"), default="worst",
        help="which shapes of a sweep to print (default: the worst few losers of each kernel)")
    add("--peers", nargs="+", choices=(*PEERS, "none"), default=PEERS)
    add("--extra", nargs="+", default=[], metavar="[NAME=]COMMAND", help="more compilers")
    add("--rounds", type=int, default=16, help="most samples of each contender (default: 16)")
    add("--compile-time", action="store_true", help="time compilation even without Polly")
    add("--cc", default="gcc")
    add("--emulator", type=shlex.split, default=[], metavar="COMMAND",
        help="run the programs with this, for a cross compiler; the times then mean nothing")
    add("--clang", default="clang-19")
    add("--plugin", type=Path, default=Path("loopopt.so"))
    add("--plugin-args", nargs="+", default=[], metavar="KEY[=VALUE]")
    add("--tsvc", type=Path, default=Path("build/gcc-source/gcc/testsuite/gcc.dg/vect/tsvc"))
    add("--build", type=Path, default=Path("build/bench"), help="where builds are kept")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if any(length < 3 for length in options.lengths):
        parser.error("--lengths must be at least 3")
    return options


def select(options: argparse.Namespace) -> tuple[list[Case], list[Sweep]]:
    cases: list[Case] = []
    sweeps: list[Sweep] = []
    for suite in dict.fromkeys(options.suites):
        if suite in SWEPT_SUITES:
            sweeps += sweeps_of(suite, options.shapes)
        elif suite != "products":
            cases += tsvc_cases(options.tsvc) if suite == "tsvc" else own_cases(
                suite, options.lengths)
    cases = [case for case in cases if case.size in options.sizes or case.size not in SIZES]
    names = {case.name for case in cases} | {sweep.name for sweep in sweeps}
    names |= {"product"} if "products" in options.suites else set()
    chosen: set[str] = set()
    for pattern in options.kernels:
        if not (matches := {name for name in names if fnmatchcase(name, pattern)}):
            raise BenchError(f"no kernel of the chosen suites and sizes matches '{pattern}'")
        chosen |= matches
    return [c for c in cases if c.name in chosen], [s for s in sweeps if s.name in chosen]


def choose_levels(builder: Builder, wanted: Iterable[str]) -> list[str]:
    gcc = builder.contenders[0]
    return levels.runnable(gcc, levels.distinct(gcc, wanted), bool(builder.emulator))


def run_suite(builder: Builder, cases: list[Case], level: str, rounds: int) -> list[Result]:
    """Builds on all cores, and only then measures, on one."""
    title, total = f"{cases[0].suite} at -{level}", len(cases)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        built = pool.map(lambda case: builder.build(case, level), cases)
        programs = list(progress(f"Building {title}", built, total))
    results = [measure(p, rounds) for p in progress(f"Measuring {title}", programs, total)]
    if builder.emulator:
        return results
    slower = [result for result in results if (result.ratio(PLUGIN) or 1) < SLOWER]
    for result in progress("Measuring again", slower, len(slower)) if slower else ():
        remeasure(result, rounds)
    return results


def time_compilation(builder: Builder, results: list[Result], level: str) -> None:
    timed = [c for c in builder.contenders if c.name in (BASE, PLUGIN, "clang", "polly")]
    files = {r.program.case.name: r.program.case for r in results if not r.program.problems}
    seconds = {contender.name: 0.0 for contender in timed}
    flags = builder.flags(level)
    for case in progress("Timing compilation", files.values(), len(files)):
        samples = [[builder.compile_seconds(case, contender, flags) for contender in timed]
                   for _ in range(COMPILE_ROUNDS)]
        for contender, own in zip(timed, zip(*samples)):
            seconds[contender.name] += min(own)
    tables.print_compile_time(f"Compile time of {len(files)} nest kernels at -{level}", seconds)


def bench_cases(builder: Builder, cases: list[Case], options: argparse.Namespace) -> int:
    """Returns the number of wrong results, as does bench_sweeps."""
    suites = list(dict.fromkeys(case.suite for case in cases))
    names = [contender.name for contender in builder.contenders]
    chosen_levels = choose_levels(builder, options.levels or levels.USUAL)
    print(tables.LEGEND, flush=True)
    failures = 0
    for level in chosen_levels:
        for suite in suites:
            chosen = [case for case in cases if case.suite == suite]
            results = run_suite(builder, chosen, level, options.rounds)
            tables.print_suite(f"{suite}, {' '.join(builder.flags(level))}", results, names)
            for result in results:
                failures += PLUGIN in result.problems
                for name, problem in result.problems.items():
                    kind = "FAIL" if name == PLUGIN else "note"
                    print(f"{kind}: {result.program.case.label} by {name}: {problem}")
            if suite == "nests" and (options.compile_time or {"clang", "polly"} <= set(names)):
                time_compilation(builder, results, level)
            sys.stdout.flush()
    total = len(cases) * len(chosen_levels)
    print(f"\nWith the plugin, {total - failures} of {total} results are bit-identical.")
    return failures


def bench_sweeps(builder: Builder, sweeps: list[Sweep], options: argparse.Namespace) -> int:
    outcomes: list[Outcome] = []
    if shapes := [sweep for sweep in sweeps if not sweep.level]:
        for level in choose_levels(builder, options.levels or levels.SWEPT):
            part = run_sweeps(builder, [(sweep, level) for sweep in shapes])
            sweep_tables.print_sweeps(f"shapes at {level}: {' '.join(builder.flags(level))}",
                                      part, options.show)
            outcomes += part
    usable = levels.runnable(builder.contenders[0], [s.level for s in sweeps if s.level],
                             bool(builder.emulator))
    if slower := [(sweep, sweep.level) for sweep in sweeps if sweep.level in usable]:
        part = run_sweeps(builder, slower)
        sweep_tables.print_single_shapes("slower", part)
        outcomes += part
    sweep_tables.print_total(outcomes)
    return sum(len(outcome.problems) for outcome in outcomes)


def wants_products(options: argparse.Namespace) -> bool:
    return ("products" in options.suites and not options.emulator
            and any(fnmatchcase("product", pattern) for pattern in options.kernels))


def bench(options: argparse.Namespace) -> int:
    cases, sweeps = select(options)
    peers = [peer for peer in options.peers if peer != "none" and cases]
    field = contenders.find(options.cc, options.plugin, options.plugin_args, options.clang, peers,
                            options.extra)
    tsvc = options.tsvc if any(case.suite == "tsvc" for case in cases) else None
    builder = Builder(options.build.resolve(), field, tsvc, tuple(options.emulator))
    for contender in field:
        print(f"{contender.name + ':':10}{' '.join((contender.version, *contender.command[1:]))}")
    failures = bench_cases(builder, cases, options) if cases else 0
    failures += bench_sweeps(builder, sweeps, options) if sweeps else 0
    if wants_products(options):
        products.bench_products([c for c in field if c.name not in peers],
                                choose_levels(builder, options.levels or products.TARGETS),
                                options.lengths, options.build.resolve() / "products")
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(bench(parse_arguments()))
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
