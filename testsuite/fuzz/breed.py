"""Breeds a loop nest: picks shapes, joins them, and mutates the result.

A mutation need not keep the meaning.  One that closes a cycle or reverses a dependence makes the
near miss that the plugin must decline.
"""

import ast
import copy
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import TypeVar

import tree
from blanks import Filler
from catalog import Shape
from tree import Enclosing, Linear, Range, array_of, expression, subscripts

MAX_DEPTH = 5
Site = TypeVar("Site")


class NoSite(Exception):
    """The nest has nothing that the mutation applies to."""


def is_about_local(node: ast.AST) -> bool:
    return tree.LOCAL in tree.names(node)


def add_term(statement: ast.stmt, operator: ast.operator) -> None:
    assert isinstance(statement, (ast.Assign, ast.AugAssign))
    statement.value = ast.BinOp(statement.value, operator, expression("E"))


def can_join(body: list[ast.stmt], other: list[ast.stmt], traits: set[str]) -> bool:
    """The probe follows a counter only if nothing but its own shape decides how it moves."""
    both = body + other
    counters = [tree.names(ast.Module(b, [])) & set(tree.COUNTERS) for b in (body, other)]
    if (counters[0] and tree.jumps(other)) or (counters[1] and tree.jumps(body)):
        return False
    if "real" in traits and (traits & {"whole", "narrow"} or tree.needs_integers(both)):
        return False
    return not all(is_about_local(ast.Module(b, [])) for b in (body, other))


