"""The plugin that other tests trust for instruction counts, on loops whose counts are known by construction."""

import tempfile
import unittest
from pathlib import Path

from scripts.simtools.qemu_count import count_instructions
from scripts.simtools.targets import TARGETS

ITERATIONS = 200

# The conditional move is skipped on every pass but the last, and counts each time.
A32 = f"""
        .syntax unified
        .arm
_start: mov r1, #{ITERATIONS}
1:      subs r1, r1, #1
        moveq r0, #0
        bne 1b
        mov r7, #1
        svc #0
"""
THUMB2 = f"""
        .syntax unified
        .thumb
        .thumb_func
_start: movw r1, #{ITERATIONS}
1:      subs r1, r1, #1
        it eq
        moveq r0, #0
        bne 1b
        movs r7, #1
        svc #0
"""
A64 = f"""
_start: mov x0, #{ITERATIONS}
1:      subs x0, x0, #1
        b.ne 1b
        mov x8, #93
        svc #0
"""
POWERPC = f"""
_start: li 3, {ITERATIONS}
        mtctr 3
1:      addi 3, 3, -1
        bdnz 1b
        li 0, 1
        sc
"""


class QemuCountTest(unittest.TestCase):
    def test_counts_every_instruction_of_a_loop(self):
        cases = [  # Target, source, instructions in the loop, instructions outside it.
            ("armel", A32, 3, 3),
            ("armhf", THUMB2, 4, 3),
            ("arm64", A64, 2, 3),
            ("powerpc", POWERPC, 2, 4),
            ("ppc64el", ".abiversion 2" + POWERPC, 2, 4),
        ]
        for name, text, inside, outside in cases:
            with self.subTest(name), tempfile.TemporaryDirectory() as scratch:
                source = Path(scratch) / "loop.s"
                source.write_text(".globl _start\n" + text)
                binary = TARGETS[name].compile([source], Path(scratch) / "loop", ["-nostdlib"])
                self.assertEqual(count_instructions(TARGETS[name], binary), ITERATIONS * inside + outside)
