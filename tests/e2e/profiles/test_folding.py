"""A run that folds its stacks, against the same run with room for them all."""

import gzip
import json
import re
from pathlib import Path

from tests.e2e.common.firmware_case import newlib_image
from tests.e2e.common.sim_case import SimCase, guest

SOURCE = Path(__file__).parent / "folding/stacks.c"
TINY, HUGE = "40", "4e6"
FIGURES = ("totals", "calls", "count", "tail_calls", "recursive_calls", "self", "inclusive")


def stacks(target="arm64"):
    return guest(target, SOURCE, "-pthread", "-I/usr/include/valgrind")


def rows_of(report):
    """Each row that has figures, under a key that is the same in both runs."""
    names = {f["id"]: (f["object"], f["name"], f["address"]) for f in report["functions"]}
    rows = {("run",): report}
    rows |= {("function", names[f["id"]]): f for f in report["functions"]}
    rows |= {("arc", names[a["caller_id"]], names[a["callee_id"]]): a for a in report["arcs"] + report["slides"]}
    for kind in ("threads", "processes"):
        for index, part in enumerate(report[kind]):
            rows[kind, index] = part
            rows |= {(kind, index, names[f["id"]]): f for f in part.get("functions", ())}
    return {key: row for key, row in rows.items() if row.get("name") != "[folded]"}


class FoldingCase(SimCase):
    def run_both(self, binary, *words, room=TINY):
        for directory, size in (("tiny", room), ("huge", HUGE)):
            self.sim("run", binary, "-q", "--output", directory, "--max-stacks", size, *words)
        self.assertGreater(self.report("tiny")["folded"]["cycles"], 0)
        self.assertEqual(self.report("huge")["folded"]["cycles"], 0)

    def show_both(self, *options, name=""):
        return [self.sim("report", directory + name, *options).stdout for directory in ("tiny", "huge")]

    def compare(self, *options, name=""):
        """Every figure with no mark must be the same. Gives the keys of the rows that are marked or missing."""
        tiny, huge = (rows_of(json.loads(text)) for text in self.show_both("--format", "json", *options, name=name))
        for key, row in tiny.items():
            exact = [figure for figure in FIGURES if figure in row and figure not in row.get("inexact", ())]
            self.assertEqual({figure: row[figure] for figure in exact},
                             {figure: huge.get(key, {}).get(figure) for figure in exact}, (key, options))
        return {key for key, row in tiny.items() if "inexact" in row} | (huge.keys() - tiny.keys())

    def assert_exact(self, name=""):
        for options in ((), ("--by", "thread"), ("--by", "process")):
            self.assertEqual(self.compare(*options, name=name), set())

    def folded_stacks(self, path):
        lines = self.sim("report", path, "--format", "folded").stdout.splitlines()
        return {stack: int(cost) for stack, cost in (line.rsplit(" ", 1) for line in lines)}


class ExactnessTest(FoldingCase):
    def test_threads_forks_coroutines_and_signals(self):
        for target, timing in (("arm64", "fast"), ("armhf", "detailed"), ("ppc64el", "fast")):
            with self.subTest(target=target, timing=timing):
                self.run_both(stacks(target), "--timing", timing, "tangle", "7")
                self.assert_exact()

    def test_any_room(self):
        for room in ("1", "7", "300"):
            with self.subTest(room=room):
                self.run_both(stacks(), "crowd", "30", room=room)
                self.assert_exact()

    def test_so_many_threads_that_the_lightest_are_added_together(self):
        self.run_both(stacks(), "throng", "200")
        marked = self.compare("--by", "thread")
        self.assertEqual({(key[0], len(key)) for key in marked}, {("threads", 3)}, "only their functions")
        self.assertEqual(self.compare("--by", "process"), set())
        thread = self.report("huge")["threads"][min(key[1] for key in marked)]
        self.assertTrue(self.compare("--thread", str(thread["id"])))

    def test_a_focus_marks_an_arc_of_which_one_site_was_folded(self):
        self.run_both(stacks(), "sites", "6", room="100")
        marked = {(key[1][1], key[2][1]) for key in self.compare("--focus", "focused") if key[0] == "arc"}
        self.assertIn(("two_sites", "work"), marked)

    def test_a_focus_keeps_each_threads_part_of_stacks_that_several_share(self):
        self.run_both(stacks(), "crowd", "30", room="200")
        self.assertNotIn(("threads", 1), self.compare("--focus", "in_crowd"))

    def test_deep_recursion(self):
        self.run_both(stacks(), "deep", "20000")
        self.assert_exact()

    def test_firmware(self):
        self.run_both(newlib_image("cortex-m3", "exceptions.c"), room="8")
        self.assert_exact()
        self.assertEqual(self.report("tiny")["interrupts"], self.report("huge")["interrupts"])

    def test_only(self):
        for function in ("ping", "split", "level19"):
            with self.subTest(function=function):
                self.run_both(stacks(), "--only", function, "tangle", "7")
                self.assert_exact()

    def test_callgrind_requests(self):
        self.run_both(stacks(), "parts", "7")
        self.assert_exact("/sim.profile.1")
        self.assert_exact()

    def test_the_engines_fold_alike(self):
        for timing in ("fast", "detailed"):
            for way in ("tangle", "parts"):
                with self.subTest(timing=timing, way=way):
                    self.profile_in_each_engine(stacks(), "--max-stacks", TINY, "--timing", timing, way, "6")

    def test_merged_runs(self):
        for way in ("crowd", "tangle"):
            self.run_both(stacks(), way, "6")
            for run in ("tiny", "huge"):
                (self.directory / run).rename(self.directory / f"{way}-{run}")
        for run in ("tiny", "huge"):
            self.sim("merge", f"crowd-{run}", f"tangle-{run}", "-o", run)
        self.assert_exact()


