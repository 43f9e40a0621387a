"""Measures whole programs from Debian's source packages, built with and without loopopt."""

import argparse
import os
import shlex
import sys
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

from . import tables
from .build import Builder
from .catalog import APPS, LEVELS
from .commands import AppsError
from .functions import why_no_perf
from .results import Result, evaluate
from .sources import Sources, version
from .toolchain import Toolchain


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m testsuite.apps", description=__doc__)
    add = parser.add_argument
    add("--apps", nargs="+", choices=list(APPS), default=list(APPS))
    add("--levels", nargs="+", choices=list(LEVELS), default=list(LEVELS))
    add("--flags", default="", help="added to both builds, as in --flags=-ffp-contract=off")
    add("--plugin", type=Path, default=Path("loopopt.so"))
    add("--plugin-args", nargs="+", default=[], metavar="KEY[=VALUE]")
    add("--rounds", type=int, default=4, help="of ten steps each (default: 4)")
    add("--build-only", action="store_true", help="give only compile time and code size")
    add("--instructions", type=int, default=0, metavar="FILES",
        help="count the compiler's with Valgrind, for so many files of each program")
    add("--no-perf", action="store_true", help="leave out the functions")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="compilers at a time")
    add("--cc", default="gcc")
    add("--cxx", default="g++")
    add("--fc", default="gfortran")
    add("--build", type=Path, default=Path("build/apps"), help="where sources and builds are kept")
    options = parser.parse_args()
    if options.rounds < 1 or options.jobs < 1:
        parser.error("--rounds and --jobs must be at least 1")
    if options.instructions < 0:
        parser.error("--instructions must not be negative")
    return options


def build_all(options: argparse.Namespace, pool: Executor) -> tables.Results:
    """Levels that give a program the same flags share one result."""
    root = options.build.resolve()
    tools = Toolchain(options.cc, options.cxx, options.fc)
    loading = tools.loading(options.plugin, options.plugin_args, root)
    sources = Sources(root / "sources",
                      [f"CC={options.cc}", f"CXX={options.cxx}", f"FC={options.fc}"])
    print(" ".join([tools.version, f"with {options.plugin}", *options.plugin_args]))
    results = {}
    for app in map(APPS.__getitem__, dict.fromkeys(options.apps)):
        builder = Builder(app, sources.tree(app), root / "programs", tools, pool)
        print(f"{app.name:12}{app.package + ' ' + version(builder.tree):32}"
              f"{len(builder.files):4} files, own flags {app.own}", flush=True)
        shared: dict[str, Result] = {}
        for level in options.levels:
            if (optimization := app.optimization(level)) not in shared:
                flags = optimization.split() + shlex.split(options.flags)
                result = Result(builder.build(flags, []), None, tools.promises_same_bits(flags))
                try:
                    result.plugin = builder.build(flags, loading)
                    if most := options.instructions:
                        result.instructions = (builder.count_instructions(flags, loading, most)
                                               / builder.count_instructions(flags, [], most))
                except AppsError as error:
                    result.problem = str(error)
                shared[optimization] = result
            results[level, app.name] = shared[optimization]
    return results


def apps(options: argparse.Namespace) -> int:
    with ThreadPoolExecutor(options.jobs) as pool:
        built = build_all(options, pool)
    perf = not options.no_perf and not options.build_only
    if perf and (reason := why_no_perf()):
        print(f"Leaving out the functions. {reason}")
        perf = False
    print(f"\n{tables.LEGEND}")

    results: tables.Results = {}
    for level in dict.fromkeys(options.levels):
        tables.print_heading(f"{LEVELS[level] or 'Own flags'} {options.flags}".strip())
        rows = {name: result for (its_level, name), result in built.items() if its_level == level}
        for name, result in rows.items():
            if not options.build_only and not result.ratio and not result.problem:
                evaluate(result, options.rounds, perf)
            tables.print_result(name, result)
            results[level, name] = result
        tables.print_totals(list(rows.values()))
        tables.print_instructions(rows)
        tables.print_functions(rows)
    if not options.build_only:
        tables.print_summary(results, perf)
    failures = [f"FAIL: {name} at {level}: {result.failure}"
                for (level, name), result in results.items() if result.failure]
    print("", *failures, f"{len(results) - len(failures)} passed, {len(failures)} failed", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(apps(parse_arguments()))
    except AppsError as error:
        print(f"apps: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
