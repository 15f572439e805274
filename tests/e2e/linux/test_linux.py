"""System calls, by guests that check themselves, and what a guest can and cannot learn of the host."""

import functools
import os
import pty
import shutil
import signal
import subprocess
import tempfile
import time
import tty
import unittest
from pathlib import Path

from scripts.simtools.common import simulator
from scripts.simtools.targets import TARGETS

GUESTS = Path(__file__).parent / "system_calls"
MACHINES = {"armel": "armv5.*l", "armhf": "armv7l", "powerpc": "ppc", "arm64": "aarch64", "ppc64": "ppc64",
            "ppc64el": "ppc64le"}


def setUpModule():
    global BUILD
    BUILD = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory())).resolve()


@functools.cache
def build(name, target, *flags):
    return TARGETS[target].compile([GUESTS / f"{name}.c"], BUILD / "".join([name, "-", target, *flags]), flags)


def run(command, directory=None, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run(command, cwd=directory or tempfile.mkdtemp(dir=BUILD), text=True, timeout=60, **options)


def probe(action, *sim_options, mode="run", **options):
    return run([simulator(), mode, *sim_options, build("probe", "powerpc"), action], **options)


class SystemCalls(unittest.TestCase):
    def test_calls_behave_as_under_qemu_user(self):
        for target in (TARGETS[name] for name in MACHINES):
            for runner in (target.qemu_command(), [simulator(), "run"], [simulator(), "exec"]):
                with self.subTest(target=target.name, runner=runner):
                    result = run([*runner, build("calls", target.name)])
                    self.assertEqual((result.returncode, result.stderr), (0, ""))
                    self.assertRegex(result.stdout, f"^{MACHINES[target.name]}\n$")

    def test_corners_behave_as_on_the_host(self):
        run(["gcc", GUESTS / "edges.c", "-o", BUILD / "edges"], check=True)
        directory = os.open(BUILD, os.O_RDONLY)
        self.addCleanup(os.close, directory)
        for command in ([BUILD / "edges"], [simulator(), "run", build("edges", "powerpc")],
                        [simulator(), "run", build("edges", "armhf")], [simulator(), "exec", build("edges", "arm64")]):
            with self.subTest(command=command):
                result = run(command, stdin=directory)
                self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_proc_shows_the_chosen_release(self):
        for options, release in ((["-r", "5.4.3"], "5.4.3"), ([], os.uname().release)):
            result = probe("release", *options, mode="exec")
            self.assertTrue(result.stdout.startswith(f"{release}\nLinux version {release} ("), result)

    def test_a_static_pie_runs(self):
        result = run([simulator(), "run", build("calls", "arm64", "-static-pie")])
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_an_unknown_call_warns_once_by_name(self):
        result = probe("unknown")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(result.stderr.count("nfsservctl is not implemented"), 1)
        self.assertEqual(result.stderr.count("number 2000 is not implemented"), 1)

    def test_strace_prints_arguments_and_results(self):
        result = probe("write", "--strace")
        self.assertIn('openat(AT_FDCWD, "a\\"b", O_RDONLY|O_DIRECTORY|O_LARGEFILE, 0) = -1 ENOENT', result.stderr)
        self.assertIn('write(1, "text\\n", 5) = 5\n', result.stderr)
        self.assertIn("exit_group(0) = ?\n", result.stderr)

    def test_the_simulator_is_out_of_reach(self):
        for mode in ("run", "exec"):
            with self.subTest(mode=mode):
                result = probe("isolation", mode=mode)
                self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "out\n", ""))


class Signals(unittest.TestCase):
    def test_abort(self):
        self.assertEqual(probe("abort").returncode, 128 + signal.SIGABRT)

    def test_a_blocked_signal_waits(self):
        result = probe("unblock")
        self.assertEqual((result.returncode, result.stdout), (128 + signal.SIGTERM, "blocked\n"))

    def test_a_closed_pipe_ends_the_guest_and_leaves_a_profile(self):
        reader, writer = os.pipe()
        os.close(reader)
        result = probe("write", "--profile", "-o", BUILD / "piped", stdout=writer)
        os.close(writer)
        self.assertEqual(result.returncode, 128 + signal.SIGPIPE)
        self.assertTrue((BUILD / "piped/sim.profile").is_file())


class Repeatability(unittest.TestCase):
    def checkout(self, name, files):
        directory = Path(tempfile.mkdtemp(dir=BUILD)) / name
        directory.mkdir(parents=True)
        for file in files:
            (directory / file).write_text("data")
        shutil.copy(build("probe", "powerpc"), directory / "probe")
        for path in directory.iterdir():
            os.utime(path, (1750000000, 1750000000))
        return directory

    def command(self, program, output):
        return [simulator(), "run", "--profile", "-q", "-o", output, program, "survey"]

    def test_nothing_of_the_host_shows(self):
        first = self.checkout("one", "abc")
        with open(first / "../out", "w+") as output:
            os.utime(first.parent, (1750000000, 1750000000))
            result = run(self.command("./probe", "."), first, stdin=None, input="data", stdout=output)
            self.assertEqual(result.returncode, 0, result.stderr)
        expected = (first / "../out").read_text()
        self.assertRegex(expected, r"(?s)\nuser:x:1000:.*read 4\n.*\na: .*\nb: .*\nc: .*\nmade: .*\nprobe: ")

        # Another place, order of creation and environment; old outputs; input in pieces; a terminal.
        second = self.checkout("a/much/longer/path", "cba")
        os.utime(second.parent, (1750000000, 1750000000))
        for name in ("sim.profile", "gmon.out", "gmon.syms"):
            shutil.copy(first / name, second)
        master, terminal = pty.openpty()
        tty.setraw(terminal)
        with subprocess.Popen(self.command(second / "probe", "results"), cwd=second, env={"TZ": "EST5"},
                              stdin=subprocess.PIPE, stdout=terminal, bufsize=0) as process:
            for piece in (b"da", b"ta"):
                process.stdin.write(piece)
                time.sleep(0.2)
        self.assertEqual(process.returncode, 0)
        self.assertEqual(os.read(master, 4096).decode(), expected)
        os.close(master)
        os.close(terminal)
        self.assertEqual((first / "sim.profile").read_bytes(), (second / "results/sim.profile").read_bytes())

    def test_the_seed_changes_every_source_of_randomness(self):
        def numbers(seed):
            lines = probe("survey", "--seed", seed).stdout.splitlines()
            return {number for line in lines if line.startswith("random") for number in line.split()[1:]}

        self.assertEqual(len(numbers("1") | numbers("2")), 6)

    def test_a_sleep_costs_no_host_time(self):
        self.assertEqual(probe("sleep").returncode, 0)

    def test_exec_passes_the_real_things_through(self):
        directory = self.checkout("real", "a")
        output = run([simulator(), "exec", "./probe", "survey"], directory).stdout
        self.assertIn(f"name ./probe ./probe\nexecutable {directory}/probe\ndirectory {directory}\n", output)
        self.assertIn(f" {os.getpid()} {os.geteuid()} {os.getegid()} umask", output)
        self.assertIn(f"\na: type 100000 inode {(directory / 'a').stat().st_ino} ", output)
        self.assertAlmostEqual(float(output.splitlines()[-1].split()[1]), time.time(), delta=600)
