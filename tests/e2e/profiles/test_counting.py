"""--only, and Callgrind's client requests, with counts known by construction."""

from pathlib import Path

from scripts.simtools.targets import TARGETS
from tests.e2e.common.sim_case import SimCase, guest

SOURCE = Path(__file__).parent / "counting" / "parts.c"


def parts(target_name):
    # Valgrind's requests have no Thumb-1 form.
    return guest(target_name, SOURCE, "-I/usr/include/valgrind", *(["-marm"] if target_name == "armel-thumb" else []))


class CountingTest(SimCase):
    def leaf_calls(self, target_name, steps, *options):
        """The same in every engine, with costs that add up."""
        self.profile_in_each_engine(parts(target_name), "-q", *options, "--", steps)
        report = self.report()
        self.assertEqual(sum(f["self"]["cycles"] for f in report["functions"]), report["totals"]["cycles"])
        self.assertEqual(max(f["inclusive"]["cycles"] for f in report["functions"]), report["totals"]["cycles"])
        return self.calls("leaf")

    def test_only_counts_inside_a_function_and_what_it_calls(self):
        for name in TARGETS:
            with self.subTest(name):
                self.assertEqual(self.leaf_calls(name, "3c5", "--only", "chosen"), 200 * 3 * 100)
                self.assertEqual(self.calls("chosen"), 200 * 3)

    def test_only_leaves_the_inclusive_cost_as_it_was(self):
        self.sim("run", parts("armhf"), "--profile", "-q", "--", "3c5")
        whole = next(f for f in self.report()["functions"] if f["name"] == "chosen")
        self.leaf_calls("armhf", "3c5", "--only", "chosen")
        self.assertEqual(self.report()["totals"]["cycles"], whole["inclusive"]["cycles"])

    def test_only_ends_at_a_longjmp_and_takes_globs(self):
        self.assertEqual(self.leaf_calls("powerpc", "e1e2", "--only", "*_escape"), 14)
        self.assertEqual(self.leaf_calls("arm64", "ec", "--only", "chosen", "--only", "chosen_to_*"), 60007)

    def test_an_unknown_function_suggests_a_near_one(self):
        result = self.sim("run", parts("armhf"), "--only", "chosn", "-q", "--", "1", status=125)
        self.assertIn("did you mean chosen?", result.stderr)

    def test_requests_start_and_stop_the_counts(self):
        for name in TARGETS:
            with self.subTest(name):
                self.assertEqual(self.leaf_calls(name, "1+2-4+8", "--instr-atstart=no"), 10000)

    def test_toggling_and_zeroing(self):
        cases = [
            ("1t2t4", [], 5000),
            ("1t2t4", ["--collect-atstart=no"], 2000),
            ("1t2t4", ["--only", "chosen"], 2000),
            ("1-t2+4t8", [], 9000),
            ("1z2", [], 2000),
        ]
        for steps, options, expected in cases:
            with self.subTest(steps=steps, options=options):
                self.assertEqual(self.leaf_calls("armhf", steps, *options), expected)

    def test_each_dump_is_a_profile_of_its_own(self):
        result = self.sim("run", parts("powerpc"), "--profile", "--", "1l2d4")
        self.assertIn(r"sim.profile.1 (first\x0apart)", result.stderr)
        self.assertEqual([self.calls("leaf", f"sim.profile{part}") for part in (".1", ".2", "")], [1000, 2000, 4000])

    def test_other_requests_get_their_default(self):
        self.assertEqual(self.sim("run", parts("arm64"), "--profile", "--", "v").stdout, "0\n")
