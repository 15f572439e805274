"""Shows whether time and memory grow in proportion to the number of threads, processes, mappings and the like."""

import argparse

from scripts.simtools.common import name_list, positive_number, run_script
from scripts.simtools.targets import TARGETS, Target

from .measure import PROFILE, QEMU, Measurement, Method, NoPeer, measure
from .table import MIB, print_row
from .workloads import PROGRAMS, Recipe, Workload

GROWTH = 10
TICK = 0.01  # Of CPU time as it is reported, in seconds.

# The modes of churn.c, each with its smaller count.
COUNTS = {
    "threads": 500,
    "barrier": 200,
    "sleepers": 200,
    "switches": 100_000,
    "forks": 200,
    "children": 90,
    "prefork": 10,
    "mmap": 10_000,
    "mappings": 3000,
    "crowded-mmap": 3000,
    "mprotect": 20_000,
    "heap": 50,
    "rewrite": 5000,
    "jit": 5000,
    "jit-wx": 5000,
    "syscalls": 500_000,
    "signals": 30_000,
    "bytes": 100_000,
    "files": 1000,
}


def measure_mode(target: Target, mode: str, count: int, method: Method) -> Measurement:
    workload = Workload("churn", lambda: Recipe([PROGRAMS / "churn.c"], []), lambda _: [mode, str(count)])
    return measure(workload, target, [PROFILE], method)


def print_table(target: Target, modes: list[str], method: Method) -> None:
    """The figures are for the larger count. A growth is its time over that of the smaller, so at most 10 if linear."""
    print()
    print_row(target.name, ["count", "qemu s", "sim s", "speed-up", "qemu grew", "sim grew", "qemu MiB", "sim MiB"])
    for mode in modes:
        count = COUNTS[mode] * GROWTH
        try:
            small, large = (measure_mode(target, mode, n, method) for n in (COUNTS[mode], count))
        except NoPeer:
            print_row(f"  {mode}", [str(count), "fails"])
            continue
        runners = QEMU, PROFILE
        growths = [large.seconds(runner) / max(small.seconds(runner), TICK) for runner in runners]
        print_row(f"  {mode}", [str(count),
                                *(f"{large.seconds(runner):.2f}" for runner in runners),
                                f"{large.speedup(PROFILE):.2f}x",
                                *(f"{growth:.1f}x" for growth in growths),
                                *(f"{large.fastest[runner].peak_bytes / MIB:.0f}" for runner in runners)])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m benches.scaling", description=__doc__)
    add = parser.add_argument
    add("--target", type=name_list(TARGETS), default=["armhf", "arm64"], metavar="LIST",
        help=f"of {', '.join(TARGETS)}, separated by commas (default: armhf,arm64)")
    add("--mode", type=name_list(COUNTS), default=list(COUNTS), metavar="LIST",
        help=f"of {', '.join(COUNTS)}, separated by commas (default: all)")
    add("--repeats", type=positive_number, default=3, metavar="N",
        help="keep the fastest of N runs (default: %(default)s)")
    add("--cpu-time", action="store_true", help="measure CPU time in place of elapsed time, for a busy machine")
    arguments = parser.parse_args()

    for name in arguments.target:
        print_table(TARGETS[name], arguments.mode, Method(arguments.repeats, arguments.cpu_time))


if __name__ == "__main__":
    run_script("bench", main)
