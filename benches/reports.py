"""Times `sim report` on a profile of Debian's Python, beside callgrind_annotate on the same profile's export."""

import tempfile
import time
from pathlib import Path

from scripts.simtools.common import Command, run_script, run_tool, simulator
from scripts.simtools.debian import root
from tests.debian.programs import prepare_directory

REPEATS = 3


def fastest(command: Command, directory: Path) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        run_tool(command, directory)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        directory = prepare_directory(Path(name) / "work")
        run_tool([simulator(), "run", "--profile", "-L", root("arm64"), "/usr/bin/python3", "work.py"], directory)
        run_tool([simulator(), "report", "--format", "callgrind", "-o", "export"], directory)
        ours = fastest([simulator(), "report"], directory)
        theirs = fastest(["callgrind_annotate", "export"], directory)
    print(f"sim report {ours:.3f} s, callgrind_annotate {theirs:.3f} s: {theirs / ours:.1f}x")


if __name__ == "__main__":
    run_script("reports", main)
