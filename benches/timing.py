"""Runs one command, and records its time, its memory and all that it wrote."""

import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from scripts.simtools.common import Command, ToolError, quote


class TimedOut(ToolError):
    pass


@dataclass(frozen=True)
class Run:
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int  # Of the largest process, if there were several.
    output: bytes
    files: dict[Path, bytes]  # What it left in its working directory.


def timed_run(words: Command, timeout: float | None = None) -> Run:
    """The command starts in an empty directory, with PATH as its whole environment, as a guest does under sim."""
    with tempfile.TemporaryDirectory() as name, tempfile.NamedTemporaryFile("r") as usage:
        directory = Path(name)
        # A child of this process would start with Python's memory as its peak. A child of GNU time does not.
        timed: Command = ["/usr/bin/time", "--format", "%U %S %M", "--output", usage.name, *words]
        start = time.perf_counter()
        with subprocess.Popen(timed, cwd=directory, env={"PATH": os.environ["PATH"]}, process_group=0,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            try:
                output, errors = process.communicate(timeout=timeout)
            except subprocess.TimeoutExpired:
                raise TimedOut(f"`{quote(words)}` had not finished after {timeout:g} s") from None
            finally:
                if process.returncode is None:
                    os.killpg(process.pid, signal.SIGKILL)
        wall_seconds = time.perf_counter() - start
        if process.returncode != 0:
            raise ToolError(f"`{quote(words)}` exited with {process.returncode}:\n{errors.decode(errors='replace')}")
        user, system, peak_kib = usage.read().split()
        files = {path.relative_to(directory): path.read_bytes() for path in directory.rglob("*") if path.is_file()}
    return Run(wall_seconds, float(user) + float(system), int(peak_kib) * 1024, output, files)
