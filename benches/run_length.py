"""Times the shortest runs beside qemu-user, and shows whether a run ten times as long takes more space."""

import argparse
from dataclasses import replace

from scripts.simtools.common import name_list, run_script
from scripts.simtools.targets import TARGETS, Target

from .large import LARGE_WORKLOADS, PackagedWorkload, large_root
from .measure import NO_PROFILE, PROFILE, QEMU, AnyWorkload, Measurement, Method, measure
from .table import MIB, print_row
from .workloads import BENCH_TARGET_NAMES, HOT_WORKLOADS, PROGRAMS, Recipe, Workload

# Each with the number of runs of which the fastest counts.
SHORT_RUNS: tuple[tuple[AnyWorkload, int], ...] = (
    (Workload("hello", lambda: Recipe([PROGRAMS / "hello.c"], []), lambda _: []), 20),
    (replace(LARGE_WORKLOADS["python"], name="python -c pass", arguments=lambda _: ["-c", "pass"]), 10),
    (PackagedWorkload("500 commands", "bin/dash", lambda target: [PROGRAMS / "commands.sh", large_root(target)],
                      starts_programs=True), 1),
)
# The last argument of each says how often it does its work.
LONG_RUNS = ("search", "video")


def print_short_runs(target: Target) -> None:
    print_row(target.name, ["version", "qemu ms", "sim ms", "profiled", "speed-up", "profiled"])
    for workload, repeats in SHORT_RUNS:
        if workload.exists_for(target):
            result = measure(workload, target, [NO_PROFILE, PROFILE], Method(repeats))
            times = [f"{result.seconds(mode) * 1000:.1f}" for mode in (QEMU, NO_PROFILE, PROFILE)]
            speedups = [f"{result.speedup(mode):.2f}x" for mode in (NO_PROFILE, PROFILE)]
            print_row(f"  {workload.name}", [result.peer_version, *times, *speedups])


def measure_longer(workload: Workload, target: Target, factor: int) -> Measurement:
    *arguments, count = workload.arguments(target)
    longer = replace(workload, arguments=lambda _: [*arguments, str(int(str(count)) * factor)])
    return measure(longer, target, [PROFILE], Method(repeats=1, timeout=600))


def print_long_runs(target: Target) -> None:
    print_row(target.name, ["M insns", "qemu MiB", "sim MiB", "file KiB"])
    for name in LONG_RUNS:
        for factor in (1, 10):
            result = measure_longer(HOT_WORKLOADS[name], target, factor)
            peaks = [f"{result.fastest[mode].peak_bytes / MIB:.0f}" for mode in (QEMU, PROFILE)]
            print_row(f"  {name} x{factor}",
                      [f"{result.instructions / 1e6:.0f}", *peaks, f"{result.profile_bytes / 1024:.0f}"])


TABLES = {"short": print_short_runs, "long": print_long_runs}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m benches.run_length", description=__doc__)
    parser.add_argument("--target", type=name_list(TARGETS), default=BENCH_TARGET_NAMES, metavar="LIST",
                        help=f"of {', '.join(TARGETS)}, separated by commas (default: {','.join(BENCH_TARGET_NAMES)})")
    parser.add_argument("--length", type=name_list(TABLES), default=list(TABLES), metavar="LIST",
                        help=f"of {', '.join(TABLES)} (default: both)")
    arguments = parser.parse_args()

    for length in arguments.length:
        for name in arguments.target:
            print()
            TABLES[length](TARGETS[name])


if __name__ == "__main__":
    run_script("bench", main)
