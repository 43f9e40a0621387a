"""The sets of options that kernels are compiled with."""

import re
from typing import Iterable

from .contenders import Contender, run

# The plugin builds AVX2 kernels for a generic target, unless AVX is ruled out.
TARGETS = {"generic": (), "sse2": ("-mno-avx",), "avx2": ("-march=x86-64-v3",),
           "avx512": ("-march=x86-64-v4", "-mprefer-vector-width=512")}
USUAL = {"O3": ("-O3", "-march=x86-64-v3", "-ffp-contract=off"), "O2": ("-O2",)}
SWEPT = {f"{level}-{target}": (f"-{level}", *flags, *["-ffp-contract=off"] * (level != "Ofast"))
         for level in ("O2", "O3", "Ofast") for target, flags in TARGETS.items()}
LEVELS: dict[str, tuple[str, ...]] = {**USUAL, **SWEPT}


def _is_x86(gcc: Contender) -> bool:
    return gcc.target.startswith("x86_64")


def flags_of(gcc: Contender, level: str) -> tuple[str, ...]:
    """Elsewhere than on x86-64, a level keeps only its -O option. Contraction is then off at O2
    too, as such a target may fuse a product and a sum without being asked."""
    if _is_x86(gcc):
        return LEVELS[level]
    return (LEVELS[level][0], *["-ffp-contract=off"] * is_exact(level))


def distinct(gcc: Contender, levels: Iterable[str]) -> list[str]:
    """Without the levels that are the same as an earlier one for want of x86's options."""
    if _is_x86(gcc):
        return list(levels)
    first: dict[tuple[str, ...], str] = {}
    for level in levels:
        first.setdefault(flags_of(gcc, level), level)
    return list(first.values())


def is_exact(level: str) -> bool:
    """Whether the options promise the same bits."""
    return "-Ofast" not in LEVELS[level]


def _extensions(gcc: Contender, flags: Iterable[str]) -> set[str]:
    macros = run([*gcc.command, *flags, "-dM", "-E", "-xc", "-"])
    return set(re.findall(r"#define __(AVX\w*|FMA|BMI2?)__ ", macros))


def runnable(gcc: Contender, levels: Iterable[str], emulated: bool) -> list[str]:
    """Those of the levels that this processor can run, with a message for each of the others.
    An emulator is taken to run them all."""
    if emulated or not _is_x86(gcc):
        return list(dict.fromkeys(levels))
    native = _extensions(gcc, ["-march=native"])
    found = []
    for level in dict.fromkeys(levels):
        if missing := _extensions(gcc, LEVELS[level]) - native:
            print(f"Skipping {level}: this processor lacks {', '.join(sorted(missing))}")
        else:
            found.append(level)
    return found
