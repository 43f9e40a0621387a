"""The languages and modes in which a nest is written.  Each is its own reference, at -O0."""

import ast
from dataclasses import dataclass

import cxx
import fortran
import printer
import tree
from emit import Function, Inexpressible
from printer import block
from style import Style
from tree import Range

INEXACT = {"sqrt", "exp", "log", "pow", "sin", "cos", "tanh", "hypot", "fmod"}
SCHEDULES = ["static", "static", "static, 37", "dynamic, 150", "guided"]


class OpenMPFunction(Function):
    """The team has one thread, so a loop need not be parallel.  GCC outlines it all the same."""

    def __init__(self, name: str, style: Style) -> None:
        style.cursors, style.bound_in_memory = {}, False
        style.index_types = dict.fromkeys(style.index_types, style.size_type)
        self.in_team = False
        super().__init__(name, style)

    def canonical(self, loops: list[ast.For]) -> list[str]:
        body = self.canonical(loops[1:]) if loops[1:] else self.statements(loops[0].body)
        span = Range.of(loops[0])
        return block(f"for ({span.index} = {self.text(span.low)}; {span.index} < "
                     f"{self.operand(span.high)}; {span.index} += {span.step})", body)

    def loop(self, loop: ast.For) -> list[str]:
        if self.in_team or not is_canonical(loop) or self.style.chance(15):
            return super().loop(loop)
        loops = [loop]
        match loop.body:
            case [ast.For() as inner] if (is_canonical(inner) and self.style.chance(50)
                                          and not tree.names(inner.iter) & {*tree.INDICES}):
                loops.append(inner)
        written = {tree.assigned(s) for s, _, _ in tree.statements([loop])}
        kept = ", ".join(self.style.among(sorted(v for v in written if v)))
        indices = {Range.of(n).index for n in tree.nodes([loop]) if isinstance(n, ast.For)}
        self.in_team = True
        lines = self.canonical(loops)
        self.in_team = False
        return [f"#pragma omp parallel for num_threads(1) collapse({len(loops)}) "
                f"schedule({self.random.choice(SCHEDULES)}) private({', '.join(sorted(indices))})"
                + f" firstprivate({kept}) lastprivate({kept})" * bool(kept), *lines]


def is_canonical(loop: ast.For) -> bool:
    return (tree.names(loop.iter) <= {"range", *tree.KNOWN} - {*tree.COUNTERS}
            and all(isinstance(jump, ast.Continue) for jump, _ in tree.jumps([loop])))


class ExactFunction(Function):
    """Sums and products of small whole numbers, which every order gets right."""

    def __init__(self, name: str, style: Style) -> None:
        divides = any(isinstance(node, ast.Div) for node in tree.nodes(style.body))
        if not style.real or divides or style.used & INEXACT:
            raise Inexpressible
        style.values = "EXACT"
        super().__init__(name, style)


@dataclass(frozen=True)
class Dialect:
    function: type[Function] = Function
    file: str = "kernels.c"
    prelude: str = printer.PRELUDE
    ending: str = ""
    comment: str = "//"
    flags: tuple[str, ...] = ()  # for every build
    optimizations: tuple[str, ...] = ()  # not for the reference
    reference: tuple[str, ...] = ()  # they give the reference its own names
    libraries: tuple[str, ...] = ()


DIALECTS = {
    "c": Dialect(),
    "c++": Dialect(cxx.CxxFunction, "kernels.cc", cxx.PRELUDE,
                   flags=("-std=gnu++20", "-Wno-narrowing"),  # as of `case -1` on an unsigned
                   reference=("-DNAME(name)=reference_##name",), libraries=("-lstdc++",)),
    "fortran": Dialect(fortran.FortranFunction, "kernels.F90", fortran.PRELUDE, "end module\n", "!",
                       flags=("-ffree-line-length-none", "-fimplicit-none", "-frecursive"),
                       optimizations=("-DUNIT=candidate", '-DPREFIX=""', "-fno-inline",
                                      "-fno-ipa-cp"),
                       reference=("-DUNIT=reference", '-DPREFIX="reference_"'),
                       libraries=("-lgfortran",)),
    "openmp": Dialect(OpenMPFunction, flags=("-fopenmp",), libraries=("-lgomp",)),
    "fast-math": Dialect(ExactFunction, optimizations=("-ffast-math",))}
