"""Holds the call graph against two witnesses that owe nothing to sim: the program itself, and qemu-user."""

import bisect
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from scripts.simtools.cache import cached_directory, fingerprint
from scripts.simtools.common import ToolError, json_report, run_tool, simulator
from scripts.simtools.qemu_count import count_arrivals
from scripts.simtools.targets import Target

from . import store
from .check import Result, Verdict, core_options
from .suites import Program

HOOKS = Path(__file__).parent / "hooks.c"
CALL = re.compile(r"bl|blx|bl(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)")

Key = TypeVar("Key")


class Build:
    """The program, linked from an object file that tells its own functions from the library's."""

    def __init__(self, program: Program, source: Path, directory: Path, flags: list[str], extra: list[Path]) -> None:
        self.program, self.target, self.directory = program, program.target, directory
        directory.mkdir()
        own = self.target.compile([source], directory / "own.o", [*program.flags, "-w", *flags, "-c"])
        self.binary = self.target.compile([own, *extra], directory / "program", [*program.flags, "-lm"])
        self.symbols = _code_symbols(self.target, self.binary)
        names = {name for _, name in _code_symbols(self.target, own)}
        times_named = Counter(name for _, name in self.symbols)
        self.own = {address: name for address, name in self.symbols if name in names and times_named[name] == 1}

    def profile(self) -> Any:
        run_tool([simulator(), "run", self.binary, "--profile", *core_options(self.program)], cwd=self.directory)
        return json_report(self.directory)

    def function_at(self, address: int) -> str | None:
        """One of the program's own, without the suffix of a copy that the compiler has specialised."""
        start, _ = self.symbols[bisect.bisect(self.symbols, (address + 1,)) - 1]
        return self.own[start].split(".")[0] if start in self.own else None


def _code_symbols(target: Target, path: Path) -> list[tuple[int, str]]:
    """In ELFv1, nm makes up a name with a dot for the code behind each descriptor."""
    rows = re.findall(r"^(\w+) [TtW] \.?([A-Za-z_]\S*)$", run_tool([target.tool("nm"), "--synthetic", path]), re.M)
    return sorted({(int(address, 16) & ~1, name) for address, name in rows})


def _hooks(target: Target) -> Path:
    def build(directory: Path) -> None:
        target.compile([HOOKS], directory / "hooks.o", ["-O2", "-c"])

    return cached_directory(f"hooks/{target.name}-{fingerprint(HOOKS.read_bytes())}", build) / "hooks.o"


def _differences(ours: Mapping[Key, int], theirs: Mapping[Key, int]) -> list[str]:
    return [f"{key}: {ours.get(key, 0)}, not {theirs.get(key, 0)}" for key in {*ours, *theirs}
            if ours.get(key, 0) != theirs.get(key, 0)]


def _against_hooks(build: Build) -> list[str]:
    report = build.profile()
    names = {function["id"]: build.function_at(int(function["address"], 16)) for function in report["functions"]}
    ours: Counter[tuple[str | None, str | None]] = Counter()
    for arc in report["arcs"]:
        if names[arc["callee_id"]]:
            ours[names[arc["caller_id"]], names[arc["callee_id"]]] += arc["count"]

    theirs: Counter[tuple[str | None, str | None]] = Counter()
    for line in (build.directory / "arcs.txt").read_text().splitlines():
        return_address, callee, count = map(int, line.split())
        if name := build.function_at(callee):
            theirs[build.function_at(return_address - 2), name] += count
    # libgcc reaches this one by a tail call, which a hook that knows only its return address takes for a direct one.
    for arcs in (ours, theirs):
        for caller, name in [arc for arc in arcs if arc[1] == "__aeabi_idiv0"]:
            arcs["any caller", name] += arcs.pop((caller, name))
    return _differences(ours, theirs) if theirs else ["the hooks counted nothing"]


def _entries(build: Build) -> dict[int, int]:
    """For each of the program's functions that has no loop back to it, an address that every call reaches."""
    table = run_tool([build.target.tool("readelf"), "-sW", build.binary])
    offsets = {int(address, 16): int(offset)
               for address, offset in re.findall(r"\d+: (\w+) .*\[<localentry>: ([2-9]|\d\d)\]", table)}
    entries = {}
    for start in build.own:
        end, _ = build.symbols[bisect.bisect(build.symbols, (start + 1,))]
        entry = start + offsets.get(start, 0)
        code = run_tool([build.target.tool("objdump"), "-d", "--no-show-raw-insn", f"--start-address={start}",
                         f"--stop-address={end}", build.binary])
        if all(CALL.fullmatch(mnemonic) for mnemonic in re.findall(rf":\t(\S+)\s.*\b{entry:x} <", code)):
            entries[start] = entry
    return entries


def _against_qemu(build: Build) -> list[str]:
    entries = _entries(build)
    arrivals = count_arrivals(build.target, build.binary, list(entries.values()), build.program.core)
    calls = {int(function["address"], 16): function["calls"] for function in build.profile()["functions"]}
    return _differences({build.own[start]: calls.get(start, 0) for start in entries},
                        {build.own[start]: count for start, count in zip(entries, arrivals)})


def _passes_under_qemu(build: Build) -> bool:
    with tempfile.TemporaryDirectory() as directory:
        command = [*build.target.qemu_command(build.program.core), str(build.binary)]
        return subprocess.run(command, cwd=directory, capture_output=True).returncode == 0


def check(program: Program) -> Result:
    reference = store.reference(program)
    if not reference.passes:
        return Result(program, Verdict.NO_REFERENCE, reference.output)

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        source = store.source_file(program, scratch)
        try:
            problems = _against_qemu(Build(program, source, scratch / "plain", [], []))
            # GCC calls the hooks even for a function that it must inline, and one test has hooks of its own.
            if not re.search("always_inline|__cyg_profile", source.read_text(errors="replace")):
                flags = ["-finstrument-functions", "-fno-inline"]
                hooked = Build(program, source, scratch / "hooked", flags, [_hooks(program.target)])
                if not problems and not _passes_under_qemu(hooked):
                    return Result(program, Verdict.NO_REFERENCE, "it needs inlining to pass under qemu-user")
                problems += _against_hooks(hooked)
        except (ToolError, FileNotFoundError) as error:
            problems = [str(error)]
    return Result(program, Verdict.FAILED if problems else Verdict.PASSED, "; ".join(sorted(problems)))
