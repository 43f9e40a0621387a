"""Kernels that are chosen at run time, on other processors and wherever a program may call them."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

# status() is 0 if the kernel ran, 10 if the original did, and 1 for a wrong result.
NEST = """
unsigned long loopopt_version_counts[2];
static float cells[64 * 64];
__attribute__((noipa)) static void scan(int n, int m, float *a) {
  for (int j = 0; j < m; j++)
    for (int i = 1; i < n; i++)
      a[i * m + j] += a[(i - 1) * m + j];
}
__attribute__((optimize("O1"))) static int status(float *a) {
  for (int i = 0; i < 64 * 64; i++)
    a[i] = 1;
  scan(64, 64, a);
  return a[64 * 64 - 1] != 64 ? 1 : loopopt_version_counts[1] ? 0 : 10;
}
"""
HIDDEN = '__attribute__((visibility("hidden")))'
MAIN = "int main(void) { return status(cells); }"
KERNEL, ORIGINAL = 0, 10
HERE = KERNEL if re.search(r"\bavx2\b", Path("/proc/cpuinfo").read_text()) else ORIGINAL
QEMU = "qemu-x86_64"


@unittest.skipUnless(os.environ["HAVE_ISL"] and os.uname().machine == "x86_64", "needs isl and x86")
class Dispatch(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory(dir=".")
        self.addCleanup(directory.cleanup)
        self.here = Path(directory.name).resolve()

    def output(self, *command):
        done = subprocess.run(command, cwd=self.here, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""), command)
        return done.stdout

    def build(self, source, options=""):
        (self.here / "main.c").write_text(HIDDEN + NEST + source)
        options = f"+count-versions +verify=strict {options}".replace("+", "-fplugin-arg-loopopt-")
        self.output(*os.environ["CC"].split(), "-O2", "-march=x86-64", "-fchecking=2", "main.c",
                    "-fplugin=" + os.environ["LOOPOPT_PLUGIN"], *options.split())

    def status(self, *emulator):
        return subprocess.run([*emulator, "./a.out"], cwd=self.here, capture_output=True).returncode

    @unittest.skipUnless(shutil.which(QEMU), f"needs {QEMU}")
    def test_processors(self):
        for levels in "avx2", "avx2,avx512":
            self.build(MAIN, f"+dispatch={levels}")
            for processor, expected in (("Nehalem", ORIGINAL), ("SandyBridge", ORIGINAL),
                                        ("Haswell,-xsave", ORIGINAL), ("Haswell,-avx2", ORIGINAL),
                                        ("Haswell,level=6", ORIGINAL), ("Haswell", KERNEL)):
                with self.subTest(levels=levels, processor=processor):
                    self.assertEqual(self.status(QEMU, "-cpu", processor), expected)
        self.build(MAIN, "+dispatch=avx512")
        self.assertEqual(self.status(QEMU, "-cpu", "Haswell"), ORIGINAL)

    def test_links(self):
        for options in ("-static", "-masm=intel", "-fno-toplevel-reorder", "-fcommon -no-pie",
                        "-g -fcompare-debug", "-fcf-protection=full", "-mcmodel=medium",
                        "-fdata-sections -ffunction-sections -Wl,--gc-sections"):
            with self.subTest(options):
                self.build(MAIN, options)
                self.assertEqual(self.status(), HERE)

    def test_no_library(self):
        self.build("""__attribute__((force_align_arg_pointer)) void _start(void) {
                        __asm__("syscall" : : "a"(60), "D"(status(cells))); }""",
                   "-nostdlib -static -ffreestanding -fno-stack-protector")
        self.assertEqual(self.status(), HERE)

    def test_before_main(self):
        resolver = """static int found = 1;
          static int answer(void) { return found; }
          static int (*resolve(void))(void) { found = status(cells); return answer; }
          int chosen(void) __attribute__((ifunc("resolve")));
          int main(void) { return chosen(); }"""
        constructor = """static int found = 1;
          __attribute__((constructor(101))) static void first(void) { found = status(cells); }
          int main(void) { return found; }"""
        for source in resolver, constructor:
            for options in "", "-static":
                with self.subTest(source=source, options=options):
                    self.build(source, f"{options} -fno-stack-protector")
                    self.assertEqual(self.status(), HERE)

    def test_threads_that_ask_at_once(self):
        self.build("""#include <pthread.h>
          static pthread_barrier_t start;
          static void *run(void *a) { pthread_barrier_wait(&start); return (char *)0 + status(a); }
          int main(void) {
            static float own[8][64 * 64];
            pthread_t threads[8];
            long worst = 0;
            pthread_barrier_init(&start, 0, 8);
            for (int i = 0; i < 8; i++) pthread_create(&threads[i], 0, run, own[i]);
            for (int i = 0; i < 8; i++) { void *s; pthread_join(threads[i], &s); worst |= (long)s; }
            return worst;
          }""", "-pthread")
        self.assertEqual(self.status(), HERE)

    def test_one_word_that_is_not_exported(self):
        (self.here / "other.c").write_text(f"extern {HIDDEN}{NEST}"
                                           "int other(void) { return status(cells); }")
        # GCC 11 needs -O3 under -flto.
        for options in "", "-O3 -flto=2 -flto-partition=max -fno-semantic-interposition":
            self.build("int entry(void) { return status(cells); }",
                       f"other.c -shared -fPIC -Wl,-z,text {options}")
            self.assertEqual(self.output("nm", "a.out").count("loopopt.processor"), 1)
            self.assertNotIn("loopopt.", self.output("nm", "-D", "a.out"))


if __name__ == "__main__":
    unittest.main()
