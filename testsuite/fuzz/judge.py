"""Compiles and runs the kernels of one directory, and decides whose fault each difference is.

The reference is built at -O0, which is cheap.  Only kernels that differ from it are built again
with the candidate's flags and no plugin, as the baseline: what that shares is GCC's own doing.
"""

import filecmp
import json
import re
import shlex
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from dialects import Dialect

HERE = Path(__file__).resolve().parent
COMMON_FLAGS = ["-ffp-contract=off", "-I", str(HERE), "-fdiagnostics-plain-output"]
REFERENCE_FLAGS = ["-O0", "-fsanitize=signed-integer-overflow",
                   "-fsanitize-undefined-trap-on-error"]
# These keep a reduction from drifting into an invalid program.
C_ERRORS = ["-Werror=implicit", "-Werror=int-conversion", "-Werror=uninitialized",
            "-Werror=incompatible-pointer-types"]
COMPILE_SECONDS = 300
NOT_OUR_FAULT = ("gcc-differs", "gcc-crash")
PLUGIN_ARGUMENT = "-fplugin-arg-loopopt-"


class Unusable(Exception):
    """The compiler, the plugin or the generated harness does not work at all."""


@dataclass(frozen=True)
class Finding:
    kind: str
    kernel: str
    input: int | None
    text: str


@dataclass
class Verdict:
    findings: list[Finding] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    applied: dict[str, set[str]] = field(default_factory=dict)


@dataclass
class Run:
    """What the driver printed, by kernel and input."""

    differences: dict[tuple[str, int], Finding] = field(default_factory=dict)
    flags: dict[tuple[str, int], tuple[int, int, str]] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)


def execute(command: list[str], directory: Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, cwd=directory, capture_output=True, text=True,
                              errors="replace", timeout=COMPILE_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 1, "", f"error: no end in {COMPILE_SECONDS} s")


def require(command: list[str], directory: Path) -> subprocess.CompletedProcess[str]:
    result = execute(command, directory)
    if result.returncode:
        raise Unusable(f"{shlex.join(command)} failed in {directory}:\n{result.stderr}")
    return result


def warnings(diagnostics: str) -> set[tuple[str, str]]:
    """Each function that was warned about, with the warning's option."""
    found, function = set(), ""
    for line in diagnostics.splitlines():
        if match := re.search(r"In (?:lambda )?function .*?(k\d+)", line):
            function = match[1]
        elif match := re.search(r"warning: .*?(\[-W\S*\])?$", line):
            found.add((function, match[1] or match[0]))
    return found


def first_error(diagnostics: str) -> str:
    match = re.search(r"(internal compiler )?[eE]rror: .*", diagnostics)
    return match[0] if match else diagnostics.strip()


def build_driver(compiler: str, directory: Path) -> None:
    require([compiler, "-O2", "-r", "-o", "driver.o", *map(str, sorted(HERE.glob("*.c")))],
            directory)


