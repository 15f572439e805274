"""TCP and UDP between guests, their meetings with host programs, and the interfaces that guests see."""

import functools
import random
import select
import socket
import subprocess
import time
from pathlib import Path

from scripts.simtools.common import simulator
from tests.e2e.common.sim_case import PATIENCE, SimCase, guest_or_native
from tests.e2e.linux.test_processes import UNREPEATABLE, host_has_ipv6

SOURCE = Path(__file__).parent / "main.c"
ALL_TARGETS = ("armhf", "arm64", "powerpc", "ppc64", "ppc64el")
KINDS = {"tcp": socket.SOCK_STREAM, "udp": socket.SOCK_DGRAM}
FROM_THE_NETWORK = f"{UNREPEATABLE}, because this one depended on the network"

build = functools.partial(guest_or_native, SOURCE)


class NetworkCase(SimCase):
    def start(self, *words, output="."):
        command = [simulator(), "run", "--profile", "-o", output, "--timeout", str(PATIENCE), build("ppc64"), *words]
        return self.enterContext(subprocess.Popen(command, cwd=self.directory, text=True, stdin=subprocess.PIPE,
                                                  stdout=subprocess.PIPE, stderr=subprocess.PIPE))

    def finish(self, process):
        output, messages = process.communicate()
        self.assertEqual(process.returncode, 0, messages)
        return output, messages

    def host_socket(self, kind):
        made = self.enterContext(socket.socket(type=KINDS[kind]))
        made.settimeout(PATIENCE)
        made.bind(("127.0.0.1", 0))
        return made

    def profile(self, folder):
        return (self.directory / folder / "sim.profile").read_bytes()


class Conformance(NetworkCase):
    def test_a_native_build_passes_and_so_does_exec(self):
        environment = {"HAS_IPV6": "1"} if host_has_ipv6() else {}
        for prefix, target in (([], "native"), ([simulator(), "exec"], "powerpc"), ([simulator(), "exec"], "arm64")):
            with self.subTest(target=target):
                result = subprocess.run([*prefix, build(target), "conform"], env=environment, capture_output=True,
                                        text=True, timeout=PATIENCE)
                self.assertEqual(result.returncode, 0, result.stderr)

    def test_guests_treat_each_other_as_on_linux_with_no_outside_input(self):
        for seed, target in enumerate(ALL_TARGETS):
            with self.subTest(target=target):
                options = ["--profile", "--seed", str(seed), "--env", "HAS_IPV6=1"]
                result = self.sim("run", *options, build(target), "conform")
                self.assertNotIn(UNREPEATABLE, result.stderr)

    def test_both_engines_give_one_profile(self):
        for engine in ("interp", "jit"):
            self.sim("run", "--profile", "-o", engine, "--engine", engine, build("armhf"), "conform")
        self.assertEqual(self.profile("interp"), self.profile("jit"))

    def test_an_ignored_client_tries_again_and_at_last_times_out(self):
        self.sim("run", build("arm64"), "retry")

    def test_a_long_sleep_beside_a_server_is_cut_short(self):
        self.sim("run", build("arm64"), "sleep")

    def test_what_is_lacking_is_named_once(self):
        messages = self.sim("run", build("powerpc"), "lacking").stderr
        for name in ("AF_PACKET", "IPPROTO_MPTCP", "NETLINK_AUDIT", "UDP_GRO"):
            self.assertEqual(messages.count(name), 1, messages)

    def test_strace_names_options_flags_and_peers(self):
        trace = self.sim("run", "--strace", build("ppc64"), "conform").stderr
        self.assertRegex(trace, r"setsockopt\(\d+, IPPROTO_TCP, TCP_CORK, ")
        self.assertRegex(trace, r"accept\(\d+, 127\.0\.0\.1:\d+, ")
        self.assertIn("MSG_PEEK|MSG_WAITALL", trace)


