"""Times one workload under qemu-user and under sim, and checks that they print the same."""

import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scripts.simtools.common import Command, ToolError, json_report, quote
from scripts.simtools.targets import Target

from .workloads import AnyWorkload

QEMU = "qemu"
PROFILE = "profile"
NO_PROFILE = "no-profile"
INTERPRETER = "interp"


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: bytes


@dataclass(frozen=True)
class Measurement:
    workload: str
    instructions: int
    profile_bytes: int
    fastest: dict[str, Run]  # By mode.

    def speedup(self, mode: str) -> float:
        return self.fastest[QEMU].seconds / self.fastest[mode].seconds


def command(mode: str, workload: AnyWorkload, target: Target, sim: Path, profile_directory: Path) -> Command:
    program, core = workload.program(target), workload.core(target)
    arguments = workload.arguments(target)
    if mode == QEMU:
        return [*target.qemu_command(core), *program, *arguments]
    options: dict[str, Command] = {
        PROFILE: ["--profile", "-q", "-o", profile_directory],
        NO_PROFILE: [],
        INTERPRETER: ["--engine", "interp"],
    }
    return [sim, "run", "--core", core, *program, *options[mode], "--", *arguments]


def timed_run(words: Command, scratch: Path, use_cpu_time: bool) -> Run:
    # A child of this process would start with Python's memory as its peak. A child of GNU time does not.
    timed: Command = ["/usr/bin/time", "--format", "%U %S %M", "--output", scratch / "usage", *words]
    start = time.perf_counter()
    result = subprocess.run(timed, stdin=subprocess.DEVNULL, capture_output=True)
    wall_seconds = time.perf_counter() - start
    if result.returncode != 0:
        raise ToolError(f"`{quote(words)}` exited with {result.returncode}:\n{result.stderr.decode(errors='replace')}")
    user, system, peak_kib = (scratch / "usage").read_text().split()
    return Run(float(user) + float(system) if use_cpu_time else wall_seconds, int(peak_kib) * 1024, result.stdout)


def measure(workload: AnyWorkload, target: Target, sim: Path, modes: Sequence[str], repeats: int,
            use_cpu_time: bool) -> Measurement:
    """`modes` starts with QEMU. They take turns, so that a change in the machine's load falls on all alike."""
    runs: dict[str, list[Run]] = {mode: [] for mode in modes}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for _ in range(repeats):
            for mode in modes:
                words = command(mode, workload, target, sim, scratch)
                runs[mode].append(timed_run(words, scratch, use_cpu_time))
                if runs[mode][-1].output != runs[QEMU][0].output:
                    raise ToolError(f"the output of `{quote(words)}` differs from qemu-user's")
        report = json_report(scratch)
        profile_bytes = (scratch / "sim.profile").stat().st_size
    fastest = {mode: min(runs[mode], key=lambda run: run.seconds) for mode in modes}
    return Measurement(workload.name, report["totals"]["instructions"], profile_bytes, fastest)
