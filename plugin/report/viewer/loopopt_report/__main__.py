"""The command line."""
from __future__ import annotations

import argparse
import gc
import os
import signal
import sys
from pathlib import Path

from . import compare, load, page, samples, sarif, summary
from .model import Build, Failure
from .source import Sources


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="loopopt-report",
        description="Merge the JSON files that -fplugin-arg-loopopt-json=DIR/ wrote, and list the "
                    "loops worth a look.",
        epilog="Exit status: 1 if a loop is less vectorized than in the baseline, 2 on an error.")
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a report, or a directory of them")
    add("--perf", type=Path, metavar="FILE", help="rank loops by the samples of `perf record`")
    add("--html", type=Path, metavar="FILE", help="write a self-contained page")
    add("--sarif", type=Path, metavar="FILE", help="write SARIF 2.1.0")
    add("--baseline", type=Path, metavar="PATH", help="compare with an earlier build's reports")
    add("--root", default=".", metavar="DIR",
        help="show paths relative to DIR, and look there for moved sources (default: .)")
    add("--system-headers", action="store_true", help="include the loops of system headers")
    add("--top", type=int, default=10, metavar="N", help="list N loops (default: 10)")
    options = parser.parse_args()
    if options.top < 0:
        parser.error("--top needs a number that is not negative")
    if not os.path.isdir(options.root):
        parser.error(f"--root: {options.root} is not a directory")
    return options


def warn(problems: list[str]) -> None:
    for problem in problems:
        print(f"loopopt-report: {problem}", file=sys.stderr)


def read(paths: list[Path], system_headers: bool) -> Build:
    build = load.load(paths, system_headers)
    warn(build.problems)
    if not build.reports:
        advice = "" if build.damaged else "; build with -fplugin-arg-loopopt-json=DIR/"
        raise Failure(f"no readable loopopt report in {', '.join(map(str, paths))}{advice}")
    return build


def write(path: Path, text: str) -> str:
    """A half-written file never replaces a whole one."""
    draft = Path(f"{path}.{os.getpid()}.tmp")
    try:
        if path.is_symlink() or path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_text(text, encoding="utf-8")
        else:
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from error
    finally:
        if os.path.exists(draft):
            draft.unlink()
    return f"Wrote {path}"


def run(options: argparse.Namespace) -> int:
    build = read(options.paths, options.system_headers)
    sources = Sources(options.root)
    if options.perf:
        samples.join(build, sources, options.perf)
    worse, doubt = [], ""
    if options.baseline:
        baseline = read([options.baseline], options.system_headers)
        comparison = compare.compare(baseline, build)
        lines, worse = compare.render(comparison, build, sources), comparison.worse
        if build.damaged or baseline.damaged:
            doubt = "the comparison is incomplete, because a report could not be read"
        elif baseline.loops and not comparison.paired:
            doubt = "the two builds have no loop in common"
    else:
        for loop in build.loops:
            loop.explain_hot_copies()
        top = 0 if options.html or options.sarif else options.top
        lines = summary.render(build, sources, top)
    if options.html:
        lines.append(write(options.html, page.render(build, sources)))
    if options.sarif:
        lines.append(write(options.sarif, sarif.render(build, sources, worse)))
    warn(sources.problems)
    print("\n".join(lines).encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
    if doubt and not worse:
        raise Failure(doubt)
    return 1 if worse else 0


def main() -> int:
    gc.disable()  # nearly all that is allocated lives to the end
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        return run(arguments())
    except Failure as failure:
        warn(list(failure.args))
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
