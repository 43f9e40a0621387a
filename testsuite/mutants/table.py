"""Read table.txt, and apply its mutants to source text."""

import re
from dataclasses import dataclass
from pathlib import Path

TABLE = Path(__file__).resolve().with_name("table.txt")
ROOT = TABLE.parents[2]
ENTRY = re.compile(r"(?P<name>[\w-]+) +(?:survives: (?P<excuse>.+)|(?P<test>\S+))\n"
                   r"- (?P<old>.+)\n\+ ?(?P<new>.*)")


@dataclass(frozen=True)
class Mutant:
    name: str
    path: str
    old: str
    new: str
    test: str | None  # the test that fails, or else
    excuse: str | None  # why none does

    def apply(self, source: str) -> str:
        """Replace the one occurrence of the old text, however it is broken into lines."""
        pattern = r"\s+".join(map(re.escape, self.old.split()))
        mutated, count = re.subn(pattern, lambda _: self.new, source)
        if count != 1:
            raise ValueError(f"{self.name}: '{self.old}' occurs {count} times in {self.path}")
        return mutated


def parse(text: str) -> list[Mutant]:
    mutants = []
    path = ""
    for paragraph in re.sub(r"(?m)^#.*\n", "", text).strip().split("\n\n"):
        if re.fullmatch(r"== \S+", paragraph):
            path = paragraph[3:]
        elif path and (entry := ENTRY.fullmatch(paragraph)):
            mutants.append(Mutant(f"{Path(path).name}:{entry['name']}", path, entry["old"],
                                  entry["new"], entry["test"], entry["excuse"]))
        else:
            raise ValueError(f"{TABLE.name}: cannot read this entry:\n{paragraph}")
    return mutants


def read() -> list[Mutant]:
    return parse(TABLE.read_text(encoding="utf-8"))
