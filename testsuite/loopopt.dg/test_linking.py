"""The function that holds a new nest, as the linker and a debugger see it."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

NEST = """{
  for (int j = 0; j < m; j++)
    for (int i = 1; i < n; i++)
      a[i * m + j] += a[(i - 1) * m + j];
}
"""
SIGNATURE = "__attribute__((noipa)) void scan(int n, int m, float *a)"
MAIN = """
float ones[64 * 64];
__attribute__((optimize("O1"))) int main(void) {
  for (int i = 0; i < 64 * 64; i++)
    ones[i] = 1;
  scan(64, 64, ones);
  return ones[64 * 64 - 1] != 64;
}
"""
PLUGIN = ["-O2", "-fchecking=2", "-fplugin=" + os.environ["LOOPOPT_PLUGIN"],
          "-fplugin-arg-loopopt-verify=strict"]
# What GCC 11 needs under -flto, and later ones have at -O2.
VECTORIZE = "-ftree-vectorize" * (int(os.environ["GCC_MAJOR"]) < 12)


@unittest.skipUnless(os.environ["HAVE_ISL"], "needs isl")
class Linking(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory(dir=".")
        self.addCleanup(directory.cleanup)
        self.here = Path(directory.name).resolve()
        self.write("scan.c", f"{SIGNATURE} {NEST}")
        self.write("main.c", f"{SIGNATURE};{MAIN}")

    def write(self, name, text):
        (self.here / name).write_text(text)

    def output(self, *command):
        done = subprocess.run(command, cwd=self.here, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""), command)
        return done.stdout

    def compile(self, options, compiler="CC", plugin=PLUGIN):
        driver = os.environ[compiler].split()
        if not shutil.which(driver[0]):
            self.skipTest(f"needs {driver[0]}")
        self.output(*driver, *plugin, *options.split())

    def new_functions(self, *where):
        """The class and name of each, as nm prints them."""
        return re.findall(r"(?m) (\w \S*\.loopopt\.\S*)$", self.output("nm", *where))

    def test_name_and_lines(self):
        self.compile("-g -no-pie scan.c main.c")
        self.output("./a.out")
        self.assertEqual(self.new_functions("a.out"), ["t scan.loopopt.0"])
        listing = self.output("objdump", "--disassemble=scan.loopopt.0", "a.out")
        every, additions = (re.findall(rf"(?m)^ +(\w+):\t.*\t{name}", listing)
                            for name in ("", r"v?f?add(?:ps|ss|\t)"))

        def lines(addresses):
            return set(re.findall(r"[^/\s]+:\S+", self.output("addr2line", "-ea.out", *addresses)))

        self.assertTrue(additions, listing)
        self.assertEqual(lines(additions), {"scan.c:4"})
        self.assertLessEqual(lines(every), {"scan.c:2", "scan.c:3", "scan.c:4"})
        self.assertEqual(self.output("addr2line", "-fea.out", additions[0]).split()[0],
                         "scan.loopopt.0")

    def test_debug_information_changes_no_code(self):
        for level in "-O2", "-O3 -funroll-loops":
            listings = set()
            for debug in "-g0", "-g1", "-g3":
                self.compile(f"{level} {debug} -c scan.c")
                listings.add(self.output("objdump", "-dr", "scan.o"))
            self.assertEqual(len(listings), 1)
            self.assertIn("<scan.loopopt.0>:", listings.pop())

    def test_static_parents_of_one_name(self):
        self.write("main.c", f"static {SIGNATURE} {NEST}{MAIN}")
        for options in "", f"-flto -flto-partition=one {VECTORIZE}":
            self.compile(f"{options} scan.c main.c -rdynamic")
            self.output("./a.out")
            self.assertEqual(len(self.new_functions("a.out")), 2, options)

    def test_inline_function_leaves_one_copy(self):
        inline = f"inline {SIGNATURE} {NEST}"
        self.write("other.cc", inline + "void other(float *a) { scan(9, 9, a); }")
        self.write("main.cc", inline + MAIN)
        kept = ["t _Z4scaniiPf.loopopt.0"]
        for options in "", "-g -fPIC -ffunction-sections":
            self.compile(f"{options} -c other.cc main.cc", "CXX")
            self.compile(f"{options} -O2 -c other.cc -o plain.o", "CXX", plugin=[])
            self.assertEqual(self.new_functions("other.o", "main.o"), kept * 2)
            # The linker keeps the first copy of the parent, which may be one without a new nest.
            for objects, left in (("other.o main.o", kept), ("main.o plain.o", kept),
                                  ("plain.o main.o", [])):
                with self.subTest(options=options, objects=objects):
                    self.compile(objects, "CXX", plugin=[])
                    self.output("./a.out")
                    self.assertEqual(self.new_functions("a.out"), left)

    def test_constructor_and_its_alias_leave_one_copy(self):
        template = f"""template <class T> struct scanned {{
          __attribute__((noipa)) scanned(int n, int m, T *a) {NEST} }};\n"""
        self.write("other.cc", template + "void other(float *a) { scanned<float>(9, 9, a); }")
        self.write("main.cc", template + "#define scan scanned<float>" + MAIN)
        self.compile("-g other.cc main.cc", "CXX")
        self.output("./a.out")
        self.assertEqual(len(self.new_functions("a.out")), 1)

    def test_link_time_optimization(self):
        for options in "", "-g", "-g -flto-partition=max":
            with self.subTest(options):
                self.compile(f"-flto=2 {VECTORIZE} {options} scan.c main.c")
                self.output("./a.out")
                self.assertEqual(self.new_functions("a.out"), ["t scan.loopopt.0"])

    def test_shared_library_exports_only_the_parent(self):
        self.compile("-fPIC -shared -Wl,-z,text,-z,defs scan.c -o libscan.so")
        self.assertEqual(self.new_functions("libscan.so"), ["t scan.loopopt.0"])
        self.assertEqual(self.new_functions("-D", "libscan.so"), [])
        self.compile("main.c ./libscan.so", plugin=[])
        self.output("./a.out")

    def test_unused_parent_is_collected_with_it(self):
        self.write("main.c", "int main(void) { return 0; }")
        self.compile("-ffunction-sections scan.c main.c")
        self.assertEqual(self.new_functions("a.out"), ["t scan.loopopt.0"])
        self.compile("-ffunction-sections -Wl,--gc-sections scan.c main.c")
        self.assertEqual(self.new_functions("a.out"), [])

    @unittest.skipUnless(os.uname().machine == "x86_64", "names x86 targets")
    def test_each_clone_for_a_target_has_its_own(self):
        self.write("main.c", '__attribute__((target_clones("default", "avx2")))\n'
                   f"void scan(int n, int m, float *a) {NEST}{MAIN}")
        self.compile("-march=x86-64 main.c")
        self.output("./a.out")
        names = sorted(line[2:] for line in self.new_functions("a.out"))
        wide = ["%ymm" in self.output("objdump", f"--disassemble={name}", "a.out")
                for name in names]
        self.assertEqual(wide, [True, False], names)
