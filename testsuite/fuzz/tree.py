"""The notation of shapes: its names, and questions about its syntax trees."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

INDIRECT = "ix"
CODES = "codes"
LOCAL = "tmp"
INDICES = "ijklz"
SIZES = "nmpqr"
SCALARS = "stu"
FACTORS = "fg"
COUNTERS = "xyw"
SETTINGS = ("flag", "mode", "stride", "period", "mask", "few", "far")  # in the order of kernel.h
PLACES = ("at", "to")
COUNT = "count"
# What an expression may mention and still be known without the data.
KNOWN = {*INDICES, *SIZES, *COUNTERS, *SETTINGS, "min", "max", "abs", "u8", "u32", "i32"}

# Coefficients by term.  The constant has the key ""; what is not linear is one opaque term.
Linear = dict[str, int]
Enclosing = tuple[ast.For | ast.If, ...]


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def names(node: ast.AST) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name)}


def combine(left: Linear, right: Linear, factor: int = 1) -> Linear:
    total = {t: left.get(t, 0) + factor * right.get(t, 0) for t in left | right}
    return {t: c for t, c in total.items() if c}


def linear(node: ast.expr) -> Linear:
    match node:
        case ast.Constant(int(value)):
            return {"": value} if value else {}
        case ast.Name(name):
            return {name: 1}
        case ast.BinOp(left, ast.Add() | ast.Sub() as operator, right):
            return combine(linear(left), linear(right), 1 if isinstance(operator, ast.Add) else -1)
        case ast.BinOp(ast.Constant(int(factor)), ast.Mult(), right):
            return combine({}, linear(right), factor)
    return {f"({ast.unparse(node)})": 1}


def from_linear(form: Linear) -> ast.expr:
    """Adds before it subtracts, so that an unsigned sum never dips below its final value."""
    text = ""
    for term, count in sorted(form.items(), key=lambda item: (item[1] < 0, not item[0])):
        size = abs(count)
        text += "+" if count > 0 else "-"
        text += f"{size}*{term}" if term and size > 1 else term or str(size)
    return expression(text[1:] if text.startswith("+") else "0" + text)


def plus(node: ast.expr, form: Linear) -> ast.expr:
    return from_linear(combine(linear(node), form))


@dataclass
class Range:
    """INDEX takes values from LOW up to but excluding HIGH, in either direction."""

    index: str
    low: ast.expr
    high: ast.expr
    step: int = 1
    down: bool = False

    @staticmethod
    def of(loop: ast.For) -> "Range":
        call = loop.iter
        assert isinstance(call, ast.Call) and isinstance(call.func, ast.Name)
        assert isinstance(loop.target, ast.Name)
        step = linear(call.args[2])[""] if len(call.args) > 2 else 1
        return Range(loop.target.id, call.args[0], call.args[1], step, call.func.id == "down")

    def store(self, loop: ast.For) -> None:
        loop.target = ast.Name(self.index, ast.Store())
        loop.iter = ast.Call(ast.Name("down" if self.down else "range", ast.Load()),
                             [self.low, self.high, ast.Constant(self.step)], [])

    def ceiling(self) -> Linear:
        """A linear form that is at least HIGH."""
        return linear(self.high.args[0] if isinstance(self.high, ast.Call) else self.high)


def nodes(body: list[ast.stmt]) -> Iterator[ast.AST]:
    return ast.walk(ast.Module(body, []))


def statements(body: list[ast.stmt],
               around: Enclosing = ()) -> Iterator[tuple[ast.stmt, list[ast.stmt], Enclosing]]:
    """Every statement, with the list that holds it and the loops and conditions around it.
    A `while` is one statement, so that no mutation keeps it from ending."""
    for statement in body:
        yield statement, body, around
        if isinstance(statement, (ast.For, ast.If)):
            yield from statements(statement.body, (*around, statement))
            yield from statements(statement.orelse, (*around, statement))


def own_part(statement: ast.stmt) -> ast.AST:
    if isinstance(statement, ast.For):
        return statement.iter
    return statement.test if isinstance(statement, ast.If) else statement


def own_references(statement: ast.stmt) -> list[ast.Subscript]:
    return [n for n in ast.walk(own_part(statement))
            if isinstance(n, ast.Subscript) and array_of(n) != LOCAL]


def references(body: list[ast.stmt]) -> list[tuple[ast.Subscript, Enclosing]]:
    return [(r, around) for s, _, around in statements(body) for r in own_references(s)]


def ranges(around: Enclosing) -> list[Range]:
    return [Range.of(node) for node in around if isinstance(node, ast.For)]


def array_of(reference: ast.Subscript) -> str:
    assert isinstance(reference.value, ast.Name)
    return reference.value.id


def subscripts(reference: ast.Subscript) -> list[ast.expr]:
    if not isinstance(reference.slice, ast.Tuple):
        reference.slice = ast.Tuple([reference.slice], ast.Load())
    return reference.slice.elts


def ranks(body: list[ast.stmt]) -> dict[str, int]:
    return {array_of(r): len(subscripts(r)) for r, _ in references(body)}


def depth(body: list[ast.stmt]) -> int:
    return max(len(ranges(around)) for _, _, around in statements(body))


def is_known(node: ast.AST) -> bool:
    return names(node) <= KNOWN


def needs_integers(body: list[ast.stmt]) -> bool:
    return any(isinstance(node, (ast.BinOp, ast.AugAssign)) and not is_known(node)
               and isinstance(node.op, (ast.BitAnd, ast.BitOr, ast.BitXor, ast.LShift, ast.RShift))
               for node in nodes(body))


def cases(node: ast.stmt) -> tuple[ast.expr, list[ast.expr]] | None:
    """The X and the constants of `if X in (...)`, which can be an arm of a switch."""
    match node:
        case ast.If(ast.Compare(subject, [ast.In()], [ast.Tuple(constants)])):
            return subject, constants
    return None


def is_index_guard(node: ast.stmt) -> bool:
    """An arm of a switch is none, since the one before may fall into it."""
    return isinstance(node, ast.If) and is_known(node.test) and not cases(node)


def assigned(node: ast.stmt) -> str | None:
    match node:
        case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)):
            return name
    return None


def is_counting(node: ast.stmt) -> bool:
    """Whether NODE assigns to a variable that is an integer whatever the elements are."""
    return assigned(node) in (*COUNTERS, *PLACES, COUNT)


def jumps(body: list[ast.stmt]) -> list[tuple[ast.stmt, Enclosing]]:
    return [(s, around) for s, _, around in statements(body)
            if isinstance(s, (ast.Break, ast.Continue, ast.Return))]


def searches(body: list[ast.stmt]) -> bool:
    """Whether a loop is left on a test of an element."""
    return any(own_references(around[-1]) for jump, around in jumps(body)
               if not isinstance(jump, ast.Continue))
