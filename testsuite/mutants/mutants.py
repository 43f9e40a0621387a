"""Build the plugin with one legality condition removed at a time, and require a test to fail."""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path

import table
from table import ROOT, Mutant

COPY = ROOT / "build" / "mutants"
SOURCES = ["Makefile", "include", "plugin", "testsuite"]

# How a failure shows in the output of `make check`, the most telling first.
SYMPTOMS = {"wrong result or fault": r"^FAIL: .*: (same output|execution)$",
            "rejected by the validator": r"the validator rejected",
            "compiler error": r"^FAIL: .*: compiler status$",
            "unit test": r"^FAIL: unit/",
            "changed report": r"^FAIL: "}
NOT_TRIED = "does not build, or its test did not run"


class Broken(Exception):
    """Something other than a mutant is at fault."""


def update(path: Path, content: bytes) -> None:
    """Write only what changed, so that make rebuilds only that."""
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def files_under(root: Path) -> set[Path]:
    return {path.relative_to(root) for source in SOURCES
            for path in [root / source, *(root / source).rglob("*")] if path.is_file()}


def copy_sources() -> None:
    wanted = files_under(ROOT)
    for path in files_under(COPY) - wanted:
        (COPY / path).unlink()
    for path in wanted:
        update(COPY / path, (ROOT / path).read_bytes())


def check(cc: str, tests: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["make", "-C", COPY, f"CC={cc}", "CFLAGS=-O1", "WARNINGS=-w", "JOBS=1",
                           f"TESTS={tests}", "check"],
                          env={**os.environ, "MAKEFLAGS": ""}, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace", check=False)


def symptom_of(cc: str, mutant: Mutant, tests: str) -> str | None:
    """How the tests fail with the mutant in place, or None if they pass."""
    original = (COPY / mutant.path).read_bytes()
    update(COPY / mutant.path, mutant.apply(original.decode()).encode())
    try:
        result = check(cc, tests)
    finally:
        update(COPY / mutant.path, original)
    if result.returncode == 0:
        return None
    for symptom, pattern in SYMPTOMS.items():
        if re.search(pattern, result.stdout, re.MULTILINE):
            return symptom
    print(result.stdout, end="")
    return NOT_TRIED


def hunt(cc: str, mutants: list[Mutant], tests: str | None) -> bool:
    copy_sources()
    named = tests or " ".join(sorted({mutant.test for mutant in mutants if mutant.test}))
    if named:
        print("Building, and running the tests with no mutant", flush=True)
        if (intact := check(cc, named)).returncode != 0:
            raise Broken(f"the tests fail with no mutant:\n{intact.stdout}")
    killed: Counter[str] = Counter()
    known = survived = untried = 0
    for number, mutant in enumerate(mutants, 1):
        if not (selected := tests or mutant.test):
            known += 1
            outcome = f"known to survive: {mutant.excuse}"
        elif (symptom := symptom_of(cc, mutant, selected)) == NOT_TRIED:
            untried += 1
            outcome = f"BROKEN: {symptom}"
        elif symptom:
            killed[symptom] += 1
            outcome = f"killed by {selected} ({symptom})"
        else:
            survived += 1
            outcome = f"SURVIVED {selected}"
        print(f"[{number}/{len(mutants)}] {mutant.name}: {outcome}", flush=True)
    for symptom, count in killed.most_common():
        print(f"{count:5} {symptom}")
    print(f"{killed.total()} killed, {known} known to survive, {survived} survived unexpectedly,",
          f"{untried} broken")
    return survived == untried == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("globs", nargs="*", metavar="GLOB", help="mutants, such as 'rows.c:*'")
    parser.add_argument("--cc", default="gcc", help="the GCC to build for")
    parser.add_argument("--tests", help="run these TESTS instead of those that the table names")
    arguments = parser.parse_args()
    try:
        mutants = [mutant for mutant in table.read()
                   if any(fnmatch(mutant.name, glob) for glob in arguments.globs or ["*"])]
        if not mutants:
            raise Broken("no mutant has such a name")
        return 0 if hunt(arguments.cc, mutants, arguments.tests) else 1
    except (Broken, ValueError, OSError) as error:
        print(f"mutants: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
