"""Code that is shared between processes, or inlined, gives the answers and the calls that it would otherwise."""

import re
from pathlib import Path

from scripts.simtools.common import run_tool
from scripts.simtools.firmware import FIRMWARE_TARGETS
from scripts.simtools.targets import TARGETS
from tests.e2e.common.sim_case import SimCase

GUESTS = Path(__file__).parent / "translations"
TARGET_NAMES = ("armhf", "arm64", "powerpc", "ppc64el")
TURNS, LATE = 400000, 390000


class TranslationsCase(SimCase):
    def statistic(self, pattern, *words):
        return int(re.search(pattern, self.sim("run", *words, "--stats").stderr)[1])


class Inlining(TranslationsCase):
    def build(self, name):
        """With abs in a library, so that there is a stub to inline."""
        target, binary = TARGETS[name], self.directory / "leaves"
        run_tool([target.tool("gcc"), *target.flags, "-O2", "-fno-builtin", GUESTS / "leaves.c", "-o", binary])
        return binary

    def test_arcs_are_exact_through_side_exits_faults_and_signals(self):
        total = sum(3 * n + n + 1 + n + (n if n < LATE else n ^ 5) + 1 + n for n in range(TURNS)) % 2**32
        expected = {
            **{("turn", name): TURNS
               for name in ("plain", "two_ways", "with_loop", "ends_in_a_tail_call", "may_fault", "abs")},
            ("ends_in_a_tail_call", "rare"): TURNS - LATE,
            ("may_fault", "on_fault"): (TURNS - LATE) // 100,
        }
        for name in TARGET_NAMES:
            with self.subTest(name):
                binary = self.build(name)
                self.assertGreaterEqual(self.statistic(r"inlined (\d+) calls", binary, "--timing", "fast"), 4)
                self.assertEqual(self.profile_in_each_engine(binary, "-q", "--timing", "fast").stdout,
                                 f"{total} ticked\n")
                arcs = {(arc["caller"], arc["callee"]): arc["count"] for arc in self.report()["arcs"]}
                self.assertEqual({ends: arcs.get(ends) for ends in expected}, expected)

    def test_the_tree_folds_and_the_run_stops_as_in_the_interpreter(self):
        binary = self.build("arm64")
        self.profile_in_each_engine(binary, "-q", "--timing=fast", "--max-stacks", "8", engines=("interp", "auto"))
        for limit in range(15_000_000, 15_000_060, 11):
            self.profile_in_each_engine(binary, "-q", "--timing=fast", "--max-instructions", str(limit), status=124,
                                        engines=("interp", "auto"))

    def test_threads_coroutines_and_requests_count_their_own_calls(self):
        for name in ("armhf", "armel", "powerpc"):
            with self.subTest(name):
                flags = ["-Os", "-fno-pie", "-I/usr/include/valgrind"]
                binary = TARGETS[name].compile([GUESTS / "places.c"], self.directory / "places", flags)
                self.assertGreaterEqual(self.statistic(r"inlined (\d+) calls", binary, "--timing", "fast"), 1)
                self.profile_in_each_engine(binary, "-q", "--timing", "fast", engines=("interp", "auto"))
                self.assertEqual(self.calls("leaf"), 2 * 100 * 800)

    def test_an_interrupt_may_come_anywhere_in_an_inlined_call(self):
        image = FIRMWARE_TARGETS["m4"].compile([GUESTS / "ticks.c"], self.directory / "ticks.elf")
        total = sum(n if n % 2 else 3 * n for n in range(TURNS)) % 2**32
        self.assertGreaterEqual(self.statistic(r"inlined (\d+) calls", image, "--timing", "fast"), 1)
        self.assertEqual(self.profile_in_each_engine(image, "-q", "--timing", "fast").stdout, f"{total} ticked\n")
        self.assertEqual(self.calls("leaf"), TURNS)


class Sharing(TranslationsCase):
    def build(self, name):
        return TARGETS[name].compile([GUESTS / "sharing.c"], self.directory / "sharing")

    def test_a_process_that_rewrites_its_code_changes_no_other(self):
        for name in TARGET_NAMES:
            with self.subTest(name):
                result = self.profile_in_each_engine(self.build(name), "-q", "1")
                self.assertEqual(result.stdout, "parent 1\nchild 1\nrewritten 2\nparent 1\nagain 1\nrewritten 2\n")
                self.assertEqual(self.calls("one"), 6 * 300000)

    def test_starting_a_program_again_lifts_nothing_again(self):
        binary = self.build("arm64")
        twice, often = (self.statistic(r"lifted (\d+) instructions", binary, count) for count in ("2", "12"))
        self.assertEqual(often, twice)
