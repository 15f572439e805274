"""What the tests of sim as a binfmt_misc interpreter share."""

import functools
import subprocess
import tempfile
from pathlib import Path

from scripts.simtools.common import run_tool, simulator
from tests.e2e.common.sim_case import PATIENCE, SimCase, guest

HERE = Path(__file__).parent

_tools = tempfile.TemporaryDirectory()


@functools.cache
def launcher():
    path = Path(_tools.name) / "as_kernel"
    run_tool(["gcc", HERE / "as_kernel.c", "-o", path])
    return path


def started(target="arm64"):
    return guest(target, HERE / "started.c")


class BinfmtCase(SimCase):
    def as_kernel(self, flags, *words, options=(), interpreter=None, before=(), status=0, **more):
        """`words` are the program's path and its whole argv. Gives all that is printed."""
        command = [*before, launcher(), *options, flags, interpreter or simulator(), *words]
        result = subprocess.run(command, cwd=self.directory, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, text=True, timeout=PATIENCE, **more)
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout
