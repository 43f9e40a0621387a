"""Reads the machine code of each function from object files."""

import re
import struct
from pathlib import Path
from typing import Iterable

from .commands import AppsError

_SYMBOL_TABLE, _FUNCTION = 2, 2


def parent(symbol: str) -> str:
    """The function that a nest was moved out of, or a cold part split from."""
    return re.sub(r"\.loopopt\.\d+.*|\.cold(\.\d+)?$", "", symbol)


def _functions(path: Path) -> Iterable[tuple[str, bytes]]:
    data = path.read_bytes()
    if data[:6] != b"\x7fELF\x02\x01":
        raise AppsError(f"{path} is not a 64-bit little-endian ELF file")
    start, count = struct.unpack_from("<Q12xH", data, 0x28)
    sections = [struct.unpack_from("<4xI16xQQI", data, start + 64 * i) for i in range(count)]
    for kind, offset, size, link in sections:
        if kind != _SYMBOL_TABLE:
            continue
        seen = set()
        for name, info, section, value, length in struct.iter_unpack(
                "<IBxHQQ", data[offset:offset + size]):
            if info & 15 == _FUNCTION and 0 < section < count and (section, value) not in seen:
                seen.add((section, value))
                name += sections[link][1]
                value += sections[section][1]
                yield data[name:data.index(0, name)].decode(), data[value:value + length]


def machine_code(objects: Iterable[Path]) -> dict[str, bytes]:
    """By function, before relocation, so that it does not depend on where the others are."""
    code: dict[str, bytes] = {}
    for path in objects:
        for symbol, contents in sorted(_functions(path)):
            code[parent(symbol)] = code.get(parent(symbol), b"") + contents
    return code
