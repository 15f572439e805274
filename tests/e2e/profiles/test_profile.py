"""Profiles of real binaries, as our own reports and each target's gprof show them."""

import json
import re
import resource
import shutil
import signal
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from scripts.simtools.common import run_tool, simulator
from scripts.simtools.targets import TARGETS
from tests.e2e.common import profile_file
from tests.e2e.common.sim_case import coverage_diverted_to

SOURCE = Path(__file__).parent / "profile/calls.c"

ARCS = {
    ("main", "middle"): 7, ("middle", "leaf"): 700, ("main", "forward"): 30, ("forward", "leaf"): 30,
    ("main", "descend"): 1, ("descend", "descend"): 50,
    ("main", "light"): 1, ("main", "heavy"): 1, ("light", "spin"): 1, ("heavy", "spin"): 1,
}
# gprof's flat profile leaves out a function's calls to itself.
GPROF_CALLS = {"main": 1, "middle": 7, "leaf": 730, "forward": 30, "descend": 1, "light": 1, "heavy": 1, "spin": 2}


def sim(*arguments, **options):
    return subprocess.run([simulator(), *arguments], capture_output=True, text=True, timeout=120, **options)


def report(path):
    return json.loads(run_tool([simulator(), "report", path, "--format", "json"]))


def by_name(profile):
    return {function["name"]: function for function in profile["functions"]}


def gprof_flat(gprof, binary, gmon, *options):
    """The unit, and each function's self cost and calls."""
    text = run_tool([gprof, "-b", "-p", *options, binary, gmon])
    rows = re.findall(r"^ *[\d.]+ +[\d.]+ +(\d+)\.00 +(?:(\d+) +[\d.]+ +[\d.]+ +)?(\S.*)$", text, re.MULTILINE)
    unit = re.search(r"Each sample counts as 1 (\w+)\.", text)[1]
    return unit, {name: (int(cost), int(calls or 0)) for cost, calls, name in rows}


class ProfileTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.runs = []
        for target in TARGETS.values():
            binary = target.compile([SOURCE], cls.scratch / target.name)
            directory = cls.scratch / f"{target.name}.out"
            run_tool([simulator(), "run", binary, "--profile", "-o", directory])
            cls.runs.append((target, binary, directory, report(directory)))

    def test_arcs_are_exact(self):
        for target, _, _, profile in self.runs:
            with self.subTest(target.name):
                ours = {(arc["caller"], arc["callee"]): arc["count"] for arc in profile["arcs"]
                        if arc["caller"] in GPROF_CALLS and arc["callee"] in GPROF_CALLS}
                self.assertEqual(ours, ARCS)

    def test_inclusive_costs_are_measured(self):
        for target, _, _, profile in self.runs:
            with self.subTest(target.name):
                functions = by_name(profile)
                light, heavy = (functions[name]["inclusive"]["cycles"] - functions[name]["self"]["cycles"]
                                for name in ("light", "heavy"))
                self.assertEqual(light + heavy, functions["spin"]["self"]["cycles"])
                self.assertLess(light, 100)
                self.assertEqual(functions["descend"]["inclusive"], functions["descend"]["self"])
                self.assertEqual(functions["_start"]["inclusive"], profile["totals"])

    def test_costs_by_pc_by_function_and_by_stack_agree(self):
        for target, _, directory, profile in self.runs:
            sections = profile_file.read_sections(directory / "sim.profile")
            callees = profile_file.decode_numbers(sections[b"ARCS"])[3::5]
            events = profile_file.event_names(sections)
            for column, event in enumerate(events, start=-len(events)):
                with self.subTest(target.name, event=event):
                    by_pc, by_stack, function = Counter(), Counter(), 0
                    for row in profile_file.read_table(sections, b"PCS "):
                        function += row[0]
                        by_pc[function] += row[column]
                    for row in profile_file.read_table(sections, b"TREE"):
                        by_stack[callees[row[1] - 1]] += row[column]
                    self.assertEqual(by_pc, by_stack)
                    self.assertEqual(by_pc, Counter({f["id"]: f["self"][event] for f in profile["functions"]}))
                    self.assertEqual(by_pc.total(), profile["totals"][event])

    def test_gprof_finds_the_calls_and_the_full_cycles_of_a_hot_loop(self):
        for target, binary, directory, profile in self.runs:
            for options in ([], ["-S", directory / "gmon.syms"]):
                with self.subTest(target.name, options=options):
                    unit, flat = gprof_flat(target.tool("gprof"), binary, directory / "gmon.out", *options)
                    expected = {name: (by_name(profile)[name]["self"]["cycles"], calls)
                                for name, calls in GPROF_CALLS.items()}
                    if target.name == "ppc64" and not options:
                        # On ELFv1 gprof puts a dot before names, and gives static functions to their neighbours.
                        expected = {f".{name}": expected[name] for name in ("middle", "forward", "spin")}
                    self.assertEqual(unit, "cycles")
                    self.assertEqual({name: flat.get(name) for name in expected}, expected)
                    pcs = profile_file.read_table(profile_file.read_sections(directory / "sim.profile"), b"PCS ")
                    self.assertGreater(max(row[profile_file.FIELDS[b"PCS "] + 1] for row in pcs), 5 * 0xffff)

    def test_gprof_with_our_symbols_accounts_for_the_whole_executable(self):
        for target, binary, directory, profile in self.runs:
            with self.subTest(target.name):
                text = run_tool([target.tool("gprof"), "-b", "-p", "-S", directory / "gmon.syms", binary,
                                 directory / "gmon.out"])
                cumulative = int(re.findall(r"^ *[\d.]+ +(\d+)\.00 ", text, re.MULTILINE)[-1])
                self.assertEqual(cumulative, sum(function["self"]["cycles"] for function in profile["functions"]
                                                 if function["object"] == binary.name))

    def test_gprof_shows_the_call_graph(self):
        for target, binary, directory, _ in self.runs:
            with self.subTest(target.name):
                text = run_tool([target.tool("gprof"), "-b", "-q", "-S", directory / "gmon.syms", binary,
                                 directory / "gmon.out"])
                self.assertRegex(text, r"700/730 +middle ")
                self.assertRegex(text, r"1\+50 +descend ")

    def test_gprof_reads_a_run_of_more_than_ten_to_the_twelfth_cycles(self):
        runs = 10**7  # So many that the calls of leaf overflow an arc too.
        for target, binary, directory, profile in self.runs:
            with self.subTest(target.name):
                long, gmon = self.scratch / "long.profile", self.scratch / "long.gmon"
                sections = profile_file.read_sections(directory / "sim.profile")
                profile_file.multiply_counts(sections, runs)
                profile_file.write_sections(long, sections)
                run_tool([simulator(), "report", long, "--format", "gmon", "-o", gmon])

                unit, flat = gprof_flat(target.tool("gprof"), binary, gmon, "-S", directory / "gmon.syms")
                cycles = by_name(profile)["spin"]["self"]["cycles"] * runs
                self.assertGreater(cycles, 10**12)
                self.assertEqual(flat["spin"][0] * {"kcycles": 10**3, "Mcycles": 10**6}[unit], cycles)
                self.assertEqual(flat["leaf"][1], 730 * runs)
                self.assertLess(gmon.stat().st_size, 64 << 20)

    def test_the_text_report_needs_no_gprof(self):
        _, _, directory, profile = self.runs[0]
        text = run_tool([simulator(), "report", directory])
        leaf = by_name(profile)["leaf"]["self"]
        self.assertRegex(text, rf"% +{leaf['cycles']:,} +{leaf['instructions']:,}[ \d]+730  leaf\n")
        self.assertRegex(text, r" 730  leaf\n.* 700 +called by middle\n.* 30 +called by forward \[tail\]\n")
        self.assertRegex(text, r" 50 +calls descend \[recursive\]\n")

    def test_odd_names_stay_text_and_equal_names_stay_apart(self):
        target, binary, _, _ = self.runs[0]
        odd, directory = self.scratch / 'odd "name', self.scratch / "odd.out"
        names = {"spin": b'a "b"\n\x1b[2J\xff', "light": b"_ZN2ns5lightEv", "middle": b"leaf", "heavy": b"h" * 3000}
        renames = [b"--redefine-sym=%s=%s" % (old.encode(), new) for old, new in names.items()]
        run_tool([target.tool("objcopy"), *renames, binary, odd])
        summary = sim("run", odd, "--profile", "-o", directory).stderr
        text = sim("report", directory).stdout

        shown = r'a "b"\x0a\x1b[2J\xff'
        for output in (summary, text):
            self.assertIn(shown, output)
            self.assertNotIn("\x1b", output)
        self.assertEqual(len(set(re.findall(r"leaf at 0x\w+", text))), 2)
        self.assertLessEqual({shown, "ns::light()", "h" * 3000}, by_name(report(directory)).keys())
        _, flat = gprof_flat(target.tool("gprof"), odd, directory / "gmon.out", "-S", directory / "gmon.syms")
        self.assertEqual((flat[shown.replace(" ", "_")][1], flat["ns::light()"][1], flat["h" * 960][1]), (2, 1, 1))

    def test_gprof_reads_a_position_independent_executable(self):
        target = TARGETS["armhf"]
        start = self.scratch / "start.s"
        start.write_text(".globl _start\n.type _start, %function\n_start: bl main\nmov r7, #1\nsvc #0\n")
        flags = ["-O2", "-fPIE", "-static-pie", "-nostdlib", "-Wl,-static,--no-dynamic-linker"]
        binary = target.compile([start, SOURCE], self.scratch / "pie", flags)
        self.assertRegex(run_tool([target.tool("readelf"), "-h", binary]), r"Type: +DYN")
        run_tool([simulator(), "run", binary, "--profile", "-o", self.scratch / "pie.out"])
        _, flat = gprof_flat(target.tool("gprof"), binary, self.scratch / "pie.out/gmon.out")
        self.assertEqual({name: flat[name][1] for name in GPROF_CALLS}, GPROF_CALLS)

    def test_a_bad_profile_gets_one_line(self):
        _, binary, directory, _ = self.runs[0]
        good = (directory / "sim.profile").read_bytes()
        cases = [
            (b"", "is empty"),
            (good[:1000], "is truncated"),
            (good[:1000] + bytes([good[1000] ^ 1]) + good[1001:], "checksum"),
            (good.replace(b"\r\n", b"\n"), "line endings"),
            ((directory / "gmon.out").read_bytes(), "gprof's format"),
            (binary.read_bytes(), "is a program"),
            (b"hello\n", "is not a profile"),
        ]
        bad = self.scratch / "bad.profile"
        for content, words in cases:
            with self.subTest(words):
                bad.write_bytes(content)
                result = sim("report", bad)
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertRegex(result.stderr, rf"\Asim: .*bad.profile .*{words}.*; .*\n\Z")

        profile_file.write_sections(bad, profile_file.read_sections(directory / "sim.profile"), version=2)
        self.assertIn("newer sim", sim("report", bad).stderr)

    def test_a_failed_write_leaves_the_earlier_profile_whole(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        _, binary, directory, _ = self.runs[0]
        copy = shutil.copytree(directory, self.scratch / "full.out")
        result = sim("run", binary, "--engine", "interp", "--profile", "-o", copy, preexec_fn=limit_file_size,
                     env=coverage_diverted_to(self.scratch))
        self.assertEqual(result.returncode, 125)
        self.assertIn("cannot write", result.stderr)
        self.assertEqual({path.name: path.read_bytes() for path in copy.iterdir()},
                         {path.name: path.read_bytes() for path in directory.iterdir()})

    def test_a_report_is_written_through_links_and_streams(self):
        _, _, directory, _ = self.runs[0]
        expected = sim("report", directory).stdout
        link, file = self.scratch / "link", self.scratch / "file"
        file.write_text("old")
        link.symlink_to(file)
        run_tool([simulator(), "report", directory, "-o", link])
        self.assertEqual((link.is_symlink(), file.read_text()), (True, expected))
        self.assertEqual(sim("report", directory, "-o", "/dev/stdout").stdout, expected)
