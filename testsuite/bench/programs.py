"""Builds one program for each case, holding every contender's code and one copy of the data."""

import hashlib
import re
import resource
from dataclasses import dataclass, field
from pathlib import Path

from .cases import HERE, BenchError, Case
from .contenders import BASE, PLUGIN, Contender, run

DRIVER = HERE / "driver"
VECTORIZED = re.compile(r":(\d+):\d+: (?:optimized: loop vectorized|remark: vectorized loop)")


@dataclass
class Program:
    case: Case
    path: Path
    symbols: dict[str, str] = field(default_factory=dict)  # by contender
    problems: dict[str, str] = field(default_factory=dict)  # by contender
    vectorized: set[str] = field(default_factory=set)
    unchanged: bool = False  # the plugin left the object file as it was


def _make(target: Path, command: list[str], source: str = "", inputs: object = None) -> str:
    """Runs the command unless it last made the target from the same inputs; returns its output."""
    key = hashlib.sha256(repr((command, source, inputs)).encode()).hexdigest()
    log = target.with_name(target.name + ".log")
    if target.exists() and log.exists():
        previous, _, output = log.read_text().partition("\n")
        if previous == key:
            return output
    log.unlink(missing_ok=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    output = run(command, source)
    log.write_text(f"{key}\n{output}")
    return output


def _compile(contender: Contender, flags: tuple[str, ...], target: Path,
             source: Path | str = "-") -> list[str]:
    return [*contender.command, *flags, "-fPIE", "-c", "-xc", "-o", str(target), str(source)]


class Builder:
    def __init__(self, directory: Path, contenders: list[Contender], tsvc: Path | None) -> None:
        self.directory, self.contenders = directory, contenders
        self.driver = self._support(directory / "driver.o", '#include "driver.c"', "-O2")
        self.tsvc = [
            self._support(directory / "tsvc.o", "#include <sys/time.h>\n#include <tsvc.h>", "-O1",
                          "-isystem", str(tsvc)),
            self._support(directory / "tsvc_data.o", '#include "tsvc_data.c"', "-O1", "-fcommon"),
        ] if tsvc else []

    def _support(self, target: Path, source: str, *flags: str) -> Path:
        base = self.contenders[0]
        _make(target, _compile(base, (*flags, f"-I{DRIVER}"), target), source,
              (base, [path.read_text() for path in sorted(DRIVER.glob("*.[ch]"))]))
        return target

    def _source(self, case: Case) -> Path:
        return self.directory / case.suite / case.label.replace(" ", ".") / "kernel.c"

    def _add(self, program: Program, contender: Contender, flags: tuple[str, ...]) -> Path:
        """Compiles the kernel as a user would, then readies the object to live beside the others:
        its function is renamed and starts a page, and its arrays yield to the driver's."""
        case = program.case
        plain = program.path.with_name(f"{contender.name}.o")
        command = _compile(contender, (*flags, contender.remarks), plain, self._source(case))
        remarks = _make(plain, command, inputs=(case.source, contender))
        if any(int(line) not in case.untimed_lines for line in VECTORIZED.findall(remarks)):
            program.vectorized.add(contender.name)
        symbol = f"{case.name}_by_{contender.name}"
        renamed = plain.with_suffix(".renamed.o")
        _make(renamed, ["objcopy", f"--redefine-sym={case.name}={symbol}",
                        *(f"--keep-global-symbol={name}" for name in (symbol, *case.shared)),
                        *(f"--weaken-symbol={name}" for name in case.shared),
                        "--set-section-alignment=.text=4096", str(plain), str(renamed)],
              inputs=plain.read_bytes())
        program.symbols[contender.name] = symbol
        return renamed

    def build(self, case: Case, level: str, flags: tuple[str, ...]) -> Program:
        source = self._source(case)
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(case.source)
        program = Program(case, source.parent / level / "run")
        objects = [self.driver, *(self.tsvc if case.suite == "tsvc" else []),
                   self._support(source.with_name("harness.o"), case.harness, "-O1", "-fcommon")]
        for contender in self.contenders:
            try:
                objects.append(self._add(program, contender, flags))
            except BenchError as error:
                if contender.name == BASE:
                    raise
                program.problems[contender.name] = str(error)
        program.unchanged = PLUGIN in program.symbols and (
            program.path.with_name(f"{BASE}.o").read_bytes()
            == program.path.with_name(f"{PLUGIN}.o").read_bytes())
        _make(program.path, [*self.contenders[0].command, "-pie", "-rdynamic", "-o",
                             str(program.path), *map(str, objects), "-lm", "-ldl"],
              inputs=[path.read_bytes() for path in objects])
        return program

    def compile_seconds(self, case: Case, contender: Contender, flags: tuple[str, ...]) -> float:
        """The CPU time of one compilation. No other child process may end meanwhile."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run(_compile(contender, flags, self.directory / "timed.o", self._source(case)))
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
