"""Chooses how a nest is declared in C: types, array layouts, and how each value is passed."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

import tree

ELEMENTS = {"float": "LO_FLOAT", "double": "LO_DOUBLE", "unsigned char": "LO_UCHAR",
            "short": "LO_SHORT", "int": "LO_INT", "unsigned": "LO_UNSIGNED",
            "unsigned long": "LO_ULONG", "signed char": "LO_SCHAR", "unsigned short": "LO_USHORT"}
REALS = ["float", "double"]
WHOLES = [e for e in ELEMENTS if e not in REALS]
NARROW = ["unsigned char", "short", "signed char", "unsigned short"]
FIXED_SETTINGS = {"period": [5, 48, 64, 100], "mask": [15, 63, 255], "few": [2, 3, 4]}
GLOBAL_EXTENTS = {1: [4400], 2: [80, 264], 3: [36, 40], 4: [24]}
FIXED_SIZES = {1: [7, 64, 100, 257, 1000], 2: [3, 16, 33, 70], 3: [4, 16, 21, 35]}


@dataclass
class Array:
    name: str
    element: str
    layout: str  # FLAT, VLA, ROWS, GLOBAL or RING
    extents: list[int | str]  # a constant, a size, or a parameter of its own
    written: bool
    restrict: bool
    fields: int  # above 1, an array of structs


class Style:
    def __init__(self, body: list[ast.stmt], random: Random, traits: set[str]) -> None:
        self.body, self.random = body, random
        mixed = "mixed" in traits
        self.used = tree.names(ast.Module(body, []))
        self.elements = self.suitable_elements(traits)
        self.element = random.choice(self.elements)
        self.real = self.element in REALS
        self.value_type = "int" if self.element in NARROW else self.element
        self.scalar_type = self.element if self.chance(30) else self.value_type
        unsigned = [] if "signed" in traits else ["unsigned", "unsigned", "size_t"]
        self.size_type = random.choice(["int"] * 5 + ["long"] + unsigned)
        self.signed = self.size_type in ("int", "long")
        others = ["int", "long", "long", "short"] if self.signed else ["unsigned", "size_t"] * 2
        self.index_types = {
            i: random.choice(others + ["unsigned char"]) if self.chance(8) else self.size_type
            for i in self.among(tree.INDICES)}
        choices = FIXED_SIZES.get(tree.depth(body), [3, 8, 9])
        constants = self.chance(12)
        self.fixed = {s: random.choice(choices) for s in self.among(tree.SIZES)
                      if constants and self.chance(80)}
        self.fixed |= {s: random.choice(values) for s, values in FIXED_SETTINGS.items()
                       if s in self.used and self.chance(20)}
        self.arrays = self.choose_arrays(mixed or self.chance(15), "sentinel" in traits)
        self.endless = "sentinel" in traits and self.strays_are_noticed() and self.chance(80)
        self.ivdep = self.chance(15) and self.is_independent()
        sets_errno = "real" in traits and self.used & {"sqrt", "exp"}
        self.bound_in_memory = (self.size_type in ("int", "unsigned") and "n" not in self.fixed
                                and self.chance(6 if self.real and not sets_errno else 30))
        self.cursors = self.choose_cursors()
        self.in_struct = self.chance(10)
        self.values = "ANY"  # an lo_values

    def chance(self, percent: int) -> bool:
        return self.random.randrange(100) < percent

    def among(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name in self.used]

    def suitable_elements(self, traits: set[str]) -> list[str]:
        if "real" in traits:
            return REALS
        if "narrow" in traits:
            return NARROW + ["unsigned char"] * 2 + ["short"]
        wholes = WHOLES + ["unsigned", "int"]
        if "whole" in traits or tree.needs_integers(self.body):
            return wholes
        return wholes + REALS * (2 if "mixed" in traits else 6)

    def is_independent(self) -> bool:
        """Whether there is one loop, each iteration of which has its own element of each array
        that is written.  `#pragma GCC ivdep` is then true of arrays that do not overlap."""
        loops = [s for s, _, _ in tree.statements(self.body) if isinstance(s, ast.For)]
        own = [tree.Range.of(loop).index for loop in loops]
        return len(loops) == 1 and all(
            [ast.unparse(place) for place in tree.subscripts(r)] == own
            for r, _ in tree.references(self.body) if self.arrays[tree.array_of(r)].written)

    def natural_extent(self, array: str, dimension: int) -> str | None:
        """The size that a programmer would multiply by, as in a[i*m + j]."""
        for reference, around in tree.references(self.body):
            if tree.array_of(reference) == array:
                place = tree.linear(tree.subscripts(reference)[dimension])
                for span in tree.ranges(around):
                    if place == {span.index: 1}:
                        return next((s for s in tree.SIZES if s in span.ceiling()), None)
        return None

    def choose_extent(self, array: str, layout: str, rank: int, dimension: int) -> int | str:
        if layout == "GLOBAL":
            return self.random.choice(GLOBAL_EXTENTS[rank])
        if layout == "FLAT" and dimension and self.chance(60):
            natural = self.natural_extent(array, dimension) if self.chance(90) else 32
            if natural:
                return natural
        return f"{array}_extent{dimension}"

    def choose_arrays(self, mixed: bool, flat: bool) -> dict[str, Array]:
        layouts = ["FLAT"] if flat else ["FLAT"] * 9 + ["VLA"] * 4 + ["GLOBAL"] * 3 + ["ROWS"]
        common = self.random.choice(layouts)
        varied, structs = self.chance(15), self.chance(6)
        restricted = self.random.choice([0, 0, 0, 0, 50, 100, 100])
        fields = self.random.choice([2, 3])
        stored = {tree.array_of(r) for r, _ in tree.references(self.body)
                  if isinstance(r.ctx, ast.Store)}
        arrays = {}
        for name, rank in tree.ranks(self.body).items():
            layout = self.random.choice(layouts) if varied else common
            if (layout == "ROWS" and rank != 2) or (layout == "VLA" and rank == 1):
                layout = "FLAT"
            element = self.element
            if mixed and self.chance(60):
                element = self.random.choice(
                    [e for e in self.elements if e in WHOLES] if not self.real
                    else REALS if name in stored else REALS + WHOLES[:3])
            if name.startswith(tree.CODES):
                element = "int"
            indirect = name == tree.INDIRECT
            arrays[name] = Array(
                name, "int" if indirect else element, layout,
                [self.choose_extent(name, layout, rank, d) for d in range(rank)], name in stored,
                layout in ("FLAT", "VLA") and self.chance(restricted),
                fields if structs and not indirect and self.chance(70) else 1)
        ring = self.random.choice(list(arrays.values()))
        if ((ring.layout, len(ring.extents), ring.fields) == ("FLAT", 1, 1)
                and self.chance(6 if self.signed else 20)):
            ring.layout = "RING"
        return arrays

    def choose_cursors(self) -> dict[str, str]:
        """The counters and places that are kept as pointers, and the array of each."""
        cursors = {}
        for reference, _ in tree.references(self.body):
            array = self.arrays[tree.array_of(reference)]
            name = ", ".join(map(ast.unparse, tree.subscripts(reference)))
            if name in ("x", "y", *tree.PLACES) and (array.layout, array.fields) == ("FLAT", 1):
                cursors[name] = array.name
        return cursors if self.chance(35) else {}

    def may_be_negative(self) -> bool:
        """An unsigned subscript makes the whole offset of a flat array unsigned."""
        return self.signed and not any(
            len(tree.subscripts(r)) > 1 and {"u32", *tree.PLACES} & tree.names(r)
            for r, _ in tree.references(self.body))

    def strays_are_noticed(self) -> bool:
        """Whether the driver will notice every access of a loop that runs too far."""
        return all(a.layout == "FLAT" and len(a.extents) == 1 for a in self.arrays.values())

    def bound_may_alias(self) -> bool:
        return self.bound_in_memory and self.strays_are_noticed() and not self.ivdep
