"""Gives each sample of a profile to a loop.

A sample belongs to the innermost loop that holds its line, or else the line of the call by which
it was inlined, and so on outwards.  Only the loops that the report lists for the sample's function
are meant, so one that GCC unrolled there counts for the loop around it.

A kernel, PARENT.loopopt.N, has the lines of its statements but no record of inlining, and its own
counting has the line of the nest.  Samples there that name no statement of the nest are divided
among its loops in proportion to those that do.
"""
from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from . import perf
from .model import Build, Copy, Failure, Profile, percent
from .perf import Binary, Line, Sample
from .source import Sources

KERNEL = re.compile(r"\.loopopt\.\d+.*")
COLD_PART = re.compile(r"\.cold(\.\d+)?$")
MOST_OUTSIDE = 3
NOTABLE = 0.01  # the share of the samples below which a fault of a binary is not worth a message


def same_file(compiled: str, reported: str) -> bool:
    """Under -ffile-prefix-map the debug information has only the end of a path."""
    return compiled == reported or not os.path.isabs(compiled) and reported.endswith(f"/{compiled}")


def holds(copy: Copy, line: Line) -> bool:
    return line[1] in copy.lines and same_file(line[0], copy.position.file)


def has_statement_on(copy: Copy, line: Line) -> bool:
    return any(at.line == line[1] and same_file(line[0], at.file)
               for positions in copy.statements.values() for at in positions)


def innermost(copies: Iterable[Copy], lines: list[Line]) -> Copy | None:
    """Of two copies of a loop, the one whose enclosing loops also hold the calls is meant."""
    def fit(copy: Copy) -> tuple[int, bool, int, int, float]:
        around = [any(holds(outer, line) for line in lines) for outer in copy.ancestors()]
        return -len(copy.lines), all(around), sum(around), len(around), copy.weight

    for line in lines:
        if holding := [copy for copy in copies if holds(copy, line)]:
            return max(holding, key=fit)
    return None


def mended(sample: Sample, copies: list[Copy]) -> list[Line]:
    """With DWARF 5, addr2line up to 2.40 may name the compiled file where a function starts in
    another.  So a line that is in none of COPIES there is also tried in the file of the start."""
    if not sample.lines or innermost(copies, sample.lines[:1]):
        return sample.lines
    file, number = sample.lines[0]
    starts = {copy.restructured_nest().position.file if KERNEL.search(sample.symbol)
              else copy.function_file for copy in copies if same_file(file, copy.unit)}
    return [(start, number) for start in sorted(starts)] + sample.lines


