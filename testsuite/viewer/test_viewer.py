"""loopopt-report, run as a user runs it, on reports written here."""
import copy
import gzip
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

VIEWER = Path(os.environ["LOOPOPT_ROOT"]) / "plugin/report/viewer/loopopt-report"
SOURCE = """void f(void) {
  for (int i = 1; i < 199; i++) {
    x[i] = y[i - 1] + z[i - 1] + 7;
    y[i] = (z[i] + y[i + 1]) / 4;
    z[i] = x[i] + 2;
  }
  after();
}
"""
MARKUP = "</script><!--<script><img src=x> \"é\" & 'ü' $js"


def loop(line=2, vectorized="no", **more):
    reason = "call" if vectorized == "no" else None
    return {"file": "k.c", "line": line, "column": 3, "depth": 1, "weight": 10,
            "vectorized": vectorized, "reason": reason, **more}


def recurrence(**more):
    edges = [("S1", "S3", 0, "x"), ("S3", "S1", 1, "z"), ("S2", "S1", 1, "y")]
    return loop(
        reason=None, statements=[{"id": f"S{n}", "line": 2 + n, "column": 10} for n in (1, 2, 3)],
        dependences=[{"from": a, "to": b, "kind": "true", "distance": distance, "proved": True,
                      "to_reference": {"name": name}} for a, b, distance, name in edges],
        components=[{"statements": ["S2"], "verdict": "vector"},
                    {"statements": ["S1", "S3"], "verdict": "sequential", "reason": "recurrence"}],
        **more)


