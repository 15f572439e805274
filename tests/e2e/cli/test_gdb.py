"""--gdb, driven by the real gdb-multiarch."""

import re
import signal
import socket
import subprocess

from scripts.simtools.common import run_tool, simulator
from scripts.simtools.debugger import debug
from scripts.simtools.targets import TARGETS
from tests.e2e.common.firmware_case import bare_image, newlib_image
from tests.e2e.common.sim_case import GUESTS, PATIENCE, SimCase, guest

SOURCE = GUESTS / "debugged.c"
WATCHED = GUESTS / "watched.c"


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


class Watching(SimCase):
    def programs(self):
        yield from ((target, guest(target, WATCHED.name, "-g")) for target in TARGETS)
        yield "cortex-m4", newlib_image("cortex-m4", WATCHED, "-g")

    def test_each_kind_stops_in_the_function_that_made_the_access_and_changes_no_count(self):
        commands = ["break main", "continue", "watch value", "continue", "frame", "delete", "rwatch value", "continue",
                    "frame", "delete", "watch buffer", "continue", "frame", "delete", "continue"]
        for name, binary in self.programs():
            with self.subTest(name):
                said, status = debug(binary, commands, self.directory, ["-o", "debugged", "-q"])
                self.assertEqual(re.findall(r"#0 +(?:0x\w+ in )?(\w+)", said), ["write_first", "read_it", "write_far"])
                self.assertRegex(said, r"(?s)Old value = 0\nNew value = 1\n.*Hardware read watchpoint.*Value = 2\n")
                self.assertEqual(status, 0)
                self.sim("run", binary, "-o", "alone", "-q")
                self.assertEqual(*((self.directory / run / "sim.profile").read_bytes()
                                   for run in ("debugged", "alone")))

                said, _ = debug(binary, ["break main", "continue", "awatch value", *["continue", "frame"] * 3, "kill"],
                                self.directory)
                self.assertEqual(re.findall(r"#0 +(?:0x\w+ in )?(\w+)", said),
                                 ["write_first", "write_second", "read_it"])

    def test_firmware_stops_just_after_the_access(self):
        for core, prefix, code in (
                ("750", "powerpc-linux-gnu", "li 3,0x1000; li 4,7; stwu 4,4(3); stored: lwz 5,0(3); loaded: nop; b ."),
                ("arm926ej-s", "arm-none-eabi",
                 "mov r3,#0x1000; mov r4,#7; stmia r3!,{r2,r4}; stored: ldr r5,[r3,#-4]; loaded: nop; b .")):
            with self.subTest(core):
                image = bare_image(f".global _start\n_start: {code}", prefix=prefix)
                said, _ = debug(image, ["awatch *(int *)0x1004", *["continue", "info symbol $pc"] * 2, "print/x $r3",
                                        "signal SIGUSR1"], self.directory, ["--board", "generic", "--core", core])
                self.assertRegex(said, r"(?s)New value = 7\n.*\nstored in section.*Value = 7\n.*\nloaded in section")
                self.assertIn("= 0x1004" if core == "750" else "= 0x1008", said)
                self.assertIn("Firmware has no signals", said)

    def test_firmware_that_ends_in_a_loop_has_exited_normally(self):
        said, status = debug(bare_image(".global _start\n_start: nop; b ."), ["continue"], self.directory,
                             ["--board", "generic", "--core", "arm926ej-s"])
        self.assertIn("exited normally", said)
        self.assertEqual(status, 0)

    def test_a_system_calls_write_stops_just_after_the_call(self):
        said, _ = debug(guest("arm64", WATCHED.name, "-g"), ["watch buffer[0]", "continue", "x/i $pc - 4", "kill"],
                        self.directory)
        self.assertRegex(said, r"(?s)New value = 107 'k'.*\tsvc")

    def test_signals_are_sent(self):
        start = ["break write_second", "continue"]
        for target in ("armhf", "arm64", "powerpc", "ppc64el"):
            binary = guest(target, WATCHED.name, "-g")
            for commands, expected in ((["delete", "signal SIGUSR1"], signal.SIGUSR1),
                                       (["delete", "signal SIG40"], 40),
                                       (["signal SIGWINCH"], 0), (["signal SIGTERM"], 128 + signal.SIGTERM),
                                       (["set var $pc = write_first", "signal SIGUSR1"], signal.SIGUSR1 - 1)):
                with self.subTest(target=target, commands=commands):
                    said, status = debug(binary, start + commands, self.directory)
                    self.assertRegex(said, "exited|terminated with signal SIGTERM")
                    self.assertEqual(status, expected % 256)

    def test_a_step_with_a_signal_enters_its_handler(self):
        said, _ = debug(guest("arm64", WATCHED.name, "-g"), ["tbreak read_it", "continue", "queue-signal SIGUSR1",
                                                             "stepi", "info symbol $pc", "kill"], self.directory)
        self.assertIn("\non_signal in section", said)
