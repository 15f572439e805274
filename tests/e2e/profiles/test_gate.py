"""sim diff and sim merge, on builds whose differences are known by construction."""

import json
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from scripts.simtools.targets import TARGETS
from tests.e2e.common.profile_file import read_sections, write_sections
from tests.e2e.common.sim_case import SimCase, guest

SOURCE = Path(__file__).parent / "gate" / "work.c"
SLOWER = "-DTRIPS=100100"  # 100 more trips, of two instructions each.


class GateCase(SimCase):
    def profile(self, name, *flags, options=()):
        self.sim("run", guest("arm64", SOURCE, *flags), "-q", "-o", name, *options)

    def diff(self, *words, status=0):
        return json.loads(self.sim("diff", "old", "new", "--format", "json", *words, status=status).stdout)


class DiffTest(GateCase):
    def setUp(self):
        super().setUp()
        self.profile("old")

    def test_a_thousandth_more_in_one_function_fails_and_heads_the_list(self):
        self.profile("new", SLOWER)
        diff = self.diff("--limit", "parse:cycles=0.05%", "--limit", "cycles=0.05%", status=1)
        self.assertFalse(diff["passed"])
        self.assertEqual([limit["exceeded"] for limit in diff["limits"]], [True, False])
        self.assertEqual(diff["functions"][0]["name"], "parse")
        self.assertEqual(diff["functions"][0]["self"]["instructions"]["change"], 200)

    def test_a_limit_allows_exactly_its_amount_and_any_gain(self):
        self.profile("new", SLOWER)
        self.diff("--limit", "instructions=200", "--limit", "main:instructions=200", "--limit", " parse : CALLS = 0 ")
        self.diff("--limit", "main:instructions=199", status=1)
        self.sim("diff", "new", "old", "--limit", "cycles=0")

    def test_a_percentage_with_no_exact_binary_form_allows_exactly_its_amount(self):
        self.profile("old", "-DEXTRA=step", "-DEXTRA_CALLS=1000")
        self.profile("new", "-DEXTRA=step", "-DEXTRA_CALLS=1003")
        diff = self.diff("--limit", "step:calls=0.3%", "--limit", "step:calls=0.29999999%", status=1)
        self.assertEqual([limit["exceeded"] for limit in diff["limits"]], [False, True])

    def test_a_rebuild_in_another_directory_is_no_change(self):
        for name in ("old", "new"):
            checkout = self.directory / f"checkout of {name}"
            checkout.mkdir()
            (checkout / "work.c").write_bytes(SOURCE.read_bytes())
            TARGETS["armhf"].compile([checkout / "work.c"], checkout / "work", ["-O2", "-g"])
            self.sim("run", checkout / "work", "-q", "-o", name)
        diff = self.diff("--limit", "cycles=0")
        self.assertEqual((diff["totals"]["cycles"]["change"], diff["functions"], diff["remarks"]), (0, [], []))

    def test_moved_code_and_a_suffix_are_no_change(self):
        self.profile("new", "-DPADDED", '-DPARSE="parse.isra.0"')
        self.assertNotIn("parse", " ".join(function["name"] for function in self.diff()["functions"]))

    def test_new_and_vanished_functions(self):
        self.profile("old", "-DEXTRA=before")
        self.profile("new", "-DEXTRA=after")
        self.assertEqual({function["name"]: function["status"] for function in self.diff()["functions"]},
                         {"before": "vanished", "after": "new"})

    def test_it_remarks_on_what_else_differs(self):
        for options, phrase in ((["--core", "cortex-a72"], "cortex-a72"), (["--set", "latency.mul=9"], "mul"),
                                (["--timing", "detailed"], "detailed"), (["--only", "parse"], "--only")):
            self.profile("new", options=options)
            self.assertIn(phrase, " ".join(self.diff()["remarks"]))

    def test_every_format_keeps_a_name_as_text(self):
        name = "<b>|*x*&"
        self.profile("new", SLOWER, f'-DPARSE="\\"{name}\\""')

        def written(format):
            return self.sim("diff", "old", "new", "--limit=instructions=1", "--format", format, status=1).stdout

        self.assertIn(name, written("text"))
        self.assertNotIn("<b>", written("markdown"))
        self.assertIn(name, "".join(ElementTree.fromstring(written("svg")).itertext()))
        suite = ElementTree.fromstring(written("junit")).find("testsuite")
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("1", "1"))
        self.assertIn(name, suite.find("testcase/failure").text)

    def test_bad_input_is_never_a_pass(self):
        self.assert_refused(["diff", "absent", "old"], 2, "absent")
        self.assert_refused(["diff", "old"], 2, "OLD NEW")
        self.assert_refused(["diff", "old", "old", "--limit", "prase:cycles=1%"], 2, "did you mean parse?")
        self.assert_refused(["diff", "old", "old", "--limit", "l9_misses=1%"], 2, "cycles")
        self.assert_refused(["diff", "old", "old", "--limit", "stack=8"], 2, "firmware")
        for limit in ("cycles", "cycles=", "cycles=much", "cycles=nan", "cycles=inf%"):
            self.assert_refused(["diff", "old", "old", "--limit", limit], 2, limit)

        write_sections(self.directory / "newer", read_sections(self.directory / "old" / "sim.profile"), version=2)
        self.assert_refused(["diff", "old", "newer"], 2, "newer")


