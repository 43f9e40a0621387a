"""The files that the plugin writes, as a build sees them."""
import json
import os
import re
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "docs/report.schema.json").read_text())
TYPES = {"object": [dict], "array": [list], "string": [str], "integer": [int], "boolean": [bool],
         "number": [int, float], "null": [type(None)]}
SOURCE = """int größe[200], b[200][200];
void call(int);
void f(int n) {
  for (int i = 1; i < 200; i++)
\tgröße[i] = größe[i - 1] * b[0][i];
  for (int i = 0; i < n; i++)
    call(i);
  for (int j = 0; j < 200; j++)
    for (int i = 1; i < 200; i++)
      b[i][j] = b[i - 1][j] * 3;
}
"""


class Files(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory(dir=".")
        self.addCleanup(directory.cleanup)
        self.here = Path(directory.name).resolve()
        (self.here / "k.c").write_text(SOURCE)

    def compile(self, options, source="k.c", status=0, **how):
        words = [re.sub(r"^\+", "-fplugin-arg-loopopt-", word) for word in options.split()]
        done = subprocess.run(
            [*os.environ["CC"].split(), "-O2", "-fdiagnostics-plain-output",
             "-fplugin=" + os.environ["LOOPOPT_PLUGIN"], *words, source],
            cwd=self.here, capture_output=True, text=True, errors="replace", **how)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def files(self, directory):
        return {path.name: path.read_bytes() for path in (self.here / directory).iterdir()}

    def conform(self, value, schema):
        """Stricter than the schema: every member must be described there."""
        if "$ref" in schema:
            schema = SCHEMA["$defs"][schema["$ref"].split("/")[-1]]
        if "enum" in schema:
            return self.assertIn(value, schema["enum"])
        names = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
        self.assertIn(type(value), [kind for name in names for kind in TYPES[name]])
        if isinstance(value, dict):
            self.assertLessEqual(set(schema.get("required", [])), set(value))
            for key, member in value.items():
                self.conform(member, schema.get("additionalProperties")
                             or schema["properties"][key])
        elif isinstance(value, list):
            for item in value:
                self.conform(item, schema["items"])
        elif isinstance(value, str) and "pattern" in schema:
            self.assertRegex(value, schema["pattern"])

    def test_schema(self):
        report = json.loads(self.compile("-c +json=/dev/stdout"))
        self.conform(report, SCHEMA)
        self.assertEqual(report["directory"], str(self.here))
        self.assertEqual({loop["line"] for loop in report["functions"][0]["loops"]}, {4, 6, 8, 9})
        self.assertLessEqual({"recurrence", "call"}, set(report["reasons"]))

    def test_one_file_for_each_object_and_the_same_again(self):
        self.compile("-c -o a.o +json=out/json/ +dot=out/dot")
        first = self.files("out/json"), self.files("out/dot")
        self.assertEqual([len(files) for files in first], [1, 2])
        self.compile("-c -o a.o +json=out/json +dot=out/dot")
        self.assertEqual((self.files("out/json"), self.files("out/dot")), first)
        self.compile("-c -o b.o +json=out/json +dot=out/dot")
        self.assertEqual([len(self.files("out/json")), len(self.files("out/dot"))], [2, 4])

    def test_compare_debug_speaks_once(self):
        options = "-c +report +listing +stats +trace +json=json/ +dot=dot"
        self.assertEqual(self.compile(options + " -fcompare-debug"), self.compile(options))
        self.assertEqual([len(self.files("json")), len(self.files("dot"))], [1, 2])

    def test_output_does_not_change_the_code(self):
        """At -O2 a quiet compilation skips the nests that cannot matter to their function."""
        weighed = ROOT / "testsuite/loopopt.dg/prices/whole_function.c"
        for level, source in ("-O3", "k.c"), ("-O2", weighed):
            self.compile(f"{level} -S -o quiet.s", source)
            self.compile(f"{level} -S -o loud.s +report +listing +json=json/ +dot=dot"
                         " -fopt-info-vec-all", source)
            quiet, loud = (re.sub(r"\.L\w*\d+", ".L", (self.here / name).read_text())
                           for name in ("quiet.s", "loud.s"))
            self.assertEqual(quiet, loud)

    def test_unwritable_path(self):
        for key in ("json", "dot"):
            printed = self.compile(f"-c +{key}=k.c/report", status=1)
            self.assertRegex(printed, "error: loopopt: cannot write .k.c/report.*Not a directory")
            self.assertEqual(printed.count("error:"), 1)

    def test_a_good_report_outlives_a_failure(self):
        def fill_the_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        options = "-S -o /dev/null +json=out/k.json"
        self.compile(options)
        good = self.files("out")
        self.assertIn("File too large", self.compile(options, status=1, preexec_fn=fill_the_disk))
        (self.here / "k.c").write_text("int f(")
        self.compile(options, status=1)
        self.assertEqual(self.files("out"), good)

    def test_a_file_as_users_save_it(self):
        clean = self.compile("-c +report +listing")
        self.assertIn("reads 'größe[i - 1]'", clean)
        (self.here / "k.c").write_bytes(SOURCE.replace("\n", "\r\n").encode("utf-8-sig"))
        self.assertEqual(self.compile("-c +report +listing"), clean)
        name = os.fsdecode(b'a "b" \xe9.c')
        (self.here / name).write_text(SOURCE)
        self.compile("-c +json=k.json", name)
        self.assertEqual(json.loads((self.here / "k.json").read_text())["source"], 'a "b" \ufffd.c')

    def test_partitions_of_a_link_keep_their_reports(self):
        (self.here / "l.c").write_text("extern " + SOURCE.replace("void f", "void g"))
        self.compile("-flto -flto-partition=1to1 -shared -fPIC +json=out/r.json l.c")
        names = [function["name"] for text in self.files("out").values()
                 for function in json.loads(text)["functions"]]
        self.assertEqual(sorted(names), ["f", "g"])

    def test_bad_option(self):
        self.assertIn("error: loopopt: unknown option 'lising'; did you mean 'listing'?",
                      self.compile("-c +lising", status=1))
        self.assertFalse((self.here / "k.o").exists())
