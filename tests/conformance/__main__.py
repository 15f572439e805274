"""Runs test programs under sim. Each must pass wherever it passes under qemu-user."""

import argparse
import resource
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path

from scripts.simtools.common import PROCESSORS, ToolError, name_list, positive_number, quote, run_script, simulator

from . import arcs, store
from .check import Checker, Result, Verdict, core_options, prepare, read_exceptions
from .suites import ALL_TARGETS, LEVELS, SUITES, Program

ENGINES = ("interp", "jit")
SAMPLE_STRIDE = 40


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m tests.conformance", description=__doc__,
                                     epilog="A LIST is separated by commas, or is `all`.")
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME",
        help="only these programs: a name such as 'ieee/*', or SUITE/TARGET/LEVEL/NAME as a failure prints it")
    for option, choices, default in (("--suite", tuple(SUITES), tuple(SUITES)),
                                     ("--target", tuple(ALL_TARGETS), tuple(ALL_TARGETS)),
                                     ("--level", LEVELS, ()),
                                     ("--engine", ENGINES, ENGINES)):
        add(option, type=name_list(choices), default=default, metavar="LIST",
            help=f"of {', '.join(choices)} (default: {','.join(default) or 'set by the suite'})")
    add("--profile", action="store_true", help="also require the engines to write identical profiles")
    add("--arcs", action="store_true", help="check the call graph instead, against the program's own count and qemu's")
    add("--sample", nargs="?", type=positive_number, const=SAMPLE_STRIDE, default=1, metavar="N",
        help=f"a fixed sample of one program in N (default: {SAMPLE_STRIDE})")
    add("--prepare", action="store_true", help="only build the programs and run them under qemu-user")
    add("--extract", type=Path, metavar="DIR", help="only write the binaries to DIR and print how to run them")
    add("--cpu-limit", type=positive_number, default=120, metavar="SECONDS",
        help="for each run of sim (default: %(default)s)")
    add("-j", "--jobs", type=positive_number, default=PROCESSORS, help="programs at a time")
    add("-v", "--verbose", action="store_true", help="say why each program that does not count was left out")
    return parser.parse_args()


def select_groups(arguments: argparse.Namespace) -> Iterator[list[Program]]:
    """The chosen programs, in a list for each suite, target and level."""
    full_ids = [name for name in arguments.names if name.count("/") >= 3]
    names = [name for name in arguments.names if name not in full_ids]
    patterns: dict[tuple[str, str, str], list[str]] = {}
    if names or not full_ids:
        for suite in arguments.suite:
            for level in arguments.level or SUITES[suite].default_levels:
                for target in arguments.target:
                    patterns[suite, target, level] = list(names or ["*"])
    for full_id in full_ids:
        suite, target, level, name = full_id.split("/", maxsplit=3)
        if suite not in SUITES or target not in ALL_TARGETS or level not in LEVELS:
            raise ToolError(f"{full_id} is not SUITE/TARGET/LEVEL/NAME; --help lists the choices")
        patterns.setdefault((suite, target, level), []).append(name)

    for (suite, target, level), wanted in patterns.items():
        if target in SUITES[suite].targets:
            # Hashing the whole ID gives each target and level a different sample.
            group = [program for program in SUITES[suite].programs(ALL_TARGETS[target], level)
                     if any(fnmatchcase(program.name, pattern) for pattern in wanted)
                     and zlib.crc32(program.id.encode()) % arguments.sample == 0]
            if group:
                yield group


def extract(programs: Sequence[Program], directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for program in programs:
        reference = store.reference(program)
        if not reference.compiles:
            raise ToolError(f"{program.id} {reference.output}")
        binary = directory.resolve() / program.id.replace("/", "-")
        store.unpack(program, binary)
        source = program.source if isinstance(program.source, Path) else quote(program.source)
        print(f"# {source}, compiled with {quote([*program.target.flags, *program.flags])}")
        print(quote([*program.target.qemu_command(program.core), binary]))
        print(quote(["build/sim", "run", binary, *core_options(program)]))


def summarise(counts: Counter[Verdict]) -> str:
    return (f"{counts[Verdict.PASSED]} passed, {counts[Verdict.FAILED]} failed, {counts[Verdict.EXCEPTED]} excepted, "
            f"{counts[Verdict.NO_REFERENCE]} without a reference")


def judge_all(groups: Sequence[list[Program]], judge: Callable[[Program], Result], jobs: int,
              verbose: bool) -> Counter[Verdict]:
    shown = {Verdict.FAILED, Verdict.EXCEPTED} | ({Verdict.NO_REFERENCE} if verbose else set())
    totals: Counter[Verdict] = Counter()
    with ThreadPoolExecutor(jobs) as pool:
        for group in groups:
            counts: Counter[Verdict] = Counter()
            for result in pool.map(judge, group):
                counts[result.verdict] += 1
                if result.verdict in shown:
                    print(f"{result.verdict.name} {result.program.id}: {result.detail}", flush=True)
            print(f"{group[0].suite} {group[0].target.name} -{group[0].level}: {summarise(counts)}", flush=True)
            totals += counts
    return totals


def main() -> int:
    arguments = parse_arguments()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    groups = list(select_groups(arguments))
    if not groups:
        raise ToolError("no program matches; check the names against --suite and --target")
    if arguments.extract:
        extract([program for group in groups for program in group], arguments.extract)
        return 0
    if arguments.prepare:
        totals = judge_all(groups, prepare, arguments.jobs, arguments.verbose)
        print(f"{totals[Verdict.PASSED]} programs pass under qemu-user and are ready")
        return 0

    checker = Checker(simulator(), arguments.engine, arguments.profile, arguments.cpu_limit, read_exceptions())
    totals = judge_all(groups, arcs.check if arguments.arcs else checker.check, arguments.jobs, arguments.verbose)
    if totals[Verdict.NO_REFERENCE] == totals.total():
        raise ToolError("none of these programs passes under qemu-user, so nothing was tested; -v says why")
    if totals[Verdict.FAILED]:
        print("For a failing program's binary: python3 -m tests.conformance SUITE/TARGET/LEVEL/NAME --extract DIR")
    print(f"{totals[Verdict.PASSED]} passed, {totals[Verdict.FAILED]} failed")
    return 1 if totals[Verdict.FAILED] else 0


if __name__ == "__main__":
    run_script("conformance", main)
