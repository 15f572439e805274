"""sim sweep, on the kernels of the timing tests."""

import csv
import io
import json
import os
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from tests.e2e.common.firmware_case import bare_image
from tests.e2e.common.sim_case import PATIENCE, SimCase, guest

FILES = Path(__file__).parent
GRID = ["--set", "l1d.size=4K,8K", "--set", "latency.mul=5,6,7"]


class SweepTest(SimCase):
    def sweep(self, *words, **options):
        return self.sim("sweep", guest("arm64", FILES / "kernels.S", "-nostdlib"), "--core", FILES / "plain.ini",
                        *words, **options)

    def profile_times(self):
        return {path: path.stat().st_mtime_ns for path in self.directory.glob("sim-sweep/*/sim.profile")}

    def test_each_point_is_the_run_that_it_stands_for(self):
        points = json.loads(self.sweep(*GRID, "--format", "json", "-j", "3").stdout)["points"]
        self.assertEqual([(point["settings"]["l1d.size"], point["settings"]["latency.mul"]) for point in points],
                         [(size, latency) for size in ("4K", "8K") for latency in "567"])
        self.assertEqual(points[1]["totals"]["cycles"] - points[0]["totals"]["cycles"], 10)  # Multiplies in a chain.

        self.sim("run", guest("arm64", FILES / "kernels.S", "-nostdlib"), "--core", FILES / "plain.ini", "--profile",
                 "--timing=detailed", "--set=l1d.size=8K", "--set=latency.mul=7")
        self.assertEqual(points[-1]["totals"], self.report()["totals"])

    def test_the_table_names_the_function_that_gains_most(self):
        text = self.sweep("--set", "l1d.size=4K,8K").stdout
        self.assertRegex(text, r"gain most.*\n\n.*\n.* -11,520 .* thrashes\n")  # Nine passes of 128 hits in L2.

    def test_a_study_of_caches_under_fast_timing_is_remarked_on(self):
        self.assertIn("leave out --timing fast", self.sweep("--set", "l1d.size=4K,8K", "--timing", "fast").stderr)

    def test_it_keeps_csv_and_a_plot(self):
        printed = self.sweep(*GRID, "--format", "csv").stdout
        self.assertEqual(printed, (self.directory / "sim-sweep" / "sweep.csv").read_text())
        self.assertEqual(len(list(csv.DictReader(io.StringIO(printed)))), 6)
        plot = ElementTree.parse(self.directory / "sim-sweep" / "sweep.svg")
        self.assertIn("8K", "".join(plot.getroot().itertext()))

    def test_it_resumes_but_not_with_other_options(self):
        self.sweep("--set", "l1d.size=4K,8K")
        before = self.profile_times()
        self.sweep("--set", "l1d.size=4K,8K,16K")
        self.assertLess(before.items(), self.profile_times().items())
        self.sweep("--set", "l1d.size=4K,8K", "--only", "fits")
        self.assertFalse(before.items() & self.profile_times().items())

    def assert_a_change_runs_it_again(self, words, changed):
        self.sim("sweep", *words, "--set", "core.mhz=10")
        before = self.profile_times()
        self.sim("sweep", *words, "--set", "core.mhz=10")
        self.assertEqual(self.profile_times(), before)
        with open(self.directory / changed, "a") as file:
            file.write("\n")
        self.sim("sweep", *words, "--set", "core.mhz=10")
        self.assertNotEqual(self.profile_times(), before)

    def test_it_notices_a_new_program_inside_a_sysroot(self):
        (self.directory / "root").mkdir()
        (self.directory / "root/kernels").write_bytes(guest("arm64", FILES / "kernels.S", "-nostdlib").read_bytes())
        self.assert_a_change_runs_it_again(["-L", "root", "/kernels"], "root/kernels")

    def test_it_notices_a_new_raw_image_and_an_extended_board(self):
        image = bare_image(".global _start; _start: b .")
        for name, text in (("data.bin", "data"), ("base.ini", "[board]\nmhz = 5"),
                           ("mine.ini", "[board]\nextends = base.ini")):
            (self.directory / name).write_text(text)
        for changed in ("data.bin", "base.ini"):
            self.assert_a_change_runs_it_again([image, "--board", "mine.ini", "--load", "data.bin@0x1000"], changed)

    def test_a_failed_point_is_reported_and_the_others_are_kept(self):
        result = self.sweep("--set", "l1d.size=4K,6K,8K", "--format", "csv", status=2)
        self.assertRegex(result.stderr, r"l1d.size=6K.* failed: .*4K or 8K")
        self.assertEqual([bool(row["cycles"]) for row in csv.DictReader(io.StringIO(result.stdout))],
                         [True, False, True])

    def test_a_point_at_which_the_program_gives_up_is_not_the_best(self):
        program = guest("arm64", FILES / "needs_atomics.c")
        result = self.sim("sweep", program, "--core=cortex-a53,neoverse-n1", "--format=json", status=2)
        self.assertRegex(result.stderr, r"cortex-a53.* failed: it exited with status 1")
        self.assertEqual(json.loads(result.stdout)["best"], 1)

    def test_gnu_parallel_runs_the_jobs(self):
        jobs = self.sweep(*GRID, "-o", "a b", "--print-jobs").stdout
        self.assertEqual(len(jobs.splitlines()), 6)
        self.sweep(*GRID, "-o", "a b", "--collect", status=2)

        subprocess.run(["parallel", "--halt", "now,fail=1"], input=jobs, text=True, check=True, timeout=PATIENCE,
                       cwd="/", env={**os.environ, "HOME": str(self.directory)}, capture_output=True)
        self.assertEqual(self.sweep(*GRID, "-o", "a b", "--collect", "--format", "csv").stdout,
                         self.sweep(*GRID, "--format", "csv").stdout)
