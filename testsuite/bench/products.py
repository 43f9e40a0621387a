"""The textbook product of square matrices, against OpenBLAS on one thread."""

import os
from pathlib import Path

from . import levels
from .contenders import BASE, Contender, run

SOURCES = Path(__file__).parent / "products"
TYPES = ("float", "double")
LENGTHS = (4, 8, 16, 32, 64, 100, 127, 200, 256, 333, 512, 700, 1024, 1500)
# The level that gives the flags, and OpenBLAS's kernels for the same instructions.
TARGETS = {"O3-avx2": "Haswell", "O3-avx512": "SkylakeX"}


def _flags(gcc: Contender, level: str) -> list[str]:
    """OpenBLAS fuses products and sums, and so does GCC unless it is told not to."""
    return [flag for flag in levels.flags_of(gcc, level) if flag != "-ffp-contract=off"]


def _build(field: list[Contender], flags: list[str], real: str, directory: Path) -> list[str]:
    """Returns the program, and the library of each contender but the first."""
    directory.mkdir(parents=True, exist_ok=True)
    program = str(directory / f"race-{real}")
    run([*field[0].command, "-O2", f"-DREAL={real}", str(SOURCES / "race.c"), "-o", program,
         "-lopenblas", "-ldl"])
    libraries = [str(directory / f"{contender.name}-{real}.so") for contender in field[1:]]
    for contender, library in zip(field[1:], libraries):
        run([*contender.command, *flags, f"-DREAL={real}", "-shared", "-fPIC",
             str(SOURCES / "product.c"), "-o", library])
    return [program, *libraries]


def _race(built: list[str], length: int, settings: list[str]) -> tuple[str, list[float]]:
    """Returns the name of OpenBLAS's kernels, and the seconds of each contender."""
    kernels, *seconds = run(["env", *settings, built[0], str(length), *built[1:]]).split()
    return kernels, [float(text) for text in seconds]


def _print_level(field: list[Contender], level: str, lengths: list[int], directory: Path) -> None:
    flags = _flags(field[0], level)
    settings = ["OPENBLAS_NUM_THREADS=1"]
    if len(flags) > 1 and level in TARGETS and "OPENBLAS_CORETYPE" not in os.environ:
        settings.append(f"OPENBLAS_CORETYPE={TARGETS[level]}")
    built = [_build(field, flags, real, directory / level) for real in TYPES]
    kernels = _race(built[0], 1, settings)[0]
    print(f"\nproducts, {' '.join(flags)}: GFLOP/s, and share of OpenBLAS ({kernels}, one thread)")
    names = ["OpenBLAS", *(contender.name for contender in field[1:])]
    print(f"{'':12}" + "".join(f"{real:{14 * len(names)}}" for real in TYPES).rstrip())
    print(f"{'n':>6}" + "".join(f"{name:>14}" for name in names) * len(TYPES))
    for length in lengths:
        cells = []
        for programs in built:
            blas, *others = (2e-9 * length ** 3 / seconds
                             for seconds in _race(programs, length, settings)[1])
            cells += [f"{blas:.1f}", *(f"{speed:.1f} {speed / blas:5.0%}" for speed in others)]
        print(f"{length:6}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


def bench_products(field: list[Contender], chosen_levels: list[str], lengths: list[int],
                   directory: Path) -> None:
    """FIELD starts with plain GCC, which is not raced: it would take minutes."""
    assert field[0].name == BASE
    for level in chosen_levels:
        _print_level(field, level, lengths or list(LENGTHS), directory)
