"""The outside programs, suite by suite."""
from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

HERE = Path(__file__).resolve().parent

STB_MODULES = ["image", "image_write", "image_resize", "dxt", "perlin", "rect_pack", "sprintf",
               "hexwave", "truetype", "vorbis"]
ZLIB_MODULES = ["adler32", "compress", "crc32", "deflate", "gzclose", "gzlib", "gzread", "gzwrite",
                "infback", "inffast", "inflate", "inftrees", "trees", "uncompr", "zutil"]

# A test's own options that would override ours or only write files.
IGNORED_OPTION = re.compile(
    r"-O|-w$|-Werror|-pedantic|-save-temps|-f(dump|opt-info|compare-debug|graphite|loop-nest)"
    r"|-f(tree-loop-linear|loop-(block|strip-mine|parallelize))")
OPTIONS_BY_PREFIX = {"fast-math-": "-ffast-math", "wrapv-": "-fwrapv", "trapv-": "-ftrapv",
                     "no-math-errno-": "-fno-math-errno"}


@dataclass(frozen=True)
class Program:
    """A program succeeds by exiting 0.  If `prints_result`, its output must not change either."""

    name: str
    sources: tuple[Path, ...]
    options: tuple[str, ...] = ()
    prints_result: bool = False
    generator: tuple[str, ...] = ()  # a command that writes the source

    @property
    def driver(self) -> str:
        """The environment variable that names its compiler."""
        return {".c": "CC", ".C": "CXX"}.get(self.sources[0].suffix, "FC")


@dataclass(frozen=True)
class Inputs:
    gcc_source: Path
    work: Path
    seeds: range = range(0)


def gcc_tests(inputs: Inputs, patterns: list[str], runnable: str = "") -> list[Program]:
    """Tests of GCC's suite that match the regular expression `runnable`, with their options."""
    programs = []
    for path in sorted(path for pattern in patterns
                       for path in (inputs.gcc_source / "gcc/testsuite").glob(pattern)):
        text = path.read_text(encoding="latin-1")
        if not re.search(runnable, text) or re.search(r"dg-do\s+(compile|assemble)", text):
            continue
        stated = " ".join(re.findall(r'dg-(?:additional-)?options\s+"([^"]*)"\s*\}', text))
        options = [option for option in stated.split() if not IGNORED_OPTION.match(option)]
        options += [option for prefix, option in OPTIONS_BY_PREFIX.items()
                    if path.name.startswith(prefix)]
        programs.append(Program(path.name, (path,), tuple(options)))
    return programs


def zlib(inputs: Inputs) -> Program:
    directory = inputs.gcc_source / "zlib"
    sources = (HERE / "use_zlib.c", *(directory / f"{name}.c" for name in ZLIB_MODULES))
    return Program("zlib", sources, (f"-I{directory}", "-DHAVE_UNISTD_H"), prints_result=True)


def stb(inputs: Inputs) -> Program:
    sources = [HERE / "use_stb.c"]
    for module in STB_MODULES:
        sources.append(inputs.work / f"stb_{module}.c")
        sources[-1].write_text(f"#define STB_{module.upper()}_IMPLEMENTATION\n"
                               f"#include <stb_{module}.h>\n")
    # Found through -I, the headers are not system headers, so their warnings show.
    return Program("stb", tuple(sources), ("-I/usr/include/stb",), prints_result=True)


def csmith(inputs: Inputs) -> list[Program]:
    return [Program(f"seed-{seed}", (inputs.work / f"csmith-{seed}.c",),
                    ("-isystem", "/usr/include/csmith"), prints_result=True,
                    generator=("csmith", "--seed", str(seed), "--output"))
            for seed in inputs.seeds]


HAS_MAIN = r"\bmain\s*\("
SUITES: dict[str, Callable[[Inputs], list[Program]]] = {
    "torture": lambda inputs: gcc_tests(inputs, ["gcc.c-torture/execute/*.c"]),
    "ieee": lambda inputs: gcc_tests(inputs, ["gcc.c-torture/execute/ieee/*.c"]),
    "vect": lambda inputs: gcc_tests(inputs, ["gcc.dg/vect/*.c"], HAS_MAIN),
    "graphite": lambda inputs: gcc_tests(inputs, ["gcc.dg/graphite/*.c"], HAS_MAIN),
    "fortran": lambda inputs: gcc_tests(inputs, ["gfortran.fortran-torture/execute/*.[fF]*"]),
    "c++": lambda inputs: gcc_tests(inputs, ["g++.dg/eh/*.C", "g++.dg/torture/*.C"],
                                    r"dg-do\s+run"),
    "zlib": lambda inputs: [zlib(inputs)],
    "stb": lambda inputs: [stb(inputs)],
    "csmith": csmith,
}
