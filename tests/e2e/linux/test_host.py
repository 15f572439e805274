"""What a program inherits from whoever starts sim, and what that one sees of it: streams, descriptors and signals."""

import os
import pty
import resource
import select
import signal
import subprocess
import tty
from pathlib import Path

from scripts.simtools.common import simulator
from tests.e2e.common.sim_case import PATIENCE, SimCase, guest

MODES = ("run", "exec")
ENDING_SIGNALS = (signal.SIGQUIT, signal.SIGXCPU, signal.SIGALRM, signal.SIGVTALRM, signal.SIGPROF, signal.SIGIO,
                  signal.SIGPWR, signal.SIGABRT, signal.SIGRTMIN + 1)


def program(target="arm64"):
    return guest(target, Path(__file__).parent / "kernel/host.c")


class HostCase(SimCase):
    def start(self, *words, **options):
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = self.enterContext(subprocess.Popen([simulator(), *words], cwd=self.directory, bufsize=0, **options))
        self.addCleanup(process.kill)
        return process

    def receive(self, fd, expected):
        received = b""
        while len(received) < len(expected) and select.select([fd], [], [], PATIENCE)[0]:
            received += os.read(fd, 4096) or b"(the end)"
        self.assertEqual(received, expected)

    def terminal(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        tty.setraw(theirs)
        return ours, theirs


class Streams(HostCase):
    def test_input_that_is_a_file_has_its_size_and_can_be_sought_in(self):
        (self.directory / "input").write_text("abcdefg")
        for words in (["run"], ["run", "--profile"], ["exec"]):
            with self.subTest(words), open(self.directory / "input") as source:
                self.assertEqual(self.sim(*words, program(), "measure", stdin=source).stdout, "7 f\n")

    def test_a_driver_gets_the_answer_to_each_line(self):
        process = self.start("run", "--profile", program(), "answer")
        for line in (b"one\n", b"two\n", b"three\n"):
            process.stdin.write(line)
            self.receive(process.stdout.fileno(), b"got " + line)
        self.assertIn(b"the timing of a pipe", process.communicate(timeout=PATIENCE)[1])

    def test_a_driver_that_never_falls_silent_gets_its_answer_too(self):
        process = self.start("run", program(), "answer")
        for _ in range(100):  # They cannot fill a buffer.
            process.stdin.write(b"x\n")
            if select.select([process.stdout], [], [], 0.3)[0]:
                break
        else:
            self.fail("no answer")

    def test_a_prompt_reaches_the_terminal_before_the_program_reads(self):
        for options in ([], ["--profile"]):
            ours, theirs = self.terminal()
            self.start("run", *options, program(), "ask", stdin=theirs, stdout=theirs)
            self.receive(ours, b"name? ")
            os.write(ours, b"Ada\n")
            self.receive(ours, b"got Ada\n")

    def test_what_was_printed_reaches_the_terminal_once_however_the_program_ends(self):
        ours, theirs = self.terminal()
        endings = {"crash": 128 + signal.SIGSEGV, "abort": 128 + signal.SIGABRT, "leave": 3, "hang": 124, "return": 0}
        for target, options in (("arm64", []), ("arm64", ["--profile"]), ("powerpc", ["--profile"])):
            for action, status in endings.items():
                with self.subTest(target=target, options=options, action=action):
                    self.sim("run", *options, "--max-instructions=1e6", program(target), action, stdout=theirs,
                             status=status)
                    os.write(theirs, b".")
                    self.receive(ours, b"so far\n.")

    def test_a_crash_has_the_same_profile_on_a_terminal_as_on_a_pipe(self):
        for name, output in (("terminal", self.terminal()[1]), ("pipe", subprocess.PIPE)):
            self.sim("run", "-o", name, program(), "crash", stdout=output, status=128 + signal.SIGSEGV)
        self.assertEqual(self.report("terminal"), self.report("pipe"))


class Descriptors(HostCase):
    def pipe_with(self, text):
        reader, writer = os.pipe()
        os.write(writer, text)
        os.close(writer)
        self.addCleanup(os.close, reader)
        return reader

    def test_every_descriptor_is_inherited_under_its_number_and_its_name(self):
        for mode in MODES:
            with self.subTest(mode):
                first, second = self.pipe_with(b"one "), self.pipe_with(b"two")
                result = self.sim(mode, program(), "inherited", str(first), f"/dev/fd/{second}",
                                  pass_fds=(first, second))
                self.assertEqual(result.stdout, "one two")

    def test_exec_has_the_users_limit_and_run_a_fixed_one(self):
        def lower_limit():
            resource.setrlimit(resource.RLIMIT_NOFILE, (100, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))

        for mode, expected in (("exec", "100 99\n"), ("run", "1024 1023\n")):
            self.assertEqual(self.sim(mode, program(), "descriptors", preexec_fn=lower_limit).stdout, expected)

    def test_exec_leaves_room_below_the_hard_limit_for_sims_own_descriptors(self):
        result = self.sim("exec", program(), "descriptors",
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (500, 500)))
        limit, last = map(int, result.stdout.split())
        self.assertEqual(last, limit - 1)
        self.assertLess(limit, 500)

    def test_an_open_that_waits_for_a_fifo_outlasts_its_name(self):
        for mode in MODES:
            self.sim(mode, program(), "fifo")


