"""Times the shortest runs beside qemu-user, and shows whether a run ten times as long takes more space."""

import argparse
from dataclasses import replace

from scripts.simtools.common import name_list, run_script, simulator
from scripts.simtools.targets import TARGETS, Target

from .measure import NO_PROFILE, PROFILE, QEMU, Measurement, measure
from .table import MIB, print_row
from .workloads import ALL_WORKLOADS, BENCH_TARGET_NAMES, PROGRAMS, AnyWorkload, Recipe, Workload

SHORT_RUNS: tuple[AnyWorkload, ...] = (
    Workload("hello", lambda: Recipe([PROGRAMS / "hello.c"], []), lambda _: []),
    replace(ALL_WORKLOADS["python"], name="python -c pass", arguments=lambda _: ["-c", "pass"]),
)
SHORT_REPEATS = 20
# The last argument of each says how often it does its work.
LONG_RUNS = ("search", "video")


def print_short_runs(target: Target) -> None:
    print_row(target.name, ["qemu ms", "sim ms", "speed-up", "profiled"])
    for workload in SHORT_RUNS:
        if workload.exists_for(target):
            result = measure(workload, target, simulator(), [QEMU, NO_PROFILE, PROFILE], SHORT_REPEATS, False)
            times = [f"{result.fastest[mode].seconds * 1000:.1f}" for mode in (QEMU, NO_PROFILE)]
            speedups = [f"{result.speedup(mode):.2f}x" for mode in (NO_PROFILE, PROFILE)]
            print_row(f"  {workload.name}", [*times, *speedups])


def measure_longer(workload: AnyWorkload, target: Target, factor: int) -> Measurement:
    *arguments, count = workload.arguments(target)
    longer = replace(workload, arguments=lambda _: [*arguments, str(int(str(count)) * factor)])
    return measure(longer, target, simulator(), [QEMU, PROFILE], 1, False)


def print_long_runs(target: Target) -> None:
    print_row(target.name, ["M insns", "qemu MiB", "sim MiB", "file KiB"])
    for name in LONG_RUNS:
        for factor in (1, 10):
            result = measure_longer(ALL_WORKLOADS[name], target, factor)
            peaks = [f"{result.fastest[mode].peak_bytes / MIB:.0f}" for mode in (QEMU, PROFILE)]
            print_row(f"  {name} x{factor}",
                      [f"{result.instructions / 1e6:.0f}", *peaks, f"{result.profile_bytes / 1024:.0f}"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m benches.run_length", description=__doc__)
    parser.add_argument("--target", type=name_list(TARGETS), default=BENCH_TARGET_NAMES, metavar="LIST",
                        help=f"of {', '.join(TARGETS)}, separated by commas (default: {','.join(BENCH_TARGET_NAMES)})")
    targets = [TARGETS[name] for name in parser.parse_args().target]

    for print_table in (print_short_runs, print_long_runs):
        for target in targets:
            print()
            print_table(target)


if __name__ == "__main__":
    run_script("bench", main)
