"""Times sim beside Callgrind's cache and branch simulation of a host build of the same source."""

import platform
import statistics
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from scripts.simtools.common import Command, simulator
from scripts.simtools.targets import TARGETS, Target, tool_version

from .timing import timed_run
from .workloads import Workload

GUEST = TARGETS["arm64"]
HOST = Target("host", f"{platform.machine()}-linux-gnu", qemu="", core="", bits=64, big_endian=False,
              flags=("-DZSTD_DISABLE_ASM",))


def _seconds_of(workload: Workload, columns: Mapping[str, Command]) -> list[float]:
    """Callgrind's, and then each column's."""
    arguments = workload.arguments(GUEST)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        commands: list[Command] = [["valgrind", "--tool=callgrind", "--cache-sim=yes", "--branch-sim=yes",
                                    f"--callgrind-out-file={scratch / 'out'}", workload.binary(HOST), *arguments]]
        commands += [[simulator(), "run", workload.binary(GUEST), *options, "-q", "-o", scratch, "--", *arguments]
                     for options in columns.values()]
        return [timed_run(command).wall_seconds for command in commands]


def print_speedups(workloads: Sequence[Workload], columns: Mapping[str, Command]) -> None:
    """`columns` has each one's title, and its options for sim."""
    print(f"\nHow many times as fast as {tool_version('valgrind')} sim is on {GUEST.name}, by elapsed time\n")
    print(f"{'':<16}{'callgrind s':>12}" + "".join(f"{title:>13}" for title in columns))
    rows = []
    for workload in workloads:
        peer, *ours = _seconds_of(workload, columns)
        rows.append([peer / seconds for seconds in ours])
        print(f"{workload.name:<16}{peer:>12.1f}" + "".join(f"{ratio:>12.2f}x" for ratio in rows[-1]), flush=True)
    print(f"{'geometric mean':<28}" + "".join(f"{statistics.geometric_mean(column):>12.2f}x" for column in zip(*rows)))
