"""Reads a file of `perf record`, and finds the source lines of its samples.

perf gives each sample's address, symbol and binary, and where the binaries were mapped.  readelf
turns an address into one of the file, and addr2line gives its line in each inlined function.  A
binary that is not the one that ran would give wrong lines, so it gives none.
"""
from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .model import Failure

PACKAGES = {"perf": "linux-perf (linux-tools on Ubuntu)", "readelf": "binutils",
            "addr2line": "binutils", "c++filt": "binutils"}
MAPPING = re.compile(r".*PERF_RECORD_MMAP2? .*?\[(\w+)\((\w+)\) @ (\w+).*?\]: \S*x\S* (.*)")
SAMPLE = re.compile(r" *(\d+) +(\S+): +([0-9a-f]+) (.*?) \((.*)\)")
SEGMENT = re.compile(r"^ +LOAD +(\w+) (\w+) \w+ (\w+)", re.MULTILINE)
FUNCTION = re.compile(r"^ *\d+: (\w+) +\w+ FUNC .* \d+ (\S+)$", re.MULTILINE)
NOT_A_PROGRAM = re.compile(r"^(?!/[^/])|\.ko(\.\w+)?$|\.map$")  # the kernel, or a JIT's code
FRAME = re.compile(r"(.*):([1-9]\d*)(?: \(discriminator \d+\))?")

Line = tuple[str, int]


class Hit(NamedTuple):
    symbol: str
    address: int


class Sample(NamedTuple):
    """All the samples of one instruction."""
    symbol: str
    lines: list[Line]  # its own, then that of each call by which it was inlined
    share: float


class Window(NamedTuple):
    """SIZE bytes from START on, which are also known by the numbers from IMAGE on."""
    start: int
    size: int
    image: int


@dataclass
class Binary:
    path: str
    samples: list[Sample] = field(default_factory=list)
    fault: str = ""  # why it could not be read, and what to do
    names: dict[str, list[str]] = field(default_factory=dict)  # of a function, by any of them

    @property
    def share(self) -> float:
        return sum(sample.share for sample in self.samples)


@dataclass
class Recording:
    event: str
    count: int
    binaries: list[Binary]


def output(*command: str, given: str = "") -> Iterator[str]:
    """The lines that COMMAND prints, as they come, since a profile may not fit in memory."""
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as errors:
        source.write(given.encode())
        source.seek(0)
        with subprocess.Popen(command, stdin=source, stdout=subprocess.PIPE, stderr=errors,
                              env={**os.environ, "LC_ALL": "C"}) as process:
            assert process.stdout
            yield from (os.fsdecode(line).rstrip("\n") for line in process.stdout)
        if process.returncode:
            errors.seek(0)
            said = " ".join(errors.read().decode(errors="replace").split())
            raise Failure(f"'{' '.join(command)}' failed: {said}")


def translate(number: int, windows: list[Window]) -> int:
    """By the last of WINDOWS that holds NUMBER; 0 if none does."""
    return next((number - start + image for start, size, image in reversed(windows)
                 if start <= number < start + size), 0)


def read_hits(data: Path) -> tuple[str, int, dict[str, Counter[Hit]]]:
    """The commonest event, its count, and for each binary the periods at each file offset."""
    mappings: dict[str, list[Window]] = {}
    events: dict[str, dict[str, Counter[Hit]]] = {}
    counts: Counter[str] = Counter()
    for line in output("perf", "script", f"--input={data}", "--hide-call-graph", "--no-demangle",
                       "--show-mmap-events", "--fields=period,event,ip,sym,dso"):
        if sample := SAMPLE.fullmatch(line):
            period, event, address, symbol, path = sample.groups()
            hit = Hit(symbol, translate(int(address, 16), mappings.get(path, [])))
            events.setdefault(event, {}).setdefault(path, Counter())[hit] += int(period)
            counts[event] += 1
        elif mapping := MAPPING.fullmatch(line):
            window = Window(*(int(number, 16) for number in mapping.groups()[:3]))
            mappings.setdefault(mapping[4], []).append(window)
    if not counts:
        raise Failure(f"{data} holds no samples; record a longer run")
    event, count = counts.most_common(1)[0]
    return event, count, events[event]


@cache
def real_path(path: str) -> str:
    return os.path.realpath(path) if os.path.isabs(path) else os.path.normpath(path)


def source_lines(path: str, addresses: list[int]) -> list[list[Line]]:
    found: list[list[Line]] = []
    for line in output("addr2line", "--addresses", "--inlines", f"--exe={path}",
                       given="".join(f"{address:#x}\n" for address in addresses)):
        if re.fullmatch("0x[0-9a-f]+", line):
            found.append([])
        elif frame := FRAME.fullmatch(line):
            found[-1].append((real_path(frame[1]), int(frame[2])))
    return found


def demangled(symbols: list[str]) -> list[str]:
    return list(output("c++filt", "--no-params", given="".join(f"{name}\n" for name in symbols)))


def read_binary(path: str, hits: Counter[Hit], total: int, build_id: str, data: Path) -> Binary:
    binary = Binary(path, [Sample(hit.symbol, [], hits[hit] / total) for hit in hits])
    if NOT_A_PROGRAM.search(path):
        return binary
    try:
        headers = "\n".join(output("readelf", "--wide", "--segments", "--notes", "--syms", path))
    except Failure as failure:
        binary.fault = (f"cannot be read: {failure}" if os.path.exists(path) else
                        "is missing; put it back, or record again")
        return binary
    # perf pads a short build ID with zeros.
    if (f"Build ID: {build_id.rstrip('0')}" not in headers if build_id
            else os.path.getmtime(path) > data.stat().st_mtime):
        binary.fault = f"was rebuilt after {data} was recorded; record again"
        return binary
    segments = [Window(int(offset, 16), int(size, 16), int(address, 16))
                for offset, address, size in SEGMENT.findall(headers)]
    lines = source_lines(path, [translate(hit.address, segments) for hit in hits])
    binary.samples = [sample._replace(lines=its) for sample, its in zip(binary.samples, lines)]
    names: dict[str, list[str]] = {}
    for address, name in dict.fromkeys(FUNCTION.findall(headers)):
        binary.names[name] = names.setdefault(address, [])
        names[address].append(name)
    return binary


def read(data: Path) -> Recording:
    for program, package in PACKAGES.items():
        if not shutil.which(program):
            raise Failure(f"--perf needs {program}, which was not found; install {package}")
    if not data.is_file():
        raise Failure(f"{data} is not a file; 'perf record -o {data} PROGRAM' writes one")
    event, count, hits = read_hits(data)
    listed = (line.partition(" ") for line in output("perf", "buildid-list", f"--input={data}"))
    build_ids = {path.strip(): build_id for build_id, _, path in listed}
    total = sum(sum(periods.values()) for periods in hits.values()) or 1
    return Recording(event, count, [read_binary(path, periods, total, build_ids.get(path, ""), data)
                                    for path, periods in hits.items()])
