"""Measures how far fast and standard timing are from detailed timing, for each program of the group `hot`.

It compares cycles without `kernel_cycles`, and counts how many of the ten costliest functions are the same.
"""

import argparse
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from scripts.simtools.common import PROCESSORS, json_report, name_list, positive_number, run_script, run_tool, simulator
from scripts.simtools.targets import TARGETS

from .workloads import HOT_WORKLOADS

CORE_TARGETS = {"cortex-a7": "armhf", "cortex-a53": "arm64", "750": "powerpc",
                "cortex-a72": "arm64", "neoverse-n1": "arm64", "power9": "ppc64el"}
COSTLIEST = 10

# The goals for standard timing. Errors are in percent.
MEAN_ERROR, WORST_ERROR, FUNCTIONS_IN_COMMON = 8, 20, 9


@dataclass(frozen=True)
class Result:
    cycles: int
    costliest: frozenset[tuple[str, str]]  # Each function's name and address.


@dataclass(frozen=True)
class Distance:
    error: float
    functions_in_common: int


def user_cycles(costs: dict[str, int]) -> int:
    return costs["cycles"] - costs["kernel_cycles"]


def profile(name: str, core: str, level: str) -> Result:
    workload, target = HOT_WORKLOADS[name], TARGETS[CORE_TARGETS[core]]
    if core == target.core:
        core = workload.core(target)  # A program that needs vectors may need a relative of the core.
    with tempfile.TemporaryDirectory() as directory:
        run_tool([simulator(), "run", "--profile", "-q", "--core", core, "--timing", level, workload.binary(target),
                  "--", *workload.arguments(target)], Path(directory))
        report = json_report(Path(directory), "--top=0")
    ranked = sorted(report["functions"], key=lambda function: user_cycles(function["self"]), reverse=True)
    return Result(user_cycles(report["totals"]),
                  frozenset((function["name"], function["address"]) for function in ranked[:COSTLIEST]))


def measure(case: tuple[str, str]) -> list[Distance]:
    """Of fast timing, and of standard timing."""
    core, name = case
    *others, detailed = (profile(name, core, level) for level in ("fast", "standard", "detailed"))
    return [Distance(100 * (other.cycles / detailed.cycles - 1), len(other.costliest & detailed.costliest))
            for other in others]


def missed_goals(standard: dict[tuple[str, str], Distance]) -> list[str]:
    mean = statistics.fmean(abs(distance.error) for distance in standard.values())
    missed = [f"the mean error is above {MEAN_ERROR}%"] if mean > MEAN_ERROR else []
    for (core, name), distance in standard.items():
        if abs(distance.error) > WORST_ERROR:
            missed.append(f"{name} on {core} is more than {WORST_ERROR}% off")
        if distance.functions_in_common < FUNCTIONS_IN_COMMON:
            missed.append(f"{name} on {core} has fewer than {FUNCTIONS_IN_COMMON} functions in common")
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m benches.levels", description=__doc__)
    parser.add_argument("--core", type=name_list(CORE_TARGETS), default=list(CORE_TARGETS), metavar="LIST")
    parser.add_argument("--workload", type=name_list(HOT_WORKLOADS), default=list(HOT_WORKLOADS), metavar="LIST")
    parser.add_argument("--jobs", type=positive_number, default=PROCESSORS, metavar="N")
    arguments = parser.parse_args()

    cases = [(core, name) for core in arguments.core for name in arguments.workload]
    rows = []
    print(f"{'':<24}" + "".join(f"{level:>10}{'in common':>11}" for level in ("fast", "standard")))
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for (core, name), row in zip(cases, pool.map(measure, cases)):
            rows.append(row)
            print(f"{core:<14}{name:<10}"
                  + "".join(f"{distance.error:>+9.1f}%{distance.functions_in_common:>11}" for distance in row),
                  flush=True)
    errors = [[abs(distance.error) for distance in column] for column in zip(*rows)]
    print(f"{'mean error':<24}" + (" " * 11).join(f"{statistics.fmean(column):>9.1f}%" for column in errors))
    print(f"{'worst':<24}" + (" " * 11).join(f"{max(column):>9.1f}%" for column in errors))

    missed = missed_goals({case: standard for case, (_, standard) in zip(cases, rows)})
    for goal in missed:
        print(f"Standard timing misses a goal: {goal}")
    return 1 if missed else 0


if __name__ == "__main__":
    run_script("levels", main)
