"""What system calls cost, with figures in the core that let each sum be worked out by hand."""

import json
import subprocess
from pathlib import Path

from tests.e2e.common.sim_case import SimCase, guest

SOURCE = Path(__file__).parent / "kernel/calls.c"
EVENTS = ("syscalls", "context_switches", "kernel_cycles")
FIGURES = {"entry": 100, "vdso": 7, "transfer": 20, "copy_kib": 3, "path": 1000, "wait": 50, "switch": 5000,
           "fork": 70000, "memory": 0, "socket": 300, "page_fault": 0}
OPTIONS = [word for key, cycles in FIGURES.items() for word in ("--set", f"kernel.{key}={cycles}")]
EXPECTED = {
    "enters": (10, 0, 10 * 100),
    "makes_failing_call": (1, 0, 100),
    "copies": (10, 0, 10 * (100 + 20 + 2 * 3)),
    "passes_messages": (2, 0, 2 * (100 + 2 * (300 + 2 * 3))),
    "looks_up": (10, 0, 10 * (100 + 1000)),
    "reads_time": (0, 0, 7),
    "reads_processor_time": (1, 0, 7 + 100),  # The vDSO passes it on.
    "sleeps": (10, 10, 10 * (100 + 50 + 5000)),
    "awaits_answer": (10, 10, 10 * (100 + 20 + 5000 + 3)),
    "descend_left": (10 * 11, 0, 10 * 11 * 100),
}


def program(target="arm64"):
    return guest(target, SOURCE, "-pthread")


def kernel_events(costs):
    return tuple(costs[event] for event in EVENTS)


def inclusive(report):
    return {function["name"]: kernel_events(function["inclusive"]) for function in report["functions"]}


class KernelTime(SimCase):
    def assert_expected(self, report, times=1):
        found = inclusive(report)
        for name, events in EXPECTED.items():
            self.assertEqual(found[name], tuple(times * count for count in events), name)

    def test_each_kind_of_call_costs_its_figures_in_every_engine_and_at_both_levels(self):
        for target, timing in (("arm64", "fast"), ("arm64", "detailed"), ("armhf", "fast"), ("powerpc", "detailed")):
            with self.subTest(target=target, timing=timing):
                self.profile_in_each_engine(program(target), "--timing", timing, *OPTIONS)
                report = self.report()
                self.assert_expected(report)
                self.assertEqual(inclusive(report)["forks"][2] // 10000, 7)
                if timing == "detailed":
                    causes = [cycles for event, cycles in report["totals"].items() if event.endswith("_cycles")]
                    self.assertEqual(sum(causes), report["totals"]["cycles"])

    def test_the_costs_are_at_the_instructions_that_call_and_in_their_threads(self):
        self.sim("run", program(), "--profile", *OPTIONS)
        report = self.report()
        rows = json.loads(self.sim("report", "--by", "pc", "--top", "0", "--format", "json").stdout)["rows"]
        for parts in ([row["self"] for row in rows], [thread["totals"] for thread in report["threads"]]):
            self.assertEqual(tuple(map(sum, zip(*map(kernel_events, parts)))), kernel_events(report["totals"]))
        charged = [row["self"] for row in rows if row["function"] == "syscall" and row["self"]["kernel_cycles"] > 0]
        self.assertEqual([costs["syscalls"] for costs in charged], [costs["instructions"] for costs in charged])
        self.assertEqual(len(charged), 1)

    def test_folding_and_merging_keep_them_exact(self):
        self.sim("run", program(), "-o", "whole", *OPTIONS)
        self.profile_in_each_engine(program(), "--max-stacks", "40", *OPTIONS)
        self.assertGreater(self.report()["folded"]["syscalls"], 0)
        self.assertEqual(inclusive(self.report()), inclusive(self.report("whole")))
        self.sim("merge", "sim.profile", "whole/sim.profile", "-o", "both")
        self.assert_expected(self.report("both"), times=2)

    def test_the_exports_hold_them(self):
        self.sim("run", program(), "--profile")
        totals = self.report()["totals"]
        header = dict(line.split(": ", 1) for line in self.sim("report", "--format", "callgrind").stdout.splitlines()
                      if line.startswith(("events:", "summary:")))
        summary = dict(zip(header["events"].split(), map(int, header["summary"].split())))
        self.assertEqual(kernel_events(summary), kernel_events(totals))
        for event in EVENTS:
            stacks = self.sim("report", "--format", "folded", "--sort", event).stdout.splitlines()
            self.assertEqual(sum(int(line.split()[-1]) for line in stacks), totals[event])

    def test_only_what_is_counted_is_charged(self):
        self.sim("run", program(), "--only", "awaits_answer", *OPTIONS)
        self.assertEqual(kernel_events(self.report()["totals"]), EXPECTED["awaits_answer"])

    def test_they_move_the_clock_and_are_system_time(self):
        result = self.sim("run", program(), "--set", "core.mhz=1000", "--set", "kernel.entry=1000000", "--", "times")
        self.assertEqual(result.stdout, "12 11 0\n")  # Ten calls, and those that ask.

    def test_a_write_for_each_record_fails_the_gate(self):
        for way in ("buffered", "raw"):
            self.sim("run", program(), "-o", way, "--", way, stdout=subprocess.DEVNULL)
        for limit in ("cycles=100%", "syscalls=100%", "kernel_cycles=100%", "main:syscalls=100"):
            self.sim("diff", "buffered", "raw", "--limit", limit, status=1)
        self.sim("diff", "buffered", "raw", "--limit", "context_switches=0")

    def test_a_core_file_with_no_kernel_section_gets_the_documented_estimates(self):
        (self.directory / "own.ini").write_text("[core]\nfamily = arm\nfeatures = v8 aarch64 neon vfpv4\n")
        self.sim("run", program(), "--profile", "--core", "own.ini")
        self.assertEqual(inclusive(self.report())["looks_up"], (10, 0, 10 * (400 + 4000)))
