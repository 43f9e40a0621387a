"""Hunts for miscompiles with generated loop kernels.  See docs/fuzzing.md."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from random import Random

import catalog
import harness
from dialects import DIALECTS
from harness import Kernel
from judge import HERE, NOT_OUR_FAULT, Finding, Judge, Unusable, Verdict, build_driver

ROOT = HERE.parent.parent
SAVED_PER_KIND = 20
# Batches take turns.  The number shares no factor with that of the flag sets.
TURNS = ["c", "c++", "c", "fortran", "c", "openmp", "c", "c++", "c", "fortran", "fast-math"]
# The transformations that only a rewrite of the nest gives.
REWRITES = {"recompute", "split-nodes", "forward", "reroll", "pack"}


@dataclass
class Tally:
    failures: list[tuple[Finding, Kernel, Judge]] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    fired: Counter[str] = field(default_factory=Counter)
    shapes: dict[str, bool] = field(default_factory=dict)  # whether one was ever transformed

    def add(self, other: "Tally") -> None:
        self.failures += other.failures
        self.counts.update(other.counts)
        self.fired.update(other.fired)
        self.shapes |= {s: done or self.shapes.get(s, False) for s, done in other.shapes.items()}


def transformations() -> list[str]:
    table = (ROOT / "include/loopopt/transforms.def").read_text(encoding="utf-8")
    return re.findall(r'^TRANSFORM\(\w+, "([^"]+)"', table, flags=re.MULTILINE)


def runnable_levels(compiler: str) -> list[list[str]]:
    macros = subprocess.run([compiler, "-march=native", "-dM", "-E", "-xc", os.devnull],
                            capture_output=True, text=True, check=False).stdout
    levels = [("-O3 -march=x86-64-v3", "__AVX2__"), ("-O2", ""), ("-O3", ""),
              ("-O2 -march=x86-64-v3", "__AVX2__"), ("-O2 +no-dispatch", "__SSE2__"),
              ("-O2 -march=x86-64-v2 +no-dispatch", "__SSE4_2__"),
              ("-O2 +dispatch=avx2,avx512", "__SSE2__"), ("-O2 -march=x86-64-v4", "__AVX512VL__")]
    return [flags.split() for flags, needed in levels if needed in macros]


def choose_flags(batch: int, random: Random, levels: list[list[str]]) -> list[str]:
    flags = levels[batch // 2 % len(levels)] + ["+no-restructure-heuristics"] * (batch % 2 == 0)
    for extra, share in (("-g -fcompare-debug", 0.08), ("-fno-math-errno", 0.35), ("-Wall", 0.4),
                         ("-fwrapv", 0.08), ("+count-versions", 0.75)):
        flags += extra.split() if random.random() < share else []
    if random.random() < 0.25:  # lets the plans through that usually come second
        flags += [f"+no-{name}" for name in random.choice(
            [["interchange", "jam", "tile"], random.sample(transformations(), 2)])]
    return flags


def try_kernels(judge: Judge, directory: Path, kernels: list[Kernel]) -> Tally:
    """Halves the batch until each kernel that stops the compiler is alone."""
    tally = Tally()
    harness.write(directory, kernels, judge.dialect)
    crash, warned = judge.build_candidate(directory)
    if crash and len(kernels) > 1:
        for half in (kernels[:len(kernels) // 2], kernels[len(kernels) // 2:]):
            tally.add(try_kernels(judge, directory, half))
        if any(finding.kind == crash.kind for finding, _, _ in tally.failures):
            return tally
        crash = replace(crash, text=f"only in a file with up to {kernels[-1].name}: {crash.text}")
    if crash:
        tally.failures.append((replace(crash, kernel=kernels[0].name), kernels[0], judge))
        tally.counts["kernels"] += len(kernels) == 1
        return tally
    verdict = judge.judge(directory, warned)
    tally.counts.update(verdict.counts, kernels=len(kernels))
    for kernel in kernels:
        applied = verdict.applied.get(kernel.name, set())
        tally.fired.update(applied)
        tally.counts["transformed"] += bool(applied)
        tally.counts["composed"] += len(applied & REWRITES) > 1
        tally.shapes[kernel.shape] = tally.shapes.get(kernel.shape, False) or bool(applied)
        firsts = {f.kind: f for f in reversed(verdict.findings) if f.kernel in (kernel.name, "")}
        tally.failures += [(finding, kernel, judge) for finding in firsts.values()]
    return tally


def try_batch(options: argparse.Namespace, judge: Judge, levels: list[list[str]],
              batch: int) -> Tally:
    chosen = choose_flags(batch, Random(f"flags {options.seed}/{batch}"), levels)
    flags = (options.flags or chosen) + options.add
    numbers = range(options.kernels)[batch * options.batch:(batch + 1) * options.batch]
    directory = judge.driver.parent / f"batch{batch}"
    name = options.dialect or TURNS[batch % len(TURNS)]
    judge = replace(judge, flags=[f for f in flags if f not in options.drop],
                    dialect=DIALECTS[name])
    kernels = [kernel for n in numbers
               if (kernel := harness.generate(options.seed, n, options.shapes, judge.dialect))]
    tally = try_kernels(judge, directory, kernels)
    tally.counts.update({f"kernels in {name}": tally.counts["kernels"],
                         f"transformed in {name}": tally.counts["transformed"]})
    shutil.rmtree(directory)
    return tally


def replay_command(judge: Judge, case: Path, number: int | None) -> list[str]:
    name = next(name for name, dialect in DIALECTS.items() if dialect == judge.dialect)
    return [sys.executable, str(HERE / "fuzz.py"), "--replay", str(case), "--cc", judge.compiler,
            *(["--plugin", str(judge.plugin)] if judge.plugin else ["--no-plugin"]),
            f"--flags={shlex.join(judge.flags)}", f"--dialect={name}",
            *(["--input", str(number)] if number is not None else [])]


def save(judge: Judge, directory: Path, finding: Finding, kernel: Kernel) -> str:
    harness.write(directory, [kernel], judge.dialect)
    command = shlex.join(replay_command(judge, directory, finding.input))
    (directory / "reproduce.sh").write_text(
        f'# {finding.kind}: {finding.text}\n{command} "$@"\n', encoding="utf-8")
    return f"sh {shlex.quote(str(directory / 'reproduce.sh'))}"


def summarise(tally: Tally, with_plugin: bool) -> None:
    counts = tally.counts
    print(f"{counts['kernels']} kernels ran on {counts['run']} inputs: {counts['overlapping']} "
          f"overlapping, {counts['protected']} with protected pages, {counts['bound-aliased']} "
          f"with the bound in an array; {counts['discarded']} more were invalid")
    if with_plugin:
        print(f"transformed: {counts['transformed']} "
              f"({counts['transformed'] / max(counts['kernels'], 1):.0%}), "
              f"at least {counts['composed']} by two rewrites")
        print(" ", ", ".join(f"{name} {counts[f'transformed in {name}']} of {total}"
                             for name in DIALECTS if (total := counts[f"kernels in {name}"])))
        for name in transformations():
            print(f"  {name:16} {tally.fired[name]:6}")
        print("shapes never transformed:",
              " ".join(sorted(s for s, done in tally.shapes.items() if not done)) or "none")
        print(f"run-time tests: {counts['new-nest-taken']} took the new nest, "
              f"{counts['original-taken']} the original")
        print(f"exception flags of the source: lost only with the plugin in {counts['flag-lost']} "
              f"runs, only without it in {counts['flag-kept']}")
    kinds = Counter(finding.kind for finding, _, _ in tally.failures)
    print("findings:", ", ".join(f"{n} {kind}" for kind, n in kinds.most_common()) or "none")
    print(f"CPU time: {sum(os.times()[:4]):.0f} s")


def hunt(options: argparse.Namespace, judge: Judge) -> bool:
    work = judge.driver.parent
    harness.write(work, [], judge.dialect)
    flags = [f for f in (options.flags or ["-O2", "+count-versions"]) + options.add
             if f not in options.drop]
    if crash := replace(judge, flags=flags).build_candidate(work)[0]:
        raise Unusable(f"an empty file does not compile: {crash.text}")
    levels = runnable_levels(judge.compiler)
    total, saved = Tally(), Counter[str]()
    with ProcessPoolExecutor(options.jobs) as pool:
        batches = range(-(-options.kernels // options.batch))
        for tally in pool.map(partial(try_batch, options, judge, levels), batches):
            total.add(tally)
            for finding, kernel, its_judge in tally.failures:
                saved[finding.kind] += 1
                print(f"{finding.kind}: {kernel.name} ({kernel.shape}): {finding.text}", flush=True)
                if saved[finding.kind] <= SAVED_PER_KIND:
                    place = options.out.resolve() / f"{finding.kind}-{options.seed}-{kernel.name}"
                    print("  " + save(its_judge, place, finding, kernel), flush=True)
            if sys.stderr.isatty():
                print(f"{total.counts['kernels']}/{options.kernels}", end="\r", file=sys.stderr)
            if options.stop_early and any(kind not in NOT_OUR_FAULT for kind in saved):
                pool.shutdown(cancel_futures=True)
                break
    summarise(total, bool(judge.plugin))
    if judge.plugin and not saved and not total.counts["transformed"]:
        raise Unusable("no kernel was transformed")
    return all(kind in NOT_OUR_FAULT for kind in saved)


def replay(judge: Judge, case: Path) -> Verdict:
    for name in {"kernels.c", "harness.c", judge.dialect.file}:
        shutil.copy(case / name, judge.driver.parent)
    crash, warned = judge.build_candidate(judge.driver.parent)
    return Verdict([crash]) if crash else judge.judge(judge.driver.parent, warned)


def signature(finding: Finding) -> str:
    """What must stay the same while a case is reduced."""
    return f"{finding.kind}: {finding.text if finding.input is None else ''}"


def reduce(options: argparse.Namespace, judge: Judge, finding: Finding) -> None:
    """Shrinks a copy of the kernel; the harness stays, and so pins the kernel's parameters."""
    place = options.replay.resolve() / "reduced"
    place.mkdir(exist_ok=True)
    shutil.copy(options.replay / judge.dialect.file, place)
    command = replay_command(judge, Path("."), finding.input)
    script = place / "interesting.sh"
    script.write_text(
        f"#!/bin/sh\ncp -n {shlex.quote(str(place.parent))}/*.c .\n"
        f"{shlex.join([*command, '--driver', str(judge.driver)])} | "
        f"grep -qF {shlex.quote(signature(finding))}\n", encoding="utf-8")
    script.chmod(0o755)
    subprocess.run(["cvise", "--n", str(options.jobs), "--tidy", str(script),
                    judge.dialect.file], cwd=place, check=True)
    print(f"reduced: {place / judge.dialect.file}")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--cc", default="gcc", help="the compiler")
    add("--plugin", type=Path, default=ROOT / "loopopt.so", help="default: ./loopopt.so")
    add("--no-plugin", action="store_true", help="compare GCC with its own -O0")
    add("--seed", type=int, default=1)
    add("--kernels", type=positive, default=2000, help="how many (default: %(default)s)")
    add("--shapes", default="", metavar="REGEX", help="only the shapes whose FILE/NAME has it")
    add("--dialect", choices=DIALECTS, help="default: each in turn")
    add("--inputs", type=positive, default=24, help="for each kernel (default: %(default)s)")
    add("--batch", type=positive, default=40, help="kernels in a file (default: %(default)s)")
    add("--jobs", type=positive, default=os.cpu_count())
    add("--flags", type=shlex.split, help="replace the flag sets; +KEY is a plugin argument")
    add("--add", type=shlex.split, default=[], help="flags to add to every set")
    add("--drop", type=shlex.split, default=[], help="flags to take out of every set")
    add("--always-baseline", action="store_true", help="build every kernel without the plugin too")
    add("--stop-early", action="store_true", help="stop after the first batch with a failure")
    add("--out", type=Path, default=ROOT / "build/fuzz", help="where failures are saved")
    add("--replay", type=Path, metavar="DIR", help="run a saved failure again")
    add("--input", type=int, help="run only this input")
    add("--reduce", action="store_true", help="with --replay: shrink the kernel with cvise")
    add("--driver", type=Path, help="a driver.o that is already built")
    options = parser.parse_args()
    if options.reduce and not options.replay:
        parser.error("--reduce needs --replay")
    try:
        if not catalog.shapes(options.shapes):
            parser.error("--shapes matches no shape")
    except re.error as error:
        parser.error(f"--shapes: {error}")
    return options


def start(options: argparse.Namespace, work: Path) -> bool:
    compiler = shutil.which(options.cc)
    if not compiler:
        raise Unusable(f"the compiler {options.cc} was not found")
    inputs = (range(options.inputs) if options.input is None
              else range(options.input, options.input + 1))
    plugin = None if options.no_plugin else options.plugin.resolve()
    flags = [f for f in (options.flags or ["-O2"]) + options.add if f not in options.drop]
    judge = Judge(os.path.abspath(compiler), plugin, flags, work / "driver.o", inputs,
                  options.always_baseline, DIALECTS[options.dialect or "c"])
    if options.driver:
        shutil.copy(options.driver, judge.driver)
    else:
        build_driver(judge.compiler, work)
    if not options.replay:
        return hunt(options, judge)
    findings = replay(judge, options.replay).findings
    print("\n".join(f"{f.kind}: {f.text}" for f in findings) or "no difference")
    if findings and options.reduce:
        reduce(options, judge, findings[0])
    return not findings


def main() -> int:
    options = parse_options()
    try:
        with tempfile.TemporaryDirectory(prefix="loopopt-fuzz-") as work:
            return 0 if start(options, Path(work)) else 1
    except (Unusable, OSError, subprocess.CalledProcessError) as error:
        print(f"fuzz: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
