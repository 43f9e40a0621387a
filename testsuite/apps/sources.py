"""Fetches Debian's source packages, and configures each once."""

import shutil
import sys
import tempfile
from pathlib import Path

from .catalog import App
from .commands import AppsError, run

TARGETS = "$(REPO_URI)|$(RELEASE)|$(COMPONENT)|$(ORIGIN)"


def source_list(targets: str) -> str:
    """A deb-src line for each of the distribution's own archives among apt's index targets."""
    rows = [line.split("|") for line in targets.splitlines()]
    return "".join(dict.fromkeys(f"deb-src {row[0]} {row[1]} {row[2]}\n" for row in rows
                                 if len(row) == 4 and row[3] in ("Debian", "Ubuntu")))


class Sources:
    """The machine's apt settings and lists are only read."""

    def __init__(self, root: Path, environment: list[str]) -> None:
        self.root, self.environment = root, environment
        self.updated = False

    def _apt(self, *arguments: str, directory: Path | None = None) -> None:
        state = self.root / "apt"
        run(["apt-get", "-qq", f"-oDir::Etc::sourcelist={state}/sources.list",
             f"-oDir::Etc::sourceparts={state}/parts", f"-oDir::State::lists={state}/lists",
             f"-oDir::Cache={state}/cache", *arguments], directory)

    def _update(self) -> None:
        if self.updated:
            return
        lines = source_list(run(["apt-get", "indextargets", "--format", TARGETS,
                                 "Identifier: Packages"]))
        if not lines:
            raise AppsError("apt knows no archive of Debian or Ubuntu: run 'apt-get update'")
        for name in "lists/partial", "parts", "cache":
            (self.root / "apt" / name).mkdir(parents=True, exist_ok=True)
        (self.root / "apt/sources.list").write_text(lines)
        self._apt("update")
        self.updated = True

    def configured(self, name: str, package: str, configure: str) -> Path:
        """The configured source. A stamp tells it from one that was left half done."""
        tree = self.root / name
        stamp = tree / "configured.stamp"
        if stamp.exists() and stamp.read_text() == configure:
            return tree
        print(f"Fetching and configuring {package}", file=sys.stderr)
        self._update()
        shutil.rmtree(tree, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=self.root) as download:
            self._apt("source", "--only-source", package, directory=Path(download))
            next(path for path in Path(download).iterdir() if path.is_dir()).rename(tree)
        run(["env", *self.environment, "sh", "-ec", configure], tree)
        stamp.write_text(configure)
        return tree

    def tree(self, app: App) -> Path:
        return self.configured(app.name, app.package, app.configure)


def version(tree: Path) -> str:
    with open(tree / "debian/changelog", errors="replace") as changelog:
        return changelog.readline().split()[1].strip("()")
