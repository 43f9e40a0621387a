"""Fills in the blanks of a shape, the names in capitals."""

import ast
import re
from random import Random

from tree import Range, expression

FORMS = {
    "E": ["X"] * 8 + ["X * Y", "X + Y", "X - Y * f", "min(X, Y)", "max(X, Y)", "fabs(X)",
                      "sqrt(fabs(X))", "X / (Y * Y + 1)", "(X if Y > g else f)"],
    "G": ["X > f", "X - f < 0", "X * g != 0", "X + g >= Y", "X > g and Y < f", "X < f or Y == 0"],
    "SHIFT": ["1", "2", "4", "7", "8", "9", "15"],
    "ROUND": ["floor", "floor", "ceil", "trunc", "round"],
    "ROUND_TO_LONG": ["lrint", "lrint", "llrint", "lround"]}
FORMULAS = [
    "X + Y", "X + Y", "X - Y", "X - Y", "X * Y", "X * K", "X + K", "K - X", "X >> S", "X >> S",
    "X >> S", "X << S", "X & K", "X & Y", "X | Y", "X ^ Y", "~X", "-X", "abs(X)", "min(X, Y)",
    "max(X, Y)", "min(X, K)", "max(X, -K)", "X if Y > K else K", "X < Y", "X == -K", "X // 3",
    "u8(X)", "i8(X)", "i16(X)", "u16(X)", "u32(X)", "u32(X) >> S", "X * u8(f)"]
CONSTANTS = ["1", "3", "77", "127", "128", "129", "255", "256", "257", "32767", "32768", "65535"]
FORMULA_DEPTH = 3
# True of few elements in the inputs of a search.
STOPS = ["X == 0", "X == 99", "X > 90", "X >= 99", "X < 1", "X <= 0", "not X < 90", "X > f + 70",
         "X < 2 or X > 50", "fabs(X) > 90", "not X"]


class Filler(ast.NodeTransformer):
    def __init__(self, random: Random) -> None:
        self.random = random
        self.around: list[str] = []

    def operand(self) -> str:
        if not self.around or self.random.random() < 0.25:
            return self.random.choice(["f", "g", "2", "3", *self.around[-1:]])
        rank = min(len(self.around), self.random.choice([1, 2, 2]))
        places = self.random.sample(self.around[-3:], rank)
        if rank == 2 and self.random.random() < 0.7:
            places = self.around[:-3:-1]
        return f"in{rank}{self.random.choice('ab')}[{', '.join(places)}]"

    def formula(self, depth: int) -> str:
        """Integer arithmetic, much of which is near the limits of 16 bits."""
        if not depth or self.random.random() < 0.1:
            return self.operand()
        form = self.random.choice(FORMULAS).replace("K", self.random.choice(CONSTANTS))
        form = form.replace("S", self.random.choice(FORMS["SHIFT"]))
        return re.sub("[XY]", lambda _: f"({self.formula(depth - 1)})", form)

    def visit_For(self, node: ast.For) -> ast.AST:
        self.around.append(Range.of(node).index)
        self.generic_visit(node)
        self.around.pop()
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if ast.unparse(node.func) != "STOP":
            return node
        return expression(self.random.choice(STOPS).replace("X", ast.unparse(node.args[0])))

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id == "FORMULA":
            return expression(self.formula(FORMULA_DEPTH))
        if node.id not in FORMS:
            return node
        form = self.random.choice(FORMS[node.id])
        return expression(form.replace("X", self.operand()).replace("Y", self.operand()))
