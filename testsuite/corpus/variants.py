"""The sets of options under which a program is built."""
from __future__ import annotations

import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path

from programs import Program

HAS_AVX2 = bool(re.search(r"\bavx2\b", Path("/proc/cpuinfo").read_text()))
WIDE = "-O3 -march=x86-64-v3" if HAS_AVX2 else "-O3"
FORCED = "no-restructure-heuristics"


@dataclass(frozen=True)
class Variant:
    name: str
    options: str
    arguments: str = FORCED  # the plugin's
    compare_debug: bool = False
    target: str = ""  # the options that change what a correct program prints
    exact: bool = True  # results must keep their bits
    training: str = ""  # options of a first build, which is run for its profile
    cross: bool = False

    def compiler(self, program: Program) -> list[str]:
        return os.environ["CROSS_CC" if self.cross else program.driver].split()

    def plugin_options(self) -> list[str]:
        plugin = os.environ["CROSS_PLUGIN" if self.cross else "LOOPOPT_PLUGIN"]
        return [f"-fplugin={plugin}", *(f"-fplugin-arg-loopopt-{argument}" for argument
                                        in ["verify=strict", *self.arguments.split()])]

    def suits(self, program: Program) -> bool:
        if self.name == "gc":  # a collection after every pass takes minutes on a large file
            return not program.prints_result
        return not self.target or program.driver == "CC"


BASIC = [
    Variant("O2", "-O2", "", compare_debug=True),
    Variant("O3", "-O3", "", compare_debug=True),
    Variant("O0-ssa", "-O0", "position=ssa", compare_debug=True),
]

EXTRA = [
    Variant("forced", WIDE),
    Variant("O2-ssa", "-O2", "position=ssa"),
    Variant("debug", f"{WIDE} -g", compare_debug=True),
    Variant("lto", f"{WIDE} -flto -flto-partition=one"),
    Variant("openmp", f"{WIDE} -fopenmp"),
    Variant("sanitize", "-O2 -fsanitize=address,undefined -fno-sanitize-recover=all"),
    Variant("profile", f"{WIDE} -fprofile-use", training=f"{WIDE} -fprofile-generate"),
    Variant("fast-math", f"{WIDE} -ffast-math", exact=False),
    Variant("gc", f"{WIDE} --param=ggc-min-expand=0 --param=ggc-min-heapsize=0"),
    Variant("aarch64", "-O3", target="-static", cross=True),
]
if platform.machine() == "x86_64":
    # The asm headers are otherwise found through gcc-multilib, which conflicts with a cross GCC.
    EXTRA.append(Variant("m32", "-O3", target="-m32 -idirafter /usr/include/x86_64-linux-gnu"))
