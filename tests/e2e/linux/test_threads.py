"""Threads, signals and virtual time, and a profile that stays the same through all of them."""

import contextlib
import functools
import itertools
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from scripts.simtools.common import simulator
from scripts.simtools.targets import TARGETS
from tests.e2e.common.sim_case import PATIENCE, SimCase

GUESTS = Path(__file__).parent / "threads"
SIX_TARGETS = ("armel", "armhf", "arm64", "powerpc", "ppc64", "ppc64el")
ENGINES = ("interp", "jit", "auto")
UNWINDING = ("-fexceptions", "-funwind-tables")

_binaries = tempfile.TemporaryDirectory()


@functools.cache
def build(name, target, *flags):
    output = Path(tempfile.mkdtemp(dir=_binaries.name)) / name
    return TARGETS[target].compile([GUESTS / f"{name}.c"], output, ["-O1", "-w", *UNWINDING, "-lm", *flags])


def named(functions, name):
    return next((function for function in functions if function["name"] == name), {"calls": 0})


class SelfCheckingGuests(SimCase):
    def check(self, name, *, uses_vectors=False):
        for target in (TARGETS[target_name] for target_name in SIX_TARGETS):
            with self.subTest(target.name):
                flags = (*target.vector_flags, "-ffast-math") if uses_vectors else ()
                core = uses_vectors and target.vector_core or target.core
                binary = build(name, target.name, *flags)
                peer = subprocess.run([*target.qemu_command(core), binary], env={"UNDER_QEMU": ""}, text=True,
                                      capture_output=True, timeout=PATIENCE)
                self.assertEqual((peer.returncode, peer.stderr), (0, ""))

                profiles = set()
                for engine in ("interp", "jit"):
                    result = self.sim("run", binary, "--core", core, "--engine", engine, "--profile", "-q")
                    self.assertEqual((result.stdout, result.stderr), (peer.stdout, ""))
                    profiles.add((self.directory / "sim.profile").read_bytes())
                self.assertEqual(len(profiles), 1, "the engines differ")
        self.assertEqual(self.sim("exec", "--core", core, binary).stderr, "")

    def test_threads_and_futexes(self):
        self.check("threads")

    def test_signals_and_timers(self):
        self.check("signals")

    def test_signal_frames(self):
        self.check("frames", uses_vectors=True)


