"""`#pragma loopopt off` in a function that was parsed in another run of the compiler."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

NEST = """{
%s
  for (int j = 0; j < m; j++)
    for (int i = 1; i < n; i++)
      a[i * m + j] += a[(i - 1) * m + j];
}
"""
PRAGMAS = {"#pragma loopopt off": False, "": True}
USER = "void use(int n, int m, float *a) { scan(n, m, a); }"


@unittest.skipUnless(os.environ["HAVE_ISL"], "needs isl")
class StoredPragmas(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory(dir=".")
        self.addCleanup(directory.cleanup)
        self.here = Path(directory.name)

    def compile(self, compiler, name, text, *options):
        driver = os.environ[compiler].split()
        if not shutil.which(driver[0]):
            self.skipTest(f"needs {driver[0]}")
        (self.here / name).write_text(text)
        done = subprocess.run([*driver, "-O2", "-fplugin=" + os.environ["LOOPOPT_PLUGIN"], *options,
                               name], cwd=self.here, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_precompiled_header(self):
        for compiler, head in (("CC", "static inline"), ("CXX", "inline"),
                               ("CXX", "template <class T>")):
            for pragma, restructured in PRAGMAS.items():
                with self.subTest(head=head, pragma=pragma):
                    element = "T" if "template" in head else "float"
                    self.compile(compiler, "scan.h",
                                 f"{head} void scan(int n, int m, {element} *a) {NEST % pragma}")
                    (self.here / "scan.h").write_text("#error not the precompiled one")
                    code = self.compile(compiler, "use.c", USER, "-include", "scan.h", "-S", "-o-")
                    self.assertEqual(".loopopt." in code, restructured)

    def test_module(self):
        modules = "-std=c++20", "-fmodules-ts", "-S"
        for head, element in ("inline", "float"), ("template <class T>", "T"):
            for pragma, restructured in PRAGMAS.items():
                with self.subTest(head=head, pragma=pragma):
                    self.compile("CXX", "scan.cc", f"export module scan;\nexport {head} void "
                                 f"scan(int n, int m, {element} *a) {NEST % pragma}", *modules)
                    code = self.compile("CXX", "use.cc", f"import scan;\n{USER}", *modules, "-o-")
                    self.assertEqual(".loopopt." in code, restructured)
