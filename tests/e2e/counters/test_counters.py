"""A guest counts its own events, through perf_event_open and the counter registers."""

import json
from pathlib import Path

from tests.e2e.common.sim_case import SimCase, guest

SOURCE = Path(__file__).parent / "main.c"
IN_PROFILE = ("cycles", "kernel_cycles", "instructions", "mispredicts", "l1d_misses", "l1i_misses", "l2_misses",
              "page_faults", "context_switches")


class Counters(SimCase):
    def counts_of_child(self, *words):
        lines = self.sim(*words, guest("arm64", SOURCE), "child").stdout.splitlines()
        return {name: int(count) for name, count in map(str.split, lines)}

    def test_events_behave_as_the_manual_says_on_each_abi(self):
        for target in ("armhf", "arm64", "powerpc", "ppc64", "ppc64el"):
            with self.subTest(target=target):
                self.assertNotIn("sim: warning", self.sim("run", guest(target, SOURCE)).stderr)
                self.sim("exec", guest(target, SOURCE))

    def test_registers_agree_with_events_in_each_engine(self):
        for target in ("armhf", "arm64", "ppc64", "ppc64el"):
            with self.subTest(target=target):
                self.profile_in_each_engine(guest(target, SOURCE), "registers", engines=("interp", "jit"))
                self.sim("exec", guest(target, SOURCE), "registers")

    def test_counts_are_the_profiles(self):
        for timing in ("standard", "detailed"):
            with self.subTest(timing=timing):
                counts = self.counts_of_child("run", "--timing", timing, "--profile")
                report = json.loads(self.sim("report", "--process", "1001", "--format", "json").stdout)
                self.assertEqual({name: counts[name] for name in IN_PROFILE},
                                 {name: report["totals"][name] for name in IN_PROFILE})
                self.assertNotIn(0, counts.values())

    def test_counts_depend_on_neither_the_engine_nor_the_profile(self):
        counts = self.counts_of_child("run", "--engine", "interp")
        self.assertEqual(self.counts_of_child("run", "--engine", "jit"), counts)
        self.assertEqual(self.counts_of_child("run", "--profile", "--only", "printf"), counts)

    def test_fast_timing_refuses_misses_and_names_the_option(self):
        result = self.sim("exec", guest("arm64", SOURCE), "child")
        self.assertEqual([line.split()[0] for line in result.stdout.splitlines()],
                         ["cycles", "kernel_cycles", "instructions", "branches", "accesses", "context_switches"])
        self.assertEqual(result.stderr.count("cache-misses needs --timing standard"), 1)

    def test_what_is_left_out_warns_once(self):
        result = self.sim("run", "--strace", "--set", "l2.size=0", guest("arm64", SOURCE), "left-out")
        for phrase in ("not sampled", "hardware event 0x6", "no instructions", "--set l2.size;", "whole processors"):
            self.assertEqual(result.stderr.count(phrase), 1, phrase)
        self.assertIn("perf_event_open({LLC-load-misses, ...}, 0, -1, -1, 0) = -1 ENOENT", result.stderr)
