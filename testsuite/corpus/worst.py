"""Searches for the inputs that cost the plugin most to compile.  See docs/corpus.md."""

import argparse
import sys
from pathlib import Path
from random import Random

from cost import CAP, compiler, measure

TIME_FACTOR, EXTRA_SECONDS = 3, 1
MEMORY_FACTOR, EXTRA_KIB = 2, 50 * 1024
LEVELS = ("-O2", "-O3", "-O3 -march=x86-64-v3")
ARRAYS, LIMITS = 8, 9


def subscript(random: Random, counters: list[str]) -> str:
    row, column = (" + ".join(random.sample(counters, random.randint(1, min(len(counters), 2))))
                   for _ in range(2))
    return f"({row} + {random.randint(0, 2)}) * m + {column} + {random.randint(0, 2)}"


def statement(random: Random, counters: list[str], arrays: int, guarded: float, chain: int) -> str:
    def access() -> str:
        return f"a{random.randrange(arrays)}[{subscript(random, counters)}]"

    guard = f"if ({random.choice(counters)} + {random.choice(counters)} < " \
            f"p{random.randrange(LIMITS)}) " if random.random() < guarded else ""
    value = " * ".join(access() for _ in range(random.randint(1, 3)))
    steps = "".join(f"t = t * t + {random.randint(1, 99)}; " for _ in range(chain))
    return f"{steps}{guard}{access()} += {value}{' + t' if chain else ''};"


def nest(random: Random) -> str:
    """Of any depth and size up to the limits, with some statements between the loops."""
    counters = [f"i{depth}" for depth in range(random.choice((1, 2, 2, 3, 3, 4, 6, 8)))]
    count = random.choice((1, 1, 2, 4, 9, 20, 60))
    style = (random.randint(1, ARRAYS), random.choice((0, 0, 0.3, 1)), random.choice((0, 0, 2, 12)))
    text = ""
    for depth, counter in enumerate(counters):
        end = random.choice(["n", "m", *counters[:depth][-1:]])
        text += f"for (int {counter} = 1; {counter} < {end}; {counter}++) {{\n"
        if random.random() < 0.2:
            text += statement(random, counters[:depth + 1], style[0], 0, 0) + "\n"
    body = "\n".join(statement(random, counters, *style) for _ in range(count))
    return f"{text}float t = a0[{counters[-1]}];\n{body}\n{'}' * len(counters)}\n"


def source(random: Random, scale: int) -> str:
    pointer = random.choice(("float *", "float *restrict "))
    parameters = [f"{pointer}a{k}" for k in range(ARRAYS)] + [f"int p{k}" for k in range(LIMITS)]
    nests = "".join(nest(random) for _ in range(scale * random.choice((1, 1, 2, 5))))
    return f"void f(int n, int m, {', '.join(parameters)}) {{\n{nests}}}\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="where the inputs past a limit are kept")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--inputs", type=int, default=100)
    parser.add_argument("--scale", type=int, default=1, help="so many times as many nests")
    parser.add_argument("--plugin-args", default="", help="options such as 'report no-dispatch'")
    arguments = parser.parse_args()
    keys = [f"-fplugin-arg-loopopt-{key}" for key in arguments.plugin_args.split()]
    arguments.work.mkdir(parents=True, exist_ok=True)
    worst_time = worst_memory = 0.0
    for number in range(arguments.inputs):
        random = Random(f"{arguments.seed}/{number}")
        path = arguments.work / f"{arguments.seed}-{number}.c"
        path.write_text(source(random, arguments.scale))
        options = [*random.choice(LEVELS).split(), "-S", "-o", "/dev/null", str(path)]
        plain = measure([*CAP, *compiler(False), *options])
        ours = measure([*CAP, *compiler(True), *keys, *options])
        time = ours.seconds / (TIME_FACTOR * plain.seconds + EXTRA_SECONDS)
        memory = ours.memory / (MEMORY_FACTOR * plain.memory + EXTRA_KIB)
        worst_time, worst_memory = max(worst_time, time), max(worst_memory, memory)
        if max(time, memory) <= 1:
            path.unlink()
            continue
        print(f"{' '.join(options)}: {plain.seconds:.2f} s and {plain.memory // 1024} MiB, with "
              f"the plugin {ours.seconds:.2f} s and {ours.memory // 1024} MiB", flush=True)
    print(f"the worst took {worst_time:.0%} of the limit on time, and {worst_memory:.0%} on memory")
    return int(max(worst_time, worst_memory) > 1)


if __name__ == "__main__":
    sys.exit(main())
