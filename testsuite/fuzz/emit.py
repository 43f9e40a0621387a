"""Writes a nest as a C function, picking one of the usual spellings for each loop."""

import ast
from dataclasses import dataclass

import tree
from style import Array, Style
from tree import Range

PRELUDE = """\
#include <stddef.h>
#include "kernel.h"
#ifndef NAME
#define NAME(name) name
#endif
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define magnitude(a) ((a) < 0 ? -(a) : (a))
#define halve(a) ((a) >> 1)
#define whole(a) ((a) > -99999.0F && (a) < 99999.0F ? (int)(a) : 0)
"""
OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "/", ast.Mod: "%",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.And: "&&", ast.Or: "||",
    ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.LShift: "<<", ast.RShift: ">>"}
CASTS = {"u8": "(unsigned char)", "i16": "(short)", "u32": "(unsigned)", "f32": "(float)",
         "f64": "(double)"}


def indent(lines: list[str]) -> list[str]:
    return ["  " + line for line in lines]


def block(head: str, lines: list[str]) -> list[str]:
    return [f"{head} {{".lstrip(), *indent(lines), "}"]


class Printer:
    """Expressions in C.  SPELLING renames variables and functions."""

    def __init__(self, spelling: dict[str, str]) -> None:
        self.spelling = CASTS | spelling

    def spell(self, name: str) -> str:
        return self.spelling.get(name, name)

    def reference(self, node: ast.Subscript) -> str:
        raise NotImplementedError

    def operand(self, node: ast.expr) -> str:
        simple = isinstance(node, (ast.Name, ast.Constant, ast.Subscript, ast.Call))
        return self.text(node) if simple else f"({self.text(node)})"

    def text(self, node: ast.expr) -> str:
        match node:
            case ast.Name(name):
                return self.spell(name)
            case ast.Subscript():
                return self.reference(node)
            case (ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right])
                  | ast.BoolOp(operator, [left, right])):
                return f"{self.operand(left)} {OPERATORS[type(operator)]} {self.operand(right)}"
            case ast.IfExp(test, then, otherwise):
                return f"{self.text(test)} ? {self.operand(then)} : {self.operand(otherwise)}"
            case ast.Call(function, arguments):
                return f"{self.text(function)}({', '.join(map(self.text, arguments))})"
        return ast.unparse(node)

    def assignment(self, node: ast.stmt) -> str:
        if isinstance(node, ast.AugAssign):
            return f"{self.text(node.target)} {OPERATORS[type(node.op)]}= {self.text(node.value)};"
        assert isinstance(node, ast.Assign)
        return f"{self.text(node.targets[0])} = {self.text(node.value)};"


@dataclass
class Parameter:
    declaration: str
    argument: str  # in terms of `in`, the driver's lo_arguments
    member: bool  # a field of the context struct


