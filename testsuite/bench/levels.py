"""The sets of options that kernels are compiled with."""

import re
from typing import Iterable

from .contenders import Contender, run

TARGETS = {"sse2": (), "avx2": ("-march=x86-64-v3",),
           "avx512": ("-march=x86-64-v4", "-mprefer-vector-width=512")}
USUAL = {"O3": ("-O3", "-march=x86-64-v3", "-ffp-contract=off"), "O2": ("-O2",)}
SWEPT = {f"{level}-{target}": (f"-{level}", *flags, *["-ffp-contract=off"] * (level != "Ofast"))
         for level in ("O2", "O3", "Ofast") for target, flags in TARGETS.items()}
LEVELS: dict[str, tuple[str, ...]] = {**USUAL, **SWEPT}


def is_exact(level: str) -> bool:
    """Whether the options promise the same bits."""
    return "-Ofast" not in LEVELS[level]


def _extensions(gcc: Contender, flags: Iterable[str]) -> set[str]:
    macros = run([*gcc.command, *flags, "-dM", "-E", "-xc", "-"])
    return set(re.findall(r"#define __(AVX\w*|FMA|BMI2?)__ ", macros))


def runnable(gcc: Contender, levels: Iterable[str]) -> list[str]:
    """Those of the levels that this processor can run, with a message for each of the others."""
    native = _extensions(gcc, ["-march=native"])
    found = []
    for level in dict.fromkeys(levels):
        if missing := _extensions(gcc, LEVELS[level]) - native:
            print(f"Skipping {level}: this processor lacks {', '.join(sorted(missing))}")
        else:
            found.append(level)
    return found
