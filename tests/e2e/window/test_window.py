"""--start-at, --start-after and --stop-after, /proc/sim, and processes by name, with counts known by construction."""

import json
import re
import shutil
from pathlib import Path

from scripts.simtools.common import run_tool
from tests.e2e.common.firmware_case import FirmwareCase
from tests.e2e.common.profile_file import read_sections, write_sections
from tests.e2e.common.sim_case import SimCase, guest

SOURCES = Path(__file__).parent
ABIS = ("armhf", "arm64", "powerpc", "ppc64", "ppc64el")
LEVELS = ("fast", "standard", "detailed")
BOTH_ENGINES = ("interp", "jit")


def phases(target_name="arm64"):
    return guest(target_name, SOURCES / "phases.c", "-g", "-pthread")


class PhasesCase(SimCase):
    def count(self, steps, *options, target_name="arm64", status=0):
        """Gives the run. Its profile is the same in both engines, and has costs that add up."""
        words = steps.split() if isinstance(steps, str) else steps
        result = self.profile_in_each_engine(phases(target_name), *options, "--", *words, engines=BOTH_ENGINES,
                                             status=status)
        self.latest = self.report()
        self.assertEqual(sum(f["self"]["cycles"] for f in self.latest["functions"]), self.latest["totals"]["cycles"])
        return result

    def leaves(self, steps, *options, **more):
        self.count(steps, *options, **more)
        return self.function("leaf")["calls"]

    def totals(self, steps, *options):
        self.count(steps, *options)
        return self.latest["totals"]

    def function(self, name):
        return next((f for f in self.latest["functions"] if f["name"] == name), {"calls": 0})


class StartAtTest(PhasesCase):
    def test_it_counts_from_the_first_entry_and_keeps_the_open_calls(self):
        for name, level in zip(ABIS, LEVELS * 2):
            with self.subTest(name):
                self.assertEqual(self.leaves("1000 steady 20 steady", "--start-at", "steady", "--timing", level,
                                             target_name=name), 34)
                self.assertEqual(self.function("steady")["calls"], 2)
                self.assertEqual(self.function("main")["calls"], 0)
                self.assertGreater(self.function("main")["inclusive"]["cycles"],
                                   self.function("steady")["inclusive"]["cycles"])

    def test_it_counts_just_what_stop_at_leaves_out(self):
        whole = self.totals("500 steady 9")
        before = self.totals("500 steady 9", "--stop-at", "steady")
        after = self.totals("500 steady 9", "--start-at", "stead?")
        self.assertEqual({event: before[event] + after[event] for event in whole}, whole)

    def test_an_inlined_copy_opens_the_window(self):
        for name in ("armhf", "ppc64el"):
            self.assertEqual(self.leaves("inlined", "--start-at", "inlined_step", target_name=name), 5)

    def test_it_counts_threads_that_were_waiting(self):
        for level in ("standard", "detailed"):
            self.assertEqual(self.leaves("thread steady join", "--start-at", "steady", "--timing", level), 18)
            self.assertEqual(self.leaves("thread steady join", "--start-at", "steady", "--timing", level, "--only",
                                         "start_worker"), 11)

    def test_a_cpp_function_of_a_later_program_and_a_function_of_a_library(self):
        run_tool(["aarch64-linux-gnu-g++", "-O2", SOURCES / "index.cpp", "-o", self.directory / "index"])
        root = ("--sysroot", "/usr/aarch64-linux-gnu")
        self.assertEqual(self.leaves("9 exec index", "--start-at", "store::Index::add", *root), 0)
        self.assertEqual(self.function("store::Index::add(int)")["calls"], 3)
        self.assertEqual(self.function("store::Index::clear()")["calls"], 0)
        self.count("9 exec index", "--start-at", "puts", *root)
        self.assertEqual(self.function("store::Index::add(int)")["calls"], 0)
        self.assertEqual(sum(f["calls"] for f in self.latest["functions"] if f["name"] in ("puts", "_IO_puts")), 1)

    def test_a_window_that_never_opens_is_an_error_and_counts_nothing(self):
        cases = [
            (("--start-at", "stedy"), "did you mean steady?"),
            (("--start-at", "steady"), "'steady' of --start-at did not run"),
            (("--start-at", "memcpy"), "an ifunc"),
            (("--start-after", "1min"), "lasted only 10 s; give less than --start-after 1 min"),
            (("--start-at", "leaf", "--start-after", "1min"), "lasted only 10 s after --start-at"),
        ]
        for options, phrase in cases:
            with self.subTest(options):
                self.assertIn(phrase, self.count("1 sleep", *options, status=125).stderr)
                self.assertEqual((self.latest["ending"]["reason"], self.latest["totals"]["cycles"]), ("no-window", 0))

    def test_a_misspelt_name_shows_while_a_server_runs(self):
        result = self.sim("run", phases(), "--start-at", "stedy", "--max-instructions", "1e5", "--", "sleep", "serve",
                          status=124)
        self.assertRegex(result.stderr, r"\Asim: still waiting.*did you mean steady")


