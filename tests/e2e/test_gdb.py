"""--gdb, driven by the real gdb-multiarch."""

import signal
import socket
import subprocess
from pathlib import Path

from scripts.simtools.common import run_tool, simulator
from scripts.simtools.debugger import debug
from scripts.simtools.targets import TARGETS
from sim_case import PATIENCE, SimCase, guest

SOURCE = Path(__file__).parent / "machine/debugged.c"


def program(target):
    return guest(target, SOURCE.name, "-O0", "-g")


class Debugging(SimCase):
    def test_looking_changes_no_count(self):
        for target in TARGETS:
            with self.subTest(target):
                said, status = debug(program(target), [
                    "break add", "continue", "backtrace", "stepi 5", "next", "print total", "finish", "continue",
                    "info threads", "thread 1", "backtrace", "delete", "watch total", "continue", "delete", "continue",
                ], self.directory, ["-o", "debugged", "-q"])
                self.assertRegex(said, r"#0 +add \(amount=20, scale=0.5\).*\n#1 .* in main \(argc=1")
                self.assertIn("Value returned is $2 = 10", said)
                self.assertRegex(said, r"Thread 2 hit Breakpoint 1, add \(amount=2,")
                self.assertRegex(said, r"(?s)Switching to thread 1 .* in main \(")
                self.assertRegex(said, r"Old value = 20\nNew value = 22")
                self.assertIn("exited with code 024", said)
                self.assertEqual(status, 20)

                self.sim("run", program(target), "-o", "alone", "-q", status=20)
                self.assertEqual(*((self.directory / name / "sim.profile").read_bytes()
                                   for name in ("debugged", "alone")))

    def test_registers_and_memory_can_be_changed(self):
        for target in TARGETS:
            with self.subTest(target):
                said, status = debug(program(target), [
                    "tbreak main", "continue", "print add(6, 2.5)", "set var total = 7", "continue"], self.directory)
                self.assertIn("$1 = 15", said)
                self.assertEqual(status, 27)

    def test_a_crash_stops_for_a_look(self):
        said, status = debug(program("armhf"), ["continue", "backtrace", "continue"], self.directory, arguments=["x"])
        self.assertRegex(said, r"(?s)received signal SIGABRT.* in main .*terminated with signal SIGABRT")
        self.assertEqual(status, 128 + signal.SIGABRT)

    def test_a_dynamic_program_and_the_monitor_commands(self):
        binary = self.directory / "dynamic"
        run_tool([TARGETS["arm64"].tool("gcc"), "-g", SOURCE, "-o", binary])
        said, status = debug(binary, ["monitor stop-at 1234", "continue", "monitor clock", "break pthread_create",
                                      "continue", "backtrace", "monitor calls", "detach"], self.directory,
                             setup=["set sysroot /usr/aarch64-linux-gnu",
                                    "set solib-search-path /usr/aarch64-linux-gnu/lib"])
        self.assertIn(" cycles, 1234 instructions", said)
        self.assertRegex(said, r"(?s)in pthread_create .*#1 +0x0*(\w+) in main .* open calls\n0x\1\n")
        self.assertEqual(status, 20)

    def test_stop_at_takes_a_count_and_nothing_else(self):
        said, _ = debug(program("armhf"), ["monitor stop-at main", "monitor stop-at 2e3", "continue", "monitor clock",
                                           "kill"], self.directory)
        self.assertRegex(said, r"(?s)Give a whole number.* cycles, 2000 instructions")

    def test_ctrl_c_may_arrive_together_with_continue(self):
        (self.directory / "loop.c").write_text("int main(void) { for (volatile unsigned i = 0;; i++) {} }")
        command = [simulator(), "run", guest("armhf", self.directory / "loop.c"), "--gdb", "0", "--timeout", "20"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as sim:
            port = int(sim.stderr.readline().rpartition(":")[2])
            with socket.create_connection(("127.0.0.1", port), PATIENCE) as connection:
                connection.sendall(b"$c#63\x03")
                reply = connection.makefile("rb").read(5)
            sim.terminate()
        self.assertEqual(reply, b"+$T02")  # Stopped by SIGINT.

    def test_killing_writes_the_profile(self):
        _, status = debug(program("powerpc"), ["break add", "continue", "kill"], self.directory, ["--profile", "-q"])
        self.assertEqual(status, 128 + signal.SIGKILL)
        self.assertEqual(self.report()["ending"], {"reason": "interrupted"})

    def test_a_port_that_is_taken(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            self.assert_refused(["run", "--gdb", str(server.getsockname()[1]), program("armhf")], 125, "choose another")
        self.assert_refused(["run", "--gdb", "70000", program("armhf")], 125, "not a port")
