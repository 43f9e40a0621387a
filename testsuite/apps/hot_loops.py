"""Checks that the first loops of `loopopt-report --perf` are those with the most samples.

Each program is built with -g and run under perf, and its samples are counted a second time by other
means: addresses as perf itself makes them relative, lines from llvm-symbolizer, and the extent of
each loop from GCC's dump.  The reports say only which loops are left in which function.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

from .build import Builder
from .catalog import APPS, App
from .commands import AppsError, run
from .elf import parent
from .source_loops import DUMP_FLAG, SourceLoop, SourceLoops
from .sources import Sources
from .toolchain import Toolchain, digest

VIEWER = Path(__file__).resolve().parents[2] / "plugin/report/viewer/loopopt-report"
FIRST = 5
STEPS = 40
RECORD = ["perf", "record", "--quiet", "--event=cpu-clock:u", "--count=100000", "-g",
          "--no-buildid-cache", "--no-bpf-event"]
# Discarded functions keep their debug information at address 0, which misleads llvm-symbolizer.
HIGH_CODE = "-Wl,-z,max-page-size=0x200000"

Line = tuple[str, int]
Shares = dict[SourceLoop, float]


def samples(data: Path, program: Path) -> list[tuple[str, list[Line], float]]:
    """For each instruction of PROGRAM, its symbol, its lines through inlining, and its share."""
    script = run(["perf", "script", f"--input={data}", "--max-stack=1", "--no-inline",
                  "--no-demangle", "--fields=ip,sym,dso"])
    hits = Counter(re.findall(r"^\s+([0-9a-f]+) (.*?) \((.*)\)$", script, re.MULTILINE))
    own = [hit for hit in hits if hit[2] == str(program)]
    answers = json.loads(run(["llvm-symbolizer", "--output-style=JSON", f"--obj={program}",
                              *(f"0x{address}" for address, _, _ in own)]))
    return [(hit[1], [(os.path.realpath(frame["FileName"]), frame["Line"])
                      for frame in answer["Symbol"]], hits[hit] / hits.total())
            for hit, answer in zip(own, answers)]


def surviving(reports: Path, loops: SourceLoops) -> dict[str, set[SourceLoop]]:
    found: dict[str, set[SourceLoop]] = defaultdict(set)
    for path in reports.glob("*.json"):
        unit = json.loads(path.read_text())
        for function in unit["functions"]:
            for loop in function["loops"]:
                file = os.path.realpath(Path(unit["directory"], loop["file"] or ""))
                found[function["symbol"]].update(loops.around(file, loop["line"])[:1])
    return found


def count(data: Path, program: Path, reports: Path, loops: SourceLoops) -> Shares:
    """What a kernel spends on the first line of its nest, or on inlined lines, is spread over the
    loops whose statements it runs."""
    left = surviving(reports, loops)
    shares: Shares = defaultdict(float)
    kernels: dict[str, list[tuple[SourceLoop | None, int, float]]] = defaultdict(list)
    for symbol, lines, share in samples(data, program):
        around = [loop for line in lines for loop in loops.around(*line)]
        own = next((loop for loop in around if loop in left[parent(symbol)]), None)
        if ".loopopt." in symbol:
            kernels[symbol].append((own, lines[0][1], share))
        elif own:
            shares[own] += share
    for hits in kernels.values():
        named = [(loop, line, share) for loop, line, share in hits if loop]
        named = [hit for hit in named if hit[1] != hit[0].first] or named
        for loop, _, share in named:
            shares[loop] += share * sum(hit[2] for hit in hits) / sum(hit[2] for hit in named)
    return shares


def listed(data: Path, reports: Path, tree: Path) -> list[tuple[str, int, float]]:
    printed = run([sys.executable, VIEWER, reports, "--perf", data, "--root", tree,
                   "--system-headers", "--top", str(FIRST)])
    return [(os.path.realpath(tree / file), int(line), float(share) / 100) for file, line, share
            in re.findall(r"^(\S+):(\d+): in .*?([\d.]+)% of the samples", printed, re.MULTILINE)]


def check(app: App, options: argparse.Namespace, pool: Executor) -> bool:
    root = options.build.resolve()
    tools = Toolchain(options.cc, options.cxx, options.fc)
    tree = Sources(root / "sources",
                   [f"CC={options.cc}", f"CXX={options.cxx}", f"FC={options.fc}"]).tree(app)
    builder = Builder(app, tree, root / "programs", tools, pool)
    flags = [*app.own.split(), "-g", DUMP_FLAG, HIGH_CODE]
    loading = tools.loading(options.plugin, [], root)
    reports = builder.root / f"reports-{digest(flags, loading)}"
    program = builder.build(flags, [*loading, f"-fplugin-arg-loopopt-json={reports}/"]).path
    data = program.with_name("perf.data")
    seeds = "\n".join(map(str, range(STEPS)))
    if subprocess.run([*RECORD, f"--output={data}", program], cwd=program.parent, text=True,
                      input=seeds, stdout=subprocess.DEVNULL).returncode:
        raise AppsError(f"'perf record' of {program} failed")

    loops = SourceLoops(program.parent, tree)
    shares = count(data, program, reports, loops)
    ranked = sorted(shares, key=lambda loop: -shares[loop])[:FIRST]
    chosen = []
    print(f"\n{app.name:56}--perf  counted")
    for file, line, share in listed(data, reports, tree):
        chosen.append(sum(shares.get(loop, 0) for loop in loops.around(file, line)[:1]))
        print(f"  {f'{os.path.basename(file)}:{line}':52}{share:8.1%}{chosen[-1]:9.1%}")
    # By their counts, so that either of two loops that tie will do.
    if ranked and sorted(chosen, reverse=True) == [shares[loop] for loop in ranked]:
        return True
    print("  FAIL: the most samples are in", ", ".join(
        f"{os.path.basename(loop.file)}:{loop.first} ({shares[loop]:.2%})" for loop in ranked))
    return False


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m testsuite.apps.hot_loops",
                                     description=__doc__)
    add = parser.add_argument
    add("--apps", nargs="+", choices=list(APPS), default=list(APPS))
    add("--plugin", type=Path, default=Path("loopopt.so"))
    add("--jobs", type=int, default=1, help="compilers at a time")
    add("--cc", default="gcc")
    add("--cxx", default="g++")
    add("--fc", default="gfortran")
    add("--build", type=Path, default=Path("build/apps"), help="where sources and builds are kept")
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = [check(APPS[name], options, pool) for name in options.apps]
    print(f"\n{sum(passed)} passed, {passed.count(False)} failed")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except AppsError as error:
        print(f"hot_loops: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
