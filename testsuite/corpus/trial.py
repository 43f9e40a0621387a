"""Building and running one program with the plugin, and deciding whom to blame if that fails."""
from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from programs import Program
from variants import FORCED, WIDE, Variant

# Limits are on processor time, so a busy machine changes no verdict.
COMPILE_SECONDS = 600
RUN_SECONDS = 60
REFERENCE_SECONDS = 4  # for generated programs, some of which never end

# The warnings that optimization can cause.  Those of the front end would only cost a second build.
WARNINGS = ["-Wuninitialized", "-Wmaybe-uninitialized", "-Warray-bounds", "-Wstrict-overflow=1"]
C_OPTIONS = ["-std=gnu17", "-Wno-implicit", "-Wno-builtin-declaration-mismatch", "-Wno-overflow",
             "-Wno-int-conversion", "-Wno-incompatible-pointer-types", "-Wno-psabi", "-Wrestrict",
             "-Wnonnull", "-Wformat-overflow"]
if int(os.environ["GCC_MAJOR"]) >= 14:
    C_OPTIONS.append("-Wno-return-mismatch")


@dataclass
class Attempt:
    """One build and its run."""

    built: bool = False
    succeeded: bool = False
    warnings: set[str] = field(default_factory=set)
    output: str = ""
    log: str = ""


@dataclass
class Result:
    verdict: str  # passed, failed, or skipped because it fails without the plugin too
    counters: Counter[str] = field(default_factory=Counter)
    problem: str = ""


def execute(command: list[str], directory: Path, seconds: int) -> tuple[int, str, str]:
    limited = ["prlimit", f"--cpu={seconds}", "--core=0", "timeout", str(seconds * 10), *command]
    done = subprocess.run(
        limited, cwd=directory, stdin=subprocess.DEVNULL, capture_output=True, encoding="latin-1",
        env={**os.environ, "LC_ALL": "C", "ASAN_OPTIONS": "detect_leaks=0"})
    return done.returncode, done.stdout, done.stderr


def identity(place: str, text: str, option: str) -> str:
    """A warning's place and option, since its text may hold numbers and names that vary.  GCC tells
    of an unset variable at just one of its uses, so that warning goes by the variable instead."""
    if option == " [-Wmaybe-uninitialized]":
        return f"{place.split(':')[0]} {text}{option}"
    return f"{place}{option or ' ' + text}"


def warnings_in(diagnostics: str) -> set[str]:
    found = re.findall(r"^(.*?): [Ww]arning: (.*?)( \[-W[^]]*\])?$", diagnostics, re.MULTILINE)
    return {identity(*warning) for warning in found
            if not re.search(r"\.o\b|\bld(:|$)|\(\.text", warning[0])}


def counters_in(reports: Path) -> Counter[str]:
    """What the plugin did, from a directory of its JSON reports."""
    counters: Counter[str] = Counter()
    for report in reports.glob("*.json"):
        for function in json.loads(report.read_bytes())["functions"]:
            counters["functions"] += 1
            counters.update(function["stats"])
            for loop in function["loops"]:
                counters["loops"] += 1
                counters["analysed"] += bool(loop.get("components"))
                counters.update(loop.get("applied", []))
    return +counters


