"""System V's objects, POSIX's queues, futexes, credentials, seccomp, and the features that stay out."""

import functools
import os
import subprocess
from pathlib import Path

from tests.e2e.common.sim_case import PATIENCE, SimCase, guest_or_native

SOURCE = Path(__file__).parent / "main.c"
ALL_TARGETS = ("armhf", "arm64", "powerpc", "ppc64", "ppc64el")
GROUPS = ("system_v", "queues", "settings", "filters")

build = functools.partial(guest_or_native, SOURCE)


class Ipc(SimCase):
    def run_natively(self, *groups, directory=None):
        result = subprocess.run([build("native"), *groups], cwd=directory or self.directory, capture_output=True,
                                text=True, timeout=PATIENCE)
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_the_checks_hold_on_the_hosts_kernel(self):
        self.run_natively(*GROUPS)

    def test_they_hold_in_every_abi(self):
        for seed, target in enumerate(ALL_TARGETS):
            with self.subTest(target=target):
                self.sim("run", "--seed", str(seed), build(target), "newer", *GROUPS)
        self.sim("exec", build("powerpc"), "newer", *GROUPS)

    def test_a_run_repeats(self):
        result = self.profile_in_each_engine(build("arm64"), "--", "newer", *GROUPS, engines=("interp", "jit"))
        self.assertNotIn("may differ", result.stderr)

    def test_strace_shows_the_calls_behind_powerpcs_ipc(self):
        trace = self.sim("run", "--strace", build("powerpc"), "system_v", "filters").stderr
        self.assertRegex(trace, r"semget\(0x51\w+, 3, IPC_CREAT\|IPC_EXCL\|0600\) = 0\n")
        self.assertIn("(0, [{0, -1}, {1, -3, IPC_NOWAIT}], 2", trace)
        self.assertIn('msgsnd(0, {2, "bb"}, 2, 0) = 0\n', trace)
        self.assertIn("prctl(PR_SET_NO_NEW_PRIVS, ", trace)
        self.assertIn("getppid(...) = ? (seccomp gives SECCOMP_RET_TRAP, with 42)\n", trace)

    def test_a_host_program_cannot_escape_a_filter(self):
        result = self.sim("exec", build("arm64"), "filter_and_host")
        self.assertIn("/bin/false is the host's program, which the caller's seccomp filter cannot", result.stderr)

    def test_what_stays_out_warns_once_by_its_name(self):
        warnings = self.sim("run", "-q", build("arm64"), "stays_out").stderr.splitlines()
        names = ("io_uring", "namespaces", "mounting", "PR_SET_SYSCALL_USER_DISPATCH", "number 12345")
        self.assertEqual(len(warnings), len(names), warnings)
        for name, warning in zip(names, warnings):
            self.assertIn(name, warning)

    def test_root_that_drops_its_rights_loses_them(self):
        if os.geteuid() != 0:
            print("note: only root can test dropping root's rights, so an ordinary user's are tested")
            self.sim("exec", build("arm64"), "settings")
            return
        native, output = self.directory / "native", self.directory / "output"
        for shared in (self.directory, native):
            shared.mkdir(exist_ok=True)
            shared.chmod(0o777)
        output.mkdir(0o700)
        self.run_natively("root", directory=native)
        self.sim("exec", "--profile", "-o", output, build("ppc64"), "root")
        self.assertEqual((output / "sim.profile").stat().st_uid, 0)
