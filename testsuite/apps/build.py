"""Compiles and links a program, keeping each object for as long as its command is the same."""

import random
import re
import tempfile
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from . import elf, sources
from .catalog import WORKLOADS, App
from .commands import AppsError, instructions, run, timed
from .toolchain import Toolchain, digest

# The sections let the link drop what the workload cannot reach, and with it whole files. The
# alignment keeps a function that grows from shifting the others within their cache lines.
COMMON = ["-w", "-ffunction-sections", "-fdata-sections", "-falign-functions=64"]


@dataclass(frozen=True)
class Build:
    path: Path
    compile_seconds: float
    code: dict[str, bytes]

    @property
    def size(self) -> int:
        return sum(map(len, self.code.values()))


def linked_members(link_map: str) -> set[str]:
    """The members of an archive that have code or data in the program."""
    kept = link_map.partition("Linker script and memory map")[2]
    return set(re.findall(r"^ (?:\.(?:text|rodata|data|bss|tbss|tdata)\S*|COMMON)\s+0x\w+\s+"
                          r"0x0*[1-9a-f]\w* .*\.a\((.+)\)$", kept, re.MULTILINE))


class Builder:
    def __init__(self, app: App, tree: Path, root: Path, tools: Toolchain, pool: Executor) -> None:
        self.app, self.tree, self.tools, self.pool = app, tree, tools, pool
        self.root = root / app.name / digest(tools.identity, sources.version(tree), app.configure,
                                             app.flags, COMMON)
        self.root.mkdir(parents=True, exist_ok=True)
        texts = [path.read_bytes() for path in (app.workload, *sorted(WORKLOADS.glob("driver*")))]
        self.workload_key = digest(texts, app.sources)
        self.workload = self._compile_workload()
        self.files = self._needed_files()

    def _command(self, source: Path, flags: list[str], directory: Path) -> list[str | Path]:
        compiler = self.tools.compiler(source)
        modules = [f"-J{directory}"] if compiler is self.tools.fc else []
        return [*compiler, *flags, *COMMON, *self.app.flags.split(), *modules, source]

    def _compile(self, source: Path, flags: list[str], directory: Path) -> tuple[Path, float]:
        """The record of the time is written last, and so marks the object as complete."""
        target = directory / (str(source).replace("/", "-") + ".o")
        record = target.with_suffix(".seconds")
        if not record.exists():
            directory.mkdir(exist_ok=True)
            _, seconds = timed([*self._command(source, flags, directory), "-c", "-o", target],
                               self.tree)
            record.write_text(str(seconds))
        return target, float(record.read_text())

    def _compile_workload(self) -> list[Path]:
        """Once for all builds, so that they are given the same input."""
        directory = self.root / f"workload-{self.workload_key}"
        own = self._compile(self.app.workload, ["-O2"], directory)[0]
        driver = directory / "driver.o"
        if not driver.exists():
            run([*self.tools.cc, "-O2", "-c", WORKLOADS / "driver.c", "-o", driver])
        return [driver, own]

    def _link(self, inputs: list[Path], flags: list[str], program: Path) -> None:
        run([*self.tools.compiler(self.app.workload), *flags, "-Wl,--gc-sections", *self.workload,
             *inputs, "-lm", "-pthread", "-o", program])

    def _survey(self, source: Path) -> Path | None:
        """Patterns also match files that are only meant to be included."""
        try:
            return self._compile(source, ["-O0"], self.root / "survey")[0]
        except AppsError:
            return None

    def _needed_files(self) -> list[Path]:
        """Those that the linker keeps something of, from a build without optimization."""
        record = self.root / f"workload-{self.workload_key}" / "files"
        if not record.exists():
            files = sorted({path.relative_to(self.tree) for pattern in self.app.sources.split()
                            for path in self.tree.glob(pattern)})
            objects = {target: source for source, target
                       in zip(files, self.pool.map(self._survey, files)) if target}
            with tempfile.TemporaryDirectory(dir=self.root) as name:
                archive, link_map = Path(name, "all.a"), Path(name, "map")
                run(["ar", "rcs", archive, *objects])
                self._link([archive], [f"-Wl,-Map={link_map}"], Path(name, "program"))
                members = linked_members(link_map.read_text())
            record.write_text("\n".join(str(source) for target, source in objects.items()
                                        if target.name in members))
        return [Path(line) for line in record.read_text().splitlines()]

    def _directory(self, flags: list[str], loading: list[str]) -> Path:
        return self.root / f"{'loopopt' if loading else 'gcc'}-{digest(flags, loading)}"

    def build(self, flags: list[str], loading: list[str]) -> Build:
        directory = self._directory(flags, loading)
        largest_first = sorted(self.files, key=lambda file: -(self.tree / file).stat().st_size)
        compiled = sorted(self.pool.map(
            lambda source: self._compile(source, flags + loading, directory), largest_first))
        objects = [target for target, _ in compiled]
        program = directory / f"{self.app.name}-{self.workload_key}"
        if not program.exists():
            self._link(objects, flags, program)
        return Build(program, sum(seconds for _, seconds in compiled), elf.machine_code(objects))

    def count_instructions(self, flags: list[str], loading: list[str], most: int) -> int:
        """For a seeded sample of at most that many files, after they have been built."""
        directory = self._directory(flags, loading)

        def count(source: Path) -> int:
            record = directory / (str(source).replace("/", "-") + ".instructions")
            if not record.exists():
                command = self._command(source, flags + loading, directory)
                record.write_text(str(instructions(command, self.tree)))
            return int(record.read_text())

        shuffled = random.Random(1).sample(self.files, len(self.files))
        return sum(self.pool.map(count, shuffled[:most]))
