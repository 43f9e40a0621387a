"""Shows how far a long step has come."""

import sys
from typing import Iterable, Iterator, TypeVar

Item = TypeVar("Item")


def progress(title: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    """One line on a terminal, rewritten as the items are taken; otherwise just the title."""
    if not sys.stderr.isatty():
        print(f"{title}: {total}", file=sys.stderr)
        yield from items
        return
    for count, item in enumerate(items, 1):
        print(f"\r{title}: {count}/{total}\033[K", end="", file=sys.stderr, flush=True)
        yield item
    print("\r\033[K", end="", file=sys.stderr, flush=True)