class Signals(HostCase):
    def test_exec_dies_of_the_programs_signal_after_writing_the_profile_and_dumps_no_core(self):
        def allow_cores():
            hard = resource.getrlimit(resource.RLIMIT_CORE)[1]
            resource.setrlimit(resource.RLIMIT_CORE, (hard, hard))

        for action, number in (("crash", signal.SIGSEGV), ("abort", signal.SIGABRT)):
            process = self.start("exec", "-o", action, program(), action, preexec_fn=allow_cores)
            ending = os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            self.assertEqual((ending.si_code, ending.si_status), (os.CLD_KILLED, number))
            self.assertEqual(self.report(action)["ending"], {"reason": "signal", "signal": number})

    def test_the_profile_is_written_on_any_signal_that_asks_for_an_end(self):
        for mode in MODES:
            for number in ENDING_SIGNALS:
                with self.subTest(mode=mode, signal=number):
                    process = self.start(mode, "-o", f"{mode}{number:d}", program(), "spin")
                    self.receive(process.stdout.fileno(), b"ready\n")
                    process.send_signal(number)
                    self.assertEqual(process.wait(PATIENCE), 128 + number if mode == "run" else -number)
                    self.assertEqual(self.report(f"{mode}{number:d}")["ending"]["reason"], "interrupted")

    def test_exec_lets_the_program_handle_such_a_signal(self):
        process = self.start("exec", program(), "spin", str(signal.SIGXCPU.value))
        self.receive(process.stdout.fileno(), b"ready\n")
        process.send_signal(signal.SIGXCPU)
        self.assertEqual(process.wait(PATIENCE), signal.SIGXCPU)

    def test_exec_passes_on_what_is_ignored_and_blocked_and_run_does_not(self):
        ignored, blocked = (signal.SIGHUP, signal.SIGPIPE, signal.SIGCHLD), (signal.SIGSEGV, signal.SIGALRM)

        def prepare():
            for number in ignored:
                signal.signal(number, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)

        expected = [f"ignored {number:d}" for number in ignored] + [f"blocked {number:d}" for number in blocked]
        self.assertCountEqual(self.sim("exec", program(), "signals", preexec_fn=prepare).stdout.splitlines(), expected)
        self.assertEqual(self.sim("run", program(), "signals", preexec_fn=prepare).stdout, "")

    def test_blocked_signals_hinder_neither_the_time_limit_nor_the_report_of_a_crash(self):
        def block_all():
            signal.pthread_sigmask(signal.SIG_SETMASK, signal.valid_signals())

        self.sim("run", "--timeout", "0.1", program(), "hang", status=124, preexec_fn=block_all)
        result = self.sim("run", program(), "crash", status=128 + signal.SIGSEGV, preexec_fn=block_all)
        self.assertIn("bad address 0x8", result.stderr)


class Counters(HostCase):
    def test_the_counter_register_agrees_with_the_clock(self):
        rounding = 1e-5
        for mode in MODES:
            for target in ("armhf", "arm64", "powerpc", "ppc64el"):
                with self.subTest(mode=mode, target=target):
                    output = self.sim(mode, "--set", "core.mhz=100", program(target), "counter").stdout
                    least, counted, most = map(float, output.split())
                    self.assertTrue(least - rounding <= counted <= most + rounding, output)
