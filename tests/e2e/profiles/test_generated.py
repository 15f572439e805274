"""Code that a program generates or copies: its functions, their names, and what reports make of them."""

import json
import subprocess
from pathlib import Path

from tests.e2e.common.sim_case import SimCase, guest

GUESTS = Path(__file__).parent / "generated"
TARGET_NAMES = ("armhf", "arm64", "powerpc", "ppc64el")
CALLS = 3000


def cost(*rounds):
    """The calls and instructions of a generated function that is run with each of these counts of rounds."""
    return CALLS * len(rounds), sum(CALLS * (8 + 2 * count + 1) for count in rounds)


THREE_FUNCTIONS = [("first", *cost(1)), ("second", *cost(2)), ("third", *cost(3))]


class GeneratedCase(SimCase):
    def run_runtime(self, target, *words):
        """Gives the address of its code."""
        result = self.profile_in_each_engine(guest(target, GUESTS / "runtime.c"), "--quiet", "--", *words)
        return int(result.stdout.split()[0], 16)

    def generated(self, path="."):
        report = self.report(path)
        self.assertEqual(report["guesses"], 0)
        return sorted((function["name"], function["calls"], function["self"]["instructions"])
                      for function in report["functions"] if function["object"] in ("[generated]", "[unknown]"))

    def check(self, expected, *words):
        for target in TARGET_NAMES:
            with self.subTest(target, words=words):
                self.run_runtime(target, *words)
                self.assertEqual(self.generated(), expected)


class Names(GeneratedCase):
    def test_code_without_names_is_divided_by_calls(self):
        for target in TARGET_NAMES:
            with self.subTest(target):
                code = self.run_runtime(target, "nameless")
                self.assertEqual(self.generated(), [(f"[generated]+{code:#x}", *cost(1, 3)),
                                                    (f"[generated]+{code + 256:#x}", *cost(2))])

    def test_a_reused_address_whenever_its_names_come(self):
        for kind in ("map", "dump"):
            for when in ("early", "late", "buffered"):
                self.check(THREE_FUNCTIONS, kind, when)

    def test_code_that_jitdump_moves(self):
        self.check([("first", *cost(1)), ("first", *cost(2))], "move")

    def test_an_untidy_map(self):
        self.check([('a;b "<c>\\\\x1b[0m\\x0d\\xff', *cost(2)), ("first", *cost(1))], "untidy")
        self.assertEqual(self.calls("run"), 2)

    def test_a_child_inherits_names_and_adds_its_own(self):
        self.check([("first", *cost(1, 1)), *THREE_FUNCTIONS[1:]], "fork")

    def test_text_that_is_copied_or_mapped_again(self):
        for target in TARGET_NAMES:
            for action, large_calls in (("copy", CALLS), ("map-again", CALLS), ("copy-one", 0)):
                with self.subTest(target, action=action):
                    self.run_runtime(target, action)
                    self.assertEqual([self.calls("small_function"), self.calls("large_function")], [CALLS, large_calls])


class Frames(SimCase):
    def test_dropping_generated_frames_starts_no_stack(self):
        self.profile_in_each_engine(guest("arm64", GUESTS / "deoptimise.c"), "--quiet")
        stacks = self.sim("report", "--format", "folded").stdout.splitlines()
        self.assertEqual({";main;" in stack for stack in stacks if "[generated]" in stack or ";leaf " in stack}, {True})
        self.assertEqual(self.calls("leaf"), CALLS)

    def test_a_call_that_leaves_a_trace_for_good_ends(self):
        self.profile_in_each_engine(guest("arm64", GUESTS / "trace_exit.c"), "--quiet")
        stacks = [line.split(" ")[0] for line in self.sim("report", "--format", "folded").stdout.splitlines()]
        self.assertEqual({"[generated]" in stack for stack in stacks if stack.endswith(";leaf")}, {False})
        self.assertEqual([self.calls(name) for name in ("leaf", "handler", "restore")], [CALLS] * 3)


class Reports(GeneratedCase):
    def test_annotate_shows_the_code_that_each_function_had(self):
        for target, pattern in (("armhf", r"mov +r1, #"), ("arm64", r"movz +w1, #"), ("powerpc", r"li +r4, ")):
            self.run_runtime(target, "map", "buffered")
            for name, value in (("first", 0), ("third", 2)):
                with self.subTest(target, name=name):
                    listing = self.sim("annotate", name).stdout
                    self.assertRegex(listing, rf"(?m)(^.* 3,000 .*{pattern}(0x)?{value}\b.*\n){{8}}")

    def test_other_tools_read_the_names(self):
        self.run_runtime("arm64", "map", "early")
        for name, command in (("callgrind", ["callgrind_annotate", "--auto=no", "--threshold=100"]),
                              ("pprof", ["go", "tool", "pprof", "-top", "-sample_index=instructions"])):
            self.sim("report", "--format", name, "-o", name)
            table = subprocess.check_output([*command, name], cwd=self.directory, text=True).replace(",", "")
            for function, _, instructions in THREE_FUNCTIONS:
                self.assertRegex(table, rf"\b{instructions}\b.*\b{function}\b")

    def test_merge_and_diff_pair_functions_by_name(self):
        for directory, words in (("old", ("map", "early")), ("new", ("fork",))):
            self.sim("run", guest("arm64", GUESTS / "runtime.c"), "-o", directory, "--", *words)
        self.sim("merge", "old", "new", "-o", "both.profile")
        self.assertEqual([sum(row[2] for row in self.generated("both.profile") if row[0] == name)
                          for name in ("first", "second", "third")], [cost(1, 1, 1)[1], cost(2, 2)[1], cost(3, 3)[1]])

        difference = json.loads(self.sim("diff", "old", "new", "--format", "json").stdout)
        changes = {function["name"]: function["self"]["instructions"]["change"]
                   for function in difference["functions"] if function["object"] == "[generated]"}
        self.assertEqual(changes, {"first": cost(1)[1], "second": 0, "third": 0})  # `third` has moved.