class Breeder:
    def __init__(self, random: Random, shapes: list[Shape]) -> None:
        self.random, self.shapes = random, shapes
        shape = random.choice(shapes)
        self.history, self.traits = [shape.name], set(shape.traits)
        self.body = ast.parse(shape.text).body

    def pick(self, sites: list[Site]) -> Site:
        if not sites:
            raise NoSite
        return self.random.choice(sites)

    def loop(self) -> tuple[ast.For, Enclosing]:
        """One that a local array does not rely on to be filled."""
        return self.pick([(s, a) for s, _, a in tree.statements(self.body)
                          if isinstance(s, ast.For)
                          and not (is_about_local(s) and Range.of(s).index == "z")])

    def assignment(self) -> tuple[ast.stmt, list[ast.stmt], Enclosing]:
        """One in a loop that sets a value, not a counter."""
        return self.pick([(s, b, a) for s, b, a in tree.statements(self.body)
                          if a and isinstance(s, (ast.Assign, ast.AugAssign))
                          and not tree.is_counting(s) and not is_about_local(s)])

    def reference(self) -> tuple[ast.Subscript, Enclosing]:
        return self.pick(
            [(r, a) for r, a in tree.references(self.body) if array_of(r) != tree.INDIRECT])

    def join(self) -> None:
        """Adds a second shape, inside the same loop where both are single loops."""
        shape = self.random.choice(self.shapes)
        other = ast.parse(shape.text).body
        mine = tree.ranks(self.body)
        renamed = {tree.INDIRECT: tree.INDIRECT}
        for array, rank in tree.ranks(other).items():
            alike = [a for a in mine if mine[a] == rank and a not in renamed.values()
                     and a != tree.CODES and array != tree.CODES]
            share = alike and self.random.random() < 0.25
            renamed.setdefault(array, self.random.choice(alike) if share else array + "2")
        for reference, _ in tree.references(other):
            reference.value = ast.Name(renamed[array_of(reference)], ast.Load())
        first, second = self.body[-1], other[-1]
        assert isinstance(first, ast.For) and isinstance(second, ast.For)
        if (len(tree.ranks(self.body + other)) > 11
                or not can_join(self.body, other, self.traits | shape.traits)):
            return
        self.history.append(shape.name)
        self.traits |= shape.traits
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

    def bend(self) -> None:
        """Clamps, mirrors, wraps, scales or chooses a subscript."""
        places = subscripts(self.reference()[0])
        d = self.random.randrange(len(places))
        form = self.random.choice(
            ["min(X, m)", "min(X + 1, n)", "X - 2 if X > 2 else 0", "X if X < m else m",
             "X - 3 if X >= 3 else 3 - X", "X % period", "(X + m) % period", "X // period",
             "X & mask", "X * stride", "X + 1 if flag else X"])
        if tree.is_known(places[d]):
            places[d] = expression(form.replace("X", f"({ast.unparse(places[d])})"))

    def recompare(self) -> None:
        """Respells a comparison of data, or changes what it does with ties and NaNs."""
        test = self.pick([n for s, _, _ in tree.statements(self.body)
                          if not isinstance(s, ast.While) for n in ast.walk(tree.own_part(s))
                          if isinstance(n, ast.Compare) and not tree.is_known(n)
                          and isinstance(n.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE))])
        test.ops = [self.random.choice([ast.Lt(), ast.LtE(), ast.Gt(), ast.GtE()])]
        if self.random.random() < 0.5:
            test.left, test.comparators = test.comparators[0], [test.left]

    def negate(self) -> None:
        """Tests for the opposite order and negates that, which differs only for a NaN."""
        choice = self.pick([n for n in tree.nodes(self.body) if isinstance(n, (ast.If, ast.IfExp))])
        opposite = {ast.Lt: ast.GtE, ast.LtE: ast.Gt, ast.Gt: ast.LtE, ast.GtE: ast.Lt}
        if isinstance(choice.test, ast.Compare) and type(choice.test.ops[0]) in opposite:
            choice.test.ops = [opposite[type(choice.test.ops[0])]()]
            choice.test = ast.UnaryOp(ast.Not(), choice.test)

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
        add_term(self.assignment()[0], self.random.choice([ast.Add(), ast.Sub(), ast.Mult()]))

    def guard(self) -> None:
        statement, body, around = self.assignment()
        i, j = (self.random.choice(tree.ranges(around)).index for _ in range(2))
        test = self.random.choice(
            ["G"] * 6 + [f"{i} < m", f"{i} > 2", f"{i} != m", f"{i} % 2 == 0", f"{i} <= {j} + 1",
                         f"2 * {i} >= n", "f > 0", "flag", "mode != 1",
                         f"{i} > 1 and {j} + 2 < n", f"{i} < 3 or {j} >= m"])
        guard = ast.If(expression(test), [statement], [])
        if self.random.random() < 0.3:
            guard.orelse = [copy.deepcopy(statement)]
            add_term(guard.orelse[0], ast.Add())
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
        loop = self.loop()[0]
        index = Range.of(loop).index
        test = self.random.choice(["G", f"{index} == m", *[f"STOP(stops[{index}])"] * 3])
        jump = self.random.choice(["break", "break", "return", "continue"])
        if not tree.names(ast.Module(self.body, [])) & {*tree.COUNTERS, tree.LOCAL}:
            loop.body.insert(self.random.randint(0, len(loop.body)),
                             ast.parse(f"if {test}: {jump}").body[0])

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
        if (len(outer.body) == 1 and isinstance(inner, ast.For) and not is_about_local(inner)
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
                    if not term or not tree.names(expression(term)) & set(tree.INDICES):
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
            *[self.recompare] * 4, *[self.negate, self.bend] * 2,
            self.resubscript, self.transpose_reference, self.rename]
        if self.random.random() < 0.25:
            self.join()
        chosen = self.random.choices(mutations, k=self.random.choice([0, 1, 1, 1, 2, 2, 3, 5]))
        for mutation in chosen + [self.leave] * (self.random.random() < 0.07):
            with suppress(NoSite):
                mutation()
                self.history.append(mutation.__name__)
            ast.fix_missing_locations(ast.Module(self.body, []))
        self.body = [Filler(self.random).visit(statement) for statement in self.body]
        if not tree.references(self.body):
            self.body += ast.parse("a[0] = f").body
        if self.random.random() < 0.06:
            self.interleave()
        self.shift()
        return self.body
