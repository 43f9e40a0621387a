"""What the tests of installing and of the recipes share."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, Optional

ROOT = Path(os.environ["LOOPOPT_ROOT"])
PROJECT = Path(__file__).parent / "project"
CC = shutil.which(os.environ["CC"]) or os.environ["CC"]
# How the summary lists the loop of project/kernel.c.
KERNEL_LOOP = "kernel.c:2: in "


def needs(*programs: str) -> Any:
    return unittest.skipUnless(all(map(shutil.which, programs)), f"needs {' '.join(programs)}")


def files_under(directory: Path) -> list[str]:
    return sorted(str(path.relative_to(directory)) for path in directory.rglob("*")
                  if path.is_symlink() or not path.is_dir())


class InstallCase(unittest.TestCase):
    def setUp(self) -> None:
        self.top = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.top)
        self.work = self.top / "project"
        shutil.copytree(PROJECT, self.work)
        self.environment = dict(os.environ, MAKEFLAGS="", CC=CC, LC_ALL="C.UTF-8")
        self.plugin_dir = os.path.normpath(self.call(CC, "-print-file-name=plugin").strip())

    def call(self, *command: Any, cwd: Optional[Path] = None, fails: bool = False) -> str:
        done = subprocess.run(command, cwd=cwd or self.work, env=self.environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode != 0, fails, f"{command}\n{done.stdout}")
        return done.stdout

    def make(self, *words: str) -> str:
        """Runs make in the checkout, with the plugin as it is."""
        plugin = os.path.relpath(os.environ["LOOPOPT_PLUGIN"], ROOT)
        return self.call("make", "-s", "-o", plugin, *words, cwd=ROOT)

    def check_staged(self, stage: Path, prefix: str) -> None:
        """The short name finds the plugin staged under STAGE, and the viewer reads its report."""
        loops = tempfile.mkdtemp(dir=self.top)
        self.call(CC, "-O3", f"-iplugindir={stage}{self.plugin_dir}", "-fplugin=loopopt",
                  f"-fplugin-arg-loopopt-json={loops}", "main.c", "kernel.c", "-o", "program")
        self.assertEqual(self.call("./program"), "4950\n")
        viewer = f"{stage}{prefix}/bin/loopopt-report"
        self.assertIn(KERNEL_LOOP, self.call(viewer, loops))
        self.call(viewer, loops, "--html", "loops.html")
        self.assertIn("x[i] = x[i - 1] + y[i];", (self.work / "loops.html").read_text())
