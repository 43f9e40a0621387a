"""Prints the results."""

from statistics import geometric_mean

from .commands import run
from .functions import HOT, Function
from .results import SLOW_FUNCTION, SLOW_PROGRAM, Result

LEGEND = """\
Speed-ups are over GCC without the plugin; the figures after a time or size are with it, as factors.
=: the plugin left the machine code unchanged.  r: measured again because it seemed slower."""

Results = dict[tuple[str, str], Result]  # by level and program


def _row(name: str, *cells: str) -> None:
    widths = 9, 12, 10, 11, 7, 11, 7
    print((f"{name:16}" + "".join(map(str.rjust, cells, widths))).rstrip(), flush=True)


def _name(function: Function) -> str:
    mangled = function.name.startswith("_Z")
    return run(["c++filt", "--no-params", function.name]).strip() if mangled else function.name


def _ratio(function: Function) -> str:
    return f"{function.ratio:.2f}{' =' * function.unchanged}"


def print_heading(title: str) -> None:
    print(f"\n{title}")
    _row("", "time", "speed-up  ", "output", "compiling", "", "code", "")


def print_result(name: str, result: Result) -> None:
    base, plugin = result.base, result.plugin
    if not plugin or result.problem:
        return _row(name, "", "", "FAILED")
    cells = ["", "", ""]
    if result.ratio:
        mark = "=" if result.identical else "r" if result.retried else " "
        cells = [f"{result.seconds:.2f} s", f"{result.ratio:.3f} {mark}",
                 "same" if result.same else "WRONG" if result.failure else "differs"]
    _row(name, *cells,
         f"{base.compile_seconds:.1f} s", f"{plugin.compile_seconds / base.compile_seconds:.2f}",
         f"{base.size / 1024:.0f} KiB", f"{plugin.size / base.size:.3f}")


def print_totals(results: list[Result]) -> None:
    built = [(result.base, result.plugin) for result in results if result.plugin]
    ratios = [result.ratio for result in results if result.ratio]
    if len(built) > 1:
        compiling = geometric_mean(new.compile_seconds / old.compile_seconds for old, new in built)
        size = geometric_mean(new.size / old.size for old, new in built)
        _row("geometric mean", "", f"{geometric_mean(ratios):.3f}  " if ratios else "", "", "",
             f"{compiling:.2f}", "", f"{size:.3f}")


def print_instructions(results: dict[str, Result]) -> None:
    factors = {name: result.instructions for name, result in results.items() if result.instructions}
    if factors:
        factors["geometric mean"] = geometric_mean(factors.values())
        _print_list("The compiler's instructions",
                    [f"{name:16}{factor:.3f}" for name, factor in factors.items()])


def print_functions(results: dict[str, Result]) -> None:
    if any(result.functions for result in results.values()):
        print(f"\n  Functions with {HOT:.0%} of the time in either build: share without, speed-up")
    for name, result in results.items():
        for index, function in enumerate(result.functions):
            print(f"  {'' if index else name:14}{function.share:4.0%}  {_ratio(function):9}"
                  f"{_name(function)}")


def _print_list(title: str, lines: list[str]) -> None:
    print(f"\n{title}:" + ("".join(f"\n  {line}" for line in lines) or " none"))


def print_summary(results: Results, perf: bool) -> None:
    _print_list(f"Programs below {SLOW_PROGRAM}",
                [f"{name:12}{level:7}{result.ratio:.3f}"
                 for (level, name), result in results.items() if result.slow])
    if perf:
        every = [(function, f"{name:12}{level:7}{function.share:4.0%}  {_ratio(function):9}")
                 for (level, name), result in results.items() for function in result.functions]
        _print_list(f"Functions that gained, above {2 - SLOW_FUNCTION}",
                    [start + _name(function) for function, start in every
                     if function.ratio > 2 - SLOW_FUNCTION and not function.unchanged])
        _print_list(f"Functions that lost, below {SLOW_FUNCTION}",
                    [start + _name(function) for function, start in every
                     if function.ratio < SLOW_FUNCTION])
    if noise := [abs(result.ratio - 1) for result in results.values()
                 if result.identical and result.ratio]:
        print(f"\nNoise: the {len(noise)} unchanged programs are within {max(noise):.1%} of 1.")