class Joiner:
    """Joins the samples of one binary."""

    def __init__(self, binary: Binary, by_symbol: dict[str, list[Copy]]) -> None:
        self.binary, self.by_symbol = binary, by_symbol
        self.outside: dict[str, float] = defaultdict(float)
        # Without any, the plugin was one that wrote the new code into the parent.
        has_kernels = any(map(KERNEL.search, binary.names))
        kernels: dict[str, list[Sample]] = defaultdict(list)
        for sample in binary.samples:
            copies = self.own_loops(sample.symbol)
            if KERNEL.search(sample.symbol) and sample.lines:
                kernels[sample.symbol].append(sample)
            elif copy := innermost(copies, mended(sample, copies)):
                copy.share += sample.share
                copy.original_share += sample.share if copy.applied and has_kernels else 0
            else:
                self.add_outside(sample)
        for symbol, samples in kernels.items():
            self.add_kernel(symbol, samples)

    def own_loops(self, symbol: str) -> list[Copy]:
        parent = COLD_PART.sub("", KERNEL.sub("", symbol))
        return [copy for name in self.binary.names.get(parent, [parent])
                for copy in self.by_symbol.get(name, [])]

    def add_outside(self, sample: Sample) -> None:
        known = sample.symbol != "[unknown]"
        self.outside[sample.symbol if known else os.path.basename(self.binary.path)] += sample.share

    def add_kernel(self, symbol: str, samples: list[Sample]) -> None:
        changed = [copy for copy in self.own_loops(symbol) if copy.applied]
        samples = [sample._replace(lines=mended(sample, changed)) for sample in samples]
        loops = [innermost(changed, sample.lines) for sample in samples]
        # A helper may be inlined into several nests, so the lines of loops best say which this is.
        nests = Counter(loop.restructured_nest() for loop in loops if loop) or Counter(
            copy.restructured_nest() for copy in changed for sample in samples
            if has_statement_on(copy, sample.lines[-1]))
        if not nests:
            for sample in samples:
                self.add_outside(sample)
            return
        root = nests.most_common(1)[0][0]
        nest = [copy for copy in changed if copy.restructured_nest() is root]
        direct: dict[Copy, float] = defaultdict(float)
        for sample in samples:
            loop = innermost(nest, sample.lines)
            if loop and (loop.innermost or sample.lines[0][1] != loop.position.line):
                direct[loop] += sample.share
        direct = direct or {max(nest, key=lambda copy: (copy.innermost, copy.weight)): 1.0}
        scale = sum(sample.share for sample in samples) / sum(direct.values())
        for loop, share in direct.items():
            loop.share += share * scale

    def fault(self) -> str:
        """Nobody expects debug information in a library that the reports do not describe."""
        binary = self.binary
        if binary.fault:
            return binary.fault if binary.share >= NOTABLE else ""
        blind = [sample for sample in binary.samples
                 if not sample.lines and self.own_loops(sample.symbol)]
        if sum(sample.share for sample in blind) < NOTABLE:
            return ""
        name = self.own_loops(max(blind, key=lambda sample: sample.share).symbol)[0].function
        return f"has no debug information for {name}; compile with -g, and record again"


def changed_sources(build: Build, sources: Sources, binaries: list[Binary]) -> list[str]:
    """A line of an edited file may no longer be the line that was compiled."""
    built = {file: os.path.getmtime(binary.path) for binary in binaries
             for file in {file for sample in binary.samples for file, _ in sample.lines}}
    files = {loop.position.file for loop in build.loops} & built.keys()
    return [f"{sources.name(file)} is newer than the binary, so its samples may go to the wrong "
            "loops; build and record again" for file in sorted(files)
            if sources.lines(file) and sources.path(file).stat().st_mtime > built[file]]


def why_none(binaries: list[Binary], data: Path) -> str:
    busiest = max(binaries, key=lambda binary: binary.share)
    if any(sample.lines for sample in busiest.samples):
        cause = "are the reports those of that program?"
    else:
        cause = "if that is your program, compile it with -g, do not strip it, and record again"
    return (f"no sample of {data} is in a loop of these reports; {percent(busiest.share)} are in "
            f"{busiest.path}: {cause}")


def join(build: Build, sources: Sources, data: Path) -> None:
    """Sets the share of each copy, and ranks the loops of BUILD by it."""
    recording = perf.read(data)
    sources.find_extents(build)
    by_symbol: dict[str, list[Copy]] = defaultdict(list)
    for loop in build.loops + build.hidden:
        for copy in loop.copies:
            by_symbol[copy.symbol].append(copy)
    outside: list[tuple[str, float]] = []
    faults = []
    for binary in recording.binaries:
        joiner = Joiner(binary, by_symbol)
        outside += joiner.outside.items()
        if fault := joiner.fault():
            faults.append(f"{binary.path}, with {percent(binary.share)} of the samples, {fault}")
    if not any(loop.share for loop in build.loops + build.hidden):
        raise Failure(*faults or [why_none(recording.binaries, data)])
    sources.problems += faults + changed_sources(build, sources, recording.binaries)
    outside.sort(key=lambda item: -item[1])
    largest = perf.demangled([name for name, _ in outside[:MOST_OUTSIDE]])
    build.profile = Profile(recording.event, recording.count, sum(share for _, share in outside),
                            [(name, share) for name, (_, share) in zip(largest, outside)])
    build.loops.sort(key=lambda loop: -loop.share)
