"""Builds one program for each case, holding every contender's code and one copy of the data."""

import hashlib
import json
import re
import resource
from dataclasses import dataclass, field
from pathlib import Path

from .cases import HERE, BenchError, Case
from .contenders import BASE, PLUGIN, Contender, run
from .levels import flags_of

DRIVER = HERE / "driver"
PLACEMENTS = 4  # of each contender's code in a sweep's program, as driver/sweep.c expects
LAYOUTS = 3  # programs of a sweep, each with placements of its own
VECTORIZED = re.compile(r":(\d+):\d+: (?:optimized: loop vectorized|remark: vectorized loop)")


@dataclass
class Program:
    case: Case
    path: Path
    emulator: tuple[str, ...]  # goes before the path in a command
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


def _vector_lines(report: Path) -> list[int]:
    """The lines of the rewritten loops that run in vectors, by the plugin's JSON report. GCC's
    remarks leave out the vector code that the plugin writes itself."""
    return [loop["line"] for function in json.loads(report.read_bytes())["functions"]
            for loop in function["loops"]
            if loop["applied"] and loop["vectorized"] in ("yes", "partly")]


class Builder:
    def __init__(self, directory: Path, contenders: list[Contender], tsvc: Path | None,
                 emulator: tuple[str, ...]) -> None:
        self.directory, self.contenders, self.emulator = directory, contenders, emulator
        self.objcopy = run([*contenders[0].command, "-print-prog-name=objcopy"]).strip()
        self._check_that_programs_run()
        self.arrays, self.driver, self.sweep = (
            self._support(directory / f"{name}.o", f'#include "{name}.c"', "-O2")
            for name in ("arrays", "driver", "sweep"))
        # Each ends at another offset in a page, and four in a row at every 16 bytes of a line.
        self.paddings = [
            self._support(directory / f"padding{i}.o",
                          f'__asm__(".text; .balign 4096; .fill {i * (5 * 64 + 16)}");')
            for i in range(PLACEMENTS * LAYOUTS)]
        self.tsvc = [
            self._support(directory / "tsvc.o", "#include <sys/time.h>\n#include <tsvc.h>", "-O1",
                          "-isystem", str(tsvc)),
            self._support(directory / "tsvc_data.o", '#include "tsvc_data.c"', "-O1", "-fcommon"),
        ] if tsvc else []

    def _check_that_programs_run(self) -> None:
        gcc, empty = self.contenders[0], self.directory / "empty"
        _make(empty, [*gcc.command, "-xc", "-o", str(empty), "-"], "int main(void) { return 0; }",
              gcc)
        try:
            run([*self.emulator, str(empty)])
        except BenchError as error:
            raise BenchError(f"cannot run a program for {gcc.target} (see --emulator): "
                             f"{error}") from error

    def flags(self, level: str) -> tuple[str, ...]:
        return flags_of(self.contenders[0], level)

    def _support(self, target: Path, source: str, *flags: str) -> Path:
        base = self.contenders[0]
        _make(target, _compile(base, (*flags, f"-I{DRIVER}"), target), source,
              (base, [path.read_text() for path in sorted(DRIVER.glob("*.[ch]"))]))
        return target

    def _source(self, case: Case) -> Path:
        return self.directory / case.suite / case.label.replace(" ", ".") / "kernel.c"

    def _add(self, program: Program, contender: Contender, flags: tuple[str, ...]) -> Path:
        """Compiles the kernel as a user would."""
        case = program.case
        plain = program.path.with_name(f"{contender.name}.o")
        report = plain.with_suffix(".json")
        if contender.json_option:
            flags = (*flags, f"{contender.json_option}{report}")
        command = _compile(contender, (*flags, contender.remarks), plain, self._source(case))
        remarks = _make(plain, command, inputs=(case.source, contender))
        lines = [int(line) for line in VECTORIZED.findall(remarks)]
        if contender.json_option and report.exists():
            lines += _vector_lines(report)
        if any(line not in case.untimed_lines for line in lines):
            program.vectorized.add(contender.name)
        program.symbols[contender.name] = f"{case.name}_by_{contender.name}"
        return plain

    def _compile_all(self, case: Case, level: str,
                     contenders: list[Contender]) -> tuple[Program, dict[str, Path]]:
        """The program, yet to be linked, and the object of each contender that made one."""
        source = self._source(case)
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(case.source)
        program = Program(case, source.parent / level / "run", self.emulator)
        objects = {}
        for contender in contenders:
            try:
                objects[contender.name] = self._add(program, contender, self.flags(level))
            except BenchError as error:
                if contender.name == BASE:
                    raise
                program.problems[contender.name] = str(error)
        program.unchanged = PLUGIN in objects and (
            objects[BASE].read_bytes() == objects[PLUGIN].read_bytes())
        return program, objects

    def _rename(self, case: Case, plain: Path, symbol: str, *options: str) -> Path:
        """Readies an object to live beside the others: its function gets a name of its own, and
        its arrays yield to the driver's."""
        renamed = plain.with_name(f"{symbol}.o")
        _make(renamed, [self.objcopy, f"--redefine-sym={case.name}={symbol}",
                        *(f"--keep-global-symbol={name}" for name in (symbol, *case.shared)),
                        *(f"--weaken-symbol={name}" for name in case.shared),
                        *options, str(plain), str(renamed)], inputs=plain.read_bytes())
        return renamed

    def _link(self, case: Case, target: Path, objects: list[Path]) -> Path:
        harness = self._source(case).with_name("harness.o")
        objects = [self.arrays, self._support(harness, case.harness, "-O1", "-fcommon"), *objects]
        _make(target, [*self.contenders[0].command, "-pie", "-rdynamic", "-o", str(target),
                       *map(str, objects), "-lm", "-ldl"],
              inputs=[path.read_bytes() for path in objects])
        return target

    def build(self, case: Case, level: str) -> Program:
        """A program for driver/driver.c, in which each contender's code starts a page."""
        program, objects = self._compile_all(case, level, self.contenders)
        self._link(case, program.path, [
            self.driver, *(self.tsvc if case.suite == "tsvc" else []),
            *(self._rename(case, plain, program.symbols[name],
                           "--set-section-alignment=.text=4096")
              for name, plain in objects.items())])
        return program

    def build_sweep(self, case: Case, level: str) -> Program:
        """Compiles for driver/sweep.c, with GCC and the plugin alone; `layout` links."""
        return self._compile_all(case, level, self.contenders[:2])[0]

    def layout(self, program: Program, number: int) -> Path:
        """Links several copies of both versions, at offsets that depend on the number."""
        objects = [self.sweep]
        for name in (BASE, PLUGIN):
            for i in range(PLACEMENTS):
                objects += [self.paddings[number * PLACEMENTS + i],
                            self._rename(program.case, program.path.with_name(f"{name}.o"),
                                         f"lo_{name}{i}")]
        return self._link(program.case, program.path.with_name(f"sweep{number}"), objects)

    def compile_seconds(self, case: Case, contender: Contender, flags: tuple[str, ...]) -> float:
        """The CPU time of one compilation. No other child process may end meanwhile."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run(_compile(contender, flags, self.directory / "timed.o", self._source(case)))
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