class Names(NetworkCase):
    def test_localhost_resolves_in_each_family_with_no_outside_input(self):
        result = self.sim("run", "--profile", build("arm64"), "resolve", "localhost")
        self.assertEqual(result.stdout, "127.0.0.1\n::1\n")
        self.assertNotIn(UNREPEATABLE, result.stderr)

    def test_the_name_server_asks_the_host(self):
        self.assertIn("the host's answer for a name", self.sim("run", "--profile", build("ppc64"), "ask").stderr)

    def test_run_has_only_lo_and_exec_has_the_hosts_interfaces(self):
        self.assertEqual(self.sim("run", build("powerpc"), "list").stdout, "1 lo\n")
        self.assertEqual(self.sim("exec", build("powerpc"), "list").stdout.splitlines(),
                         [f"{index} {name}" for index, name in socket.if_nameindex()])


class HostPrograms(NetworkCase):
    def start_server(self, *words):
        """Gives the run and its port, once the run has got that on the host. Another may hold a seed's port."""
        for seed in random.sample(range(1 << 16), 10):
            server = self.start("--seed", str(seed), *words)
            port = int(server.stdout.readline())
            if not select.select([server.stderr], [], [], 0)[0]:  # No warning has come before the port.
                return server, port
            server.kill()
        self.fail("no port was free")

    def test_a_host_client_reaches_a_guest_which_has_not_raced_ahead(self):
        for action, kind in (("serve", "tcp"), ("serve", "udp"), ("look", "tcp"), ("block", "tcp"),
                             ("minute", "tcp")):
            with self.subTest(action=action, kind=kind):
                server, port = self.start_server(action, kind)
                with socket.socket(type=KINDS[kind]) as beside:  # The guest has asked for 127.0.0.1 alone.
                    beside.bind(("127.0.0.2", port))
                time.sleep(0.3)
                client = self.host_socket(kind)
                client.connect(("127.0.0.1", port))
                client.send(b"hello")
                self.assertEqual(client.recv(9), b"hello")
                seconds, messages = self.finish(server)
                self.assertLess(int(seconds), 600)
                self.assertIn(FROM_THE_NETWORK, messages)

    def test_different_commands_get_different_ports(self):
        ports = []
        for name in ("one", "two", "one"):
            server = self.start("block", name)
            ports.append(int(server.stdout.readline()))
            server.kill()
        self.assertEqual([port == ports[0] for port in ports], [True, False, True])

    def test_a_guest_reaches_a_host_server(self):
        listener, receiver = self.host_socket("tcp"), self.host_socket("udp")
        listener.listen()
        clients = [self.start("call", kind, str(server.getsockname()[1]), output=kind)
                   for kind, server in (("tcp", listener), ("udp", receiver))]
        receiver.sendto(b"pong", receiver.recvfrom(4)[1])
        with listener.accept()[0] as connection:
            self.assertEqual(connection.recv(4), b"ping")
            connection.send(b"pong")
        for client in clients:
            self.assertIn(FROM_THE_NETWORK, self.finish(client)[1])

    def test_a_host_program_takes_over_a_connection(self):
        self.sim("run", build("arm64"), "hand-over")

    def test_a_port_that_is_busy_on_the_host_changes_nothing(self):
        holder = self.host_socket("tcp")
        port = str(holder.getsockname()[1])
        holder.listen()
        messages = self.finish(self.start("together", port, output="busy"))[1]
        self.assertEqual(messages.count(f"only guests can reach TCP port 127.0.0.1:{port}"), 1)
        holder.close()
        self.assertNotIn(UNREPEATABLE, self.finish(self.start("together", port, output="free"))[1])
        self.assertEqual(self.profile("busy"), self.profile("free"))

    def test_a_client_whose_server_has_ended_does_not_reach_the_hosts(self):
        holder = self.host_socket("tcp")
        holder.listen()
        self.finish(self.start("late", str(holder.getsockname()[1])))

    def test_ports_leave_the_host_descriptors_for_files(self):
        result = subprocess.run(["prlimit", "--nofile=128", simulator(), "run", build("arm64"), "many"],
                                capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual((result.returncode, result.stderr.count("too few descriptors")), (0, 1), result.stderr)

    def test_runs_side_by_side_do_not_meet(self):
        holder = self.host_socket("tcp")
        port = str(holder.getsockname()[1])
        holder.close()
        first = self.start("together", port, "slowly", output="first")
        self.assertEqual(first.stdout.readline(), f"{port}\n")
        self.assertNotIn(UNREPEATABLE, self.finish(self.start("together", port, "slowly", output="second"))[1])
        self.finish(first)
        self.assertEqual(self.profile("first"), self.profile("second"))
