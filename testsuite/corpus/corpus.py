"""Check that outside programs which work without the plugin work with it.  Run by `make corpus`."""
from __future__ import annotations

import argparse
import os
import random
import re
import shutil
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from fnmatch import fnmatch
from pathlib import Path

from programs import SUITES, Inputs, Program
from trial import Result, Trials
from variants import BASIC, EXTRA, Variant

ROOT = Path(__file__).resolve().parents[2]
CHANGES = ["preheaders", "constants", "branches_folded", "dead_removed", "hoisted", "reused",
           "reciprocals", "restructured"]
TRANSFORMS = re.findall(r'^TRANSFORM\(\w+, "([^"]+)"',
                        (ROOT / "include/loopopt/transforms.def").read_text(), re.MULTILINE)
COUNTERS = ["functions", "loops", "irreducible", "mismatches", "analysed", *CHANGES, *TRANSFORMS,
            "plans_rejected"]
VERDICTS = ["passed", "failed", "skipped", "untouched"]
SETS = {"basic": BASIC, "extra": EXTRA, "all": BASIC + EXTRA,
        **{variant.name: [variant] for variant in BASIC + EXTRA}}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gcc_source", type=Path)
    parser.add_argument("work", type=Path, help="emptied first; keeps the files of failures")
    parser.add_argument("--suites", nargs="+", choices=list(SUITES), default=list(SUITES))
    parser.add_argument("--sets", nargs="+", choices=list(SETS), default=["basic"])
    parser.add_argument("--sample", type=int, help="at most this many programs of each suite")
    parser.add_argument("--only", default="*", help="a glob for the names of programs")
    parser.add_argument("--seed", type=int, default=1, help="for the sample; Csmith's first")
    parser.add_argument("--csmith", type=int, default=50, help="how many programs to generate")
    parser.add_argument("--acted", nargs="+", choices=["any", *COUNTERS], default=[],
                        help="run extra sets only where one of these counters is not zero")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    return parser.parse_args()


def choose_programs(arguments: argparse.Namespace) -> list[tuple[str, Program]]:
    inputs = Inputs(arguments.gcc_source.resolve(), arguments.work,
                    range(arguments.seed, arguments.seed + arguments.csmith))
    chosen = []
    for suite in dict.fromkeys(arguments.suites):
        programs = [p for p in SUITES[suite](inputs) if fnmatch(p.name, arguments.only)]
        if arguments.sample is not None and arguments.sample < len(programs):
            programs = random.Random(arguments.seed).sample(programs, arguments.sample)
        chosen += [(suite, program) for program in programs]
    return chosen


def try_program(program: Program, directory: Path, variants: list[Variant],
                acted: list[str]) -> dict[str, Result]:
    trials = Trials(program, directory)
    variants = [variant for variant in variants if variant.suits(program)]
    untouched = False
    if acted and any(variant in EXTRA for variant in variants):
        counters = trials.probe()
        names = CHANGES if "any" in acted else acted
        untouched = counters is not None and not any(counters[name] for name in names)
    results = {variant.name: Result("untouched") if untouched and variant in EXTRA
               else trials.run(variant) for variant in variants}
    if all(result.verdict != "failed" for result in results.values()):
        shutil.rmtree(directory)
    return results


def print_table(title: str, columns: list[str], rows: dict[str, Counter[str]]) -> None:
    print(f"\n{title:20}" + "".join(f"{column:>10}" for column in columns))
    for name, row in rows.items():
        print(f"{name:20}" + "".join(f"{row[column]:>10}" for column in columns))


def main() -> int:
    arguments = parse_arguments()
    arguments.work = work = arguments.work.resolve()
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    variants = list(dict.fromkeys(variant for name in arguments.sets for variant in SETS[name]))
    programs = choose_programs(arguments)

    by_suite: dict[str, Counter[str]] = {suite: Counter() for suite, _ in programs}
    by_set: dict[str, Counter[str]] = {variant.name: Counter() for variant in variants}
    actions: dict[str, Counter[str]] = defaultdict(Counter, {name: Counter() for name in COUNTERS})
    pool = ThreadPoolExecutor(arguments.jobs)
    try:
        pending = {}
        for number, (suite, program) in enumerate(programs):
            directory = work / suite / f"{number}-{program.name}"
            job = pool.submit(try_program, program, directory, variants, arguments.acted)
            pending[job] = suite, directory
        for done, job in enumerate(as_completed(pending), 1):
            suite, directory = pending[job]
            for name, result in job.result().items():
                by_suite[suite][result.verdict] += 1
                by_set[name][result.verdict] += 1
                for counter, count in result.counters.items():
                    actions[counter][name] += count
                if result.verdict == "failed":
                    print(f"FAIL: {os.path.relpath(directory / name)}: {result.problem}",
                          flush=True)
            if sys.stderr.isatty() or done % 200 == 0:
                print(f"{done}/{len(programs)} programs", file=sys.stderr, flush=True,
                      end="\r" if sys.stderr.isatty() else "\n")
    finally:
        pool.shutdown(cancel_futures=True)

    print_table("suite", VERDICTS, by_suite)
    print_table("set", VERDICTS, by_set)
    print_table("what the plugin did", list(by_set), actions)
    # Skips alone mean a broken compiler or a missing library, not a clean result.
    idle = [name for name, row in {**by_suite, **by_set}.items()
            if row["skipped"] and not row["passed"] and not row["failed"]]
    if idle:
        print(f"\nnothing worked even without the plugin in: {', '.join(idle)}")
    reported = bool(+actions["functions"])
    if not reported:
        print("\nthe plugin reported no function")
    total: Counter[str] = sum(by_set.values(), Counter())
    print(f"\n{total['passed']} passed, {total['failed']} failed")
    return int(bool(total["failed"] or idle or not reported))


if __name__ == "__main__":
    sys.exit(main())