class TimeTest(PhasesCase):
    def test_windows_that_follow_each_other_add_up_to_the_whole_run(self):
        steps = "20000 touch 20000"
        for level in LEVELS:
            with self.subTest(level):
                whole = self.totals(steps, "--timing", level)
                third = whole["cycles"] // 3
                parts = [self.totals(steps, "--timing", level, *options.split()) for options in (
                    f"--stop-after {third}cycles", f"--start-after {third}cycles --stop-after {third}cycles",
                    f"--start-after {2 * third}cycles")]
                self.assertEqual({event: sum(part[event] for part in parts) for event in whole}, whole)
                # An edge comes after at most one block, which may have a page fault.
                self.assertAlmostEqual(parts[1]["cycles"], third, delta=20 if level == "fast" else 5000)

    def test_a_sleep_does_not_jump_over_an_edge(self):
        self.assertEqual(self.leaves("1 sleep 2 sleep 4 sleep 8", "--start-after", "5s", "--stop-after", "20s"), 6)
        self.assertEqual(self.latest["ending"]["reason"], "stop-after")
        self.assertEqual(self.leaves("sleep steady 1 sleep 2 sleep 4", "--start-at", "steady", "--start-after", "9s",
                                     "--stop-after", "2s"), 2)
        self.assertIn("sleep through", self.count("sleep", "--start-after", "1s", "--stop-after", "1s",
                                                  status=125).stderr)

    def test_exec_stops_while_the_program_waits_for_a_signal(self):
        self.sim("exec", "--start-at", "steady", "--stop-after", "50ms", phases(), "9", "steady", "pause")
        self.assertEqual((self.calls("leaf"), self.report()["ending"]["reason"]), (7, "stop-after"))

    def test_the_end_of_the_window_does_not_hide_a_failure(self):
        self.count("abandon serve", "--stop-after", "1s", status=3)
        self.assertEqual(self.latest["ending"], {"reason": "exit", "status": 3})

    def test_bad_times(self):
        self.assert_refused(["run", phases(), "--start-after", "soon"], 125, "--start-after", "such as 2s")
        self.assert_refused(["run", phases(), "--stop-after", "0"], 125, "above 0")
        self.assertEqual(self.leaves("3", "--start-after", "0"), 3)

    def test_the_gate_passes_only_whole_windows(self):
        def run(directory, *steps, length="1s", status=0):
            return self.sim("run", phases(), "-q", "-o", directory, "--start-at", "steady", "--stop-after", length,
                            "--", *steps, status=status)

        def gate(old, new, status):
            result = self.sim("diff", old, new, "--limit", "cycles=1%", status=status)
            return result.stdout + result.stderr

        run("whole", "fail", "steady", "serve")
        run("again", "fail", "fail", "5000", "steady", "serve", length="1000 MS")
        run("half", "steady", "serve", length="0.5s")
        self.assertIn("into its window of 1 s", run("short", "steady").stderr)
        run("never", "1", status=125)
        self.assertIn("fewer calls", gate("whole", "again", 0))
        self.assertIn("--stop-after", gate("whole", "half", 2))
        self.assertIn("before its window was over", gate("whole", "short", 1))
        self.assertIn("before its window was over", gate("short", "short", 1))
        self.assertIn("counted nothing", gate("whole", "never", 1))

    def test_the_gate_sees_that_a_busy_program_has_done_less_in_its_time(self):
        for work in ("100", "150"):
            self.sim("run", phases(), "-o", work, "--start-at", "steady", "--stop-after", "1ms", "--", "steady", "busy",
                     work)
        self.assertIn("% fewer calls", self.sim("diff", "100", "150", "--limit", "cycles=5%", status=2).stderr)
        self.sim("diff", "100", "150", "--limit", "cycles=90%")
        self.sim("diff", "150", "100", "--limit", "cycles=5%")

    def test_a_sweep_counts_the_window_of_each_point(self):
        self.sim("sweep", phases(), "--set", "latency.mul=2,4", "--start-at", "steady", "--stop-after", "1s", "--",
                 "100", "steady", "sleep")
        self.assertEqual([self.calls("leaf", path) for path in self.directory.glob("sim-sweep/*/sim.profile")], [7, 7])