class Case(unittest.TestCase):
    def setUp(self):
        self.top = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.top)
        (self.top / "k.c").write_text(SOURCE)

    def report(self, functions, name="new/a.json", **more):
        path = self.top / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({
            "format": 1, "source": "k.c", "directory": str(self.top),
            "functions": [{"name": key, "loops": loops} for key, loops in functions.items()],
            "reasons": {"call": {"wording": "it calls", "remedy": "inline it"},
                        "recurrence": {"wording": "it recurs", "remedy": "use a formula"},
                        "cold": {"wording": "it is cold", "remedy": None}}, **more}))
        return path

    def view(self, *words, status=0, env=None):
        done = subprocess.run([sys.executable, VIEWER, "new", *words], cwd=self.top, env=env,
                              capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        self.errors = done.stderr
        return done.stdout

    def page(self, *words, **more):
        self.view("--html", "page.html", *words, **more)
        text = (self.top / "page.html").read_text()
        return json.loads(re.search('type="application/json">(.*?)</script>', text)[1])


class Summary(Case):
    def listed(self, *words):
        return re.findall(r"^(\S+:\d+): in", self.view(*words), re.MULTILINE)

    def test_ranks_profiled_loops_first_and_lists_only_those_with_a_remedy(self):
        self.report({"f": [loop(1, weight=5), loop(2, weight=900), loop(3, profiled=True),
                           loop(4, "yes"), loop(5, reason="cold"), loop(6, innermost=False)]})
        self.assertEqual(self.listed(), ["k.c:3", "k.c:2", "k.c:1"])
        self.assertEqual(self.listed("--top", "1"), ["k.c:3"])
        self.assertIn("Of the 5 innermost: 1 vectorized, 4 not vectorized.", self.view())

    def test_without_a_profile_it_says_that_the_order_is_a_guess(self):
        self.report({"f": [loop()]})
        self.assertRegex(self.view(), "(?s)ranked by a guess.*perf record.*--perf perf.data")

    def test_a_loop_with_words_and_a_remedy_of_its_own_gets_no_others(self):
        self.report({"f": [
            loop(outcome="not vectorized: it calls 'g' [call]", remedy="define 'g' here",
                 written_in="helper", caveats=["it is short"]),
            loop(7, remedy=None), recurrence(file="other.c", remedy=None)]})
        self.assertIn("k.c:2: in helper, inlined into f, about 10 iterations a call\n"
                      "    not vectorized: it calls 'g' [call]\n"
                      "    remedy: define 'g' here\n    it is short\n", self.view())
        self.assertNotRegex(json.dumps(self.page()), "inline it|use a formula")
        self.assertEqual(len(self.listed()), 3)

    def test_an_inner_loop_is_told_by_the_outcome_of_its_restructured_nest(self):
        self.report({"f": [
            loop(1, "yes", innermost=False, applied=["x"], after=["x"], outcome="in 32 bytes",
                 caveats=["may fuse"]),
            loop(2, "yes", depth=2, applied=["x"], outcome="with the nest")]})
        inner = self.page()["loops"][1]
        self.assertEqual((inner["verdict"], inner["remarks"]), ("in 32 bytes", ["may fuse"]))

    def test_a_loop_of_a_header_is_listed_once(self):
        self.report({"f": [loop(file="inc/h.h", detail="g")]})
        self.report({"g": [loop(2, "yes", file="../inc/h.h")]}, "new/b.json",
                    directory=f"{self.top}/sub")
        self.assertIn("inc/h.h:2: in f, about 20 iterations a call\n"
                      "    vectorized in 1 of its 2 copies: it calls (g) [call]\n"
                      "    remedy: inline it\n", self.view())
        self.assertEqual(len(self.listed()), 1)

    def test_the_loops_of_one_macro_stay_apart(self):
        self.report({"f": [loop(innermost=False), loop(depth=2)]})
        self.assertIn("2 loops from 1 report. Of the 1 innermost", self.view())

    def test_system_headers_are_left_out_unless_asked_for(self):
        self.report({"f": [loop(file="/include/s.h", system_header=True)]})
        self.assertIn("Left out: 1 loop in system headers", self.view())
        self.assertEqual(self.listed("--system-headers"), ["/include/s.h:2"])

    def test_bad_files_are_named_and_the_rest_is_reported(self):
        good = self.report({"f": [loop()]}).read_bytes()
        bad = {"cut": (good[:-9], "truncated"), "empty": (b"", "truncated"),
               "binary": (b"\x7fELF\xff\xfe\xfd", "truncated"),
               "other": (b'[{"command": "cc"}]', "not a loopopt report"),
               "newer": (good.replace(b'"format": 1', b'"format": 2'), "it has format 2"),
               "typed": (good.replace(b'"line": 2', b'"line": "2"'), '"line" is of the wrong')}
        for name, (text, _) in bad.items():
            (self.top / f"new/{name}.json").write_bytes(text)
        self.assertEqual(self.listed("absent"), ["k.c:2"])
        self.assertIn("absent: skipped: No such file", self.errors)
        for name, (_, cause) in bad.items():
            self.assertIn(f"new/{name}.json: skipped: {cause}", self.errors)

    def test_no_wrong_value_in_a_report_crashes_it(self):
        def spoilt(value):
            keys = range(len(value)) if isinstance(value, list) else value
            for key in keys if isinstance(value, (list, dict)) else ():
                for wrong in (None, -1, "?", [[]], {}, *spoilt(value[key])):
                    changed = copy.copy(value)
                    changed[key] = wrong
                    yield changed

        path = self.report({"f": [recurrence()]})
        for number, record in enumerate(spoilt(json.loads(path.read_text()))):
            path.with_name(f"{number}.json").write_text(json.dumps(record))
        self.assertIn("k.c", [each["file"] for each in self.page("--sarif", "s")["loops"]])

    def test_no_report_and_an_unwritable_output_are_errors(self):
        self.view(status=2)
        self.assertIn("no readable loopopt report in new", self.errors)
        self.report({})
        self.view("--html", "absent/page.html", status=2)
        self.assertIn("cannot write absent/page.html", self.errors)


class Page(Case):
    def test_source_is_the_same_however_it_was_saved(self):
        self.report({"f": [recurrence()]})
        rows = self.page()["loops"][0]["source"]
        self.assertEqual([(row[1], row[3]) for row in rows],
                         [(2, []), (3, ["S1"]), (4, ["S2"]), (5, ["S3"]), (6, [])])
        for saved in (b"\xef\xbb\xbf" + SOURCE.replace("\n", "\r\n").encode(),
                      SOURCE.replace("\n", "\r").encode(),
                      SOURCE.replace("void f", "/* \xe9 \f */ void f").encode("latin-1")):
            (self.top / "k.c").write_bytes(saved)
            self.assertEqual(self.page()["loops"][0]["source"], rows)

    def test_a_position_on_no_loop_keyword_gets_the_lines_around_it(self):
        self.report({"f": [loop(7)]})
        self.assertEqual([row[1] for row in self.page()["loops"][0]["source"]], list(range(3, 9)))

    def test_a_missing_source_is_named_and_a_moved_one_is_found(self):
        self.report({"f": [loop(), loop(file="gone.c")]}, directory="/built/elsewhere")
        shown = {each["file"]: len(each["source"]) for each in self.page()["loops"]}
        self.assertEqual(shown, {"k.c": 5, "/built/elsewhere/gone.c": 0})
        self.assertIn("gone.c: No such file", self.errors)

    def test_without_dot_the_page_has_all_but_graphs(self):
        self.report({"f": [recurrence()]})
        page = self.page(env={"PATH": str(self.top)})
        self.assertIn("install graphviz", self.errors)
        self.assertIn(["S1 reads 'z', written 1 iteration earlier by S3", True],
                      page["loops"][0]["dependences"])

    def test_an_element_is_quoted_only_where_the_source_agrees(self):
        def said(name, column):
            record = recurrence()
            record["dependences"][1].update(
                to_reference={"name": name, "file": "k.c", "line": 3, "column": column},
                from_reference={"name": "z", "file": "k.c", "line": 5, "column": 10})
            self.report({"f": [record]})
            return self.page()["loops"][0]["dependences"][1][0]

        written = "written 1 iteration earlier by S3 as 'z[i]'"
        self.assertEqual(said("z", 24), f"S1 reads 'z[i - 1]', {written}")
        self.assertEqual(said("z", 13), f"S1 reads 'z', {written}")

    @unittest.skipUnless(shutil.which("dot"), "needs dot")
    def test_only_the_cycle_is_marked_and_equal_graphs_are_drawn_once(self):
        self.report({"f": [recurrence(), recurrence(file="other.c")]})
        svg, = self.page()["graphs"]
        self.assertEqual(sorted(re.findall('class="edge (.*?)"', svg)), ["cycle", "cycle", "plain"])


class Sarif(Case):
    def results(self):
        self.view("--sarif", "out.sarif")
        return json.loads((self.top / "out.sarif").read_text())["runs"][0]["results"]

    def test_columns_count_characters_in_any_encoding(self):
        for encoding in "latin-1", "utf-8", "utf-8-sig":
            (self.top / "k.c").write_text("/* déjà été */ for (;;) g();\n", encoding=encoding)
            before = "/* déjà été */ ".encode(encoding.removesuffix("-sig"))
            self.report({"f": [loop(1, column=len(before) + 1)]})
            region = self.results()[0]["locations"][0]["physicalLocation"]["region"]
            self.assertEqual(region["startColumn"], 16, encoding)
            self.assertIn("déjà été", self.page()["loops"][0]["source"][0][2])

    def test_related_locations_and_results_are_cut_to_what_github_keeps(self):
        record = recurrence(weight=99)
        record["dependences"] = [{**record["dependences"][1], "distance": distance}
                                 for distance in range(1, 2533)]
        self.report({"f": [record, *(loop(line) for line in range(3, 5100))]})
        results = self.results()
        self.assertEqual((len(results), len(results[0]["relatedLocations"])), (5000, 20))
        self.assertIn("20 of the 2,532 dependences", results[0]["message"]["text"])
        self.assertIn("the first 5,000 of 5,098 results", self.errors)

    def test_the_file_is_cut_to_the_size_that_github_takes(self):
        chance = random.Random(1)
        self.report({chance.randbytes(100_000).hex(): [loop(line)] for line in range(1, 101)})
        self.assertEqual(len(self.results()), 50)
        self.assertLess(len(gzip.compress((self.top / "out.sarif").read_bytes(), 1)), 10_000_000)

    def test_results_have_rules_encoded_paths_and_columns_in_characters(self):
        (self.top / "é k.c").write_text(SOURCE.replace("    x[i]", "/*é*/x[i]"))
        self.report({"f": [recurrence(file="é k.c"), loop(7, "yes")]})
        self.view("--sarif", "out.sarif")
        run, = json.loads((self.top / "out.sarif").read_text())["runs"]
        result, = run["results"]
        self.assertEqual([rule["id"] for rule in run["tool"]["driver"]["rules"]], ["recurrence"])
        self.assertEqual((result["ruleId"], result["level"]), ("recurrence", "note"))
        self.assertEqual(result["locations"][0]["physicalLocation"], {
            "artifactLocation": {"uri": "%C3%A9%20k.c", "uriBaseId": "SRCROOT"},
            "region": {"startLine": 2, "startColumn": 3}})
        self.assertEqual([at["physicalLocation"]["region"] for at in result["relatedLocations"]],
                         [{"startLine": 3, "startColumn": 9}, {"startLine": 5, "startColumn": 10}])


class Comparison(Case):
    def compare(self, old, new, status, *words):
        self.report(old, "old/a.json", directory="/another/checkout")
        self.report(new)
        return self.view("--baseline", "old", *words, status=status)

    def test_a_loop_that_stopped_fails_though_lines_shifted(self):
        said = self.compare({"f": [loop(2), loop(4, "yes")]}, {"f": [loop(4), loop(6)]}, 1,
                            "--sarif", "out.sarif")
        self.assertEqual(re.findall(r"k.c:\d+", said), ["k.c:6"])
        results = json.loads((self.top / "out.sarif").read_text())["runs"][0]["results"]
        self.assertEqual([result["level"] for result in results], ["error", "note", "note"])

    def test_every_step_down_fails(self):
        for old, new in (("yes", "partly"), ("partly", "no"), ("unknown", "no")):
            self.compare({"f": [loop(2, old)]}, {"f": [loop(2, new)]}, 1)

    def test_a_renamed_function_is_still_compared(self):
        self.compare({"f": [loop(2, "yes")]}, {"g": [loop()]}, 1)

    def test_new_loops_new_callers_and_gains_pass(self):
        old = {"f": [loop(2, "yes")]}
        self.compare(old, {"f": [loop(2), loop(4, "yes")]}, 0)
        self.compare(old, {"f": [loop(2, "unknown")]}, 0)
        self.compare(old, {**old, "g": [loop()]}, 0)
        self.assertIn("0 less vectorized, 1 more", self.compare({"f": [loop()]}, old, 0))

    def test_a_deleted_loop_is_listed_and_passes(self):
        said = self.compare({"f": [loop(2, "yes"), loop(4)]}, {"f": [loop(2)]}, 0)
        self.assertIn("not in this build's reports:\nk.c:2", said)

    def test_files_of_one_name_are_told_apart(self):
        old = {"f": [loop(2, "yes", file="a/k.c"), loop(file="b/k.c")]}
        self.compare(old, old, 0)
        self.compare(old, {"f": [loop(file="a/k.c"), loop(2, "yes", file="b/k.c")]}, 1)

    def test_a_comparison_that_could_not_fail_is_an_error(self):
        old = {"f": [loop(2, "yes")]}
        self.compare(old, {}, 2)
        (self.top / "new/cut.json").write_text("{")
        self.compare(old, old, 2)
