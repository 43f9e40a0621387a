"""Writes a nest as a C function, picking one of the usual spellings for each loop."""

import ast
import copy
from dataclasses import dataclass

import tree
from printer import OPERATORS, Printer, block
from style import REALS, Array, Style
from tree import Range

LIBRARY = ["sqrt", "fabs", "exp", "fmin", "fmax", "floor", "ceil", "trunc", "round", "lrint",
           "llrint", "lround", "log", "pow", "sin", "cos", "tanh", "hypot", "fmod", "copysign",
           "rint", "nearbyint", "fma", "fdim"]
PLACE_TYPES = ["int"] * 4 + ["long", "unsigned", "size_t", "unsigned short", "unsigned char"]


class Inexpressible(Exception):
    """The nest cannot be written in this dialect."""


@dataclass
class Parameter:
    name: str
    declaration: str
    argument: str  # in terms of `in`, the driver's lo_arguments
    member: bool  # a field of the context struct


class Function(Printer):
    traits = frozenset[str]()  # added to those of the shape

    def __init__(self, name: str, style: Style) -> None:
        suffix = "f" * (style.element == "float")
        functions = ({f: f"__builtin_{f}{suffix}" for f in LIBRARY}
                     | {f: f + suffix for f in ("real_part", "imaginary_part")} if style.real
                     else {"sqrt": "halve", "fabs": "magnitude"})
        super().__init__({s: str(value) for s, value in style.fixed.items()} | functions
                         | {"note": "lo_note"})
        self.name, self.style, self.random = name, style, style.random
        self.parameters: list[Parameter] = []
        self.globals: list[str] = []
        self.global_settings: list[str] = []  # assignments, for the caller to make
        self.walkers: dict[ast.Subscript, str] = {}
        self.unordered: set[ast.For] = set()  # loops that are valid only if low <= high
        self.fields = self.random.choice(["y", "xy"])
        self.labels = 0
        self.recurs = False
        self.declare_parameters()
        self.spelling |= {name: f"({name}_cursor - {self.spell(array)})"
                          for name, array in style.cursors.items()}
        self.live_out = self.choose_live_out()

    def item_type(self, array: Array) -> str:
        if array.fields == 1:
            return array.element
        return f"struct {self.name}_{array.element.replace(' ', '_')}"

    def parameter(self, name: str, declaration: str, argument: str, may_be_member: bool) -> None:
        member = may_be_member and self.style.in_struct and self.style.chance(80)
        self.parameters.append(Parameter(name, declaration, argument, member))
        if member:
            self.spelling[name] = f"context->{name}"

    def declare_array(self, number: int, array: Array) -> None:
        name, item = array.name, self.item_type(array)
        extents = [f"[{e}]" for e in array.extents]
        if array.layout == "GLOBAL":
            self.spelling[name] = f"{self.name}_{name}"
            self.globals.append(f"{item} {self.name}_{name}{''.join(extents)};")
            return
        for d, extent in enumerate(array.extents):
            if d and array.layout != "ROWS" and extent == f"{name}_extent{d}":
                self.parameter(str(extent), f"{self.style.size_type} {extent}",
                               f"in->extents[{number}][{d}]", array.layout == "FLAT")
        if array.layout == "RING":
            self.parameter("offset", "unsigned offset", f"in->extents[{number}][1]", True)
        pointer = f"*{'restrict ' * array.restrict}{name}"
        declarator = {"FLAT": pointer, "RING": pointer, "ROWS": f"*{pointer}",
                      "VLA": f"({pointer}){''.join(extents[1:])}"}[array.layout]
        self.parameter(name, f"{'const ' * (not array.written)}{item} {declarator}",
                       f"in->arrays[{number}]", array.layout != "VLA" and not array.restrict)

    def declare_setting(self, name: str) -> None:
        kind = {"flag": "int", "mode": "int", "far": "unsigned"}.get(name, self.style.size_type)
        value = f"in->sizes[LO_{name.upper()}]"
        if self.style.chance(15):
            self.spelling[name] = f"{self.name}_{name}"
            self.globals.append(f"{kind} {self.name}_{name};")
            self.global_settings.append(f"{self.name}_{name} = {value};")
        else:
            self.parameter(name, f"{kind} {name}", value, True)

    def declare_parameters(self) -> None:
        style = self.style
        for size in style.among(tree.SIZES):
            if size not in style.fixed:
                self.parameter(size, f"{style.size_type} {size}",
                               f"in->sizes[{tree.SIZES.index(size)}]", True)
        for setting in style.among(tree.SETTINGS):
            if setting not in style.fixed:
                self.declare_setting(setting)
        for k, factor in enumerate([*tree.FACTORS, "start"]):
            value = f"in->factors[{k}]" if style.real else f"whole(in->factors[{k}] * 3)"
            if factor in style.used or factor == "start":
                self.parameter(factor, f"{style.value_type} {factor}", value, True)
        for number, array in enumerate(style.arrays.values()):
            self.declare_array(number, array)
        if style.bound_in_memory:
            self.parameter("bound", f"const {style.size_type} *bound", "(void *)in->bound", False)
        self.parameter("results", "lo_results *results", "in->results", False)

    def reference(self, node: ast.Subscript) -> str:
        if node in self.walkers:
            return f"(*{self.walkers[node]})"
        places = tree.subscripts(node)
        if tree.array_of(node) == tree.LOCAL:
            return f"{tree.LOCAL}[{self.text(places[0])}]"
        array = self.style.arrays[tree.array_of(node)]
        if self.style.cursors.get(ast.unparse(places[0])) == array.name and len(places) == 1:
            return f"(*{ast.unparse(places[0])}_cursor)"
        if array.layout == "FLAT":
            offset = places[0]
            for extent, place in zip(array.extents[1:], places[1:]):
                scaled = ast.BinOp(offset, ast.Mult(), tree.expression(str(extent)))
                offset = ast.BinOp(scaled, ast.Add(), place)
            places = [offset]
        elif array.layout == "RING":
            wrapped = ast.BinOp(places[0], ast.Add(), tree.expression("offset"))
            places = [ast.Call(tree.expression("u32"), [wrapped], [])]
        field = f".{self.random.choice(self.fields)}" if array.fields > 1 else ""
        return self.spell(array.name) + "".join(f"[{self.text(p)}]" for p in places) + field

    def text(self, node: ast.expr) -> str:
        match node:
            case ast.Compare(ast.Name(name), [relation], [end]) if name in self.style.cursors:
                return f"{name}_cursor {OPERATORS[type(relation)]} {self.cursor_at(name, end)}"
        return super().text(node)

    def cursor_at(self, name: str, place: ast.expr) -> str:
        return f"{self.spell(self.style.cursors[name])} + {self.operand(place)}"

    def stride(self, node: ast.Subscript, index: str) -> str | None:
        """How far a pointer to NODE moves when INDEX grows by one, if it can walk."""
        array = self.style.arrays[tree.array_of(node)]
        places = tree.subscripts(node)
        moving = [d for d, place in enumerate(places) if index in tree.names(place)]
        if (array.fields > 1 or array.layout == "RING" or len(moving) != 1
                or any(tree.names(p) - set(tree.INDICES + tree.SIZES) for p in places)
                or any(term.startswith("(") for term in tree.linear(places[moving[0]]))
                or tree.linear(places[moving[0]]).get(index) != 1):
            return None
        if moving[0] == len(places) - 1:
            return "1"
        flat_column = array.layout == "FLAT" and len(places) == 2
        return self.spell(str(array.extents[1])) if flat_column else None

    def walking_loop(self, loop: ast.For, span: Range) -> list[str]:
        index, low, high = span.index, self.operand(span.low), self.operand(span.high)
        setup, steps, test = [f"{index} = {low};"], [f"{index}++"], f"{index} < {high}"
        for node in (r for s in loop.body for r in tree.own_references(s)):
            stride = self.stride(node, index)
            if stride and tree.array_of(node) != tree.INDIRECT:
                walker = f"walk{len(self.walkers)}"
                setup.append(f"__auto_type {walker} = &{self.reference(node)};")
                steps.append(f"{walker} += {stride}")
                self.walkers[node] = walker
                if stride == "1" and len(steps) == 2 and self.style.chance(60):
                    setup.append(f"__auto_type {walker}_end = {walker} + ({high} - {low});")
                    test = f"{walker} {self.random.choice(['!=', '<'])} {walker}_end"
        head = f"for (; {'' if self.is_endless(loop) else test}; {', '.join(steps)})"
        return block(f"if ({low} < {high})", setup + block(head, self.statements(loop.body)))

    def downward_head(self, loop: ast.For, span: Range) -> str:
        index, low, high = span.index, self.operand(span.low), self.operand(span.high)
        if self.is_endless(loop) and self.style.index_types[index] != "unsigned char":
            return f"for ({index} = {high} - 1;; {index} -= {span.step})"
        if self.style.signed and self.style.index_types[index] != "unsigned char":
            if span.step > 1 or self.style.chance(80):
                return f"for ({index} = {high} - 1; {index} >= {low}; {index} -= {span.step})"
        span.step = 1
        span.store(loop)
        return f"for ({index} = {high}; {index}-- > {low};)"

    def is_endless(self, loop: ast.For) -> bool:
        """Whether LOOP is written with no bound, and relies on a sentinel."""
        return self.style.endless and any(
            isinstance(s, ast.If) and isinstance(s.body[0], ast.Break) and tree.own_references(s)
            for s in loop.body)

    def upward_test(self, loop: ast.For, span: Range) -> str:
        style, index = self.style, span.index
        if self.is_endless(loop):
            return "1"
        spelling = self.spelling
        self.spelling = spelling | ({"n": "*bound"} if style.bound_in_memory else {})
        test = f"{index} < {self.operand(span.high)}"
        if span.step == 1 and style.chance(8) and tree.linear(span.low).keys() <= {""}:
            test = f"{index} != {self.operand(span.high)}"
            self.unordered.add(loop)
        elif style.chance(10) and (style.signed or tree.linear(span.high).get("", 0) > 0):
            test = f"{index} <= {self.operand(tree.plus(span.high, {'': -1}))}"
        self.spelling = spelling
        return test

    def loop(self, loop: ast.For) -> list[str]:
        span, style = Range.of(loop), self.style
        if span.down:
            return block(self.downward_head(loop, span), self.statements(loop.body))
        if span.step == 1 and style.chance(30 if tree.jumps([loop]) else 8):
            return self.walking_loop(loop, span)
        first, step = f"{span.index} = {self.text(span.low)};", f"{span.index} += {span.step}"
        test = self.upward_test(loop, span)
        match loop.body:
            case [ast.If(stop, [ast.Break()], []), *rest] if style.chance(40):
                return block(f"for ({first} {test} && !{self.operand(stop)}; {step})",
                             self.statements(rest))
        body = self.statements(loop.body)
        jumps = {type(jump) for jump, _ in tree.jumps([loop])}
        if style.chance(6) and jumps <= {ast.Return}:
            self.labels += 1
            again = f"again{self.labels}"
            return [first, f"{again}:",
                    *block(f"if ({test})", [*body, f"{step};", f"goto {again};"])]
        if style.chance(3) and ast.Continue not in jumps:
            return [first, *block(f"if ({test})", [
                *block("do", [*body, f"{step};"]), f"while ({test});"])]
        promise = style.ivdep and "?" not in test and "min" not in test and not jumps
        return ["#pragma GCC ivdep"] * promise + block(f"for ({first} {test}; {step})", body)

    def switch(self, node: ast.If, subject: ast.expr) -> list[str]:
        """Some arms fall into the next."""
        lines, rest = [], list[ast.stmt]([node])
        while len(rest) == 1 and (arm := tree.cases(rest[0])):
            assert isinstance(rest[0], ast.If)
            lines += block(" ".join(f"case {self.text(c)}:" for c in arm[1]),
                           self.statements(rest[0].body) + ["break;"] * self.style.chance(88))
            rest = rest[0].orelse
        return block(f"switch ({self.text(subject)})",
                     lines + block("default:", self.statements(rest)))

    def condition(self, node: ast.If) -> list[str]:
        if (arm := tree.cases(node)) and not tree.jumps([node]) and self.style.chance(75):
            return self.switch(node, arm[0])
        return (block(f"if ({self.text(node.test)})", self.statements(node.body))
                + (block("else", self.statements(node.orelse)) if node.orelse else []))

    def assignment(self, node: ast.stmt) -> str:
        """Keeps a real that is out of range from being converted to an integer."""
        assert isinstance(node, (ast.Assign, ast.AugAssign))
        target = node.target if isinstance(node, ast.AugAssign) else node.targets[0]
        array = isinstance(target, ast.Subscript) and self.style.arrays.get(tree.array_of(target))
        integral = (isinstance(node.value, ast.Call) and ast.unparse(node.value.func) in (
            "lrint", "llrint", "lround", "i16")
                    or tree.names(node.value) <= {*tree.KNOWN, *tree.PLACES, tree.COUNT})
        if self.style.real and array and array.element not in REALS and not integral:
            node = copy.copy(node)
            node.value = ast.Call(tree.expression("whole"), [node.value], [])
        return super().assignment(node)

    def statement(self, node: ast.stmt) -> list[str]:
        match node:
            case ast.For():
                return self.loop(node)
            case ast.If():
                return self.condition(node)
            case ast.While(test, body):
                return block(f"while ({self.text(test)})", self.statements(body))
            case ast.Assign([ast.Name(name)], value) if name in self.style.cursors:
                return [f"{name}_cursor = {self.cursor_at(name, value)};"]
            case ast.AugAssign(ast.Name(name), operator, value) if name in self.style.cursors:
                return [f"{name}_cursor {OPERATORS[type(operator)]}= {self.text(value)};"]
            case ast.Return():
                return [*self.live_out, "results->returned = 1;", "return;"]
            case ast.Expr(ast.Call(ast.Name("local"), [length])):
                size = self.text(length) if self.style.chance(40) else "length"
                return ([f"const int length = {self.text(length)};"] * (size == "length")
                        + [f"{self.style.value_type} {tree.LOCAL}[{size}];"])
            case ast.Expr(call):
                return [f"{self.text(call)};"]
        is_jump = isinstance(node, (ast.Break, ast.Continue))
        return [f"{ast.unparse(node)};" if is_jump else self.assignment(node)]

    def statements(self, body: list[ast.stmt]) -> list[str]:
        return [line for node in body for line in self.statement(node)]

    def choose_live_out(self) -> list[str]:
        """Variables that no store uses are always returned, and so are the indices of a search;
        others sometimes."""
        style = self.style
        feeding = {name for s, _, _ in tree.statements(style.body)
                   if any(isinstance(r.ctx, ast.Store) for r in tree.own_references(s))
                   for name in tree.names(s)}
        kept = [s for s in style.among([*tree.SCALARS, *tree.PLACES, tree.COUNT])
                if s not in feeding or style.chance(25)]
        if tree.searches(style.body):
            kept += style.among(tree.INDICES)
        elif style.chance(15):
            kept += [v for v in style.among(tree.INDICES + tree.COUNTERS) if style.chance(60)]
        return [f"results->{'real' if style.real and name in tree.SCALARS else 'whole'}[{k}] = "
                f"{self.spell(name)};" for k, name in enumerate(kept)]

    def declarations(self) -> list[str]:
        style = self.style
        lines = list(dict.fromkeys(
            f"{self.item_type(a)} {{ {a.element} {', '.join('xyz'[:a.fields])}; }};"
            for a in style.arrays.values() if a.fields > 1))
        lines += [f"extern {declaration}" for declaration in self.globals]
        if members := [f"{p.declaration};" for p in self.parameters if p.member]:
            lines.append(f"struct {self.name}_context {{ {' '.join(members)} }};")
        return lines

    def head(self) -> str:
        plain = [p.declaration for p in self.parameters if not p.member]
        if len(plain) < len(self.parameters):
            plain.append(f"const struct {self.name}_context *context")
        return f"void NAME({self.name})({', '.join(plain)})"

    def body(self) -> list[str]:
        style = self.style
        body = ["lo_recur();"] * self.recurs
        body += [f"{kind} {index} = 0;" for index, kind in style.index_types.items()]
        body += [f"{'unsigned char' if c == 'w' else style.size_type} {c} = {200 * (c == 'w')};"
                 for c in style.among(tree.COUNTERS) if c not in style.cursors]
        body += [f"{self.random.choice(PLACE_TYPES + ['short'] * (v == tree.COUNT))} {v} = 0;"
                 for v in style.among([*tree.PLACES, tree.COUNT]) if v not in style.cursors]
        body += [f"__auto_type {name}_cursor = {self.spell(array)} + 0;"
                 for name, array in style.cursors.items()]
        body += [f"{style.scalar_type} {s} = {self.spell('start')};"
                 for s in style.among(tree.SCALARS)]
        return body + self.statements(style.body) + self.live_out

    def definition(self) -> list[str]:
        return [*self.declarations(), *block(self.head(), self.body())]