class Trials:
    """The trials of one program.  The files of those that fail stay under `directory`."""

    def __init__(self, program: Program, directory: Path) -> None:
        self.program = program
        self.directory = directory
        self.references: dict[str, Attempt] = {}
        directory.mkdir(parents=True)
        if program.generator:
            subprocess.run([*program.generator, program.sources[0]], cwd=directory, check=True)

    def command(self, variant: Variant, options: str, reports: Path | None) -> list[str]:
        """The plugin is loaded if there is a directory for its reports."""
        command = [*variant.compiler(self.program), *options.split(), *variant.target.split(),
                   "-fchecking=2", "-ffp-contract=off", "-fdiagnostics-plain-output", *WARNINGS]
        if self.program.driver == "CC":
            command += C_OPTIONS
        if reports:
            shutil.rmtree(reports, ignore_errors=True)
            reports.mkdir(parents=True)
            command += [*variant.plugin_options(), f"-fplugin-arg-loopopt-json={reports}"]
        if variant.compare_debug:
            command.append("-fcompare-debug")
        return [*command, *self.program.options, *map(str, self.program.sources)]

    def attempt(self, variant: Variant, with_plugin: bool, seconds: int = RUN_SECONDS) -> Attempt:
        """Builds the program and, unless `seconds` is 0, runs it."""
        place = self.directory / variant.name / ("with" if with_plugin else "without")
        place.mkdir(parents=True, exist_ok=True)
        attempt = Attempt()
        for options in filter(None, [variant.training, variant.options]):
            command = self.command(variant, options, place / "reports" if with_plugin else None)
            command += ["-lm", "-o", "program"]
            status, _, diagnostics = execute(command, place, COMPILE_SECONDS)
            attempt.log += f"{shlex.join(command)}\n{diagnostics}"
            attempt.warnings |= warnings_in(diagnostics)
            attempt.built, attempt.succeeded = status == 0, False
            if not attempt.built:
                break
            if seconds or options == variant.training:
                command = ["qemu-aarch64", "./program"] if variant.cross else ["./program"]
                status, attempt.output, errors = execute(command, place, seconds or RUN_SECONDS)
                attempt.log += f"{shlex.join(command)}\n{errors}exit status {status}\n"
                attempt.succeeded = status == 0
                if not attempt.succeeded:
                    break
        (place / "log").write_text(attempt.log + attempt.output, errors="replace")
        return attempt

    def reference(self, variant: Variant) -> Attempt:
        """An unoptimized build, which serves every variant of one target."""
        if variant.target not in self.references:
            plain = Variant(f"reference-{variant.name}", "-O0", target=variant.target,
                            cross=variant.cross)
            seconds = REFERENCE_SECONDS if self.program.generator else RUN_SECONDS
            self.references[variant.target] = self.attempt(plain, False, seconds)
            shutil.rmtree(self.directory / plain.name)
        return self.references[variant.target]

    def probe(self) -> Counter[str] | None:
        """What the plugin does when most eager, or None if the program then does not compile."""
        place = self.directory / "probe"
        command = self.command(Variant("probe", WIDE, FORCED), WIDE, place / "reports")
        status, _, _ = execute([*command, "-S"], place, COMPILE_SECONDS)
        counters = counters_in(place / "reports") if status == 0 else None
        shutil.rmtree(place)
        return counters

    def judge(self, variant: Variant) -> Result:
        compares = self.program.prints_result and variant.exact
        if self.program.generator and not self.reference(variant).succeeded:
            return Result("skipped")
        ours = self.attempt(variant, True)
        counters = counters_in(self.directory / variant.name / "with/reports")
        right = ours.succeeded and not (compares and ours.output != self.reference(variant).output)
        if right and not ours.warnings:
            return Result("passed", counters)

        # Only now is GCC asked alone, and no further than the step in doubt.
        alone = replace(variant, compare_debug=variant.compare_debug and not ours.built)
        plain = self.attempt(alone, False, RUN_SECONDS if ours.built and not right else 0)
        if not plain.built or (ours.built and not ours.succeeded and not plain.succeeded):
            return Result("skipped")
        if not ours.built:
            errors = re.findall(r"error: .*", ours.log)
            return Result("failed", counters, errors[0] if errors else "does not build")
        if not ours.succeeded:
            return Result("failed", counters, ours.log.splitlines()[-1])
        if not right and plain.succeeded and ours.output != plain.output:
            return Result("failed", counters, "prints something else")
        new = ours.warnings - plain.warnings
        if unset := {warning for warning in new if warning.endswith(" [-Wuninitialized]")}:
            # A kernel hides that an earlier store is dead, and GCC would have dropped the warning
            # with that store.  It is the source's own if GCC alone gives it when it drops less.
            milder = replace(alone, options="-O2", training="")
            new -= unset & self.attempt(milder, False, 0).warnings
        if new:
            return Result("failed", counters, f"new warning: {min(new)}")
        return Result("passed" if right or plain.succeeded else "skipped", counters)

    def run(self, variant: Variant) -> Result:
        result = self.judge(variant)
        if result.verdict != "failed":
            shutil.rmtree(self.directory / variant.name, ignore_errors=True)
        return result
