"""Writes a nest in Fortran.  The entry takes C's arguments, and hands the arrays on with explicit
or assumed shape, or as pointers.  An inner loop may become array assignments or an intrinsic: that
can change what it computes, but not which elements it uses."""

import ast

import tree
from emit import Function, Inexpressible
from printer import OPERATORS, indent
from style import Array, Style
from tree import Range

PRELUDE = """\
module UNIT
type, bind(c) :: lo_results
  real(8) :: real(0:15)
  integer(8) :: whole(0:15), returned, notes
end type
interface
  subroutine lo_note(value) bind(c)
    integer(8), value :: value
  end subroutine
  subroutine lo_recur() bind(c)
  end subroutine
end interface
contains
"""
TYPES = {"float": "real(4)", "double": "real(8)", "char": "integer(1)", "short": "integer(2)",
         "int": "integer(4)", "unsigned": "integer(4)", "long": "integer(8)"}
BIT_FUNCTIONS: dict[type, str] = {ast.BitAnd: "iand", ast.BitOr: "ior", ast.BitXor: "ieor",
                                  ast.LShift: "shiftl", ast.RShift: "shifta", ast.Mod: "mod"}
INTRINSICS = {"min": "min", "max": "max", "fmin": "min", "fmax": "max", "abs": "abs", "fabs": "abs"}
REAL_INTRINSICS = {"sqrt": "sqrt", "trunc": "aint", "round": "anint", "copysign": "sign"}
CASTS = {"f32": "float", "f64": "double", "i32": "int", "i16": "short", "i8": "char"}
INTEGERS = {*tree.KNOWN, *tree.PLACES, tree.COUNT, tree.INDIRECT}


def type_of(c_type: str) -> str:
    return TYPES[c_type.split()[-1]]


def cast(c_type: str, text: str) -> str:
    kind = type_of(c_type)
    return f"{'real' if kind.startswith('real') else 'int'}({text}, {kind[-2]})"


def guards_a_load(test: ast.expr, guarded: list[ast.expr]) -> bool:
    """Fortran may evaluate every operand of .and. and merge."""
    return (any(isinstance(n, ast.Compare) and tree.is_known(n) for n in ast.walk(test))
            or tree.is_known(test)) and any(
        isinstance(n, ast.Subscript) for part in guarded for n in ast.walk(part))


