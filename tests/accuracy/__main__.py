"""Runs GMP's assembly loops on the core models, beside the cycles that were measured on the chips."""

import argparse
import statistics
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scripts.simtools.common import PROCESSORS, Command, json_report, name_list, run_script, run_tool, simulator

from . import gmp

LEVELS = ("fast", "detailed")
SMALL_SIZE, LARGE_SIZE = 120, 360  # In limbs. Every loop's unrolling divides them.
GOALS = {"cortex-a7": 8, "cortex-a53": 8, "603e": 8, "750": 8, "power9": 15}  # The most mean error, in percent.


def cycles_of(command: Command, directory: Path) -> tuple[int, str]:
    """The cycles that a run counted, and what it printed."""
    output = run_tool([simulator(), "run", "--profile", "-q", *command], directory)
    return json_report(directory, "--top=1")["totals"]["cycles"], output


def measure(loop: gmp.Loop) -> list[float]:
    """The cycles for each unit of work, at each level."""
    with tempfile.TemporaryDirectory() as name:
        binary = loop.build(Path(name))
        slopes = []
        for level in LEVELS:
            command: Command = ["--core", loop.core, "--timing", level, "--only", "measured", binary]
            small_cycles, small_units = cycles_of([*command, str(SMALL_SIZE)], Path(name))
            large_cycles, large_units = cycles_of([*command, str(LARGE_SIZE)], Path(name))
            slopes.append((large_cycles - small_cycles) / (int(large_units) - int(small_units)))
        return slopes


def print_core(core: str, loops: Sequence[gmp.Loop], pool: ThreadPoolExecutor) -> bool:
    """Returns whether the core meets its goal."""
    print(f"\n{core:<40}{'chip':>8}" + "".join(f"{level:>10}{'error':>8}" for level in LEVELS))
    if not loops:
        print("  GMP has no single figure for it.")
        return True

    errors = []
    for loop, slopes in zip(loops, pool.map(measure, loops)):
        errors.append([100 * (slope / loop.published - 1) for slope in slopes])
        print(f"  {loop.name:<38}{loop.published:>8.2f}"
              + "".join(f"{slope:>10.2f}{error:>+7.0f}%" for slope, error in zip(slopes, errors[-1])))
    means = [statistics.fmean(abs(error) for error in column) for column in zip(*errors)]
    print(f"  {f'mean error of {len(loops)} loops':<46}" + "".join(f"{mean:>17.1f}%" for mean in means))
    return core not in GOALS or means[LEVELS.index("detailed")] <= GOALS[core]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m tests.accuracy", description=__doc__)
    parser.add_argument("--core", type=name_list(gmp.CORES), default=list(gmp.CORES), metavar="LIST",
                        help="separated by commas (default: all)")
    arguments = parser.parse_args()

    loops = list(gmp.loops())
    with ThreadPoolExecutor(PROCESSORS) as pool:
        missed = [core for core in arguments.core
                  if not print_core(core, [loop for loop in loops if loop.core == core], pool)]
    for core in missed:
        print(f"{core} misses its goal of {GOALS[core]}%")
    return 1 if missed else 0


if __name__ == "__main__":
    run_script("accuracy", main)
