"""Times real programs under `sim run --profile` beside plain qemu-user. A speed-up above 1 means that sim is faster."""

import argparse
import statistics
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from scripts.simtools.common import ToolError, name_list, positive_number, quote, run_script, simulator
from scripts.simtools.targets import TARGETS, Target, tool_version

from .measure import INTERPRETER, NO_PROFILE, PROFILE, QEMU, Measurement, command, measure
from .table import MIB, print_row
from .workloads import ALL_WORKLOADS, BENCH_TARGET_NAMES, AnyWorkload


@dataclass(frozen=True)
class Column:
    title: str
    mode: str  # Shown only if this mode is measured.
    format: str
    value: Callable[[Measurement], float]


COLUMNS = (
    Column("qemu s", QEMU, "{:.2f}", lambda m: m.fastest[QEMU].seconds),
    Column("sim s", PROFILE, "{:.2f}", lambda m: m.fastest[PROFILE].seconds),
    Column("speed-up", PROFILE, "{:.2f}x", lambda m: m.speedup(PROFILE)),
    Column("no profile", NO_PROFILE, "{:.2f}x", lambda m: m.speedup(NO_PROFILE)),
    Column("interp", INTERPRETER, "{:.3f}x", lambda m: m.speedup(INTERPRETER)),
    Column("sim MIPS", PROFILE, "{:.0f}", lambda m: m.instructions / m.fastest[PROFILE].seconds / 1e6),
    Column("qemu MiB", QEMU, "{:.0f}", lambda m: m.fastest[QEMU].peak_bytes / MIB),
    Column("sim MiB", PROFILE, "{:.0f}", lambda m: m.fastest[PROFILE].peak_bytes / MIB),
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m benches", description=__doc__,
                                     epilog="A LIST is separated by commas, or is `all`.")
    add = parser.add_argument
    add("--target", type=name_list(TARGETS), default=BENCH_TARGET_NAMES, metavar="LIST",
        help=f"of {', '.join(TARGETS)} (default: {','.join(BENCH_TARGET_NAMES)})")
    add("--workload", type=name_list(ALL_WORKLOADS), default=list(ALL_WORKLOADS), metavar="LIST",
        help=f"of {', '.join(ALL_WORKLOADS)} (default: all)")
    add("--repeats", type=positive_number, default=3, metavar="N",
        help="keep the fastest of N runs (default: %(default)s)")
    add("--no-profile", action="store_true", help="add the speed-up of sim without --profile")
    add("--interp", action="store_true", help="add the speed-up of the interpreter alone, without --profile")
    add("--cpu-time", action="store_true", help="measure CPU time in place of elapsed time, for a busy machine")
    add("--commands", action="store_true", help="only build the programs and print the commands")
    return parser.parse_args()


def workloads_for(target: Target, names: Sequence[str]) -> list[AnyWorkload]:
    absent = [name for name in names if not ALL_WORKLOADS[name].exists_for(target)]
    if absent:
        print(f"\nThere is no {' or '.join(absent)} for {target.name}", file=sys.stderr)
    return [ALL_WORKLOADS[name] for name in names if name not in absent]


def print_table(target: Target, modes: Sequence[str], arguments: argparse.Namespace) -> bool:
    """Returns whether every workload ran and printed what it prints under qemu-user."""
    sim = simulator()
    workloads = workloads_for(target, arguments.workload)
    if not workloads:
        return True
    for workload in workloads:
        workload.program(target)

    columns = [column for column in COLUMNS if column.mode in modes]
    print()
    print_row(target.name, [column.title for column in columns])
    measurements = []
    for workload in workloads:
        try:
            measurements.append(measure(workload, target, sim, modes, arguments.repeats, arguments.cpu_time))
        except ToolError as error:
            print(f"  {workload.name} FAILED: {error}", flush=True)
        else:
            print_row(f"  {workload.name}", [c.format.format(c.value(measurements[-1])) for c in columns])
    if len(measurements) < len(workloads):
        return False
    print_row("  geometric mean",
              [c.format.format(statistics.geometric_mean(map(c.value, measurements))) for c in columns])
    return True


def main() -> int:
    arguments = parse_arguments()
    targets = [TARGETS[name] for name in arguments.target]
    optional_modes = {NO_PROFILE: arguments.no_profile, INTERPRETER: arguments.interp}
    modes = [QEMU, PROFILE, *(mode for mode, wanted in optional_modes.items() if wanted)]
    if arguments.commands:
        for target in targets:
            for workload in workloads_for(target, arguments.workload):
                for mode in modes:
                    print(quote(command(mode, workload, target, Path("build/sim"), Path("build/profile"))))
        return 0

    clock = "CPU" if arguments.cpu_time else "elapsed"
    print(f"Least {clock} time of {arguments.repeats}, beside {tool_version(targets[0].qemu)}")
    outcomes = [print_table(target, modes, arguments) for target in targets]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    run_script("bench", main)