class FirmwareTest(FirmwareCase):
    def setUp(self):
        super().setUp()
        self.image = self.directory / "ticks.elf"
        run_tool(["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-O2", "-nostdlib", SOURCES / "ticks.c", "-o", self.image,
                  "-Wl,--section-start=.vectors=0,-Ttext=0x100,-emain"])

    def test_interrupts_and_sleep_are_those_of_the_window(self):
        for level in LEVELS:
            for start in ("--start-after 1ms", "--start-at SysTick_Handler --start-after 5000cycles"):
                with self.subTest(level=level, start=start):
                    self.run_everywhere(self.image, "--timing", level, "--set", "core.mhz=100", *start.split(),
                                        "--stop-after", "2ms", "--expect", "!")
                    report = self.report()
                    self.assertEqual(report["ending"]["reason"], "stop-after")
                    self.assertEqual(report["idle_cycles"] + report["totals"]["cycles"], 200000)
                    self.assertEqual([row["calls"] for row in report["interrupts"]], [20])
                    self.assertNotIn("set_up", [f["name"] for f in report["functions"]])

    def test_the_interrupt_that_opens_the_window_is_counted(self):
        self.run_everywhere(self.image, "--start-at", "SysTick_Handler", "--stop-after", "25000cycles")
        self.assertEqual((self.calls("SysTick_Handler"), self.report()["interrupts"][0]["calls"]), (3, 3))

    def test_what_cannot_work(self):
        self.assert_refused(["run", self.image, "--start-at", "serv"], 125, "did you mean serve?")
        self.assert_refused(["run", self.image, "--run-for", "1s", "--stop-after", "1s"], 125, "only one")
        self.sim("run", self.image, "--stop-after", "1ms", "--expect", "never", status=1)
        self.assertIn("never opened", self.sim("run", self.image, "--start-after", "2ms", "--run-for", "1ms",
                                               status=125).stderr)


