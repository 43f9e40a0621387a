"""The shapes that a kernel is swept over. A shape holds a value for each of its extents."""

import argparse
import math
import re
from itertools import product
from typing import Iterator

Shape = tuple[int, ...]

SMALL = range(1, 65)
MODERATE = 64
ROW_BYTES = (1 << 10, 1 << 12, 1 << 14)
BEYOND_CACHE_BYTES = 40_000_000


def parse_shape(text: str) -> Shape:
    if not re.fullmatch(r"[1-9]\d*(x[1-9]\d*){0,2}", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a shape such as 100, 8x64 or 1x64x64")
    return tuple(map(int, text.split("x")))


def _one_apart(rank: int, axis: int, value: int, others: int) -> Shape:
    return tuple(value if i == axis else others for i in range(rank))


def _small(rank: int) -> Iterator[Shape]:
    yield from (_one_apart(rank, axis, n, MODERATE) for axis in range(rank) for n in SMALL)
    yield from ((n,) * rank for n in SMALL)


def _skinny(rank: int, long: int) -> Iterator[Shape]:
    if rank == 1:
        yield from ((n,) for n in (100, 250, 1000, 4000, 100_000))
        return
    for axis, short in product(range(rank), range(1, 9)):
        yield _one_apart(rank, axis, short, long if rank == 2 else long // 10)
    if rank == 3:
        for axis, short in product(range(rank), range(1, 9)):
            yield _one_apart(rank, axis, long, short)
        for axis, (first, second) in product(range(rank), ((1, 8), (8, 1), (3, 6), (6, 3))):
            yield (first, second)[:axis] + (long,) + (first, second)[axis:]


def _powers_of_two(rank: int, element: int, widest: int) -> Iterator[Shape]:
    for row in (n for size in ROW_BYTES if (n := size // element) <= widest):
        for axis in range(rank):
            yield _one_apart(rank, axis, row, MODERATE if rank < 3 else MODERATE // 4)
            if rank == 3 and row <= 512:
                yield _one_apart(rank, axis, 8, row)
        if row ** rank <= 1 << 21:
            yield (row,) * rank


def _beyond_cache(rank: int, element: int) -> list[Shape]:
    count = BEYOND_CACHE_BYTES // element
    side = math.isqrt(count)
    if rank == 1:
        return [(count,)]
    if rank == 2:
        return [(side, side), (count // 288, 288), (count // 12, 12)]
    return [(count // 16, 8, 8), (2, side, side)]


def shapes_for(rank: int, element: int, long: int = 2000, widest: int = 1 << 14,
               large: tuple[Shape, ...] = ()) -> list[Shape]:
    """`element` is the bytes that the kernel's arrays take for each point of a row. Where its work
    or data is not the product of the extents, the rest bound the skinny shapes and the powers of
    two, and replace those beyond the cache."""
    return list(dict.fromkeys([*_small(rank), *_skinny(rank, long),
                               *_powers_of_two(rank, element, widest),
                               *(large or _beyond_cache(rank, element))]))
