"""Writes a kernel's probe, which reports every subscript that the kernel may use.

It has the kernel's loops, counters and index guards, and takes every data guard both ways.  What
depends on data, an element of `ix` or a place, is tried at its least and at its greatest.
"""

import ast

import tree
from emit import Function
from printer import Printer, block
from tree import Range

ENDS = {"least": "0", "most": "(LO_INDIRECT_LIMIT - 1)"}
NARROW_INDICES = {"unsigned char": (0, 250), "short": (-32000, 32000)}


def alternatives(node: ast.expr) -> list[ast.expr]:
    """NODE with each way in which its choices by data can go."""
    match node:
        case ast.IfExp(test, then, otherwise) if not tree.is_known(test):
            return alternatives(then) + alternatives(otherwise)
        case ast.Call(ast.Name("u8" | "i8" as cast)) if not tree.is_known(node):
            return [ast.Constant(end) for end in ((0, 255) if cast == "u8" else (-128, 127))]
        case ast.BinOp(left, operator, right):
            return [ast.BinOp(a, operator, b)
                    for a in alternatives(left) for b in alternatives(right)]
    return [node]


class Probe(Printer):
    def __init__(self, function: Function) -> None:
        super().__init__({"far": "(unsigned)far"})
        self.function, self.style = function, function.style
        self.end = "least"
        self.follows_jumps = all(isinstance(a, ast.For) or tree.is_index_guard(a)
                                 for _, around in tree.jumps(self.style.body) for a in around)

    def spell(self, name: str) -> str:
        return f"{name}_{self.end}" if name in tree.PLACES else super().spell(name)

    def reference(self, node: ast.Subscript) -> str:
        return ENDS[self.end]

    def text(self, node: ast.expr) -> str:
        """The probe computes in `long`, so it rejects sizes with which an unsigned would wrap."""
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub) and not self.style.signed:
            return f"lo_natural({super().text(node)})"
        return super().text(node)

    def at_both_ends(self, node: ast.expr) -> list[str]:
        return list(dict.fromkeys(
            self.text(form) for self.end in ENDS for form in alternatives(node)))

    def touches(self, node: ast.AST) -> list[str]:
        if isinstance(node, ast.IfExp) and tree.is_known(node.test):
            then, otherwise = self.touches(node.body), self.touches(node.orelse)
            return (block(f"if ({self.text(node.test)})", then) + block("else", otherwise)
                    if then or otherwise else [])
        lines = [line for child in ast.iter_child_nodes(node) for line in self.touches(child)]
        if isinstance(node, ast.Subscript) and tree.array_of(node) != tree.LOCAL:
            number = list(self.style.arrays).index(tree.array_of(node))
            lines += [f"lo_touch({number}, {d}, {text});"
                      for d, place in enumerate(tree.subscripts(node))
                      for text in self.at_both_ends(place)]
        return lines

    def loop(self, loop: ast.For) -> list[str]:
        span = Range.of(loop)
        index = span.index
        low, high = f"({self.at_both_ends(span.low)[0]})", f"({self.at_both_ends(span.high)[-1]})"
        needs = [f"{low} <= {high}"] if loop in self.function.unordered else []
        if limits := NARROW_INDICES.get(self.style.index_types[index]):
            needs += [f"{end} >= {limits[0]} && {end} < {limits[1]}" for end in (low, high)]
        head = (f"for ({index} = {high} - 1; {index} >= {low}; {index} -= {span.step})" if span.down
                else f"for ({index} = {low}; {index} < {high}; {index} += {span.step})")
        return [f"lo_require({need});" for need in needs] + block(head, self.statements(loop.body))

    def statement(self, node: ast.stmt) -> list[str]:
        name = tree.assigned(node)
        match node:
            case ast.For():
                return self.loop(node)
            case ast.If(test, then, otherwise) if tree.is_index_guard(node):
                return (block(f"if ({self.text(test)})", self.statements(then))
                        + block("else", self.statements(otherwise)))
            case ast.If(_, then, otherwise):
                return self.statements(then + otherwise)
            case ast.Break() | ast.Continue() | ast.Return() if self.follows_jumps:
                return [f"{ast.unparse(node)};"]
            case ast.Assign(_, value) if name in tree.PLACES:
                return [f"{name}_most = max({name}_most, {text});"
                        for text in self.at_both_ends(value)]
        return [self.assignment(node)] if name and name in tree.COUNTERS else []

    def statements(self, body: list[ast.stmt]) -> list[str]:
        return [line for node in body
                for line in self.touches(tree.own_part(node)) + self.statement(node)]

    def source(self) -> list[str]:
        variables = [f"{size} = sizes[{k}]" for k, size in enumerate([*tree.SIZES, *tree.SETTINGS])]
        variables += [f"{name} = 0" for name in tree.INDICES + "xy"]
        variables += [f"{place}_{end} = 0" for place in tree.PLACES for end in ENDS]
        return block(f"static void probe_{self.function.name}(const long *sizes)", [
            f"long {', '.join(variables)};", "unsigned char w = 200;",
            *self.statements(self.style.body)])
