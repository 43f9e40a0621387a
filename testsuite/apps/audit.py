"""Draw loops of the real programs at random, and print each one's source beside its report.

Files are drawn first, since compiling all of them takes long.  The programs then take turns in
giving a loop, so that a large library does not fill the sample.  Whether a reason is true is for
the reader to judge.
"""

import argparse
import itertools
import json
import random
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .catalog import APPS, App

MOST_LINES = 16


@dataclass(frozen=True)
class Loop:
    app: App
    unit: Path
    path: Path
    report: dict[str, Any]


def loops_in(app: App, unit: Path, options: argparse.Namespace, flags: str = "") -> list[Any]:
    """None are found in a file that does not compile alone, such as a template or a test."""
    with tempfile.TemporaryDirectory() as directory:
        report = Path(directory, "report.json")
        modules = [f"-J{directory}"] if unit.suffix.lower().startswith(".f") else []
        done = subprocess.run(
            ["gcc", *shlex.split(f"{app.own} {app.flags}"), *modules, "-S", unit, "-o",
             Path(directory, "out.s"), f"-fplugin={options.plugin.resolve()}",
             f"-fplugin-arg-loopopt-json={report}", *flags.split()],
            cwd=options.sources / app.name, capture_output=True, check=False)
        if b"internal compiler error" in done.stderr:
            sys.exit(f"the compiler failed on {unit} of {app.name}")
        functions = [] if done.returncode else json.loads(report.read_text())["functions"]
        return [loop for function in functions for loop in function["loops"]]


def loops_with_reasons(app: App, options: argparse.Namespace) -> list[Loop]:
    """In random order, and each once however often it is inlined."""
    chance = random.Random(f"{options.seed} {app.name}")
    tree = options.sources / app.name
    units = sorted({path.relative_to(tree) for pattern in app.sources.split()
                    for path in tree.glob(pattern)})
    chance.shuffle(units)
    found: dict[tuple[str, int], Loop] = {}
    used = 0
    for unit in units:
        loops = [loop for loop in loops_in(app, unit, options)
                 if loop["reason"] and f"[{loop['reason']}]" in loop["outcome"]
                 and loop["file"] and not loop["system_header"]]
        for loop in loops:
            found.setdefault((loop["file"], loop["line"]),
                             Loop(app, unit, tree / loop["file"], loop))
        used += bool(loops)
        if used == options.files:
            break
    return chance.sample(list(found.values()), len(found))


def follow(loop: Loop, options: argparse.Namespace) -> None:
    """Print the outcome with the flags that the remedy names, if it asks for nothing else."""
    remedy = loop.report["remedy"]
    if not remedy.startswith(("build with", "give the function")):
        print("  followed: not here, since the source must be edited")
        return
    flags = " ".join(re.findall(r"(?<= )-[fmO](?:[\w=-]|,(?=\w))+", remedy))
    outcomes = {after["outcome"] for after in loops_in(loop.app, loop.unit, options, flags)
                if (after["file"], after["line"]) == (loop.report["file"], loop.report["line"])}
    print(f"  followed with {flags}: {' / '.join(sorted(outcomes)) or 'the loop is gone'}")


def show(label: str, loop: Loop) -> None:
    report = loop.report
    print(f"\n{label} {loop.app.name} {loop.app.own} {report['file']}:{report['line']}"
          f" (in {loop.unit}) [{report['reason']}]")
    marked = (report["reason_position"] or {}).get("line")
    print(f"  {report['outcome']}")
    for caveat in report["caveats"]:
        print(f"  {caveat}")
    if report["remedy"]:
        print(f"  remedy: {report['remedy']}")
    lines = loop.path.read_text(errors="replace").split("\n")
    for at, text in enumerate(lines, 1):
        shown = report["first_line"] <= at <= min(report["last_line"],
                                                  report["first_line"] + MOST_LINES)
        if (shown or at == marked) and text.strip():
            print(f"  {'>' if at == marked else '|'} {' '.join(text.split())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=100, help="loops to draw")
    parser.add_argument("--remedies", type=int, default=30, help="remedies to follow")
    parser.add_argument("--files", type=int, default=3, help="files to draw from each program")
    parser.add_argument("--plugin", type=Path, default=Path("loopopt.so"))
    parser.add_argument("--sources", type=Path, default=Path("build/apps/sources"))
    options = parser.parse_args()
    turns = itertools.zip_longest(*(loops_with_reasons(app, options) for app in APPS.values()))
    loops = [loop for turn in turns for loop in turn if loop]
    for number, loop in enumerate(loops[:options.count], 1):
        show(f"#{number}", loop)
    advised = [loop for loop in loops if loop.report["remedy"]]
    for number, loop in enumerate(advised[:options.remedies], 1):
        show(f"R{number}", loop)
        follow(loop, options)
    print(f"\n{len(advised)} of the {len(loops)} loops with a reason have a remedy")


if __name__ == "__main__":
    main()
