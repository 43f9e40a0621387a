"""Loops and dependences in words, and the summary for a terminal."""
from __future__ import annotations

from collections import Counter

from .model import STATUS_WORDS, Build, Dependence, Kernel, Loop, Profile, percent
from .source import Sources

MOST_REASONS = 8
MOSTLY = 0.5
HOW_TO_MEASURE = ("For an order by time, compile with -g, run the program under 'perf record', "
                  "and add --perf perf.data.")
VERBS = {"true": ("read", "written"), "anti": ("overwrite", "read"),
         "output": ("overwrite", "written")}


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def frequency(loop: Loop) -> str:
    profiled, weight = loop.rank
    if profiled:
        return plural(round(weight), "iteration")
    if weight < 1:
        return "less than one iteration a call"
    return f"about {plural(round(float(f'{weight:.2g}')), 'iteration')} a call"


def cost(loop: Loop, build: Build) -> str:
    if not build.profile:
        return frequency(loop)
    own = " outside its inner loops" if loop.status == "outer" else ""
    return (f"{percent(loop.share)} of the samples" if loop.share else "no samples") + own


def kernel_words(kernel: Kernel) -> str:
    width = f"{kernel.lanes} lanes of {kernel.isa}" if kernel.lanes else "scalar code"
    where = " where the processor has it" if kernel.dispatched else ""
    return f"{width}{where}, an estimated {kernel.gain:.1f} times as fast"


def remarks(loop: Loop) -> list[str]:
    """The plugin's caveats, and what the profile adds."""
    found = list(dict.fromkeys(loop.shown.restructured_nest().caveats + loop.shown.caveats))
    original = sum(copy.original_share for copy in loop.copies)
    if original > MOSTLY * loop.share and loop.status != "outer":
        found.append(f"{original / loop.share:.0%} of its samples are in the original loop, not "
                     "the new code: the loop may be short, or a run-time test fail")
    in_vectors = sum(copy.vector_share for copy in loop.copies)
    if in_vectors and loop.status == "partly":
        found.append(f"{in_vectors / loop.share:.0%} of its samples are in the vectorized copies")
    return found


def sentence(edge: Dependence, sources: Sources) -> str:
    if edge.kind == "control":
        return f"whether {edge.sink} runs depends on {edge.source}"
    if edge.distance:
        when = f"{plural(edge.distance, 'iteration')} earlier"
    else:
        when = "in an earlier iteration" if edge.carried else "in the same iteration"
    verb, done = VERBS[edge.kind]
    first, second = sources.quote(edge.source_reference), sources.quote(edge.sink_reference)
    what = f"'{second or first}'," if second or first else "a value"
    alias = f" as '{first}'" if first and second and first != second else ""
    action = f"{verb}s" if edge.proved else f"may {verb}"
    return f"{edge.sink} {action} {what} {done} {when} by {edge.source}{alias}"


def profile_line(build: Build, profile: Profile) -> str:
    copies = [copy for loop in build.loops + build.hidden for copy in loop.copies]
    in_vectors = sum(copy.vector_share for copy in copies)
    partly = sum(copy.share - copy.original_share for copy in copies
                 if copy.vectorized == "partly" and copy.innermost)
    others = max(sum(copy.share for copy in copies) - in_vectors - partly, 0)
    parts = [f"{percent(in_vectors)} in vectorized loops",
             *[f"{percent(partly)} in partly vectorized ones"] * bool(partly),
             f"{percent(others)} in other loops",
             f"{percent(profile.outside)} elsewhere"]
    largest = ", ".join(f"{name} {percent(share)}" for name, share in profile.largest_outside)
    return (f"Of {plural(profile.samples, 'sample')} of {profile.event}: {', '.join(parts)}"
            + (f" ({largest})." if largest else "."))


def order(build: Build) -> str:
    """How the loops are ranked."""
    if build.profile:
        return "by samples"
    return "by profile counts" if any(loop.rank[0] for loop in build.loops) else "by a guess"


def outcomes(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[status]:,} {STATUS_WORDS[status]}"
                     for status in ("yes", "partly", "no", "unknown") if counts[status])


def headline(build: Build) -> list[str]:
    counts = Counter(loop.status for loop in build.loops)
    outer = counts.pop("outer", 0)
    lines = [f"{plural(len(build.loops), 'loop')} from {plural(build.reports, 'report')}."]
    if counts:
        lines[0] += f" Of the {len(build.loops) - outer:,} innermost: {outcomes(counts)}."
    if changed := sum(loop.restructured for loop in build.loops):
        lines[0] += f" loopopt restructured {changed:,}."
    if build.profile:
        lines.append(profile_line(build, build.profile))
    if build.hidden:
        share = sum(loop.share for loop in build.hidden)
        held = f", with {percent(share)} of the samples" if share else ""
        lines.append(f"Left out: {plural(len(build.hidden), 'loop')} in system headers{held} "
                     "(--system-headers includes them).")
    lines += [f"In {plural(count, 'report')}: {why}" for why, count in build.skipped.items()]
    return lines


def entry(loop: Loop, build: Build, sources: Sources) -> list[str]:
    lines = [f"{sources.where(loop.position)}: in {loop.shown.whereabouts()}, "
             f"{cost(loop, build)}",
             f"    {loop.verdict()}" + (f" [{loop.obstacle.name}]" if loop.obstacle else "")]
    if loop.obstacle and loop.obstacle.remedy:
        lines.append(f"    remedy: {loop.obstacle.remedy}")
    return lines + [f"    {remark}" for remark in remarks(loop)]


def render(build: Build, sources: Sources, top: int) -> list[str]:
    lines = headline(build)
    reasons = Counter(loop.obstacle.name for loop in build.loops if loop.obstacle)
    if reasons:
        lines += ["", "Commonest reasons:"]
        lines += [f"{count:7,}  {name}" for name, count in reasons.most_common(MOST_REASONS)]
    if build.profile:
        title, listed = "The loops that take the time", [loop for loop in build.loops if loop.share]
    else:
        title = "Loops worth a look"
        listed = [loop for loop in build.loops
                  if loop.obstacle and (loop.obstacle.remedy or loop.obstacle.needs_remedy)]
    if listed[:top]:
        lines += ["", f"{title}, ranked {order(build)}:"]
        lines += [line for loop in listed[:top] for line in entry(loop, build, sources)]
        lines += [] if build.profile else ["", HOW_TO_MEASURE]
    return lines
