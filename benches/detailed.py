"""Times detailed timing beside Callgrind's cache and branch simulation of a host build of the same source."""

import argparse

from scripts.simtools.common import name_list, run_script

from .callgrind import print_speedups
from .workloads import WORKLOADS

CORES = ("cortex-a53", "neoverse-n1")  # In order, and out of order.


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m benches.detailed", description=__doc__)
    parser.add_argument("--workload", type=name_list(WORKLOADS), default=list(WORKLOADS), metavar="LIST")
    names = parser.parse_args().workload

    print_speedups([WORKLOADS[name] for name in names],
                   {core: ["--timing", "detailed", "--core", core] for core in CORES})


if __name__ == "__main__":
    run_script("bench", main)