class FortranFunction(Function):
    traits = frozenset({"signed"})

    def __init__(self, name: str, style: Style) -> None:
        if style.used & {"w", "far", tree.LOCAL}:
            raise Inexpressible
        style.in_struct = style.bound_in_memory = style.endless = style.ivdep = False
        style.cursors, style.values = {}, "ORDINARY"
        self.passing = style.random.choice(["explicit", "assumed", "assumed", "pointer"])
        for array in style.arrays.values():
            array.layout, array.restrict = "VLA", self.passing != "pointer"
            array.extents = [f"{array.name}_extent{d}" for d in range(len(array.extents))]
            array.fields = 1 if self.passing == "explicit" else array.fields
        self.section: Range | None = None
        super().__init__(name, style)
        self.spelling = {s: f"{value}" for s, value in style.fixed.items()}

    def declare_setting(self, name: str) -> None:
        self.parameter(name, f"int {name}", f"in->sizes[LO_{name.upper()}]", False)

    def declare_array(self, number: int, array: Array) -> None:
        for d, extent in enumerate(map(str, array.extents)):
            self.parameter(extent, f"int {extent}", f"in->extents[{number}][{d}]", False)
        self.parameter(array.name, f"void *{array.name}", f"in->arrays[{number}]", False)

    def subscript(self, place: ast.expr) -> str:
        base = " + 1" * (self.passing == "pointer")
        span, self.section = self.section, None
        if span and span.index in tree.names(place):
            stride = tree.linear(place)[span.index] * span.step * (-1 if span.down else 1)
            ends = [self.operand(span.low), f"({self.operand(span.high)} - 1)"]
            for k, end in enumerate(ends):
                self.spelling[span.index] = end
                ends[k] = self.text(place) + base
            del self.spelling[span.index]
            text = ":".join([*(ends[::-1] if span.down else ends), str(stride)])
        else:
            text = (self.text(place) if tree.is_known(place) else f"int({self.text(place)})") + base
        self.section = span
        return text

    def element(self, node: ast.expr) -> str:
        if not isinstance(node, ast.Subscript):
            return self.text(node)
        places = map(self.subscript, reversed(tree.subscripts(node)))
        return f"{tree.array_of(node)}({', '.join(places)})"

    def reference(self, node: ast.Subscript) -> str:
        array = self.style.arrays.get(tree.array_of(node))
        narrow = array and type_of(array.element) in ("integer(1)", "integer(2)")
        return f"int({self.element(node)})" if narrow else self.element(node)

    def alike(self, nodes: list[ast.expr]) -> str:
        whole = all(tree.names(node) <= INTEGERS for node in nodes)
        kind = self.style.size_type if whole else self.style.value_type
        return ", ".join(cast(kind, self.text(node)) for node in nodes)

    def test(self, node: ast.expr) -> str:
        match node:
            case ast.Compare(left, [ast.In()], [ast.Tuple(constants)]):
                return " .or. ".join(f"{self.operand(left)} == ({self.text(c)})" for c in constants)
            case ast.Compare():
                return super().text(node).replace("!=", "/=")
            case ast.UnaryOp(ast.Not(), operand):
                return f".not. ({self.test(operand)})"
            case ast.BoolOp(junction, terms):
                if any(guards_a_load(term, terms[k + 1:]) for k, term in enumerate(terms)):
                    raise Inexpressible
                return f" .{type(junction).__name__.lower()}. ".join(
                    f"({self.test(term)})" for term in terms)
        return f"{self.operand(node)} /= 0"

    def call(self, name: str, arguments: list[ast.expr]) -> str:
        if name in INTRINSICS:
            return f"{INTRINSICS[name]}({self.alike(arguments)})"
        reals = [cast(self.style.value_type, self.text(a)) for a in arguments]
        if name in REAL_INTRINSICS and self.style.real:
            return f"{REAL_INTRINSICS[name]}({', '.join(reals)})"
        if name in ("real_part", "imaginary_part"):
            kind = type_of(self.style.value_type)[-2]
            product = " * ".join(f"cmplx({reals[k]}, {reals[k + 1]}, {kind})" for k in (0, 2))
            return f"{'real' if name == 'real_part' else 'aimag'}({product})"
        if name == "whole":
            return f"int(max(-9d4, min(9d4, dble({self.text(arguments[0])}))))"
        if name in CASTS:
            return cast(CASTS[name], self.text(arguments[0]))
        if name == "u8":
            return f"iand(int({self.text(arguments[0])}), 255)"
        raise Inexpressible

    def text(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(float(value)):
                return f"{value}"
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return f"merge(1, 0, {self.test(node)})"
            case ast.UnaryOp(ast.Invert(), operand):
                return f"not({self.text(operand)})"
            case ast.BinOp(left, operator, right) if type(operator) in BIT_FUNCTIONS:
                return f"{BIT_FUNCTIONS[type(operator)]}({self.alike([left, right])})"
            case ast.IfExp(test, then, otherwise):
                if guards_a_load(test, [then, otherwise]):
                    raise Inexpressible
                return f"merge({self.alike([then, otherwise])}, {self.test(test)})"
            case ast.Call(ast.Name(name), arguments):
                return self.call(name, arguments)
        return super().text(node)

    def assignment(self, node: ast.stmt) -> str:
        target, value = parts(node)
        array = isinstance(target, ast.Subscript) and self.style.arrays.get(tree.array_of(target))
        if self.style.real and array and not type_of(array.element).startswith("real"):
            value = ast.Call(tree.expression("whole"), [value], [])
        return f"{self.element(target)} = {self.text(value)}"

    def whole_array_statement(self, node: ast.stmt, index: str) -> str | None:
        """NODE, for all values of INDEX at once."""
        def moves(part: ast.AST) -> bool:
            return index in tree.names(part)

        match node:
            case ast.Assign([ast.Subscript() as to]) | ast.AugAssign(ast.Subscript() as to) \
                    if moves(to):
                return self.assignment(node)
            case ast.AugAssign(to, ast.Add() | ast.Sub() as sign, term) if moves(term):
                name = self.element(to)
                return f"{name} = {name} {OPERATORS[type(sign)]} sum({self.text(term)})"
            case ast.Assign([ast.Name(to)], ast.Call(ast.Name("min" | "max" as f), [_, term])) \
                    if moves(term) and to in tree.SCALARS:
                return f"{to} = {f}val({self.alike([term])})"
            case ast.If(test, [ast.Assign([ast.Subscript() as to])
                               | ast.AugAssign(ast.Subscript() as to) as only], []) \
                    if moves(test) and moves(to):
                return f"where ({self.test(test)}) {self.assignment(only)}"
            case ast.If(ast.Compare(key, [ast.Gt() | ast.Lt() as relation]), body, []) \
                    if moves(key) and any(tree.assigned(s) == "at" for s in body):
                f = "max" if isinstance(relation, ast.Gt) else "min"
                return f"results%notes = results%notes + {f}loc({self.text(key)}, 1)"
            case ast.If(test, [ast.AugAssign(ast.Name("count"))], []) if moves(test):
                return f"tally = tally + count({self.test(test)})"
        return None

    def sections(self, loop: ast.For) -> list[str]:
        span = self.section = Range.of(loop)
        uses = sum(isinstance(n, ast.Name) and n.id == span.index for n in tree.nodes(loop.body))
        walks = sum(any(span.index in tree.linear(place) for place in tree.subscripts(r))
                    for r, _ in tree.references(loop.body))
        nested = any(tree.names(p) - INTEGERS or tree.INDIRECT in tree.names(p)
                     for r, _ in tree.references(loop.body) for p in tree.subscripts(r))
        lines = [self.whole_array_statement(s, span.index) if uses == walks and not nested else None
                 for s in loop.body]
        self.section = None
        found = [line for line in lines if line] if all(lines) else []
        if found and walks < len(tree.references(loop.body)):  # an empty section may use the others
            return [f"if ({self.text(span.low)} < {self.text(span.high)}) then", *indent(found),
                    "end if"]
        return found

    def loop(self, loop: ast.For) -> list[str]:
        if self.style.chance(50) and (lines := self.sections(loop)):
            return lines
        span = Range.of(loop)
        low, last = self.text(span.low), f"{self.operand(span.high)} - 1"
        control = f"{last}, {low}, -{span.step}" if span.down else f"{low}, {last}, {span.step}"
        return [f"do {span.index} = {control}", *indent(self.statements(loop.body)), "end do"]

    def spell(self, name: str) -> str:
        return "tally" if name == tree.COUNT else super().spell(name)

    def outputs(self) -> list[str]:
        return [line.translate(str.maketrans("[]", "()", ";")).replace("->", "%")
                for line in self.live_out]

    def statement(self, node: ast.stmt) -> list[str]:
        match node:
            case ast.For():
                return self.loop(node)
            case ast.If(test, then, otherwise):
                return [f"if ({self.test(test)}) then", *indent(self.statements(then)),
                        "else", *indent(self.statements(otherwise)), "end if"]
            case ast.While(test, body):
                return [f"do while ({self.test(test)})", *indent(self.statements(body)), "end do"]
            case ast.Return():
                return [*self.outputs(), "results%returned = 1", "return"]
            case ast.Break() | ast.Continue():
                return ["exit" if isinstance(node, ast.Break) else "cycle"]
            case ast.Expr(ast.Call(ast.Name("note"), [value])):
                return [f"call lo_note(int({self.text(value)}, 8))"]
        return [self.assignment(node)]

    def dummies(self, in_entry: bool) -> list[str]:
        lines = ["type(lo_results) :: results"]
        lines += [f"{type_of(p.declaration.removesuffix(p.name))}{', value' * in_entry} :: {p.name}"
                  for p in self.parameters if "*" not in p.declaration]
        for array in self.style.arrays.values():
            shape = {"explicit": "0:{} - 1", "assumed": "0:", "pointer": ":"}[self.passing]
            bounds = [("{}" if in_entry else shape).format(e) for e in reversed(array.extents)]
            bounds = [str(array.fields)] * (in_entry and array.fields > 1) + bounds
            attributes = (", target" if in_entry
                          else ", pointer, intent(in)" * (self.passing == "pointer"))
            lines.append(f"{type_of(array.element)}{attributes} :: "
                         f"{array.name}({', '.join(bounds)})")
        return lines

    def body(self) -> list[str]:
        style = self.style
        wholes = [self.spell(v) for v in style.among(
            [*tree.INDICES, *tree.COUNTERS, *tree.PLACES, tree.COUNT])]
        scalars = style.among(tree.SCALARS)
        return [*(f"{type_of(style.size_type)} :: {v}" for v in wholes),
                *(f"{type_of(style.value_type)} :: {s}" for s in scalars),
                *["call lo_recur()"] * self.recurs,
                *(f"{v} = 0" for v in wholes), *(f"{s} = start" for s in scalars),
                *self.statements(style.body), *self.outputs()]

    def definition(self) -> list[str]:
        names = ", ".join(p.name for p in self.parameters)
        strided = {a.name: f"{a.name}(2{', :' * len(a.extents)})"
                   for a in self.style.arrays.values() if a.fields > 1}
        arguments = ", ".join(strided.get(p.name, p.name) for p in self.parameters)
        return [f"subroutine {self.name}({names})", *indent(self.dummies(False) + self.body()),
                "end subroutine",
                f'subroutine enter_{self.name}({names}) bind(c, name=PREFIX//"{self.name}")',
                *indent([*self.dummies(True), f"call {self.name}({arguments})"]), "end subroutine"]


def parts(node: ast.stmt) -> tuple[ast.expr, ast.expr]:
    if isinstance(node, ast.AugAssign):
        return node.target, ast.BinOp(node.target, node.op, node.value)
    assert isinstance(node, ast.Assign)
    return node.targets[0], node.value
