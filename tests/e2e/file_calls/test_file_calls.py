"""Signal-driven and asynchronous I/O, watches, leases, extended attributes, openat2 and the newer calls for files."""

import functools
import subprocess
import tempfile
from pathlib import Path

from scripts.simtools.common import run_tool, simulator
from scripts.simtools.targets import TARGETS
from tests.e2e.common.sim_case import PATIENCE, SimCase

SOURCE = Path(__file__).parent / "main.c"
ABIS = ("armhf", "arm64", "powerpc", "ppc64", "ppc64el")
UNREPEATABLE = "the next run may differ"

_binaries = tempfile.TemporaryDirectory()


@functools.cache
def build(target):
    output = Path(_binaries.name) / target
    if target != "native":
        return TARGETS[target].compile([SOURCE], output, ["-O0"])
    run_tool(["gcc", SOURCE, "-o", output])
    return output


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
                message = self.check(simulator(), "run", "--profile", build(target), "guests")
                self.assertNotIn(UNREPEATABLE, message)
                self.assertNotIn("not implemented", message)
        self.check(simulator(), "exec", build("powerpc"), "guests")

    def test_events_from_the_host_arrive_and_are_listed(self):
        message = self.check(simulator(), "run", "--profile", build("arm64"), "host")
        self.assertRegex(message, f"(?s){UNREPEATABLE}.*SIGIO")
        self.check(simulator(), "exec", build("powerpc"), "host")
