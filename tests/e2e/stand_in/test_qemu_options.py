"""The options of qemu-user that sim takes only for the sake of scripts. cli/test_drop_in.py has the common ones."""

import os
import re
import subprocess

from scripts.simtools.common import run_tool, simulator
from tests.e2e.common.sim_case import SimCase
from tests.e2e.stand_in.binfmt_case import HERE, started


class QemuOptionsTest(SimCase):
    def assert_as_qemu(self, *words, **variables):
        expected = subprocess.run(["qemu-aarch64", *words], cwd=self.directory, env=os.environ | variables, text=True,
                                  stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout
        result = self.sim("exec", *words, env=os.environ | variables)
        # qemu-user's name is its own, and it may leave its log open.
        self.assertEqual(result.stdout.splitlines()[0], expected.splitlines()[0])
        self.assertEqual(result.stderr, "")

    def test_every_option_of_qemu_user_is_known(self):
        options = re.findall(r"^(-\S+)", run_tool(["qemu-aarch64", "-h"]), re.MULTILINE)
        self.assertGreater(len(options), 20)
        for option in options:
            result = subprocess.run([simulator(), "exec", option], capture_output=True, text=True)
            self.assertNotIn("unknown option", result.stderr)

    def test_those_that_mean_nothing_are_ignored(self):
        self.assert_as_qemu("-B", "0x100000000", "-R", "16G", "-singlestep", "-dfilter", "0x1000+0x10", "-trace",
                            "guest_cpu_reset", "-d", "unimp,guest_errors", "-s", "1G", "--", started(), "-d")
        self.assertEqual(self.sim("exec", "-one-insn-per-tb", "-tb-size", "32", "-t", "32 36 4", "-jitdump",
                                  started()).stderr, "")

    def test_a_value_may_be_empty_or_look_like_an_option(self):
        self.assert_as_qemu("-0", "--login", "-r", "", "-L", "", started())
        self.assert_as_qemu("-0", "", started())

    def test_a_missing_prefix_leaves_the_hosts_files(self):
        self.assert_as_qemu("-L", "missing", started())
        self.assert_as_qemu(started(), QEMU_LD_PREFIX="/dev/null")
        self.assert_refused(["exec", "-L", "/", "--sysroot", "missing", started()], 125, "missing")
        run_tool(["aarch64-linux-gnu-gcc", HERE / "started.c", "-Wl,-I/lib/absent.so", "-o", self.directory / "app"])
        self.assert_refused(["exec", "-L", "missing", "app"], 127, "'missing' is not a directory")

    def test_the_log(self):
        for words, variables in ((["-d", "strace", "-D", "log"], {}), (["-D", "log", "-strace"], {}),
                                 ([], {"QEMU_LOG": "strace", "QEMU_LOG_FILENAME": "log"})):
            result = self.sim("exec", *words, started(), env=os.environ | variables)
            self.assertEqual(result.stderr, "")
            self.assertIn("descriptors: 0 1 2\n", result.stdout)
            self.assertEqual((self.directory / "log").read_text().count("exit_group(0)"), 1)
        self.sim("exec", "-D", "log.%d", started())
        self.assertEqual(len(list(self.directory.glob("log.[0-9]*"))), 1)
        self.assert_refused(["exec", "-D", "missing/log", started()], 125, "missing/log")
        self.assertIn("/dev/full", self.sim("exec", "-strace", "-D", "/dev/full", started(), status=125).stderr)
        self.assert_refused(["exec", "-d", "strac", started()], 125, "strace")

    def test_output_that_will_be_missing_gets_a_warning(self):
        self.assertIn("-d in_asm logs nothing", self.sim("exec", "-d", "nochain,in_asm", started()).stderr)
        self.assertIn("insn.so is ignored", self.sim("exec", "-plugin", "insn.so", started()).stderr)

    def test_questions(self):
        self.assertIn("\n  cortex-a53\n", self.sim("exec", "-cpu", "help").stdout)
        self.assertRegex(self.sim("exec", "-d", "help").stdout, r"\nstrace +log")
        self.assertIn("-dfilter", self.sim("exec", "-help").stdout)
        self.assertEqual(self.sim("exec", "-version").stdout, self.sim("--version").stdout)
        (self.directory / "qemu-arm").symlink_to(simulator())
        for tool in ("qemu-arm", self.directory / "qemu-arm"):
            self.assertRegex(run_tool([tool, "--version"]), r"\Aqemu-arm version \d+\.\d+\.\d+ \(")