class Scenes(SimCase):
    def play(self, scene, *options, target="armhf", status=0):
        return self.sim("run", build("scenes", target), scene, "--profile", "--quiet", *options, status=status)

    def test_a_deadlock_shows_every_thread_and_leaves_a_profile(self):
        said = self.play("deadlock", status=124).stderr
        self.assertRegex(said, r"(?s)\Asim: deadlock: .*thread 1000 \(scenes\) of process 1000 waits in futex:\n"
                               r".* in deadlock\+.*thread 1001 .* in take_right_first\+")
        self.assertEqual(self.report()["ending"], {"reason": "deadlock"})
        self.assertEqual(self.calls("take_right_first"), 1)

    def test_a_crash_names_its_thread_or_process(self):
        said = self.play("thread-crash", status=128 + signal.SIGSEGV).stderr
        self.assertRegex(said, r"(?s)thread 1001 of the program was killed by SIGSEGV.* in fault\+.* in start_thread\+")
        result = self.play("child-crash")
        self.assertRegex(result.stderr, r"(?s)process 1001 \(scenes\) was killed by SIGSEGV.* in fault\+.* in main\+")
        self.assertEqual(result.stdout, f"{signal.SIGSEGV:d}\n")

    def test_limits_reach_the_guest_as_errors(self):
        self.assertEqual(self.play("limits").stdout,
                         "16384 signals, then EAGAIN\n300 threads, then EAGAIN\nfork gives EAGAIN\n")

    def test_descriptors_in_flight_have_a_limit(self):
        self.assertEqual(self.play("nest").stdout, "4096 sockets, then ETOOMANYREFS\n" * 2)

    def test_an_ignored_timer_goes_on_but_hides_no_deadlock(self):
        result = self.play("ignored-timer", status=124)
        self.assertEqual(result.stdout, f"signal {signal.SIGALRM:d}\n")
        self.assertIn("deadlock", result.stderr)

    def test_children_run_on_and_the_status_is_the_programs(self):
        result = self.play("orphans", status=7)
        self.assertEqual(result.stdout, "late\n")
        self.assertIn("would wait for ever", result.stderr)

    def test_a_stopped_child_waits_and_then_finishes_its_sleep(self):
        self.assertEqual(self.play("stop").stdout, f"stopped by {signal.SIGSTOP:d}, ended 0\ncontinued 1\nstatus 3\n")

    def test_sleeps_overlap_and_move_the_counter_register_but_not_processor_time(self):
        for target in ("armhf", "arm64", "powerpc"):
            with self.subTest(target):
                result = self.play("sleep", "--set", "core.mhz=500", "--env", "MHZ=500", target=target)
                self.assertEqual(result.stdout, "3600 3600 0\n")

    def test_a_handler_is_called_by_what_it_interrupts_and_may_jump_out(self):
        for target in ("armhf", "arm64", "powerpc"):
            with self.subTest(target):
                ticks = int(self.play("handlers", target=target).stdout)
                report = self.report()
                arcs = {(arc["caller"], arc["callee"]): arc["count"] for arc in report["arcs"]}
                self.assertEqual((arcs["busy", "tick"], arcs["fault", "jump_out"]), (50, 10))
                self.assertEqual(named(report["functions"], "tick")["calls"], ticks)
                self.assertEqual(report["guesses"], 0)
                self.assertLess(named(report["functions"], "jump_out")["inclusive"]["instructions"],
                                named(report["functions"], "afterwards")["self"]["instructions"])

    def test_a_binary_built_with_pg_leaves_our_gmon_out(self):
        for target in ("armhf", "powerpc"):
            with self.subTest(target):
                self.sim("run", build("scenes", target, "-pg"), "handlers", "--profile", "--set", "core.mhz=10",
                         "--set", "kernel.entry=0", "--set", "kernel.signal=0")  # Or a tick outlasts its interval.
                self.sim("report", "--format", "gmon", "-o", "ours")
                self.assertEqual((self.directory / "gmon.out").read_bytes(), (self.directory / "ours").read_bytes())
                self.assertEqual(self.calls("write_gmon"), 1)

    def test_the_hosts_signals_reach_a_handler_or_end_the_run(self):
        for mode, number, status in (("run", signal.SIGUSR1, 0), ("exec", signal.SIGTERM, 0),
                                     ("run", signal.SIGTERM, 143), ("exec", signal.SIGINT, -signal.SIGINT)):
            command = [simulator(), mode, "--profile", "-q", build("scenes", "armhf"), "host"]
            with self.subTest(mode, signal=number.name), subprocess.Popen(
                    command, cwd=self.directory, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
                self.addCleanup(process.kill)
                process.stdout.readline()
                process.send_signal(number)
                self.assertEqual(process.wait(PATIENCE), status)
                self.assertEqual(process.stdout.read(), "" if status else "handled\n")
                self.assertEqual("a signal from the host" in self.report()["outside_inputs"], status == 0)


class Repeatability(SimCase):
    def run_race(self, directory, engine, environment, destination):
        """Returns the profile."""
        directory.mkdir(parents=True)
        shutil.copy(build("race", "arm64"), directory)
        with contextlib.ExitStack() as stack:
            output = subprocess.PIPE
            if destination == "file":
                output = stack.enter_context(open(directory.parent / "output", "w"))
            elif destination == "terminal":
                master, output = pty.openpty()
                stack.callback(os.close, master)
                stack.callback(os.close, output)
            subprocess.run([simulator(), "run", "./race", "--engine", engine, "--profile", "-q"], cwd=directory,
                           env=environment, stdin=subprocess.DEVNULL, stdout=output, timeout=PATIENCE, check=True)
        return (directory / "sim.profile").read_bytes()

    def test_fifty_runs_give_one_profile(self):
        settings = itertools.cycle(itertools.product(ENGINES, ("pipe", "file", "terminal")))
        profiles = set()
        with contextlib.ExitStack() as stack:
            for run, (engine, destination) in zip(range(50), settings):
                if run == 40:
                    load = stack.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
                    stack.callback(load.kill)
                environment = {**os.environ, "TZ": f"EST{run % 12}", "PADDING": "x" * 37 * run}
                directory = self.directory / str(run) / ("deeper/" * (run % 4)) / ("w" * (run + 1))
                profiles.add(self.run_race(directory, engine, environment, destination))
        self.assertEqual(len(profiles), 1)

    def split(self, kind):
        return json.loads(self.sim("report", "--format", "json", "--by", kind).stdout)

    def test_each_thread_and_child_has_the_calls_that_it_counted_itself(self):
        for target in SIX_TARGETS:
            with self.subTest(target):
                profiles = set()
                for engine in ENGINES:
                    lines = self.sim("run", build("race", target), "--profile", "--engine", engine).stdout.splitlines()
                    profiles.add((self.directory / "sim.profile").read_bytes())
                self.assertEqual(len(profiles), 1, "the engines differ")

                counted = dict(map(int, line.split()) for line in lines)
                report = self.split("thread")
                threads = {thread["id"]: thread for thread in report["threads"]}
                self.assertEqual({id: named(threads[id]["functions"], "leaf")["calls"] for id in threads}, counted)
                self.assertEqual([thread["process"] for thread in threads.values()], [1000, 1001, 1000, 1000, 1000])
                self.assertEqual(sum(thread["totals"]["cycles"] for thread in threads.values()),
                                 report["totals"]["cycles"])
                self.assertEqual(report["outside_inputs"], [])

                parent, child = self.split("process")["processes"]
                self.assertEqual((child["parent"], child["program"]), (parent["id"], "race"))
                self.assertEqual(named(parent["functions"], "leaf")["calls"], sum(counted.values()) - counted[1001])
                self.assertEqual(named(child["functions"], "main")["calls"], 0)
                self.assertEqual(named(child["functions"], "_start")["inclusive"], child["totals"])

    def test_the_text_report_is_split_too(self):
        lines = self.sim("run", build("race", "arm64"), "--profile").stdout.splitlines()
        self.assertIn("5 threads in 2 processes", self.sim("report").stdout)
        text = self.sim("report", "--by", "Thread").stdout
        for id, calls in map(str.split, lines):
            part = re.search(rf"(?s)Flat profile of thread {id} \(race\) of process .*?(?=Flat profile|\Z)", text)
            self.assertIn(f" {int(calls):,}  leaf\n", part[0])
        self.assert_refused(["report", "--by", "core"], 2, "thread", "process")
        self.assert_refused(["report", "--by", "thread", "--format", "gmon"], 2, "text or json")

    def test_the_seed_picks_the_interleaving(self):
        def order_of_endings(seed):
            return tuple(self.sim("run", build("race", "arm64"), "--seed", str(seed)).stdout.split()[::2])

        self.assertGreater(len({order_of_endings(seed) for seed in range(6)}), 2)
