"""A case is a kernel at one size, with the C code that makes its data and calls it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from .blocked_catalog import BLOCKED
from .catalog import CATALOG, Kernel

HERE = Path(__file__).resolve().parent
SIZES = ("in-cache", "out-of-cache", "3x3")
TSVC_GLOBALS = tuple("a b c d e x flat_2d_array aa bb cc tt indx xx yy".split())


class BenchError(Exception):
    """A step failed; the text says which and why."""


@dataclass(frozen=True)
class Case:
    suite: str
    name: str  # also the name of the kernel's function
    size: str  # one of SIZES, a chosen length, or empty for a kernel that has only one
    source: str  # what the contenders compile
    harness: str  # defines lo_case_prepare and lo_case_run
    shared: tuple[str, ...]  # the globals of the source, of which all contenders use one copy
    untimed_lines: range = range(0)  # set-up inside the kernel's function

    @property
    def label(self) -> str:
        return f"{self.name} {self.size}".strip()


def harness_of(kernel: Kernel, path: Path, extents: dict[str, str]) -> str:
    """Evaluates the arguments once, so that only the calls are timed."""
    name = path.stem
    arguments = {f"lo_argument{i}": text for i, text in enumerate(kernel.arguments)}
    call = f"((__typeof__({name}) *)kernel)({', '.join(arguments)})"
    # Not zero at first, so that returning zero counts as an effect.
    watch = 'lo_fill("the returned value", &lo_result, sizeof lo_result, LO_BYTE, 165, 165);'
    return "\n".join([
        '#include "driver.h"',
        *(f"#define {letter} {value}" for letter, value in extents.items()),
        path.read_text(),
        # A vectorizer may raise the alignment of an array that it sees defined.
        *(f"extern __typeof__({g}) {g} __attribute__((aligned(64)));" for g in kernel.globals),
        *(f"static __typeof__({text}) {variable};" for variable, text in arguments.items()),
        f"static __typeof__({name}({', '.join(arguments)})) lo_result;" * kernel.returns,
        "void lo_case_prepare(void) {",
        *(f'lo_fill("{g}", {g}, sizeof {g}, {kernel.element}, -1, 1);' for g in kernel.globals),
        *(f"{variable} = {text};" for variable, text in arguments.items()),
        watch * kernel.returns,
        f"{kernel.prepare}; }}",
        "void lo_case_run(lo_kernel *kernel, int repetitions) {",
        f"while (repetitions--) {'lo_result = ' * kernel.returns}{call}; }}\n",
    ])


def own_cases(suite: str, lengths: list[int]) -> Iterator[Case]:
    catalog, file = (BLOCKED, "blocked_catalog.py") if suite == "blocked" else (
        CATALOG, "catalog.py")
    for path in sorted((HERE / suite).glob("*.c")):
        kernel = catalog.get(path.stem)
        if not kernel:
            raise BenchError(f"{path} has no entry in {HERE / file}")
        text = path.read_text()
        usual = list(zip(SIZES if len(kernel.sizes) > 1 else [""], kernel.sizes))
        for label, size in [(f"N={length}", length) for length in lengths] or usual:
            source = f"#define N {size}\n" * bool(kernel.globals) + text
            yield Case(suite, path.stem, label, source,
                       harness_of(kernel, path, {"N": str(size)}), kernel.globals)


def _tsvc_case(path: Path) -> Case:
    """Drops main(), and lets the driver time and count the kernel's own repetition loop."""
    name = path.stem.removeprefix("vect-tsvc-")
    header = (HERE / "driver/tsvc_kernel.h").read_text()
    text, _, main = path.read_text().replace('#include "tsvc.h"', header).partition("int main")
    call = re.search(r'run\(&\w+, "\w+", (.*)\);', main)
    loop = re.search(r"int nl = 0; nl < [^;]*;", text)
    start = re.search(rf"real_t {name}\b", text)
    if not (call and loop and start):
        raise BenchError(f"{path} is not laid out like the TSVC kernels of GCC 12")
    untimed = range(text.count("\n", 0, start.start()), text.count("\n", 0, loop.start()) + 1)
    source = text.replace(loop[0], "int nl = (lo_start_clock(), 0); nl < lo_tsvc_repetitions;")
    harness = f"""#include "driver.h"
        {header}
        static int n1 = 1, n3 = 1, *ip;
        static real_t s1, s2;
        void lo_case_prepare(void) {{ lo_tsvc_prepare("{name}", &ip, &s1, &s2); }}
        void lo_case_run(lo_kernel *kernel, int repetitions) {{
          lo_tsvc_run(kernel, repetitions, {call[1]});
        }}\n"""
    return Case("tsvc", name, "", source, harness, TSVC_GLOBALS, untimed)


def tsvc_cases(directory: Path) -> list[Case]:
    paths = sorted(directory.glob("vect-tsvc-*.c"))
    if not paths:
        raise BenchError(f"no TSVC kernels in {directory}: 'make deps bench' unpacks them")
    return [_tsvc_case(path) for path in paths]
