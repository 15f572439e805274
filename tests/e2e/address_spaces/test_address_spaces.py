"""Address spaces of Linux's sizes, and the sanitizers that need them."""

import functools
import tempfile
from pathlib import Path

from scripts.simtools.common import run_tool
from scripts.simtools.targets import TARGETS
from tests.e2e.common.sim_case import SimCase, guest

SOURCES = Path(__file__).parent
LARGEST = {"arm64": 48, "ppc64el": 47}

_binaries = tempfile.TemporaryDirectory()


@functools.cache
def sanitized(target, sanitizer, source="sanitized.c", *flags):
    output = Path(tempfile.mkdtemp(dir=_binaries.name)) / sanitizer
    run_tool([TARGETS[target].tool("gcc"), "-O1", "-g", f"-fsanitize={sanitizer}", *flags, SOURCES / source,
              "-o", output])
    return output


class Sizes(SimCase):
    def test_memory_is_usable_all_over_the_space(self):
        for target in ("arm64", "ppc64", "ppc64el"):
            with self.subTest(target):
                result = self.profile_in_each_engine(guest(target, SOURCES / "far.c"), engines=("interp", "jit"))
                self.assertEqual(result.stdout, "ok\n")

    def test_the_stack_is_at_the_top_of_the_size_that_is_asked_for(self):
        for target, sizes in (("arm64", ("39", "42", "48")), ("ppc64el", ("44", "46", "47"))):
            for bits in sizes:
                with self.subTest(target, bits=bits):
                    result = self.sim("run", guest(target, SOURCES / "stack_bits.c"), "--address-bits", bits)
                    self.assertEqual(result.stdout, f"{bits}\n")

    def test_a_small_space_has_no_room_for_terabytes(self):
        result = self.sim("run", guest("arm64", SOURCES / "far.c"), "--address-bits", "39", status=1)
        self.assertIn("line", result.stdout)

    def test_a_size_that_linux_lacks_is_refused(self):
        for target, advice in (("arm64", "choose from 39, 42, 48"), ("armhf", "leave out --address-bits")):
            with self.subTest(target):
                self.assert_refused(["run", guest(target, SOURCES / "stack_bits.c"), "--address-bits", "44"], 125,
                                    "44 bits", advice)

    def test_a_stripped_program_with_a_sanitizer_linked_in_gets_the_largest(self):
        for target, bits in LARGEST.items():
            with self.subTest(target):
                binary = sanitized(target, "thread", "stack_bits.c", "-s", "-static-libtsan")
                self.assertEqual(self.sim("run", binary).stdout, f"{bits}\n")


class Sanitizers(SimCase):
    """GCC 12's check for leaks takes 13 billion instructions on AArch64, so that target runs it only once."""

    def test_a_correct_program_passes_and_repeats(self):
        for target, sanitizer in (("arm64", "thread"), ("ppc64el", "thread"), ("ppc64el", "address")):
            with self.subTest(target, sanitizer=sanitizer):
                result = self.profile_in_each_engine(sanitized(target, sanitizer), "-q", engines=("interp", "auto"))
                self.assertEqual((result.stdout, result.stderr), ("2 3\n", ""))

    def test_a_correct_program_has_no_leak_on_aarch64(self):
        result = self.sim("exec", sanitized("arm64", "address"), env={})
        self.assertEqual((result.stdout, result.stderr), ("2 3\n", ""))

    def test_a_wrong_program_gets_the_report(self):
        cases = (("arm64", "address", "overflow", 1, "heap-buffer-overflow", "use_heap"),
                 ("arm64", "thread", "race", 66, "data race", "count"),
                 ("ppc64el", "address", "overflow", 1, "heap-buffer-overflow", "use_heap"),
                 ("ppc64el", "address", "leak", 1, "24 byte(s) leaked in 1 allocation(s)", "use_heap"),
                 ("ppc64el", "thread", "race", 66, "data race", "count"))
        for target, sanitizer, bug, status, report, function in cases:
            with self.subTest(target, bug=bug):
                said = self.sim("run", sanitized(target, sanitizer), bug, status=status).stderr
                self.assertIn(report, said)
                self.assertRegex(said, rf"{function} \S*sanitized.c:\d+")