class ReportTest(FoldingCase):
    def setUp(self):
        super().setUp()
        self.run_both(stacks(), "tangle", "7")

    def test_formats_without_stacks_are_the_same(self):
        for name in ("gmon.out", "gmon.syms"):
            self.assertEqual(*((self.directory / run / name).read_bytes() for run in ("tiny", "huge")))
        for options in (("callgrind",), ("bencher", "--function", "*")):
            self.assertEqual(*self.show_both("--format", *options))

    def test_the_text_differs_only_in_saying_how_much_was_folded(self):
        note = f"Light stacks with {self.report('tiny')['folded']['cycles']:,} cycles"
        for tiny, huge in (self.show_both("--flat", "--inclusive", "--graph"),
                           [self.sim("annotate", "wander", run).stdout for run in ("tiny", "huge")]):
            self.assertIn(note, tiny)
            self.assertEqual(re.sub(note + ".*\n", "", tiny), huge)

    def test_stacks_keep_their_sum_and_gain_nothing(self):
        tiny, huge = self.folded_stacks("tiny"), self.folded_stacks("huge")
        self.assertEqual(sum(tiny.values()), sum(huge.values()))
        for stack, cost in tiny.items():
            if not stack.endswith("[folded]"):
                self.assertLessEqual(cost, huge[stack], stack)

    def test_one_thread_or_process(self):
        report = self.report("huge")
        for option, parts in (("--thread", report["threads"]), ("--process", report["processes"])):
            for part in parts:
                self.assertEqual(self.compare(option, str(part["id"])), set())

    def test_a_focus_marks_what_it_cannot_know(self):
        for function in ("main", "wander", "ping", "split", "level19", "leaf", "on_signal", "p[io]ng", "in_thread"):
            for options in ((), ("--by", "thread")):
                self.compare("--focus", function, *options)
        self.assertNotIn(("run",), self.compare("--focus", "ping"))
        self.assertIn("~", self.sim("report", "tiny", "--focus", "ping").stdout.split("has a ~")[1])

    def test_a_format_that_has_no_marks_warns(self):
        for name in ("callgrind", "gmon"):
            words = ("report", "tiny", "--format", name, "-o", "out")
            self.assertEqual(self.sim(*words).stderr, "")
            self.assertIn("inexact", self.sim(*words, "--focus", "ping").stderr)

    def test_pprof_says_that_stacks_were_folded(self):
        for run in ("tiny", "huge"):
            self.sim("report", run, "--format", "pprof", "-o", "out")
            self.assertEqual(b"were folded" in gzip.decompress((self.directory / "out").read_bytes()), run == "tiny")

    def test_diff_finds_no_change(self):
        limits = [f"--limit={name}:{figure}=0" for name in ("wander", "split", "ping", "leaf")
                  for figure in ("cycles", "calls")]
        for runs in (("tiny", "huge"), ("huge", "tiny")):
            diff = json.loads(self.sim("diff", *runs, "--format", "json", *limits).stdout)
            self.assertEqual((diff["functions"], diff["remarks"]), ([], []))

    def test_a_limit_refuses_an_inexact_cost(self):
        self.assert_refused(["diff", "huge", "tiny", "--limit", "p[io]ng:cycles=0"], 2,
                            "inexact in the new profile", "--max-stacks")
        self.sim("diff", "huge", "tiny", "--limit", "p[io]ng:calls=0")


class HeavyStackTest(FoldingCase):
    def cost_below(self, path, ending):
        return sum(cost for stack, cost in self.folded_stacks(path).items() if stack.endswith(ending))

    def test_one_that_starts_late_is_kept(self):
        self.run_both(stacks(), "late", "12", room="200")
        self.assert_exact()
        self.assertEqual(self.cost_below("tiny", ";parse;work"), self.cost_below("huge", ";parse;work"))
        self.assertEqual(self.calls("leaf", "tiny"), 2 ** 12 + 100 * 2 ** 6)

    def test_one_that_is_heavy_only_in_all_threads_together_is_kept(self):
        self.run_both(stacks(), "crowd", "200", room="200")
        self.assert_exact()
        self.assertGreater(self.cost_below("tiny", ";parse;work"), 0.9 * self.cost_below("huge", ";parse;work"))
