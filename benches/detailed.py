"""Times detailed timing beside Callgrind's cache and branch simulation of a host build of the same source."""

import argparse
import platform
import statistics
import tempfile
from pathlib import Path

from scripts.simtools.common import Command, name_list, run_script, simulator
from scripts.simtools.targets import TARGETS, Target, tool_version

from .timing import timed_run
from .workloads import WORKLOADS, Workload

GUEST = TARGETS["arm64"]
HOST = Target("host", f"{platform.machine()}-linux-gnu", qemu="", core="", bits=64, big_endian=False,
              flags=("-DZSTD_DISABLE_ASM",))
CORES = ("cortex-a53", "neoverse-n1")  # In order, and out of order.


def seconds_of(workload: Workload) -> list[float]:
    """Callgrind's, and then each core's."""
    arguments = workload.arguments(GUEST)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        commands: list[Command] = [["valgrind", "--tool=callgrind", "--cache-sim=yes", "--branch-sim=yes",
                                    f"--callgrind-out-file={scratch / 'out'}", workload.binary(HOST), *arguments]]
        commands += [[simulator(), "run", workload.binary(GUEST), "--timing", "detailed", "--core", core, "-q",
                      "-o", scratch, "--", *arguments] for core in CORES]
        return [timed_run(command).wall_seconds for command in commands]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m benches.detailed", description=__doc__)
    parser.add_argument("--workload", type=name_list(WORKLOADS), default=list(WORKLOADS), metavar="LIST")
    names = parser.parse_args().workload

    print(f"Elapsed time of sim on {GUEST.name}, as a share of that of {tool_version('valgrind')}\n")
    print(f"{'':<16}{'callgrind s':>12}" + "".join(f"{core:>13}" for core in CORES))
    shares = []
    for name in names:
        peer, *ours = seconds_of(WORKLOADS[name])
        shares.append([seconds / peer for seconds in ours])
        print(f"{name:<16}{peer:>12.1f}" + "".join(f"{share:>13.2f}" for share in shares[-1]), flush=True)
    print(f"{'geometric mean':<28}" + "".join(f"{statistics.geometric_mean(column):>13.2f}" for column in zip(*shares)))


if __name__ == "__main__":
    run_script("bench", main)