class MergeTest(GateCase):
    def test_the_sum_has_every_count(self):
        self.profile("shards/1")
        self.profile("shards/2")
        self.profile("shards/3", SLOWER)
        self.sim("merge", "shards", "-o", "sum")
        parts = [self.report(f"shards/{shard}")["totals"] for shard in "123"]
        self.assertEqual(self.report("sum")["totals"],
                         {event: sum(part[event] for part in parts) for event in parts[0]})
        self.assertEqual(self.calls("parse", "sum"), 3)

    def test_the_order_does_not_matter_to_a_diff(self):
        self.profile("1")
        self.profile("2", SLOWER)
        self.sim("run", guest("arm64"), "-q", "-o", "3", "finish")
        self.sim("merge", "1", "2", "3", "-o", "old")
        for order in ("213", "321"):
            self.sim("merge", *order, "-o", "new")
            self.assertEqual(self.diff()["functions"], [])

    def test_cores_must_agree(self):
        self.profile("1")
        self.profile("2", options=["--core", "cortex-a72"])
        self.assert_refused(["merge", "1", "2", "-o", "sum"], 2, "cortex-a72", "neoverse-n1")

    def test_cores_differ_by_their_figures_and_not_by_prose_or_letter_case(self):
        text = self.sim("cores", "neoverse-n1").stdout
        files = {"plain": text, "shouted": text.upper().replace("DESCRIPTION = ", "DESCRIPTION = MY "),
                 "slower": text + "[latency]\nnop = 9\n"}
        for name, content in files.items():
            (self.directory / "mine.ini").write_text(content)
            self.profile(name, options=["--core", "mine.ini"])
        self.sim("merge", "plain", "shouted", "-o", "sum")
        self.assertNotIn("differ", self.sim("diff", "plain", "shouted").stdout)
        self.assert_refused(["merge", "plain", "slower", "-o", "sum"], 2, "parameters")
        self.assertIn("nop = 9", self.sim("diff", "plain", "slower").stdout)


class TrackerTest(GateCase):
    def test_each_has_its_own_shape(self):
        self.profile(".")
        cycles = self.report()["totals"]["cycles"]
        bencher = json.loads(self.sim("report", "--format", "bencher").stdout)
        self.assertEqual(bencher["work"]["cycles"], {"value": cycles})
        action = json.loads(self.sim("report", "--format", "github-action-benchmark").stdout)
        self.assertEqual(action[0], {"name": "work", "unit": "cycles", "value": cycles})