@dataclass
class Judge:
    compiler: str
    plugin: Path | None
    flags: list[str]  # +KEY is an argument of the plugin
    driver: Path
    inputs: range
    always_baseline: bool
    dialect: Dialect

    def compile(self, directory: Path, source: str, name: str,
                with_plugin: bool, reporting: bool = True) -> subprocess.CompletedProcess[str]:
        flags = [*self.dialect.flags, *self.dialect.optimizations,
                 *(f for f in self.flags if not f.startswith("+"))]
        if with_plugin and self.plugin:
            keys = ["verify=strict", *["json=report.json"] * reporting]
            keys += [f[1:] for f in self.flags if f.startswith("+")]
            flags += [f"-fplugin={self.plugin}", *(PLUGIN_ARGUMENT + key for key in keys)]
        return execute([self.compiler, *COMMON_FLAGS, *["-fchecking=2"] * with_plugin, *flags, "-c",
                        source, "-o", f"{name}.o"], directory)

    def run(self, directory: Path, name: str) -> Run:
        sanitizers = [f for f in self.flags if f.startswith("-fsanitize=")]
        require([self.compiler, *sanitizers, "-o", name, str(self.driver), "harness.o", f"{name}.o",
                 *["reference.o"] * bool(self.dialect.reference), *self.dialect.libraries,
                 "-pthread", "-lm"], directory)
        output = require([f"./{name}", str(self.inputs.start), str(len(self.inputs))], directory)
        run = Run()
        for line in output.stdout.splitlines():
            match line.split():
                case ["count", _, counter, number]:
                    run.counts[counter] += int(number)
                case ["differ", kernel, number, kind, *text]:
                    run.differences[kernel, int(number)] = Finding(
                        kind, kernel, int(number), " ".join(text))
                case ["flags", kernel, number, wanted, raised, *text]:
                    run.flags[kernel, int(number)] = int(wanted), int(raised), " ".join(text)
        return run

    def report_changes_code(self, directory: Path) -> bool:
        """Tried only where the heuristics decide and nothing is counted, to save time.  Debug
        information would record the options."""
        if not self.plugin or {"+count-versions", "+no-restructure-heuristics", "-g"} & {
                *self.flags}:
            return False
        failed = self.compile(directory, self.dialect.file, "silent", True, False).returncode
        return bool(failed) or not filecmp.cmp(directory / "silent.o", directory / "candidate.o",
                                               shallow=False)

    def build_candidate(self, directory: Path) -> tuple[Finding | None, set[tuple[str, str]]]:
        """Returns why the kernels do not compile, if so, and the warnings."""
        result = self.compile(directory, self.dialect.file, "candidate", True)
        if not result.returncode and self.report_changes_code(directory):
            return Finding("report-changes-code", "", None, "the objects differ"), set()
        if not result.returncode:
            return None, warnings(result.stderr)
        ours = not self.compile(directory, self.dialect.file, "baseline", False).returncode
        kind = "compile-error" if ours else "gcc-crash"
        if not ours and not re.search("internal compiler error|-fcompare-debug", result.stderr):
            kind = "invalid-kernel"
        return Finding(kind, "", None, first_error(result.stderr)), set()

    def read_report(self, directory: Path, verdict: Verdict) -> None:
        report = json.loads((directory / "report.json").read_text(encoding="utf-8"))
        for function in report["functions"]:
            name = "".join(re.findall(r"k\d+", function["name"])[:1])
            verdict.applied.setdefault(name, set()).update(
                t for loop in function["loops"] for t in loop["applied"])
            if function["stats"]["plans_rejected"]:
                verdict.findings.append(Finding("plan-rejected", name, None, "by the validator"))

    def build_reference(self, directory: Path) -> None:
        command = [self.compiler, *COMMON_FLAGS, *REFERENCE_FLAGS, "-c"]
        if "-fno-math-errno" in self.flags or "-ffast-math" in self.dialect.optimizations:
            command.append("-fno-math-errno")
        if self.dialect.reference:
            require([*command, *self.dialect.flags, *self.dialect.reference, self.dialect.file,
                     "-o", "reference.o"], directory)
        require([*command, *C_ERRORS, *(() if self.dialect.reference else self.dialect.flags),
                 "harness.c"], directory)

    def judge(self, directory: Path, warned: set[tuple[str, str]]) -> Verdict:
        """Runs what build_candidate built."""
        self.build_reference(directory)
        candidate = self.run(directory, "candidate")
        verdict = Verdict(counts=candidate.counts)
        if self.plugin:
            self.read_report(directory, verdict)
        suspects = {k for k, _ in [*candidate.differences, *candidate.flags, *warned]}
        if suspects or self.always_baseline:
            self.arbitrate(directory, suspects, candidate, warned, verdict)
        return verdict

    def arbitrate(self, directory: Path, suspects: set[str], candidate: Run,
                  warned: set[tuple[str, str]], verdict: Verdict) -> None:
        text = (directory / self.dialect.file).read_text(encoding="utf-8")
        if not self.always_baseline:  # an unused inline function costs nothing to compile
            text = re.sub(r"^void NAME\((\w+)\)",
                          lambda m: m[0] if m[1] in suspects else "static inline " + m[0],
                          text, flags=re.MULTILINE)
        file = f"suspect_{self.dialect.file}"
        (directory / file).write_text(text, encoding="utf-8")
        built = self.compile(directory, file, "baseline", False)
        if built.returncode:
            raise Unusable(f"the baseline does not compile in {directory}:\n{built.stderr}")
        verdict.findings += [Finding("new-warning", kernel, None, option)
                             for kernel, option in sorted(warned - warnings(built.stderr))]
        baseline = self.run(directory, "baseline")
        for key, finding in candidate.differences.items():
            if key in baseline.differences and finding.kind != "invalid-kernel" and self.plugin:
                finding = Finding("gcc-differs", *key, finding.text)
            verdict.findings.append(finding)
        differing = candidate.differences.keys() | baseline.differences.keys()
        for key in sorted((candidate.flags.keys() | baseline.flags.keys()) - differing):
            source, _, described = candidate.flags.get(key) or baseline.flags[key]
            ours, theirs = (run.flags.get(key, (0, source))[1] for run in (candidate, baseline))
            if ours & ~theirs & ~source:
                text = f"flags {ours:#x}, without the plugin {theirs:#x}; {described}"
                verdict.findings.append(Finding("new-flag", *key, text))
            verdict.counts["flag-lost"] += bool(theirs & source & ~ours)
            verdict.counts["flag-kept"] += bool(ours & source & ~theirs)
