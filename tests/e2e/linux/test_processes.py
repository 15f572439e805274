"""Child processes, and the files through which they meet each other and the host's programs."""

import fcntl
import functools
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from scripts.simtools.common import simulator
from tests.e2e.common.sim_case import PATIENCE, SimCase, guest_or_native

SOURCE = Path(__file__).parent / "processes/main.c"
ALL_TARGETS = ("armel", "armhf", "arm64", "powerpc", "ppc64", "ppc64el")
UNREPEATABLE = "the next run may differ"

build = functools.partial(guest_or_native, SOURCE)


def host_has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        print("note: this host has no IPv6 loopback address, so only IPv4 is tested")
        return False
    return True


class Conformance(SimCase):
    def check_everywhere(self, group, environment):
        """Returns what each repeatable run wrote to standard error."""
        options = [word for name in environment for word in ("--env", name)]
        commands = [[build("native")], [simulator(), "exec", build("powerpc")], [simulator(), "exec", build("arm64")]]
        commands += [[simulator(), "run", "--profile", "--seed", str(seed), *options, build(target)]
                     for seed, target in enumerate(ALL_TARGETS)]
        messages = []
        for command in commands:
            with self.subTest(command=command):
                result = subprocess.run([*command, group], cwd=tempfile.mkdtemp(dir=self.directory), env=environment,
                                        stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=PATIENCE)
                self.assertEqual(result.returncode, 0, result.stderr)
                if "run" in command:
                    messages.append(result.stderr)
        return messages

    def test_guests_treat_each_other_as_in_a_native_build(self):
        environment = {"SHARED_NAME": f"/{self.directory.name}", **({"HAS_IPV6": "1"} if host_has_ipv6() else {})}
        for message in self.check_everywhere("guests", environment):
            self.assertNotIn(UNREPEATABLE, message)

    def test_terminals_and_host_programs_work_and_are_listed(self):
        for message in self.check_everywhere("host", {}):
            self.assertRegex(message, f"(?s){UNREPEATABLE}.*a terminal's input.*a host program")


class Profiles(SimCase):
    def test_calls_in_children_are_counted(self):
        for target in ALL_TARGETS:
            with self.subTest(target=target):
                self.sim("run", "--profile", "-q", build(target), "count")
                self.assertEqual(self.calls("work_of_child"), 60)

    def test_all_that_guests_do_to_each_other_repeats(self):
        profiles = set()
        for engine in ("interp", "jit"):
            self.directory = Path(tempfile.mkdtemp(dir=self.directory, prefix="deep" * 20))
            self.sim("run", "--profile", "-q", "--engine", engine, "--env", f"SHARED_NAME=/sim-test-{os.getpid()}",
                     build("armhf"), "guests")
            profiles.add((self.directory / "sim.profile").read_bytes())
        self.assertEqual(len(profiles), 1)


class Limits(SimCase):
    def test_a_thousand_processes_live_at_once(self):
        self.assertEqual(self.sim("run", build("armhf"), "crowd", "1000").stdout, "1000\n")

    def test_more_than_the_host_could_give_flat_spaces_live_at_once(self):
        self.assertEqual(self.sim("run", build("arm64"), "crowd", "1100").stdout, "1100\n")

    def test_too_many_get_an_error(self):
        result = self.sim("run", build("arm64"), "crowd", "5000")
        self.assertIn(int(result.stdout), range(2000, 4096))
        self.assertIn("fork gives EAGAIN", result.stderr)


class HostPartners(SimCase):
    def start(self, action, *options, mode="run"):
        command = [simulator(), mode, "--profile", "--timeout", str(PATIENCE), *options, build("ppc64"), action]
        process = subprocess.Popen(command, cwd=self.directory, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE, bufsize=0)
        return self.enterContext(process)

    def finish(self, process, last_input=None):
        output, messages = process.communicate(last_input)
        self.assertEqual(process.returncode, 0, messages)
        return output, messages.decode()

    def test_a_silent_pipe_stalls_no_other_process_and_is_listed(self):
        process = self.start("read")
        self.assertEqual(process.stdout.readline(), b"child\n")
        output, messages = self.finish(process, b"cdefghij")
        self.assertEqual(output, b"read 8\n")
        self.assertIn("the timing of a pipe", messages)

    def test_exec_gives_what_has_arrived(self):
        process = self.start("read", mode="exec")
        self.assertEqual(process.stdout.readline(), b"child\n")
        process.stdin.write(b"ab")
        self.assertEqual(process.stdout.readline(), b"read 2\n")

    def test_a_full_pipe_stalls_no_other_process(self):
        process = self.start("write", mode="exec")
        self.assertEqual(process.stderr.readline(), b"child\n")
        self.assertEqual(len(self.finish(process)[0]), 1 << 20)

    def test_where_output_goes_changes_nothing(self):
        self.finish(self.start("write", "-o", "piped"))
        with open(self.directory / "output", "wb") as output:
            self.sim("run", "--profile", "-q", "-o", "filed", build("ppc64"), "write", stdout=output)
        self.assertEqual(*((self.directory / name / "sim.profile").read_bytes() for name in ("piped", "filed")))

    def test_a_hosts_fifo_fills_the_buffer(self):
        os.mkfifo(self.directory / "fifo")
        process = self.start("fifo")
        with open(self.directory / "fifo", "wb", buffering=0) as fifo:
            for piece in (b"ab", b"cd"):
                time.sleep(0.05)
                fifo.write(piece)
        output, messages = self.finish(process)
        self.assertEqual(output, b"read 4\n")
        self.assertNotIn(UNREPEATABLE, messages)

    def test_locks_hold_between_guests_and_host_programs(self):
        with open(self.directory / "locked", "w+") as file:
            fcntl.lockf(file, fcntl.LOCK_EX, 1, 9)
            process = self.start("lock")
            self.assertEqual(process.stdout.readline(), b"refused\n")
            fcntl.lockf(file, fcntl.LOCK_UN)
            self.assertEqual(process.stdout.readline(), b"held\n")
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 5, 0)
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 0, 10)
            self.assertRaises(BlockingIOError, fcntl.lockf, file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, 5)
        self.assertIn("a lock that a host program holds", self.finish(process)[1])

    def test_descriptors_pass_between_guests_and_host_programs(self):
        listener, client = (self.enterContext(socket.socket(socket.AF_UNIX)) for _ in range(2))
        listener.settimeout(PATIENCE)
        listener.bind(str(self.directory / "host"))
        listener.listen()
        process = self.start("meet")
        self.assertEqual(process.stdout.readline(), b"listening\n")
        client.connect(str(self.directory / "guest"))
        with open(socket.recv_fds(client, 1, 1)[1][0], "rb", buffering=0) as passed:
            self.assertEqual(passed.read(100), b"from the guest")

        (self.directory / "text").write_text("from the host")
        with listener.accept()[0] as server, open(self.directory / "text") as text:
            socket.send_fds(server, [b"f"], [text.fileno()])
        self.assertIn("a host program's socket", self.finish(process)[1])
