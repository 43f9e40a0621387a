"""A counter on standard error for steps that take long."""
from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def counted(what: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    """Yields ITEMS.  A terminal's line is rewritten in place; a log gets a line a second."""
    terminal = sys.stderr.isatty()
    interval = 0.1 if terminal else 1.0
    due = time.monotonic() + interval
    for done, item in enumerate(items):
        if time.monotonic() >= due:
            due = time.monotonic() + interval
            print(f"{what}: {100 * done // total}%", end="\r" if terminal else "\n",
                  file=sys.stderr, flush=True)
        yield item
    if terminal:
        print("\033[K", end="", file=sys.stderr, flush=True)
