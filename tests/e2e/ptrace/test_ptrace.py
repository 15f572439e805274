"""One guest traces another."""

import subprocess
from pathlib import Path

from scripts.simtools.common import run_tool
from tests.e2e.common.sim_case import PATIENCE, SimCase, guest

SOURCE = Path(__file__).parent / "tracer.c"


class Ptrace(SimCase):
    def test_the_checks_hold_on_the_host(self):
        run_tool(["gcc", "-O2", SOURCE, "-o", self.directory / "native"])
        result = subprocess.run([self.directory / "native"], capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_the_checks_hold_on_each_abi(self):
        for seed, target in enumerate(("armhf", "arm64", "powerpc", "ppc64", "ppc64el")):
            with self.subTest(target=target):
                self.sim("run", "--seed", str(seed), guest(target, SOURCE))
                self.sim("exec", guest(target, SOURCE))

    def test_the_engines_give_one_profile(self):
        self.profile_in_each_engine(guest("arm64", SOURCE), engines=("interp", "jit"))

    def test_a_request_that_is_left_out_warns_once_by_name(self):
        result = self.sim("run", "--strace", guest("arm64", SOURCE), "step")
        self.assertEqual(result.stderr.count("ptrace request PTRACE_SINGLESTEP is not implemented"), 1)
        self.assertIn("ptrace(PTRACE_TRACEME, ", result.stderr)
        self.assertEqual(result.stdout, "")
