"""Shows whether time and memory grow in proportion to the number of threads or processes, beside qemu-user."""

import argparse

from scripts.simtools.common import name_list, positive_number, run_script
from scripts.simtools.targets import TARGETS, Target

from .measure import PROFILE, QEMU, Method, measure
from .table import LABEL_WIDTH, MIB, print_row
from .workloads import PROGRAMS, Recipe, Workload

KINDS = ("threads", "processes")
COUNTS = (250, 500, 1000, 2000)


def crowd(kind: str, count: int) -> Workload:
    return Workload("crowd", lambda: Recipe([PROGRAMS / "crowd.c"], []), lambda _: [kind, str(count)])


def print_table(target: Target, kind: str, method: Method) -> None:
    """The last two columns give what each one added since the row above. Growth is linear if they stay level."""
    print()
    titles = ["qemu s", "sim s", "speed-up", "qemu MiB", "sim MiB", "ms each", "KiB each"]
    print_row(f"{target.name} {kind}"[:LABEL_WIDTH], titles)
    earlier = None
    for count in COUNTS:
        result = measure(crowd(kind, count), target, [PROFILE], method)
        qemu, sim = result.fastest[QEMU], result.fastest[PROFILE]
        cells = [f"{method.seconds(qemu):.2f}", f"{method.seconds(sim):.2f}", f"{result.speedup(PROFILE):.2f}x",
                 f"{qemu.peak_bytes / MIB:.0f}", f"{sim.peak_bytes / MIB:.0f}"]
        if earlier:
            earlier_count, earlier_run = earlier
            added = count - earlier_count
            cells += [f"{(method.seconds(sim) - method.seconds(earlier_run)) * 1000 / added:.2f}",
                      f"{(sim.peak_bytes - earlier_run.peak_bytes) / 1024 / added:.0f}"]
        print_row(f"  {count}", cells)
        earlier = count, sim


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m benches.scaling", description=__doc__)
    add = parser.add_argument
    add("--target", type=name_list(TARGETS), default=["armhf", "arm64"], metavar="LIST",
        help=f"of {', '.join(TARGETS)}, separated by commas (default: armhf,arm64)")
    add("--repeats", type=positive_number, default=3, metavar="N",
        help="keep the fastest of N runs (default: %(default)s)")
    add("--cpu-time", action="store_true", help="measure CPU time in place of elapsed time, for a busy machine")
    arguments = parser.parse_args()

    for name in arguments.target:
        for kind in KINDS:
            print_table(TARGETS[name], kind, Method(arguments.repeats, arguments.cpu_time))


if __name__ == "__main__":
    run_script("bench", main)
