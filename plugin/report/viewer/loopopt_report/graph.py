"""Dependence graphs, drawn by Graphviz.

A graph holds statement numbers and distances but none of the user's text, so loops of one shape
share a drawing.  Starting dot costs more than a drawing does, so one run draws many.
"""
from __future__ import annotations

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from .model import Copy, Dependence
from .progress import counted

MOST_EDGES = 60
BATCH = 200
STYLE = ('nodesep=.25;ranksep=.35;bgcolor=transparent;'
         'node[shape=circle,width=.5,fixedsize=true,fontname=Helvetica,fontsize=12];'
         'edge[fontname=Helvetica,fontsize=11,arrowsize=.7];')
NEEDLESS = re.compile(r'<!--.*?-->|<title>.*?</title>|\n'
                      r'| (?:id|fill|stroke|font-family|xmlns(?::xlink)?)="[^"]*"', re.DOTALL)


def label(edge: Dependence) -> str:
    distance = "?" if edge.distance is None and edge.carried else str(edge.distance or "")
    return f"{'' if edge.kind == 'true' else edge.kind} {distance}".strip()


def describe(copy: Copy) -> str:
    """The graph in the dot language, cut down to its cycles if it is large; empty if too large."""
    cycles = set(copy.cycles())
    arrows: dict[tuple[str, str, bool, bool], set[str]] = {}
    for edge in copy.open_dependences:
        arrow = edge.source, edge.sink, edge in cycles, edge.proved
        arrows.setdefault(arrow, set()).add(label(edge))
    # One arrow joins two statements: that of a cycle if there is one, proved if it can be.
    strongest = {arrow[:2]: arrow for arrow in sorted(arrows)}
    arrows = {arrow: arrows[arrow] for arrow in strongest.values()}
    if len(arrows) > MOST_EDGES:
        arrows = {arrow: labels for arrow, labels in arrows.items() if arrow[2]}
    if not 0 < len(arrows) <= MOST_EDGES:
        return ""
    joined = {statement for arrow in arrows for statement in arrow[:2]}
    parts = [f'{statement}[class="{copy.verdict_on(component)}"];'
             for component in copy.components for statement in component.statements
             if statement in joined or len(copy.statements) <= MOST_EDGES]
    for (source, sink, cycle, proved), labels in sorted(arrows.items()):
        # "anti" beside "anti 1" would add nothing that the eye can use.
        shown = sorted(labels - {""} - {text.split()[0] for text in labels if " " in text})
        text = ", ".join(shown[:3]) + (", ..." if len(shown) > 3 else "")
        parts.append(f'{source}->{sink}[label="{text}",class="{"cycle" if cycle else "plain"}"'
                     f'{"" if proved else ",style=dashed"}];')
    # Statements that no arrow joins are of one rank, and would be stacked.
    direction = "LR" if any(source != sink for source, sink, *_ in arrows) else "TB"
    return f"digraph{{rankdir={direction};{STYLE}{''.join(parts)}}}\n"


def draw_batch(graphs: list[str]) -> list[str]:
    output = subprocess.run(["dot", "-Tsvg"], input="".join(graphs), capture_output=True,
                            encoding="utf-8", check=True).stdout
    return [NEEDLESS.sub("", svg) for svg in re.findall(r"<svg.*?</svg>", output, re.DOTALL)]


def draw(graphs: list[str], problems: list[str]) -> list[str]:
    """An SVG element for each graph, or none at all if dot cannot be run."""
    batches = [graphs[at:at + BATCH] for at in range(0, len(graphs), BATCH)]
    try:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            drawn = counted("drawing graphs", pool.map(draw_batch, batches), len(batches))
            return [svg for batch in drawn for svg in batch]
    except FileNotFoundError:
        problems.append("dot was not found, so no graph is drawn; install graphviz")
    except subprocess.CalledProcessError as error:
        problems.append(f"dot failed, so no graph is drawn: {error.stderr.strip()}")
    return []
