"""Writes a nest in C++.  The entry lays containers over the driver's arrays, and hands them and
references to the scalars to a function that GCC may not look into from there."""

import ast

import printer
import tree
from emit import Function
from printer import block
from style import Array, Style
from tree import Range

PRELUDE = 'extern "C" {\n#include "kernel.h"\n}\n#include "containers.hh"\n' + printer.PRELUDE
CONTAINERS = ["lent_vector", "lent_vector", "std::span", "view", "checked"]


class CxxFunction(Function):
    def __init__(self, name: str, style: Style) -> None:
        style.in_struct, style.cursors = False, {}
        for array in style.arrays.values():
            array.layout = "FLAT" if array.layout == "VLA" else array.layout
        super().__init__(name, style)
        usual = self.random.choice(CONTAINERS)
        self.containers = {a.name: self.random.choice(CONTAINERS) if style.chance(15) else usual
                           for a in style.arrays.values() if a.layout == "FLAT"}
        self.spelling |= {"min": "least", "max": "greatest"}
        if style.real:
            self.spelling |= {f: f"complex_{f}<{style.element}>"
                              for f in ("real_part", "imaginary_part")}
        self.length = "n" if "n" in style.used and "n" not in style.fixed else "20"
        self.sized = next((a for a, kind in self.containers.items() if kind == "lent_vector"), "")
        if self.sized and self.length == "n" and not style.signed:
            self.spelling["n"] = f"(({style.size_type}){self.sized}.size())"

    def loop(self, loop: ast.For) -> list[str]:
        span = Range.of(loop)
        if span.down or span.step > 1 or tree.jumps([loop]) or self.style.chance(80):
            return super().loop(loop)
        kind = self.style.index_types[span.index]
        head = (f"for_each_index<{kind}>({self.text(span.low)}, {self.text(span.high)}, "
                f"[&]({kind} {span.index})")
        return [*block(head, self.statements(loop.body)), ");"]

    def container(self, array: Array) -> str:
        return f"{self.containers[array.name]}<{self.item_type(array)}>"

    def definition(self) -> list[str]:
        inner, arguments, setup = [], [], []
        for parameter in self.parameters:
            name = parameter.name
            if name in self.containers:
                array = self.style.arrays[name]
                kind = self.container(array)
                setup.append(f"auto lent_{name} = lend<{kind}>({name}, {self.length});")
                by_value = self.containers[name] != "lent_vector" and self.style.chance(50)
                inner.append(f"{'const ' * (not array.written)}{kind} {'&' * (not by_value)}{name}")
                name = f"lent_{name}"
            elif "*" not in parameter.declaration and self.style.chance(25):
                inner.append(f"const {parameter.declaration.removesuffix(name)}&{name}")
            else:
                inner.append(parameter.declaration)
            arguments.append(name)
        call = f"body_{self.name}({', '.join(arguments)});"
        return [*self.declarations(),
                *block(f"[[gnu::noipa]] static void body_{self.name}({', '.join(inner)})",
                       self.body()),
                *block(f'extern "C" {self.head()}', [
                    *setup, *block("try", [call]),
                    *block("catch (out_of_range)", ["results->returned = 2;"])])]