class ScriptTest(PhasesCase):
    def test_start_and_stop_reach_every_process_and_thread(self):
        for name in ABIS:
            with self.subTest(name):
                self.assertEqual(self.leaves("1000 thread =start child200 join =stop child400 800 =start 3",
                                             "--instr-atstart=no", target_name=name), 214)

    def test_the_kernel_counts_for_a_waiting_thread_only_while_counting_is_on(self):
        self.count("thread =zero =stop join")
        self.assertEqual(self.latest["threads"][1]["totals"]["cycles"], 0)

    def test_dumps_have_labels_and_commands_are_taken_as_typed(self):
        result = self.count(["1", "=\ufeff ZERO \r\n", "2", "=\r\n\tDump  first  Part\r\n", "4", "=dump\nStop", "8",
                             "=start", "16"])
        self.assertIn("sim.profile.1 (first  Part)", result.stderr)
        self.assertEqual([self.calls("leaf", f"sim.profile{part}") for part in (".1", ".2", "")], [2, 4, 16])
        self.assertEqual(self.report("sim.profile.1")["ending"], {"reason": "dump", "label": "first  Part"})
        self.assertIn("first  Part", self.sim("report", "sim.profile.1").stdout.splitlines()[0])

    def test_an_unknown_word_fails_the_write_and_changes_nothing(self):
        result = self.count(["1", "=zero\nstrat\x1b", "=stop now", "2"])
        self.assertEqual((result.stdout, self.function("leaf")["calls"]), ("invalid\ninvalid\n", 3))
        self.assertIn(r"/proc/sim: 'strat\x1b' is not a command; write start,", result.stderr)

    def test_without_a_profile_commands_do_nothing(self):
        for command in ("run", "exec"):
            result = self.sim(command, phases(), "=start", "=dump all", "=zero", "=stop")
            self.assertEqual((result.stdout, result.stderr, list(self.directory.iterdir())), ("", "", []))


class NamesTest(PhasesCase):
    def leaves_of(self, *options):
        report = json.loads(self.sim("report", "--format=json", *options).stdout)
        return sum(f["calls"] for f in report["functions"] if f["name"] == "leaf")

    def test_a_process_has_the_name_that_it_was_started_by(self):
        (self.directory / "a-server-with-a-long-name").symlink_to(phases())
        shutil.copy(phases(), self.directory / "env")
        for script, interpreter in (("direct.sh", "a-server-with-a-long-name"), ("indirect.sh", "env")):
            (self.directory / script).write_text(f"#!./{interpreter}\n")
            (self.directory / script).chmod(0o755)
        cases = [
            ("a-server-with-a-long-name", "a-server-with-a-long-name"),
            ("direct.sh", "direct.sh"),
            ("direct.sh exec a-server-with-a-long-name", "a-server-with-a-long-name"),
            ("indirect.sh exec a-server-with-a-long-name", "indirect.sh"),
        ]
        for steps, name in cases:
            with self.subTest(steps):
                self.count(f"exec {steps} child1")
                self.assertEqual([(row["name"], row["program"]) for row in self.latest["processes"]],
                                 [(name, "phases")] * 2)

    def test_processes_and_threads_by_name_title_and_number(self):
        (self.directory / "server").symlink_to(phases())
        self.count(["exec", "server", "1000", "child200server: worker /tmp/x 80 -v", "child30server: worker", "child4",
                    "thread", "join"])
        for options, expected in (("--process=server", 1245), ("--process=phases", 1245), ("--process=1002", 30),
                                  ("--process=server: worker", 230), ("--process=*work*", 230),
                                  ("--process=./server", 1245), ("--process=Server", 1245),
                                  ("--thread=server", 1234), ("--thread=a-thread-with-a-long-name", 11)):
            with self.subTest(options):
                self.assertEqual(self.leaves_of(options), expected)
        self.assert_refused(["report", "--process", "client"], 2, "the names are 'server', 'server: worker',")
        self.assert_refused(["report", "--thread", "client"], 2, "'server', 'a-thread-with-a'")

        sections = read_sections(self.directory / "sim.profile")
        del sections[b"pnam"]
        write_sections(self.directory / "sim.profile", sections)
        self.assertEqual(self.leaves_of("--process=phases"), 1245)

    def test_top_bounds_the_tables(self):
        self.count("child1 child90000 child1 child80000 child1", "--only", "calls_leaf")
        for unit, plural in (("process", "processes"), ("thread", "threads")):
            text = self.sim("report", "--by", unit, "--top", "2").stdout
            self.assertEqual(re.findall(rf"Flat profile of {unit} (\d+)", text), ["1002", "1004"])
            self.assertRegex(text, rf"and 3 more {plural}, with [\d.]+% of the cycles; --top 0 shows all")
