"""What the end-to-end tests share: building a guest, and running sim on it."""

import functools
import json
import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from scripts.simtools.common import run_tool, simulator
from scripts.simtools.targets import TARGETS

GUESTS = Path(__file__).parent / "machine"
PATIENCE = 60  # Seconds.
ENGINES = ("interp", "jit", "auto")

_binaries = tempfile.TemporaryDirectory()


def stop_passing_on_signal_settings():
    """What nohup or `&` has ignored would stay so in all that we start. A handler is not inherited."""
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in signal.valid_signals() - {signal.SIGPIPE, signal.SIGXFSZ}:  # Python sees to those two.
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


stop_passing_on_signal_settings()


@functools.cache
def guest(target_name, source="actions.c", *flags):
    directory = Path(tempfile.mkdtemp(dir=_binaries.name))
    return TARGETS[target_name].compile([GUESTS / source], directory / Path(source).stem, ["-O2", *flags])


@functools.cache
def guest_or_native(source, target_name):
    """An unoptimised build, for the host if the target is `native`."""
    output = Path(tempfile.mkdtemp(dir=_binaries.name)) / target_name
    if target_name != "native":
        return TARGETS[target_name].compile([source], output, ["-O0"])
    run_tool(["gcc", source, "-o", output])
    return output


def coverage_diverted_to(directory):
    """The environment for a run under a cap on file size, which would cut short the counts of `make coverage`."""
    return os.environ | {"GCOV_PREFIX": str(directory)}


class SimCase(unittest.TestCase):
    """Each test runs sim in an empty directory of its own."""

    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def sim(self, *words, status=0, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, **options}
        result = subprocess.run([simulator(), *words], cwd=self.directory, stderr=subprocess.PIPE, text=True,
                                timeout=PATIENCE, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def profile_in_each_engine(self, binary, *words, engines=ENGINES, **options):
        """All must print and write the same. Gives the last run."""
        outcomes = set()
        for engine in engines:
            result = self.sim("run", binary, "--profile", "--engine", engine, *words, **options)
            files = [(self.directory / name).read_bytes() for name in ("sim.profile", "gmon.out", "gmon.syms")]
            outcomes.add((result.stdout, result.stderr, *files))
        self.assertEqual(len(outcomes), 1, "the engines differ")
        return result

    def assert_refused(self, words, status, *phrases):
        """One line of explanation, and nothing else."""
        result = self.sim(*words, status=status)
        self.assertEqual(result.stdout, "")
        self.assertRegex(result.stderr, r"\Asim: [^\n]+\n\Z")
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)

    def report(self, path="sim.profile"):
        return json.loads(self.sim("report", path, "--format", "json").stdout)

    def calls(self, name, path="sim.profile"):
        return sum(function["calls"] for function in self.report(path)["functions"] if function["name"] == name)
