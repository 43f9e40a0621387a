"""Runs the test suites of real libraries, each built by its own makefiles with the plugin.

Only the library gets the flags and the plugin; its test drivers are built without optimization.
Some suites have tolerances that GCC alone misses, so a check that complains is repeated on a build
without the plugin, and only a new complaint is a failure.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .catalog import LEVELS
from .commands import AppsError, run
from .sources import Sources
from .toolchain import Toolchain

CHECK_SECONDS = 3600
# GCC 12 fuses complex products in spite of -ffp-contract=off, and loopopt's kernels do not.
FUSED, UNFUSED = r"\bvfm(addsub|subadd)", "-mno-fma -mno-fma4 -mno-avx512f"


@dataclass(frozen=True)
class Suite:
    package: str
    build: str  # a shell command, which finds the options in $FLAGS
    libraries: str  # a pattern for what that makes
    checks: dict[str, str]  # shell commands
    success: str  # a regular expression for a line of their output that tells of a test passed
    complaint: str  # and for one that tells of a test failed


def lapack_check(precision: str, letter: str) -> str:
    return f"""ulimit -s hard
        for part in BLAS/TESTING TESTING/MATGEN TESTING; do
          make -s -C $part FC="$FC" FFLAGS='-O0 -frecursive' {precision} >/dev/null; done
        cd BLAS/TESTING; ./xblat1{letter}
        for level in 2 3; do ./xblat"$level"{letter} < {letter}blat$level.in; done
        cat {letter}blat[23].out ../../TESTING/{letter}*.out"""


CONFIGURE = 'sh ./configure --disable-dependency-tracking --disable-shared CFLAGS="$FLAGS"'
SUITES = {
    "lapack": Suite(
        "lapack",
        'cp make.inc.example make.inc; for part in BLAS/SRC SRC; do '
        'make -C $part FC="$FC" FFLAGS="$FLAGS -frecursive"; done', "lib*.a",
        {precision: lapack_check(precision, letter) for precision, letter
         in dict(single="s", double="d", complex="c", complex16="z").items()},
        r"passed the threshold|PASS", r"failed to pass|FAIL|FATAL|SUSPECT|\*\*\*"),
    # Debian's package has the makefile of the manual, but not its text.
    "gsl": Suite("gsl", f"{CONFIGURE}; echo 'all check:' > doc/Makefile; make",
                 "**/.libs/libgsl*.a", {"check": "make -k check CFLAGS=-O0 VERBOSE=yes"},
                 r"^PASS:", r"^(FAIL|ERROR):"),
    # The tests of its interface are left out: they cannot pass as root, and code little sound.
    "flac": Suite(
        "flac",
        f"{CONFIGURE} --disable-asm-optimizations --disable-sse --disable-avx --disable-ogg "
        "--disable-cpplibs --disable-thorough-tests --disable-doxygen-docs --disable-examples; "
        "make check -C src; make -C test common.sh", "src/libFLAC/.libs/libFLAC.a",
        {name: f"cd test; FLAC__TEST_LEVEL=0 ./test_{name}.sh"
         for name in ("flac", "replaygain", "seeking", "streams", "compression")},
        r"OK|PASSED|^[Cc]ompression level", r"^ERROR"),
}


@dataclass(frozen=True)
class Outcome:
    passes: int
    complaints: frozenset[str]


def outcome_of(suite: Suite, printed: str, status: int) -> Outcome:
    lines = [line.strip() for line in printed.splitlines()]
    passes = sum(bool(re.search(suite.success, line)) for line in lines)
    complaints = {line for line in lines if re.search(suite.complaint, line)}
    if status:
        complaints.add(f"exit status {status}")
    return Outcome(passes, frozenset(complaints))


def problem_with(ours: Outcome, plain: Outcome) -> str:
    """What is wrong with the outcome under the plugin, or nothing."""
    if new := ours.complaints - plain.complaints:
        return min(new)
    if ours.passes < plain.passes:
        return f"{ours.passes} tests pass, and {plain.passes} without the plugin"
    return "" if ours.passes else "no test passes, with or without the plugin"


class Tree:
    """A copy of the source, built with one set of flags."""

    def __init__(self, suite: Suite, source: Path, path: Path, environment: dict[str, str]) -> None:
        self.suite, self.path, self.environment = suite, path, {**os.environ, **environment}
        shutil.copytree(source, path, symlinks=True)
        if self._shell("build", suite.build)[1]:
            raise AppsError(f"the build fails: see {path}/build.log")

    def _shell(self, name: str, command: str) -> tuple[str, int]:
        log = self.path / f"{name}.log"
        with open(log, "w") as output:
            status = subprocess.call(["timeout", str(CHECK_SECONDS), "bash", "-ec", command],
                                     cwd=self.path, env=self.environment, stdin=subprocess.DEVNULL,
                                     stdout=output, stderr=subprocess.STDOUT)
        return log.read_text(errors="replace"), status

    def check(self, name: str) -> Outcome:
        return outcome_of(self.suite, *self._shell(name, self.suite.checks[name]))

    def kernels(self) -> int:
        symbols = run(["nm", *self.path.glob(self.suite.libraries)])
        return len(set(re.findall(r"\S+\.loopopt\.\d+$", symbols, re.MULTILINE)))

    def fuses(self) -> bool:
        return bool(re.search(FUSED, run(["objdump", "-d", *self.path.glob(self.suite.libraries)])))


def try_suite(suite: Suite, source: Path, place: Path, environment: dict[str, str],
              loading: list[str]) -> list[str]:
    """Prints a summary and returns the problems. The trees stay if there are any."""
    def built(name: str, *flags: str) -> Tree:
        return Tree(suite, source, place / name,
                    {**environment, "FLAGS": " ".join([environment["FLAGS"], *flags])})

    tree = built("with", *loading)
    outcomes = {name: tree.check(name) for name in suite.checks}
    doubtful = [name for name, ours in outcomes.items() if ours.complaints or not ours.passes]
    problems = [] if (kernels := tree.kernels()) else ["the plugin restructured nothing"]
    if doubtful:
        plain = built("without")
        theirs = {name: plain.check(name) for name in doubtful}
        found = {name: problem_with(outcomes[name], theirs[name]) for name in doubtful}
        unsteady = [name for name in doubtful if found[name] and theirs[name].complaints]
        if unsteady and plain.fuses():
            print(f"{place.name:14}repeating {', '.join(unsteady)} with {UNFUSED}", flush=True)
            tree = built("unfused-with", UNFUSED, *loading)
            plain = built("unfused-without", UNFUSED)
            found |= {name: problem_with(tree.check(name), plain.check(name)) for name in unsteady}
        problems += [f"{name}: {problem}" for name, problem in found.items() if problem]
    print(f"{place.name:14}{kernels:6} kernels, "
          f"{sum(ours.passes for ours in outcomes.values())} groups of tests pass, "
          f"{sum(len(ours.complaints) for ours in outcomes.values())} complaints", flush=True)
    if not problems:
        shutil.rmtree(place)
    return [f"{os.path.relpath(place)}: {problem}" for problem in problems]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m testsuite.apps.own_tests",
                                     description=__doc__)
    add = parser.add_argument
    add("work", type=Path, help="emptied first; keeps the files of failures")
    add("--suites", nargs="+", choices=list(SUITES), default=list(SUITES))
    add("--levels", nargs="+", choices=["O2", "O3"], default=["O2", "O3"])
    add("--plugin", type=Path, default=Path("loopopt.so"))
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    add("--cc", default="gcc")
    add("--cxx", default="g++")
    add("--fc", default="gfortran")
    add("--sources", type=Path, default=Path("build/apps/sources"))
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    work = options.work.resolve()
    shutil.rmtree(work, ignore_errors=True)
    tools = Toolchain(options.cc, options.cxx, options.fc)
    loading = tools.loading(options.plugin, ["verify=strict"], work)
    sources = Sources(options.sources.resolve(), [])
    trees = {name: sources.configured(f"{name}-as-shipped", SUITES[name].package, "")
             for name in options.suites}
    runs = [(name, level) for name in trees for level in dict.fromkeys(options.levels)]
    common = {"CC": options.cc, "CXX": options.cxx, "FC": options.fc,
              "MAKEFLAGS": f"-j{max(1, options.jobs // len(runs))}"}
    with ThreadPoolExecutor(options.jobs) as pool:
        jobs = [pool.submit(try_suite, SUITES[name], trees[name], work / f"{name}-{level}",
                            {**common, "FLAGS": f"{LEVELS[level]} -ffp-contract=off"}, loading)
                for name, level in runs]
    failed = [problems for job in jobs if (problems := job.result())]
    for problems in failed:
        print(*(f"FAIL: {problem}" for problem in problems), sep="\n")
    print(f"{len(runs) - len(failed)} passed, {len(failed)} failed")
    return int(bool(failed))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except AppsError as error:
        sys.exit(f"own tests: {error}")
