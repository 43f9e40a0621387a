"""Makes a kernel from its seed, with the probe, caller and table row that the driver needs."""

import ast
from dataclasses import dataclass
from pathlib import Path
from random import Random

import tree
from breed import Breeder
from emit import PRELUDE, Function, Printer, block
from style import ELEMENTS, Array, Style
from tree import Range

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
    harness: str


class Probe(Printer):
    """The kernel's loops, counters and index guards, with every data guard taken both ways."""

    def __init__(self, function: Function) -> None:
        super().__init__({})
        self.function, self.style = function, function.style
        self.indirect = ""

    def reference(self, node: ast.Subscript) -> str:
        return self.indirect

    def touches(self, node: ast.stmt) -> list[str]:
        lines = []
        for self.indirect in ("0", "(LO_INDIRECT_LIMIT - 1)"):
            for reference in tree.own_references(node):
                number = list(self.style.arrays).index(tree.array_of(reference))
                lines += [f"lo_touch({number}, {d}, {self.text(place)});"
                          for d, place in enumerate(tree.subscripts(reference))]
        return list(dict.fromkeys(lines))

    def loop(self, loop: ast.For) -> list[str]:
        span = Range.of(loop)
        index, low, high = span.index, self.text(span.low), self.operand(span.high)
        needs = [f"{low} <= {high}"] if loop in self.function.unordered else []
        if not self.style.signed:
            needs.append(f"{high} >= 0")
        if self.style.index_types[index] == "unsigned char":
            needs += [f"{end} >= 0 && {end} < 250" for end in (low, high)]
        head = (f"for ({index} = {high} - 1; {index} >= {low}; {index} -= {span.step})" if span.down
                else f"for ({index} = {low}; {index} < {high}; {index} += {span.step})")
        return [f"lo_require({need});" for need in needs] + block(head, self.statements(loop.body))

    def statements(self, body: list[ast.stmt]) -> list[str]:
        lines = []
        for node in body:
            lines += self.touches(node)
            if isinstance(node, ast.For):
                lines += self.loop(node)
            elif isinstance(node, ast.If):
                then, otherwise = self.statements(node.body), self.statements(node.orelse)
                lines += (block(f"if ({self.text(node.test)})", then) + block("else", otherwise)
                          if tree.is_index_guard(node) else then + otherwise)
            elif tree.is_counting(node):
                lines.append(self.assignment(node))
        return lines

    def source(self) -> list[str]:
        sizes = ", ".join(f"{size} = sizes[{k}]" for k, size in enumerate(tree.SIZES))
        return block(f"static void probe_{self.function.name}(const long *sizes)", [
            f"long {sizes}, {', '.join(tree.INDICES)}, x = 0, y = 0;", "unsigned char w = 200;",
            *self.statements(self.style.body)])


def caller(function: Function) -> list[str]:
    name = function.name
    arguments = [p.argument for p in function.parameters if not p.member]
    if members := [p.argument for p in function.parameters if p.member]:
        arguments.append(f"&(struct {name}_context){{{', '.join(members)}}}")
    return block(f"static void call_{name}(void (*function)(void), const lo_arguments *in)",
                 [f"((__typeof__(&{name}))function)({', '.join(arguments)});"])


def powers(style: Style) -> list[int]:
    """For each size, the most loops around one statement that run about that many times."""
    most = {size: int(size in style.used) for size in tree.SIZES}
    for _, _, around in tree.statements(style.body):
        driven: dict[str, str] = {}
        for span in tree.ranges(around):
            term = next(iter(sorted(span.ceiling().keys() - {""})))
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
            f"{array.restrict:d}, {address}, {len(extents)}, {braces(extents)}}},")


def table_row(function: Function, seed: int) -> list[str]:
    name, style = function.name, function.style
    return [f"static const lo_kernel row_{name} = {{",
            f'  "{name}", {seed}U, (void (*)(void))reference_{name}, (void (*)(void)){name},',
            f"  call_{name}, probe_{name}, {braces(powers(style))},",
            f"  {braces([style.fixed.get(size, 0) for size in tree.SIZES])},",
            f"  {style.may_be_negative():d}, {style.bound_may_alias():d},",
            f"  {len(style.arrays)}, {{",
            *(array_row(function, array) for array in style.arrays.values()), "}};"]


def generate(seed: int, number: int) -> Kernel:
    random = Random(f"{seed}/{number}")
    breeder = Breeder(random)
    body = breeder.breed()
    mixed = any(step.startswith("mixed-") for step in breeder.history)
    function = Function(f"k{number}", Style(body, random, mixed))
    name = function.name
    source = [f"/* {', '.join(breeder.history)} */", *function.source(), ""]
    harness = [*function.globals,
               f"extern __typeof__(reference_{name}) {name} __attribute__((weak));",
               *Probe(function).source(), *caller(function),
               *table_row(function, random.getrandbits(63)), ""]
    return Kernel(name, breeder.history[0], "\n".join(source), "\n".join(harness))


def write_kernels(path: Path, kernels: list[Kernel]) -> None:
    path.write_text("\n".join([PRELUDE, *(k.source for k in kernels)]), encoding="utf-8")


def write(directory: Path, kernels: list[Kernel]) -> None:
    """Writes kernels.c, for the compiler under test, and harness.c, which holds the reference."""
    directory.mkdir(parents=True, exist_ok=True)
    write_kernels(directory / "kernels.c", kernels)
    rows = "".join(f"&row_{k.name}, " for k in kernels)
    table = f"const lo_kernel *const lo_kernels[] = {{{rows}0}};\n"
    (directory / "harness.c").write_text(
        "\n".join([HARNESS_PRELUDE, *(k.harness for k in kernels), table]), encoding="utf-8")
