"""Chooses how a nest is declared in C: types, array layouts, and how each value is passed."""

import ast
from dataclasses import dataclass
from random import Random

import tree

ELEMENTS = {"float": "LO_FLOAT", "double": "LO_DOUBLE", "unsigned char": "LO_UCHAR",
            "short": "LO_SHORT", "int": "LO_INT", "unsigned": "LO_UNSIGNED",
            "unsigned long": "LO_ULONG"}
REALS = ["float", "double"]
WHOLES = [e for e in ELEMENTS if e not in REALS]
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
    def __init__(self, body: list[ast.stmt], random: Random, mixed: bool) -> None:
        self.body, self.random = body, random
        self.used = tree.names(ast.Module(body, []))
        reals = [] if tree.needs_integers(body) else REALS * (2 if mixed else 5)
        self.element = random.choice(reals + WHOLES + ["unsigned", "int"])
        self.real = self.element in REALS
        self.value_type = "int" if self.element in ("unsigned char", "short") else self.element
        self.size_type = random.choice(["int"] * 5 + ["long", "unsigned", "unsigned", "size_t"])
        self.signed = self.size_type in ("int", "long")
        others = ["int", "long", "long", "short"] if self.signed else ["unsigned", "size_t"] * 2
        self.index_types = {
            i: random.choice(others + ["unsigned char"]) if self.chance(8) else self.size_type
            for i in self.among(tree.INDICES)}
        choices = FIXED_SIZES.get(tree.depth(body), [3, 8, 9])
        constants = self.chance(12)
        self.fixed = {s: random.choice(choices) for s in self.among(tree.SIZES)
                      if constants and self.chance(80)}
        self.arrays = self.choose_arrays(mixed or self.chance(15))
        self.bound_in_memory = (self.size_type in ("int", "unsigned") and "n" not in self.fixed
                                and self.chance(6 if self.real else 35))
        self.in_struct = self.chance(10)

    def chance(self, percent: int) -> bool:
        return self.random.randrange(100) < percent

    def among(self, letters: str) -> list[str]:
        return [letter for letter in letters if letter in self.used]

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

    def choose_arrays(self, mixed: bool) -> dict[str, Array]:
        layouts = ["FLAT"] * 9 + ["VLA"] * 4 + ["GLOBAL"] * 4 + ["ROWS"]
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
                    WHOLES if not self.real else REALS if name in stored else REALS + WHOLES[:3])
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

    def may_be_negative(self) -> bool:
        """An unsigned subscript makes the whole offset of a flat array unsigned."""
        return self.signed and not any(
            len(tree.subscripts(r)) > 1 and "u32" in tree.names(r)
            for r, _ in tree.references(self.body))

    def bound_may_alias(self) -> bool:
        """Whether the driver will notice every access that a changed bound sends astray."""
        return self.bound_in_memory and all(
            a.layout == "FLAT" and len(a.extents) == 1 for a in self.arrays.values())
