"""Signal-driven and asynchronous I/O, watches, leases, extended attributes, openat2 and the newer calls for files."""

import functools
import os
import subprocess
import tempfile
from pathlib import Path

from scripts.simtools.common import simulator
from tests.e2e.common.sim_case import PATIENCE, SimCase, guest_or_native

SOURCE = Path(__file__).parent / "main.c"
ABIS = ("armhf", "arm64", "powerpc", "ppc64", "ppc64el")
UNREPEATABLE = "the next run may differ"

build = functools.partial(guest_or_native, SOURCE)


class Conformance(SimCase):
    def check(self, *command):
        """Runs a group of the guest's checks in a new directory, and returns its standard error."""
        result = subprocess.run(command, cwd=tempfile.mkdtemp(dir=self.directory), stdin=subprocess.DEVNULL,
                                capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr

    def test_the_checks_hold_on_the_host(self):
        self.check(build("native"), "guests")
        self.check(build("native"), "host")

    def test_guests_get_what_a_native_build_does_with_no_outside_input(self):
        for target in ABIS:
            with self.subTest(target=target):
                message = self.check(simulator(), "run", "--profile", build(target), "guests", "newer")
                self.assertNotIn(UNREPEATABLE, message)
                self.assertNotIn("not implemented", message)
        self.check(simulator(), "exec", build("powerpc"), "guests", "newer")

    def test_events_from_the_host_arrive_and_are_listed(self):
        message = self.check(simulator(), "run", "--profile", build("arm64"), "host")
        self.assertRegex(message, f"(?s){UNREPEATABLE}.*change to a watched file.*SIGIO")
        self.check(simulator(), "exec", build("powerpc"), "host")

    def test_queues_overflow_leases_run_out_and_one_exclusive_waiter_wakes(self):
        self.check(simulator(), "run", build("armhf"), "limits")

    def test_it_all_repeats_in_both_engines(self):
        profiles = set()
        for engine in ("interp", "jit"):
            self.directory = Path(tempfile.mkdtemp(dir=self.directory))
            self.sim("run", "--profile", "--engine", engine, build("arm64"), "guests", "newer")
            profiles.add((self.directory / "sim.profile").read_bytes())
        self.assertEqual(len(profiles), 1)


class Messages(SimCase):
    def test_only_an_ioctl_that_linux_might_answer_warns_and_only_once(self):
        for target in ("armhf", "ppc64el"):
            with self.subTest(target=target):
                self.assertEqual(self.sim("run", "-q", build(target), "ioctls").stderr.splitlines(), [
                    "sim: ioctl TIOCGICOUNT is not implemented; the program gets ENOTTY",
                    "sim: ioctl 0x7a05 (type 'z', number 5) is not implemented; the program gets ENOTTY"])

    def test_strace_names_the_constants(self):
        trace = self.sim("run", "--strace", build("powerpc"), "guests").stderr
        for text in ("FIOASYNC", "F_SETLEASE", '"d", IN_CREATE|IN_ONESHOT', '"user.b", "one", 3, XATTR_CREATE',
                     "{flags=O_WRONLY|O_CREAT, mode=0600, resolve=RESOLVE_IN_ROOT}", "[{IOCB_CMD_PWRITE, aio_fildes="):
            self.assertIn(text, trace)


class Layer(SimCase):
    def setUp(self):
        super().setUp()
        self.data = self.directory / "root/usr/data"
        (self.data / "d").mkdir(parents=True)
        (self.data / "d/f").write_text("x")
        for name in ("d", "d/f"):
            os.setxattr(self.data / name, "user.old", b"kept")

    def test_watches_and_attributes_follow_a_file_into_the_layer(self):
        for group in ("watches", "xattrs"):
            for words in (["-L", "root", "in-root"], ["--isolate", "--output", group, "by-host"]):
                with self.subTest(words=words, group=group):
                    result = self.sim("run", "--profile", build("arm64"), *words, group)
                    self.assertNotIn(UNREPEATABLE, result.stderr)
        for name in ("d", "d/f"):
            self.assertEqual([key for key in os.listxattr(self.data / name) if key.startswith("user.")], ["user.old"])
        self.assertEqual(os.getxattr(self.directory / "xattrs/files/root/usr/data/d/f", "user.new"), b"set")

    def test_a_sweep_runs_again_when_an_attribute_has_changed(self):
        words = ["sweep", "-L", "root", build("arm64"), "in-root", "xattrs", "--set", "latency.mul=3,4"]
        self.sim(*words)
        self.assertIn("reused 2 of 2 points", self.sim(*words).stderr)
        os.setxattr(self.data / "d/f", "user.another", b"")
        self.assertIn("ran 2 of 2 points again", self.sim(*words).stderr)
