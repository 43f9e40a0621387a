"""Runs other programs."""

import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import Sequence


class AppsError(Exception):
    """Something that the user has to put right."""


def timed(command: Sequence[str | Path], directory: Path | None = None) -> tuple[str, float]:
    """What the command printed, and the processor time that it and its children took."""
    words = [str(word) for word in command]
    try:
        process = subprocess.Popen(words, cwd=directory, stdin=subprocess.DEVNULL, text=True,
                                   errors="replace", stdout=subprocess.PIPE,
                                   stderr=subprocess.STDOUT)
    except OSError as error:
        raise AppsError(f"{words[0]}: {error.strerror}") from error
    with process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        ending = "\n".join(printed.splitlines()[-30:])
        raise AppsError(f"{shlex.join(words)[:1000]} failed:\n{ending}")
    return printed, usage.ru_utime + usage.ru_stime


def run(command: Sequence[str | Path], directory: Path | None = None) -> str:
    return timed(command, directory)[0]


def instructions(compilation: Sequence[str | Path], directory: Path | None = None) -> int:
    """Those of the compiler proper: the driver and the assembler would dilute a ratio."""
    counter = "valgrind,--tool=cachegrind,--cache-sim=no,--cachegrind-out-file=/dev/null"
    printed = run([*compilation, "-wrapper", counter, "-S", "-o", "/dev/null"], directory)
    return int(re.findall(r"I\s+refs:\s+([\d,]+)", printed)[0].replace(",", ""))
