"""sim exec in qemu-user's place: beside the real one, and under real build systems."""

import os
import shutil
import subprocess
from pathlib import Path

from scripts.simtools.cache import CACHE
from scripts.simtools.common import simulator
from tests.e2e.common.sim_case import SimCase, guest

SOURCE = Path(__file__).parent / "drop_in" / "show.c"
ROOT = "/usr/aarch64-linux-gnu"
TESTS = 6
# Make exports the flags that sim was built with, and a build system would apply them to the guest.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in ("CC", "CFLAGS", "CPPFLAGS", "LDFLAGS")}


class DropInCase(SimCase):
    def tool(self, *words, status=0, **variables):
        result = subprocess.run(words, cwd=self.directory, env={**ENVIRONMENT, **variables}, text=True, timeout=300,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout

    def write(self, name, *lines):
        (self.directory / name).write_text("\n".join(lines) + "\n")


class OptionsTest(DropInCase):
    def setUp(self):
        super().setUp()
        self.tool("aarch64-linux-gnu-gcc", "-O2", SOURCE, "-o", "show")
        (self.directory / "qemu-aarch64").symlink_to(simulator())

    def assert_as_qemu(self, *words, status=0, **variables):
        expected = self.tool("qemu-aarch64", *words, status=status, **variables)
        self.assertEqual(self.tool(simulator(), "exec", *words, status=status, **variables), expected)
        self.assertEqual(self.tool("./qemu-aarch64", *words, status=status, **variables), expected)

    def test_options(self):
        self.assert_as_qemu("-r", "5.15", "-cpu", "cortex-a57", "-L", ROOT, "-E", "ONE=1,TWO=2", "-0", "other",
                            "-seed", "3", "./show", "7", "-L", status=7)
        self.assert_as_qemu("-L", ROOT, "-U", "ONE", "-E", "TWO=a=b", "./show", ONE="1")

    def test_variables_yield_to_options(self):
        variables = {"QEMU_LD_PREFIX": ROOT, "QEMU_UNAME": "6.1.1", "QEMU_SET_ENV": "ONE=1", "QEMU_ARGV0": "other"}
        self.assert_as_qemu("./show", **variables)
        self.assert_as_qemu("-r", "5.4", "./show", **variables)

    def test_the_core_the_stack_and_strace(self):
        output = self.tool("./qemu-aarch64", "-s", "16M", "-strace", "-cpu", "cortex-a57", "./show",
                           SIM_OPTIONS="--profile -q")
        self.assertIn(f"stack={16 << 20}\n", output)
        self.assertIn("exit_group(0)", output)
        self.assertEqual(self.report()["core"], "cortex-a72")

    def test_a_bad_variable_is_named(self):
        self.assertIn("SIM_OPTIONS", self.tool("./qemu-aarch64", "./show", status=125, SIM_OPTIONS="--profle"))

    def test_gmon_out_prefix(self):
        self.tool("./qemu-aarch64", "--profile", "./show", GMON_OUT_PREFIX="mine")
        (gmon,) = self.directory.glob("mine.*")
        self.assertFalse((self.directory / "gmon.out").exists())
        self.assertRegex(self.tool("aarch64-linux-gnu-gprof", "-bp", "show", gmon), r" 2 .* show_variable")

    def test_runs_side_by_side_lose_no_profile(self):
        runs = [subprocess.Popen([simulator(), "exec", "-q", "-o", "all", guest("armhf", SOURCE)], cwd=self.directory,
                                 stdout=subprocess.DEVNULL) for _ in range(16)]
        self.assertEqual([run.wait() for run in runs], [0] * 16)
        self.sim("merge", "all", "-o", "sum")
        self.assertEqual(self.calls("main", "sum"), 16)


class BuildSystemTest(DropInCase):
    def assert_profiles_each_test(self, command, function, calls, **variables):
        self.tool(*command, SIM_OPTIONS=f"--profile -q -o {self.directory}/profiles", **variables)
        self.sim("merge", "profiles", "-o", "sum")
        self.assertEqual(self.calls(function, "sum"), calls)

    def test_cmake_and_ctest(self):
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.18)", "project(show C)", "enable_testing()",
                   f'add_executable(show "{SOURCE}")',
                   *(f"add_test(NAME t{test} COMMAND show {test})" for test in range(TESTS)),
                   *(f"set_tests_properties(t{test} PROPERTIES WILL_FAIL TRUE)" for test in range(1, TESTS)))
        self.tool("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_SYSTEM_NAME=Linux",
                  "-DCMAKE_C_COMPILER=arm-linux-gnueabihf-gcc", f"-DCMAKE_CROSSCOMPILING_EMULATOR={simulator()};exec")
        self.tool("cmake", "--build", "build")
        self.assert_profiles_each_test(["ctest", "--test-dir", "build", "-j4"], "show_variable", 2 * TESTS)

    def test_meson(self):
        shutil.copy(SOURCE, self.directory)
        self.write("cross.ini", "[binaries]", "c = 'powerpc-linux-gnu-gcc'", f"exe_wrapper = ['{simulator()}', 'exec']",
                   "[host_machine]", "system = 'linux'", "cpu_family = 'ppc'", "cpu = '750'", "endian = 'big'")
        self.write("meson.build", "project('show', 'c')", "show = executable('show', 'show.c')",
                   *(f"test('t{test}', show, args: '{test}', should_fail: {test} > 0)" for test in range(TESTS)))
        self.tool("meson", "setup", "build", "--cross-file", "cross.ini")
        self.assert_profiles_each_test(["meson", "test", "-C", "build"], "show_variable", 2 * TESTS)

    def test_go(self):
        self.write("go.mod", "module example", "go 1.19")
        self.write("twice_test.go", "package example", 'import "testing"', "//go:noinline",
                   "func twice(n int) int { return 2 * n }", "func TestTwice(t *testing.T) {",
                   "for n := 0; n < 5; n++ { if twice(n) != n+n { t.Fail() } }", "}")
        self.assert_profiles_each_test(["go", "test", "-vet=off", "-exec", f"{simulator()} exec"], "example.twice", 5,
                                       GOARCH="arm64", GOCACHE=str(CACHE / "go"), GOPATH=str(self.directory / "go"))