class Function(Printer):
    def __init__(self, name: str, style: Style) -> None:
        suffix = "f" * (style.element == "float")
        super().__init__({s: str(value) for s, value in style.fixed.items()} | {
            "sqrt": f"__builtin_sqrt{suffix}" if style.real else "halve",
            "fabs": f"__builtin_fabs{suffix}" if style.real else "magnitude"})
        self.name, self.style, self.random = name, style, style.random
        self.parameters: list[Parameter] = []
        self.globals: list[str] = []
        self.walkers: dict[ast.Subscript, str] = {}
        self.unordered: set[ast.For] = set()  # loops that are valid only if low <= high
        self.fields = self.random.choice(["y", "xy"])
        self.labels = 0
        self.declare_parameters()

    def item_type(self, array: Array) -> str:
        if array.fields == 1:
            return array.element
        return f"struct {self.name}_{array.element.replace(' ', '_')}"

    def parameter(self, name: str, declaration: str, argument: str, may_be_member: bool) -> None:
        member = may_be_member and self.style.in_struct and self.style.chance(80)
        self.parameters.append(Parameter(declaration, argument, member))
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

    def declare_parameters(self) -> None:
        style = self.style
        for size in style.among(tree.SIZES):
            if size not in style.fixed:
                self.parameter(size, f"{style.size_type} {size}",
                               f"in->sizes[{tree.SIZES.index(size)}]", True)
        for k, factor in enumerate([*tree.FACTORS, "start"]):
            value = f"in->factors[{k}]" if style.real else f"(long)(in->factors[{k}] * 3)"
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
        array = self.style.arrays[tree.array_of(node)]
        places = tree.subscripts(node)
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

    def stride(self, node: ast.Subscript, index: str) -> str | None:
        """How far a pointer to NODE moves when INDEX grows by one, if it can walk."""
        array = self.style.arrays[tree.array_of(node)]
        places = tree.subscripts(node)
        moving = [d for d, place in enumerate(places) if index in tree.names(place)]
        if (array.fields > 1 or array.layout == "RING" or len(moving) != 1
                or any(tree.names(p) - set(tree.INDICES + tree.SIZES) for p in places)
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
        head = f"for (; {test}; {', '.join(steps)})"
        return block(f"if ({low} < {high})", setup + block(head, self.statements(loop.body)))

    def downward_head(self, loop: ast.For, span: Range) -> str:
        index, low, high = span.index, self.text(span.low), self.operand(span.high)
        if self.style.signed and self.style.index_types[index] != "unsigned char":
            if span.step > 1 or self.style.chance(80):
                return f"for ({index} = {high} - 1; {index} >= {low}; {index} -= {span.step})"
        span.step = 1
        span.store(loop)
        return f"for ({index} = {high}; {index}-- > {low};)"

    def loop(self, loop: ast.For) -> list[str]:
        span, style = Range.of(loop), self.style
        if span.down:
            return block(self.downward_head(loop, span), self.statements(loop.body))
        if span.step == 1 and style.chance(8):
            return self.walking_loop(loop, span)
        bounds = Printer(self.spelling | ({"n": "*bound"} if style.bound_in_memory else {}))
        index, low, high = span.index, self.text(span.low), bounds.text(span.high)
        test, step = f"{index} < {high}", f"{index} += {span.step}"
        if span.step == 1 and style.chance(8) and tree.linear(span.low).keys() <= {""}:
            test = f"{index} != {high}"
            self.unordered.add(loop)
        elif style.chance(10) and (style.signed or tree.linear(span.high).get("", 0) > 0):
            test = f"{index} <= {bounds.text(tree.plus(span.high, {'': -1}))}"
        body = self.statements(loop.body)
        if style.chance(6) and not any(isinstance(n, ast.Break) for n in ast.walk(loop)):
            self.labels += 1
            again = f"again{self.labels}"
            return [f"{index} = {low};", f"{again}:",
                    *block(f"if ({test})", [*body, f"{step};", f"goto {again};"])]
        if style.chance(3):
            return [f"{index} = {low};", *block(f"if ({test})", [
                *block("do", [*body, f"{step};"]), f"while ({test});"])]
        return block(f"for ({index} = {low}; {test}; {step})", body)

    def statements(self, body: list[ast.stmt]) -> list[str]:
        lines = []
        for node in body:
            if isinstance(node, ast.For):
                lines += self.loop(node)
            elif isinstance(node, ast.If):
                lines += block(f"if ({self.text(node.test)})", self.statements(node.body))
                lines += block("else", self.statements(node.orelse)) if node.orelse else []
            else:
                lines.append("break;" if isinstance(node, ast.Break) else self.assignment(node))
        return lines

    def live_out(self) -> list[str]:
        """Scalars that no store uses are always returned; other variables sometimes."""
        style = self.style
        feeding = {name for s, _, _ in tree.statements(style.body)
                   if any(isinstance(r.ctx, ast.Store) for r in tree.own_references(s))
                   for name in tree.names(s)}
        kept = [s for s in style.among(tree.SCALARS) if s not in feeding or style.chance(25)]
        if style.chance(15):
            kept += [v for v in style.among(tree.INDICES + tree.COUNTERS) if style.chance(60)]
        return [f"results->{'real' if style.real else 'whole'}[{k}] = {name};"
                for k, name in enumerate(kept)]

    def source(self) -> list[str]:
        style = self.style
        lines = list(dict.fromkeys(
            f"{self.item_type(a)} {{ {a.element} {', '.join('xyz'[:a.fields])}; }};"
            for a in style.arrays.values() if a.fields > 1))
        lines += [f"extern {declaration}" for declaration in self.globals]
        plain = [p.declaration for p in self.parameters if not p.member]
        if members := [f"{p.declaration};" for p in self.parameters if p.member]:
            lines.append(f"struct {self.name}_context {{ {' '.join(members)} }};")
            plain.append(f"const struct {self.name}_context *context")
        body = [f"{kind} {index} = 0;" for index, kind in style.index_types.items()]
        body += [f"{'unsigned char' if c == 'w' else style.size_type} {c} = {200 * (c == 'w')};"
                 for c in style.among(tree.COUNTERS)]
        body += [f"{style.value_type} {s} = {self.spell('start')};"
                 for s in style.among(tree.SCALARS)]
        body += self.statements(style.body) + self.live_out()
        return lines + block(f"void NAME({self.name})({', '.join(plain)})", body)
