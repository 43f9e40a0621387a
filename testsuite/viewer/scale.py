"""`make bench-report`: times loopopt-report on 10,000 loops, hardly two with the same graph."""
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

VIEWER = Path(__file__).resolve().parents[2] / "plugin/report/viewer/loopopt-report"
FILES, LOOPS = 500, 20
IDS = ["S1", "S2", "S3", "S4"]
TEXT = "  for (int i = 0; i < n; i++) {\n" + "    a[i] = b[i - 1] * c[i] + d[i];\n" * 4 + "  }\n"


def loop(line: int, chance: random.Random) -> dict[str, Any]:
    return {
        "line": line, "column": 3, "depth": 1, "weight": chance.randrange(10**6),
        "vectorized": "no",
        "statements": [{"id": name, "line": line + int(name[1])} for name in IDS],
        "dependences": [{"from": chance.choice(IDS), "to": chance.choice(IDS), "proved": True,
                         "kind": chance.choice(["true", "anti"]), "distance": chance.randrange(3)}
                        for _ in range(5)],
        "components": [{"statements": IDS, "verdict": "sequential", "reason": "recurrence"}]}


def main() -> None:
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as top:
        for number in range(FILES):
            Path(top, f"{number}.c").write_text(TEXT * LOOPS)
            functions = [{"name": f"f{at}", "loops": [loop(1 + 6 * at, chance)]}
                         for at in range(LOOPS)]
            Path(top, f"{number}.json").write_text(json.dumps(
                {"format": 1, "source": f"{number}.c", "directory": top, "functions": functions}))
        start = time.monotonic()
        subprocess.run([sys.executable, VIEWER, top, "--root", top, "--html", sys.argv[1]],
                       check=True)
        elapsed, used = time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{elapsed:.1f} s elapsed, {used.ru_utime + used.ru_stime:.1f} s of processor time, "
          f"{Path(sys.argv[1]).stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
