"""Measures kernels compiled with and without loopopt, and compares their results bit for bit."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Iterable, Iterator, TypeVar

from . import contenders, tables
from .cases import SIZES, BenchError, Case, own_cases, tsvc_cases
from .contenders import BASE, LEVELS, PEERS, PLUGIN
from .measure import SLOWER, Result, measure, remeasure
from .programs import Builder

SUITES = ("tsvc", "nests", "loops", "missed")
COMPILE_ROUNDS = 3
Item = TypeVar("Item")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m testsuite.bench", description=__doc__)
    add = parser.add_argument
    add("--suites", nargs="+", choices=SUITES, default=SUITES)
    add("--kernels", nargs="+", default=["*"], metavar="PATTERN", help="names, with * and ?")
    add("--sizes", nargs="+", choices=SIZES, default=SIZES)
    add("--lengths", nargs="+", type=int, default=[], metavar="N",
        help="run at these N instead of the sizes in the catalog; not for tsvc")
    add("--levels", nargs="+", choices=list(LEVELS), default=list(LEVELS))
    add("--peers", nargs="+", choices=(*PEERS, "none"), default=PEERS)
    add("--extra", nargs="+", default=[], metavar="[NAME=]COMMAND", help="more compilers")
    add("--rounds", type=int, default=16, help="most samples of each contender (default: 16)")
    add("--compile-time", action="store_true", help="time compilation even without Polly")
    add("--cc", default="gcc")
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


def progress(title: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    """One line on a terminal, rewritten as the items are taken; otherwise just the title."""
    if not sys.stderr.isatty():
        print(f"{title}: {total}", file=sys.stderr)
        yield from items
        return
    for count, item in enumerate(items, 1):
        print(f"\r{title}: {count}/{total}\033[K", end="", file=sys.stderr, flush=True)
        yield item
    print("\r\033[K", end="", file=sys.stderr, flush=True)


def select(options: argparse.Namespace) -> list[Case]:
    cases = [case for suite in dict.fromkeys(options.suites)
             for case in (tsvc_cases(options.tsvc) if suite == "tsvc"
                          else own_cases(suite, options.lengths))
             if case.size in options.sizes or case.size not in SIZES]
    for pattern in options.kernels:
        if not any(fnmatchcase(case.name, pattern) for case in cases):
            raise BenchError(f"no kernel of the chosen suites and sizes matches '{pattern}'")
    return [case for case in cases if any(fnmatchcase(case.name, p) for p in options.kernels)]


def run_suite(builder: Builder, cases: list[Case], level: str, rounds: int) -> list[Result]:
    """Builds on all cores, and only then measures, on one."""
    title, total = f"{cases[0].suite} at -{level}", len(cases)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        built = pool.map(lambda case: builder.build(case, level, LEVELS[level]), cases)
        programs = list(progress(f"Building {title}", built, total))
    results = [measure(p, rounds) for p in progress(f"Measuring {title}", programs, total)]
    slower = [result for result in results if (result.ratio(PLUGIN) or 1) < SLOWER]
    for result in progress("Measuring again", slower, len(slower)) if slower else ():
        remeasure(result, rounds)
    return results


def time_compilation(builder: Builder, results: list[Result], level: str) -> None:
    timed = [c for c in builder.contenders if c.name in (BASE, PLUGIN, "clang", "polly")]
    files = {r.program.case.name: r.program.case for r in results if not r.program.problems}
    seconds = {contender.name: 0.0 for contender in timed}
    for case in progress("Timing compilation", files.values(), len(files)):
        samples = [[builder.compile_seconds(case, contender, LEVELS[level]) for contender in timed]
                   for _ in range(COMPILE_ROUNDS)]
        for contender, own in zip(timed, zip(*samples)):
            seconds[contender.name] += min(own)
    tables.print_compile_time(f"Compile time of {len(files)} nest kernels at -{level}", seconds)


def bench(options: argparse.Namespace) -> int:
    cases = select(options)
    suites = list(dict.fromkeys(case.suite for case in cases))
    field = contenders.find(options.cc, options.plugin, options.plugin_args, options.clang,
                            [peer for peer in options.peers if peer != "none"], options.extra)
    names = [contender.name for contender in field]
    builder = Builder(options.build.resolve(), field, options.tsvc if "tsvc" in suites else None)
    for contender in field:
        print(f"{contender.name + ':':10}{' '.join((contender.version, *contender.command[1:]))}")
    print(tables.LEGEND, flush=True)

    failures = 0
    for level in options.levels:
        for suite in suites:
            chosen = [case for case in cases if case.suite == suite]
            results = run_suite(builder, chosen, level, options.rounds)
            tables.print_suite(f"{suite}, {' '.join(LEVELS[level])}", results, names)
            for result in results:
                failures += PLUGIN in result.problems
                for name, problem in result.problems.items():
                    kind = "FAIL" if name == PLUGIN else "note"
                    print(f"{kind}: {result.program.case.label} by {name}: {problem}")
            if suite == "nests" and (options.compile_time or {"clang", "polly"} <= set(names)):
                time_compilation(builder, results, level)
            sys.stdout.flush()
    total = len(cases) * len(options.levels)
    print(f"\nWith the plugin, {total - failures} of {total} results are bit-identical.")
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(bench(parse_arguments()))
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
