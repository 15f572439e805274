"""Hosts with pages of 16K and 64K, which host_pages/mock.c imitates. Each run must be the same as one without it."""

import functools
import os
import re
import resource
import tempfile
from pathlib import Path

from scripts.simtools.common import run_tool
from scripts.simtools.firmware import EXAMPLES
from scripts.simtools.targets import TARGETS
from tests.e2e.common.firmware_case import bare_image, newlib_image
from tests.e2e.common.sim_case import ENGINES, SimCase

SOURCES = Path(__file__).parent / "host_pages"
PAGE_SIZES = (16, 64)  # In K.
NOTE = re.compile(r"sim: .*using the interpreter.*: this host has pages of (\d+)K.*\n")

_binaries = tempfile.TemporaryDirectory()


@functools.cache
def mock(size):
    library = Path(_binaries.name) / f"mock{size}.so"
    run_tool(["cc", "-O2", "-shared", "-fPIC", f"-DHOST_PAGE={size << 10}", SOURCES / "mock.c", "-o", library])
    return library


@functools.cache
def program(target, name, *flags):
    output = Path(tempfile.mkdtemp(dir=_binaries.name)) / Path(name).name
    run_tool([TARGETS[target].tool("gcc"), "-O1", "-w", "-pthread", *flags, SOURCES / f"{name}.c", "-o", output])
    return output


def environment(size=None):
    """AddressSanitizer would refuse to start behind a preloaded library, though this one does it no harm."""
    options = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}
    return os.environ | options | ({"LD_PRELOAD": str(mock(size))} if size else {})


class HostPagesCase(SimCase):
    def outcome(self, words, size):
        for left_over in self.directory.iterdir():
            left_over.unlink()
        result = self.sim("run", "--profile", *words, env=environment(size))
        if size:
            self.assertEqual(NOTE.findall(result.stderr), [] if "interp" in words else [str(size)])
        files = [(self.directory / name).read_bytes() for name in ("sim.profile", "gmon.out")]
        return result.stdout, NOTE.sub("", result.stderr), *files

    def same_on_every_host(self, *words):
        """Gives the output."""
        expected = self.outcome(words, None)
        for size in PAGE_SIZES:
            found = self.outcome(words, size)
            self.assertEqual(found[:2], expected[:2], f"with pages of {size}K")
            self.assertTrue(found == expected, f"the profile differs with pages of {size}K")
        return expected[0]


class Programs(HostPagesCase):
    def test_memory_calls_in_static_programs(self):
        for target in ("armel", "armhf", "arm64", "powerpc", "ppc64", "ppc64el"):
            with self.subTest(target):
                self.assertIn("done", self.same_on_every_host(program(target, "calls", "-static")))

    def test_memory_calls_in_dynamic_programs(self):
        for target in ("armhf", "arm64", "powerpc", "ppc64el"):
            with self.subTest(target):
                self.assertIn("done", self.same_on_every_host(program(target, "calls")))

    def test_a_sparse_space(self):
        self.assertEqual(self.same_on_every_host(program("arm64", "../../address_spaces/far", "-static")), "ok\n")
        self.assertIn("done", self.same_on_every_host("--address-bits", "48", program("arm64", "calls")))

    def test_any_engine_may_be_asked_for(self):
        for engine in ENGINES:
            with self.subTest(engine):
                self.same_on_every_host("--engine", engine, program("arm64", "calls", "-static"))

    def test_detailed_timing_sees_the_guest_s_addresses(self):
        self.same_on_every_host("--timing", "detailed", program("armhf", "calls"))

    def test_random_changes_and_forks(self):
        for target, seed in (("armhf", 1), ("arm64", 2), ("powerpc", 3)):
            with self.subTest(target):
                sums = self.same_on_every_host(program(target, "shuffle", "-static"), str(seed)).split()
                self.assertGreater(len(set(sums)), 20)

    def test_mapped_files_take_a_descriptor_each_and_their_lack_has_a_name(self):
        def cap_descriptors():
            resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

        result = self.sim("run", program("arm64", "many_files", "-static"), env=environment(64),
                          preexec_fn=cap_descriptors)
        self.assertEqual(result.stdout, "one file: all mapped\nmany files: Too many open files in system\n")


class Firmware(HostPagesCase):
    def test_aliases_holes_and_changed_code(self):
        image = bare_image((SOURCES / "aliases.S").read_text(), "-mcpu=cortex-m3")
        self.same_on_every_host("--board", SOURCES / "board.ini", image)

    def test_a_loop_that_changes_only_aliased_memory_is_not_taken_for_stuck(self):
        text = """.syntax unified; .thumb; .word 0x20002800, _start
                  .global _start; .thumb_func; _start: ldr r1, =0x20006000; ldr r2, =1000000
                  1: ldr r0, [r1]; adds r0, #1; str r0, [r1]; cmp r0, r2; mov r0, #0; bne 1b
                  movs r0, #4; adr r1, 2f; bkpt 0xab; b .  @ SYS_WRITE0
                  .balign 4; 2: .asciz "counted" """
        image = bare_image(text, "-mcpu=cortex-m3")
        self.assertEqual(self.same_on_every_host("--board", SOURCES / "board.ini", image), "counted")

    def test_tasks_and_interrupts(self):
        self.assertIn("ticks", self.same_on_every_host(newlib_image("cortex-m4", EXAMPLES / "tasks.c")))

    def test_exceptions_on_a_board_whose_ram_has_an_alias(self):
        image = newlib_image("cortex-m3", "exceptions.c")
        self.assertIn("enter 18", self.same_on_every_host("--board", "mps2-an385", image))
