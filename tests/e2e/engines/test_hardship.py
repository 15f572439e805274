"""A host that runs out of things, or refuses them."""

import os
import re
import resource
import signal
import subprocess

from scripts.simtools.common import ROOT, run_tool, simulator
from tests.e2e.common.sim_case import GUESTS, PATIENCE, SimCase, coverage_diverted_to, guest

SUDOKU = ROOT / "examples/sudoku.c"


def cap_addresses():
    resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))


def cap_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))


class HardshipTest(SimCase):
    def profile_in(self, name):
        return (self.directory / name / "sim.profile").read_bytes()

    def hindered(self, how, *words):
        run_tool(["gcc", GUESTS / "hinder.c", "-o", self.directory / "hinder"])
        return subprocess.run(["./hinder", how, simulator(), *words], cwd=self.directory, capture_output=True,
                              text=True, timeout=PATIENCE)

    def test_a_flush_of_generated_code_loses_no_count(self):
        for target in ("armhf", "ppc64el"):
            for timing in ("fast", "detailed"):
                words = ["run", guest(target, SUDOKU), "--timing", timing, "--max-instructions", "200000"]
                self.sim(*words, "--engine", "interp", "-o", "interpreted", status=124)
                said = self.sim(*words, "--engine", "jit", "--max-code", "4", "--stats", "-o", "flushed", status=124)
                self.assertGreater(int(re.search(r"flushed (\d+) times", said.stderr)[1]), 3)
                self.assertEqual(self.profile_in("flushed"), self.profile_in("interpreted"))

    def test_without_executable_memory_the_interpreter_takes_over(self):
        self.sim("run", "-o", "compiled", guest("armhf"), "finish")
        result = self.hindered("code", "run", "-q", "-o", "refused", guest("armhf"), "finish")
        self.assertEqual((result.returncode, result.stdout), (0, "finished\n"))
        self.assertRegex(result.stderr, r"\Asim: [^\n]*using the interpreter[^\n]*Permission denied[^\n]*\n\Z")
        self.assertEqual(self.profile_in("refused"), self.profile_in("compiled"))

    def test_death_in_the_middle_of_writing_leaves_the_earlier_profile(self):
        self.sim("run", guest("armhf"), "finish", "--profile")
        earlier = self.profile_in(".")
        result = self.hindered("rename", "run", guest("arm64"), "finish", "--profile")
        self.assertEqual((result.returncode, result.stdout), (-signal.SIGSYS, "finished\n"))
        self.assertEqual(self.profile_in("."), earlier)

    def test_a_failed_write_under_exec_leaves_the_earlier_files_in_place(self):
        self.sim("exec", "-o", "out", guest("armhf"), "finish")
        earlier = {path: path.read_bytes() for path in (self.directory / "out").iterdir()}
        result = self.sim("exec", "-o", "out", guest("armhf"), "finish", status=125, preexec_fn=cap_file_size,
                          env=coverage_diverted_to(self.directory))
        self.assertIn("ulimit -f", result.stderr)
        self.assertEqual({path: path.read_bytes() for path in (self.directory / "out").iterdir()}, earlier)

    def test_a_report_to_a_full_disk_says_so(self):
        self.sim("run", guest("armhf"), "finish", "--profile")
        self.assert_refused(["report", "-o", "/dev/full"], 2, "No space left")
        with open("/dev/full", "w") as full:
            self.assertIn("cannot write", self.sim("report", stdout=full, status=2).stderr)

    def test_the_profile_is_written_though_nobody_reads_the_summary(self):
        reader, writer = os.pipe()
        os.close(reader)
        subprocess.run([simulator(), "run", guest("armhf"), "finish", "--profile"], cwd=self.directory,
                       stdout=subprocess.DEVNULL, stderr=writer, timeout=PATIENCE)
        os.close(writer)
        self.assertEqual(self.calls("work"), 10)

    def test_a_cap_on_memory_is_named(self):
        if b"__asan_init" in simulator().read_bytes():
            self.skipTest("ASan itself cannot start under a cap on addresses")
        for target in ("armhf", "arm64"):
            result = self.sim("run", guest(target), "finish", status=125, preexec_fn=cap_addresses)
            self.assertIn("ulimit -v", result.stderr)
