"""Breeds a loop nest: picks shapes, joins them, and mutates the result.

A mutation need not keep the meaning.  One that closes a cycle or reverses a dependence makes the
near miss that the plugin must decline.
"""

import ast
import copy
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random

import tree
from tree import Enclosing, Linear, Range, array_of, expression, subscripts

MAX_DEPTH = 5


@cache
def shapes() -> dict[str, str]:
    text = Path(__file__).with_name("shapes.txt").read_text(encoding="utf-8")
    parts = re.split(r"^== (.*)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2]))


class Breeder(ast.NodeTransformer):
    def __init__(self, random: Random) -> None:
        self.random = random
        self.history = [random.choice(list(shapes()))]
        self.body = ast.parse(shapes()[self.history[0]]).body
        self.around: list[str] = []

    def loop(self) -> tuple[ast.For, Enclosing]:
        return self.random.choice(
            [(s, a) for s, _, a in tree.statements(self.body) if isinstance(s, ast.For)])

    def assignment(self) -> tuple[ast.stmt, list[ast.stmt], Enclosing]:
        """One in a loop that sets a value, not a counter."""
        return self.random.choice(
            [(s, b, a) for s, b, a in tree.statements(self.body)
             if a and isinstance(s, (ast.Assign, ast.AugAssign)) and not tree.is_counting(s)])

    def reference(self) -> tuple[ast.Subscript, Enclosing]:
        return self.random.choice(
            [(r, a) for r, a in tree.references(self.body) if array_of(r) != tree.INDIRECT])

    def join(self) -> None:
        """Adds a second shape, inside the same loop where both are single loops."""
        name = self.random.choice(list(shapes()))
        other = ast.parse(shapes()[name]).body
        mine = tree.ranks(self.body)
        renamed = {tree.INDIRECT: tree.INDIRECT}
        for array, rank in tree.ranks(other).items():
            alike = [a for a in mine if mine[a] == rank and a not in renamed.values()]
            share = alike and self.random.random() < 0.25
            renamed.setdefault(array, self.random.choice(alike) if share else array + "2")
        for reference, _ in tree.references(other):
            reference.value = ast.Name(renamed[array_of(reference)], ast.Load())
        first, second = self.body[-1], other[-1]
        assert isinstance(first, ast.For) and isinstance(second, ast.For)
        if len(tree.ranks(self.body + other)) > 11:
            return
        self.history.append(name)
        if Range.of(first).index == Range.of(second).index and self.random.random() < 0.8:
            first.body += second.body
            self.body[:0] = other[:-1]
        else:
            self.body += other

    def nudge(self) -> None:
        places = subscripts(self.reference()[0])
        d = self.random.randrange(len(places))
        places[d] = tree.plus(places[d], {"": self.random.choice([-2, -1, -1, 1, 1, 2, 4, -8, 17])})

    def resubscript(self) -> None:
        reference, around = self.reference()
        places = subscripts(reference)
        loops = tree.ranges(around)
        if loops and not any(map(tree.is_index_guard, around)):
            i, j = (self.random.choice(loops).index for _ in range(2))
            places[self.random.randrange(len(places))] = expression(self.random.choice(
                [i, f"2*{i}", f"2*{i}+1", f"{i}+{j}", f"n-1-{i}", f"{i}+m", "0", f"ix[{i}]"]))

    def transpose_reference(self) -> None:
        self.random.shuffle(subscripts(self.reference()[0]))

    def transpose_array(self) -> None:
        array = array_of(self.reference()[0])
        for reference, _ in tree.references(self.body):
            if array_of(reference) == array:
                subscripts(reference).reverse()

    def rename(self) -> None:
        target, source = self.reference()[0], self.reference()[0]
        if len(subscripts(target)) == len(subscripts(source)):
            target.value = ast.Name(array_of(source), ast.Load())

    def move(self) -> None:
        statement, body, _ = self.assignment()
        body.remove(statement)
        body.insert(self.random.randint(0, len(body)), statement)

    def operator(self) -> None:
        statement = self.assignment()[0]
        assert isinstance(statement, (ast.Assign, ast.AugAssign))
        operator = self.random.choice([ast.Add(), ast.Sub(), ast.Mult()])
        statement.value = ast.BinOp(statement.value, operator, expression("E"))

    def guard(self) -> None:
        statement, body, around = self.assignment()
        i, j = (self.random.choice(tree.ranges(around)).index for _ in range(2))
        test = self.random.choice(
            ["G"] * 6 + [f"{i} < m", f"{i} > 2", f"{i} != m", f"{i} % 2 == 0", f"{i} <= {j} + 1",
                         f"2 * {i} >= n", "f > 0"])
        guard = ast.If(expression(test), [statement], [])
        if self.random.random() < 0.3:
            guard.orelse = ast.parse(ast.unparse(statement) + " + E").body
        body[body.index(statement)] = guard

    def insert(self) -> None:
        _, body, around = self.assignment()
        loops = tree.ranges(around)[-2:]
        self.random.shuffle(loops)
        cell = f"new{len(loops)}[{', '.join(r.index for r in loops)}]"
        text = self.random.choice([f"{cell} = E", f"{cell} += E", f"{cell} = s", f"{cell} = t",
                                   "u += E", "u = E", "u = max(u, E)"])
        body.insert(self.random.randint(0, len(body)), ast.parse(text).body[0])

    def leave(self) -> None:
        body = self.loop()[0].body
        if not tree.names(ast.Module(self.body, [])) & set(tree.COUNTERS):
            body.insert(self.random.randint(0, len(body)), ast.parse("if G: break").body[0])

    def rebound(self) -> None:
        loop, around = self.loop()
        span = Range.of(loop)
        outer = self.random.choice([r.index for r in tree.ranges(around)] or ["m"])
        match self.random.randrange(7):
            case 0 | 1:
                span.down = not span.down
            case 2:
                span.step = self.random.choice([2, 2, 3, 4])
            case 3:
                span.low = tree.plus(span.low, {"": self.random.choice([1, 2, 5])})
            case 4:
                span.low = expression(outer + self.random.choice(["", "+1"]))
            case 5:
                span.high = expression(outer + self.random.choice(["", "+1"]))
            case _:
                if not isinstance(span.high, ast.Call):
                    span.high = expression(f"min({ast.unparse(span.high)}, {outer}+9)")
        span.store(loop)

    def interchange(self) -> None:
        outer = self.loop()[0]
        inner = outer.body[0]
        if (len(outer.body) == 1 and isinstance(inner, ast.For)
                and Range.of(outer).index not in tree.names(inner.iter)):
            outer.target, inner.target = inner.target, outer.target
            outer.iter, inner.iter = inner.iter, outer.iter

    def enclose(self) -> None:
        """Adds an outer loop, and a dimension for it to most arrays."""
        used = tree.names(ast.Module(self.body, []))
        free = [i for i in tree.INDICES if i not in used]
        if not free:
            return
        size = next((s for s in tree.SIZES if s not in used), "n")
        where = self.random.choice([0, MAX_DEPTH])
        grown = {a for a, rank in tree.ranks(self.body).items()
                 if rank < 3 and a[:3] not in (tree.INDIRECT, "new") and self.random.random() < 0.7}
        for reference, _ in tree.references(self.body):
            if array_of(reference) in grown:
                subscripts(reference).insert(where, expression(free[0]))
        loop = ast.parse(f"for {free[0]} in range(0, {size}): pass").body[0]
        assert isinstance(loop, ast.For)
        loop.body, self.body = self.body, [loop]

    def operand(self) -> str:
        if not self.around or self.random.random() < 0.25:
            return self.random.choice(["f", "g", "2", "3", *self.around[-1:]])
        rank = min(len(self.around), self.random.choice([1, 2, 2]))
        places = self.random.sample(self.around[-3:], rank)
        if rank == 2 and self.random.random() < 0.7:
            places = self.around[:-3:-1]
        return f"in{rank}{self.random.choice('ab')}[{', '.join(places)}]"

    def visit_For(self, node: ast.For) -> ast.AST:
        self.around.append(Range.of(node).index)
        self.generic_visit(node)
        self.around.pop()
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        """Fills in E, any value, and G, any condition on data."""
        if node.id == "E":
            form = self.random.choice(
                ["X"] * 8 + ["X * Y", "X + Y", "X - Y * f", "min(X, Y)", "max(X, Y)", "fabs(X)",
                             "sqrt(fabs(X))", "X / (Y * Y + 1)", "(X if Y > g else f)"])
        elif node.id == "G":
            form = self.random.choice(["X > f", "X - f < 0", "X * g != 0", "X + g >= Y",
                                       "X > g and Y < f", "X < f or Y == 0"])
        else:
            return node
        return expression(form.replace("X", self.operand()).replace("Y", self.operand()))

    def lane(self, statement: ast.stmt, lane: int, widths: dict[str, int],
             alternate: bool) -> ast.stmt:
        statement = copy.deepcopy(statement)
        for reference in tree.own_references(statement):
            width, places = widths.get(array_of(reference), 1), subscripts(reference)
            if width > 1:
                field = self.random.choice([lane] * 14 + [0, lane + 1]) % width
                places[-1] = tree.from_linear(
                    tree.combine({"": field}, tree.linear(places[-1]), width))
        for name in ast.walk(statement):
            if isinstance(name, ast.Name) and name.id in tree.SCALARS:
                name.id = tree.SCALARS[(tree.SCALARS.index(name.id) + lane) % len(tree.SCALARS)]
        for node in statement, getattr(statement, "value"):
            if alternate and lane % 2 and isinstance(node, (ast.BinOp, ast.AugAssign)):
                node.op = {ast.Add: ast.Sub(), ast.Sub: ast.Add()}.get(type(node.op), node.op)
        return statement

    def interleave(self) -> None:
        """Makes each element several neighbours, as in complex numbers and pixels."""
        lanes = self.random.choice([2, 2, 2, 3, 4, 4])
        stored = {array_of(r) for r, _ in tree.references(self.body)
                  if isinstance(r.ctx, ast.Store)}
        widths = {a: self.random.choice([lanes] * 8 + ([4] if a in stored else [1, 2, 3]))
                  for a in tree.ranks(self.body) if a != tree.INDIRECT}
        alternate = self.random.random() < 0.5
        for statement, body, around in list(tree.statements(self.body)):
            if around and isinstance(statement, (ast.Assign, ast.AugAssign)):
                at = body.index(statement)
                body[at:at + 1] = [self.lane(statement, lane, widths, alternate) for lane in
                                   range(1 if tree.is_counting(statement) else lanes)]
        self.history.append("interleave")

    def shift(self) -> None:
        """Adds to all subscripts of a dimension what it takes to make none negative."""
        needs: dict[tuple[str, int], Linear] = {}
        found = tree.references(self.body)
        for reference, around in found:
            for d, place in enumerate(subscripts(reference)):
                need = needs.setdefault((array_of(reference), d), {})
                lowest = tree.linear(place)
                if any(tree.is_index_guard(a) and isinstance(a, ast.If)
                       and ast.unparse(a.test) == "i > 0" for a in around):
                    lowest = tree.combine(lowest, {"": max(lowest.get("i", 0), 0)})
                for span in reversed(tree.ranges(around)):
                    count = lowest.pop(span.index, 0)
                    end = tree.linear(span.low) if count > 0 else tree.combine(
                        span.ceiling(), {"": -1})
                    lowest = tree.combine(lowest, end, count)
                for term, count in lowest.items():
                    need[term] = max(need.get(term, 0), -count)
        for reference, _ in found:
            places = subscripts(reference)
            places[:] = [tree.plus(place, needs[array_of(reference), d])
                         if any(needs[array_of(reference), d].values()) else place
                         for d, place in enumerate(places)]

    def breed(self) -> list[ast.stmt]:
        mutations: list[Callable[[], None]] = [
            *[self.transpose_array, self.rebound, self.nudge, self.operator] * 4,
            *[self.interchange, self.insert, self.guard, self.move, self.enclose] * 2,
            self.resubscript, self.transpose_reference, self.rename]
        if self.random.random() < 0.15:
            self.join()
        chosen = self.random.choices(mutations, k=self.random.choice([0, 1, 1, 1, 2, 2, 3, 5]))
        for mutation in chosen + [self.leave] * (self.random.random() < 0.02):
            mutation()
            self.history.append(mutation.__name__)
            ast.fix_missing_locations(ast.Module(self.body, []))
        self.body = [self.visit(statement) for statement in self.body]
        if self.random.random() < 0.08:
            self.interleave()
        self.shift()
        return self.body
