"""A build's loops: a Copy for each time the compiler met one, a Loop for each in the source."""
from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

# How much of a loop is vectorized.  One that GCC replaced, by memset say, leaves nothing to do.
LEVEL = {"no": 0, "partly": 1, "yes": 2, "unknown": 2}
STATUS_WORDS = {
    "no": "not vectorized",
    "partly": "partly vectorized",
    "yes": "vectorized",
    "unknown": "replaced by GCC",
    "outer": "outer loop",
}


class Position(NamedTuple):
    file: str  # absolute
    line: int
    column: int  # in bytes, from 1; 0 where unknown


class Reason(NamedTuple):
    name: str
    wording: str
    remedy: str  # empty where none is needed
    detail: str = ""

    def words(self) -> str:
        return f"{self.wording} ({self.detail})" if self.detail else self.wording


class Component(NamedTuple):
    statements: tuple[str, ...]
    verdict: str
    reason: Reason | None


class Reference(NamedTuple):
    name: str  # of the array, pointer or variable; may be empty
    position: Position


class Dependence(NamedTuple):
    source: str
    sink: str
    kind: str
    distance: int | None
    carried: bool
    proved: bool
    source_reference: Reference
    sink_reference: Reference


@dataclass
class Copy:
    position: Position
    system_header: bool
    function: str
    innermost: bool
    index: str
    weight: float
    profiled: bool
    vectorized: str
    statements: dict[str, list[Position]]
    dependences: list[Dependence]
    components: list[Component]
    reason: Reason | None
    reason_position: Position | None
    applied: list[str]
    after: list[str]
    tests: list[str]
    parent: Copy | None

    @cached_property
    def key(self) -> tuple[Position, int]:
        """Tells source loops apart, even the loops of a nest that one macro writes."""
        same, outer = 0, self.parent
        while outer and outer.position == self.position:
            same, outer = same + 1, outer.parent
        return self.position, same

    @cached_property
    def reasons(self) -> list[Reason]:
        """Those that the user can act on come first."""
        named: dict[str, Reason] = {}
        for reason in filter(None, [self.reason, *(part.reason for part in self.components)]):
            named.setdefault(reason.name, reason)
        return sorted(named.values(), key=lambda reason: not reason.remedy)

    def concerned(self, reason: Reason) -> list[str]:
        """The statements whose verdict has REASON."""
        return [statement for part in self.components for statement in part.statements
                if part.reason and part.reason.name == reason.name]

    def cycles(self) -> list[Dependence]:
        """The dependences that tie statements into a cycle."""
        group = {statement: component for component in self.components
                 for statement in component.statements if component.verdict != "vector"}
        return [edge for edge in self.dependences
                if edge.source in group and group[edge.source] is group.get(edge.sink)
                and (edge.source != edge.sink or edge.carried and edge.kind != "anti")]


@dataclass
class Loop:
    copies: list[Copy]

    @cached_property
    def shown(self) -> Copy:
        """The copy that most needs attention."""
        return min(self.copies, key=lambda copy: (LEVEL[copy.vectorized], -copy.weight))

    @property
    def position(self) -> Position:
        return self.copies[0].position

    @cached_property
    def status(self) -> str:
        outcomes = {copy.vectorized for copy in self.copies} - {"unknown"} or {"unknown"}
        if not any(copy.innermost for copy in self.copies):
            return "outer"
        return outcomes.pop() if len(outcomes) == 1 else "partly"

    @cached_property
    def rank(self) -> tuple[bool, float]:
        """Whether the loop was profiled, and how often its body runs."""
        profiled = any(copy.profiled for copy in self.copies)
        return profiled, sum(copy.weight for copy in self.copies if copy.profiled == profiled)

    @property
    def obstacle(self) -> Reason | None:
        """The main reason why an innermost loop is not wholly vectorized."""
        reasons = self.shown.reasons
        return reasons[0] if reasons and self.status in ("no", "partly") else None

    def verdict(self) -> str:
        words = STATUS_WORDS[self.status]
        if self.status == "unknown":
            words += " before vectorizing, usually with a call such as memset"
        if self.shown.applied and self.status in ("yes", "outer"):
            words += ", restructured by loopopt"
        done = sum(copy.vectorized == "yes" for copy in self.copies)
        if done and self.status == "partly":
            words = f"vectorized in {done} of its {len(self.copies)} copies"
        return f"{words}: {self.obstacle.words()}" if self.obstacle else words


@dataclass
class Build:
    loops: list[Loop] = field(default_factory=list)  # most often run first
    reports: int = 0
    hidden: int = 0  # loops in system headers
    skipped: Counter[str] = field(default_factory=Counter)  # why the passes did not run
    damaged: bool = False
    problems: list[str] = field(default_factory=list)
