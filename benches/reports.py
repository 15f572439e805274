"""Times each way of reading a profile of Node.js, and `sim report` beside callgrind_annotate on its export."""

import argparse
import re
import tempfile
from pathlib import Path

from scripts.simtools.common import Command, positive_number, run_script, run_tool, simulator
from scripts.simtools.targets import TARGETS

from .large import LARGE_WORKLOADS
from .measure import PROFILE, sim_command
from .table import MIB, print_row
from .timing import timed_run

LABEL_WIDTH = 32
TEXT_OPTIONS = ("--tree", "--by line")


def report_formats() -> list[str]:
    listing = run_tool([simulator(), "report", "--help"]).split("Formats:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\S+)", listing, re.MULTILINE)


def print_time(label: str, command: Command, repeats: int) -> None:
    run = min((timed_run(command) for _ in range(repeats)), key=lambda run: run.wall_seconds)
    print_row(f"{label:<{LABEL_WIDTH}}",
              [f"{run.wall_seconds:.2f}", f"{run.cpu_seconds:.2f}", f"{run.peak_bytes / MIB:.0f}"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m benches.reports", description=__doc__)
    parser.add_argument("--repeats", type=positive_number, default=3, metavar="N",
                        help="keep the fastest of N runs (default: %(default)s)")
    repeats = parser.parse_args().repeats

    sim = simulator()
    with tempfile.TemporaryDirectory() as name:
        # An export may be very large, so it goes where timed_run will not read it.
        old, new, export = (Path(name) / part for part in ("old", "new", "export"))
        # Another seed gives other hashes and other turns to the threads, so that `diff` has differences to show.
        for seed, profile in enumerate((old, new)):
            _, verb, *words = sim_command(PROFILE, LARGE_WORKLOADS["node"], TARGETS["arm64"], profile)
            run_tool([sim, verb, "--seed", str(seed), *words])

        print(f"sim.profile has {(new / 'sim.profile').stat().st_size / MIB:.1f} MiB\n")
        print_row(" " * LABEL_WIDTH, ["wall s", "CPU s", "MiB"])
        for format_name in report_formats():
            print_time(f"report {format_name}", [sim, "report", new, "--format", format_name, "-o", export], repeats)
        for options in TEXT_OPTIONS:
            print_time(f"report {options}", [sim, "report", new, *options.split()], repeats)
        print_time("diff", [sim, "diff", old, new], repeats)
        print_time("view", [sim, "view", new, "--screenshot", "out.bmp"], repeats)
        print_time("view of two", [sim, "view", old, new, "--screenshot", "out.bmp"], repeats)

        run_tool([sim, "report", new, "--format", "callgrind", "-o", export])
        print_time("callgrind_annotate", ["callgrind_annotate", export], repeats)


if __name__ == "__main__":
    run_script("reports", main)
