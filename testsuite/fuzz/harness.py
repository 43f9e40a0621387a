"""Makes a kernel from its seed, with the probe, caller and table row that the driver needs."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

import catalog
import tree
from breed import Breeder
from dialects import Dialect
from emit import Function, Inexpressible
from printer import PRELUDE, block
from probe import Probe
from style import ELEMENTS, Array, Style

RECURSIVE_EVERY, TRIES = 16, 1000
HARNESS_PRELUDE = """\
#define NAME(name) reference_##name
#include "kernels.c"
#ifdef __NO_MATH_ERRNO__
const int lo_math_sets_errno = 0;
#else
const int lo_math_sets_errno = 1;
#endif
"""


@dataclass
class Kernel:
    name: str
    shape: str
    source: str
    declarations: str  # in C
    harness: str


def caller(function: Function) -> list[str]:
    name = function.name
    arguments = [p.argument for p in function.parameters if not p.member]
    if members := [p.argument for p in function.parameters if p.member]:
        arguments.append(f"&(struct {name}_context){{{', '.join(members)}}}")
    return block(f"static void call_{name}(void (*function)(void), const lo_arguments *in)",
                 [*function.global_settings,
                  f"((__typeof__(&{name}))function)({', '.join(arguments)});"])


def powers(style: Style) -> list[int]:
    """For each size, the most loops around one statement that run about that many times."""
    most = {size: int(size in style.used) for size in tree.SIZES}
    for _, _, around in tree.statements(style.body):
        driven: dict[str, str] = {}
        for span in tree.ranges(around):
            term = next(iter(sorted(span.ceiling().keys() - {""})), "")
            driven[span.index] = driven.get(term, term)
        for size in tree.SIZES:
            most[size] = max(most[size], list(driven.values()).count(size))
    return list(most.values())


def braces(values: list[int]) -> str:
    return f"{{{', '.join(map(str, values))}}}"


def array_row(function: Function, array: Array) -> str:
    extents = [e if isinstance(e, int) else -1 - tree.SIZES.index(e) if len(e) == 1 else 0
               for e in array.extents]
    element = "LO_INDEX" if array.name == tree.INDIRECT else ELEMENTS[array.element]
    address = function.spell(array.name) if array.layout == "GLOBAL" else "0"
    return (f'  {{"{array.name}", {element}, {array.fields}, LO_{array.layout}, '
            f"{array.restrict or function.style.ivdep:d}, {address}, {len(extents)}, "
            f"{braces(extents)}}},")


def table_row(function: Function, seed: int) -> list[str]:
    name, style = function.name, function.style
    return [f"static const lo_kernel row_{name} = {{",
            f'  "{name}", {seed}U, (void (*)(void))reference_{name}, (void (*)(void)){name},',
            f"  call_{name}, probe_{name}, {braces(powers(style))},",
            f"  {braces([style.fixed.get(size, 0) for size in [*tree.SIZES, *tree.SETTINGS]])},",
            f"  {style.may_be_negative():d}, {style.bound_may_alias():d},",
            f"  {tree.searches(style.body):d}, {style.endless:d}, LO_{style.values},",
            f"  {len(style.arrays)}, {{",
            *(array_row(function, array) for array in style.arrays.values()), "}};"]


def attempt(random: Random, number: int, pattern: str, dialect: Dialect) -> Kernel:
    breeder = Breeder(random, catalog.shapes(pattern))
    body = breeder.breed()
    function = dialect.function(
        f"k{number}", Style(body, random, breeder.traits | dialect.function.traits))
    function.recurs = number % RECURSIVE_EVERY == RECURSIVE_EVERY - 1
    name = function.name
    source = [f"{dialect.comment} {', '.join(breeder.history)}", *function.definition(), ""]
    harness = [*function.globals,
               f"extern __typeof__(reference_{name}) {name} __attribute__((weak));",
               *Probe(function).source(), *caller(function),
               *table_row(function, random.getrandbits(63)), ""]
    return Kernel(name, breeder.history[0], "\n".join(source),
                  "\n".join([*function.declarations(), f"{function.head()};"]), "\n".join(harness))


def generate(seed: int, number: int, pattern: str, dialect: Dialect) -> Kernel | None:
    """None if DIALECT seems to have no words for any of the shapes."""
    random = Random(f"{seed}/{number}")
    for _ in range(TRIES):
        with suppress(Inexpressible):
            return attempt(random, number, pattern, dialect)
    return None


def write(directory: Path, kernels: list[Kernel], dialect: Dialect) -> None:
    """Writes the kernels, and harness.c, which includes kernels.c.  That gives it the reference, or
    only declarations if the kernels are in another language."""
    directory.mkdir(parents=True, exist_ok=True)
    files = {"kernels.c": [PRELUDE, *(k.declarations for k in kernels)]}
    files[dialect.file] = [dialect.prelude, *(k.source for k in kernels), dialect.ending]
    rows = "".join(f"&row_{k.name}, " for k in kernels)
    table = f"const lo_kernel *const lo_kernels[] = {{{rows}0}};\n"
    files["harness.c"] = [HARNESS_PRELUDE, *(k.harness for k in kernels), table]
    for name, parts in files.items():
        (directory / name).write_text("\n".join(parts), encoding="utf-8")
