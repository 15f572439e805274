"""Resident pages, locks, seals, mappings that grow down, the limit on mappings, and the size of a page."""

import functools
import os
import tempfile
import unittest
from pathlib import Path

from scripts.simtools.common import run_tool
from scripts.simtools.targets import TARGETS
from tests.e2e.common.profile_file import read_sections
from tests.e2e.common.sim_case import SimCase
from tests.e2e.engines import test_host_pages

GUESTS = Path(__file__).parent
LINUX_LIMIT = 65530  # DEFAULT_MAX_MAP_COUNT


def setUpModule():
    global BUILD
    BUILD = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))


@functools.cache
def build(name, target, alignment=65536):
    flags = ["-O1", f"-Wl,-z,max-page-size={alignment}"]
    return TARGETS[target].compile([GUESTS / f"{name}.c"], BUILD / f"{name}-{target}-{alignment}", flags)


class Calls(SimCase):
    def assert_passes(self, target, page_size, *words, **options):
        with self.subTest(target, words=words):
            result = self.sim(*words, build("calls", target), **options)
            self.assertEqual((result.stdout, result.stderr), (f"{page_size}\n", ""))

    def test_the_checks_hold_on_the_host(self):
        run_tool(["gcc", "-O1", GUESTS / "calls.c", "-o", "native"], cwd=self.directory)
        run_tool(["./native", "common"], cwd=self.directory)

    def test_every_abi_with_every_size_of_page(self):
        for target in ("armhf", "arm64", "powerpc", "ppc64", "ppc64el"):
            self.assert_passes(target, 4096, "run")
            self.assert_passes(target, 16384, "exec", "-p", "16384")
            self.assert_passes(target, 65536, "run", "--page-size", "64k")
        self.assert_passes("arm64", 4096, "run", "--timing", "fast")
        self.assert_passes("arm64", 65536, "exec", env=os.environ | {"QEMU_PAGESIZE": "65536"})

    def test_the_engines_agree(self):
        self.profile_in_each_engine(build("calls", "arm64"), "--page-size", "16K", engines=("interp", "jit"))

    def test_a_host_with_larger_pages_gives_the_same_profile(self):
        for options in (["--timing", "fast"], ["--page-size", "16K"]):
            profiles = set()
            for host_page in (0, 64):
                self.sim("run", "--profile", *options, build("calls", "armhf"),
                         env=test_host_pages.environment(host_page))
                profiles.add((self.directory / "sim.profile").read_bytes())
            self.assertEqual(len(profiles), 1, options)


class Limit(SimCase):
    def test_a_process_has_as_many_mappings_as_on_linux(self):
        result = self.sim("exec", build("many", "arm64"), "flags")
        self.assertIn(int(result.stdout), (LINUX_LIMIT - 1, LINUX_LIMIT))
        self.assertEqual(result.stderr, "")

    def test_the_host_is_named_if_it_refuses_first(self):
        host_limit = int(Path("/proc/sys/vm/max_map_count").read_text())
        result = self.sim("exec", build("many", "arm64"))
        is_short = int(result.stdout) < LINUX_LIMIT - 1
        self.assertIn(int(result.stdout), range(min(host_limit, LINUX_LIMIT) - 2000, LINUX_LIMIT + 1))
        self.assertEqual(f"the host's limit of {host_limit} mappings" in result.stderr, is_short)


class PageSize(SimCase):
    def test_a_sweep_shows_one_fault_for_each_page(self):
        self.sim("sweep", build("touch", "arm64"), "--page-size", "4K,64K", "-j", "1")
        for size, pages in (("4K", 1024), ("64K", 64)):
            profile = self.directory / f"sim-sweep/page-size={size}/sim.profile"
            report = self.report(profile)
            main = next(function for function in report["functions"] if function["name"] == "main")
            self.assertIn(main["self"]["page_faults"], range(pages, pages + 3))
            self.assertIn(f"--page-size {size}".encode(), b"".join(read_sections(profile).values()))

    def test_bad_input(self):
        program = build("touch", "arm64", 4096)
        self.assert_refused(["sweep", "--page-size", "4K,8K", program], 2, "4K, 16K or 64K")
        self.assert_refused(["run", "--page-size", "8K", program], 125, "4K, 16K or 64K")
        self.assert_refused(["run", "--page-size", "64K", program], 126, "-z,max-page-size=65536")
        self.assert_refused(["run", "--page-size", "64K", "--board", "generic", program], 126, "firmware")
