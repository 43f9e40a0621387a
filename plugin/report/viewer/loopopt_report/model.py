"""A build's loops: a Copy for each time the compiler met one, a Loop for each in the source."""
from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

# How much of a loop is vectorized.  One that GCC replaced, by memset say, leaves nothing to do.
LEVEL = {"no": 0, "partly": 1, "yes": 2, "unknown": 2}
HOT_LOOP = 0.005  # of all samples; fewer say too little about which copies run
HOT_COPY = 0.05  # of a loop's samples
TESTABLE = "may-alias"  # the doubt that the run-time test of a restructured loop settles
STATUS_WORDS = {
    "no": "not vectorized",
    "partly": "partly vectorized",
    "yes": "vectorized",
    "unknown": "replaced by GCC",
    "outer": "outer loop",
}


class Failure(Exception):
    """Ends the run with status 2 and a message for each argument."""


def percent(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


class Position(NamedTuple):
    file: str  # absolute
    line: int
    column: int  # in bytes, from 1; 0 where unknown


class Reason(NamedTuple):
    name: str
    wording: str
    remedy: str  # empty where none is needed, or none would work on this loop
    needs_remedy: bool = False
    detail: str = ""
    own_wording: str = ""  # for one loop, with the detail

    def words(self) -> str:
        general = f"{self.wording} ({self.detail})" if self.detail else self.wording
        return self.own_wording or general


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
    doubt: str  # the reason that it is assumed
    source_reference: Reference
    sink_reference: Reference


class Kernel(NamedTuple):
    isa: str
    dispatched: bool
    lanes: int
    gain: float


@dataclass(eq=False)
class Copy:
    position: Position
    system_header: bool
    function: str
    written_in: str  # another function, if it was inlined
    symbol: str
    function_file: str
    unit: str  # the file that was compiled
    innermost: bool
    index: str
    weight: float
    profiled: bool
    vectorized: str
    outcome: str  # in the plugin's words; empty in an older report
    caveats: list[str]
    statements: dict[str, list[Position]]
    dependences: list[Dependence]
    components: list[Component]
    reason: Reason | None
    reason_position: Position | None
    applied: list[str]
    after: list[str]
    tests: list[str]
    kernels: list[Kernel]
    parent: Copy | None
    lines: range  # in its file, as the report has them until Sources.find_extents() has run
    children: list[Copy] = field(default_factory=list)
    share: float = 0  # of the samples of a profile, without those of the loops inside it
    original_share: float = 0  # the part of that which is not in its new code

    def ancestors(self) -> Iterator[Copy]:
        outer = self.parent
        while outer:
            yield outer
            outer = outer.parent

    def descendants(self) -> Iterator[Copy]:
        pending = self.children[::-1]
        while pending:
            yield (inner := pending.pop())
            pending += inner.children[::-1]

    def whereabouts(self) -> str:
        inlined = self.written_in != self.function
        return f"{self.written_in}, inlined into {self.function}" if inlined else self.function

    def restructured_nest(self) -> Copy:
        """The outermost of the loops that were restructured with this one."""
        root = self
        while root.applied and not root.after and root.parent and root.parent.applied:
            root = root.parent
        return root

    @property
    def vector_share(self) -> float:
        """An outer loop's verdict is that of the loops inside it, not of its own statements."""
        in_vectors = self.vectorized == "yes" and (self.innermost or bool(self.applied))
        return self.share - self.original_share if in_vectors else 0

    @cached_property
    def key(self) -> tuple[Position, int]:
        """Tells source loops apart, even the loops of a nest that one macro writes."""
        same, outer = 0, self.parent
        while outer and outer.position == self.position:
            same, outer = same + 1, outer.parent
        return self.position, same

    @cached_property
    def reasons(self) -> list[Reason]:
        """Those that the user can act on come first, after any that the plugin singled out."""
        named: dict[str, Reason] = {}
        unsettled = (part.reason for part in self.components if self.verdict_on(part) != "tested")
        for reason in filter(None, [self.reason, *unsettled]):
            named.setdefault(reason.name, reason)
        return sorted(named.values(), key=lambda reason: (not reason.own_wording,
                                                          not reason.remedy))

    def verdict_on(self, component: Component) -> str:
        """The report's, or "tested" where a run-time test removes its reason."""
        tested = self.applied and component.reason and component.reason.name == TESTABLE
        return "tested" if tested else component.verdict

    @cached_property
    def open_dependences(self) -> list[Dependence]:
        """All but those that a run-time test rules out."""
        return [edge for edge in self.dependences if not self.applied or edge.doubt != TESTABLE]

    def concerned(self, reason: Reason) -> list[str]:
        """The statements whose verdict has REASON."""
        return [statement for part in self.components for statement in part.statements
                if part.reason and part.reason.name == reason.name]

    def cycles(self) -> list[Dependence]:
        """The dependences that tie statements into a cycle."""
        group = {statement: component for component in self.components
                 for statement in component.statements if component.verdict != "vector"}
        return [edge for edge in self.open_dependences
                if edge.source in group and group[edge.source] is group.get(edge.sink)
                and (edge.source != edge.sink or edge.carried and edge.kind != "anti")]


@dataclass(eq=False)
class Loop:
    copies: list[Copy]
    hot: list[Copy] = field(default_factory=list)  # if any, the only ones that are explained

    def explain_hot_copies(self) -> None:
        """To be called before the loop is described."""
        if self.share >= HOT_LOOP:
            self.hot = [copy for copy in self.copies if copy.share >= HOT_COPY * self.share]

    @cached_property
    def shown(self) -> Copy:
        """The copy that most needs attention."""
        return min(self.hot or self.copies,
                   key=lambda copy: (LEVEL[copy.vectorized], -copy.share, -copy.weight))

    @property
    def share(self) -> float:
        return sum(copy.share for copy in self.copies)

    @property
    def restructured(self) -> bool:
        return any(copy.applied for copy in self.copies)

    @property
    def position(self) -> Position:
        return self.copies[0].position

    @cached_property
    def status(self) -> str:
        copies = self.hot or self.copies
        outcomes = {copy.vectorized for copy in copies} - {"unknown"} or {"unknown"}
        if not any(copy.innermost for copy in copies):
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
        """The plugin tells the outcome of a restructured nest with its outermost loop."""
        root = self.shown.restructured_nest()
        words = (root if root.vectorized == self.status == "yes" else self.shown).outcome
        if words and self.status == self.shown.vectorized:
            if self.obstacle and self.obstacle.words() not in words:
                words += f"; in the way: {self.obstacle.words()}"
            return words
        words = STATUS_WORDS[self.status]
        if self.status == "unknown":
            words += " before vectorizing, usually with a call such as memset"
        if self.shown.applied and self.status in ("yes", "outer"):
            words += ", restructured by loopopt"
        done = sum(copy.vectorized == "yes" for copy in self.copies)
        if done and self.status == "partly":
            words = f"vectorized in {done} of its {len(self.copies)} copies"
        return f"{words}: {self.obstacle.words()}" if self.obstacle else words


class Profile(NamedTuple):
    event: str
    samples: int
    outside: float  # the share of the samples that are in no loop
    largest_outside: list[tuple[str, float]]  # by function, or else by binary


@dataclass
class Build:
    loops: list[Loop] = field(default_factory=list)  # ranked
    reports: int = 0
    hidden: list[Loop] = field(default_factory=list)  # those of system headers
    profile: Profile | None = None
    skipped: Counter[str] = field(default_factory=Counter)  # why the passes did not run
    damaged: bool = False
    problems: list[str] = field(default_factory=list)
