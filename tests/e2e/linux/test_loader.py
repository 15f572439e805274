"""Which files run, on which core and with which functions; and what the others are told."""

import json
import os
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from scripts.simtools.common import run_tool, simulator
from scripts.simtools.targets import TARGETS

ARM, POWERPC = TARGETS["armel"], TARGETS["powerpc"]

# Exits with 7 if its data is in the byte order that it was assembled for.
ARM_EXIT = """
.globl _start
_start: ldr r0, =7000
        ldr r1, value
        sub r0, r1, r0
        mov r7, #1
        svc #0
value:  .word 7007
"""
POWERPC_EXIT = """
.globl _start
_start: li 3, 7
        li 0, 1
        sc
"""

# The comments count each function's instructions.
UNTIDY_SYMBOLS = """
.globl _start, __alias, plain
.type _start, %function
_start: bl __alias          @ 6
        bl outer
        bl 1f
label:  mov r0, #7
        mov r7, #1
        svc #0
.size _start, . - _start
1:      mov r0, r0, lsl #1  @ 2, in no function
        bx lr
.type __alias, %function
.type plain, %function
__alias:
plain:  bx lr               @ 1, with no size
.type outer, %function
.type inner, %function
outer:  mov r0, #1          @ 3, around the next
inner:  mov r0, #2          @ 1
.size inner, . - inner
        mov r0, #3
        bx lr
.size outer, . - outer
"""

# The tables of Go's runtime package, for two functions.
GO_TABLES = """
.globl _start
_start: bl work
        mov r7, #1
        svc #0
work:   mov r0, #7
        bx lr
end:
.section .gopclntab, "a"
header: .word 0xfffffff1, 0x04040000, 2, 0, {text_start}, names - header, 0, 0, 0, functab - header
functab: .word 0, 1f - functab, work - _start, 2f - functab, end - _start
1:      .word 0, 0
2:      .word work - _start, 3f - names
names:  .asciz "main.main"
3:      .asciz "main.work"
.section .go.module, "aw"
        .word header
        .fill 6 * 3, 4, 0       @ The slices
        .word 0, 0, 0           @ findfunctab, minpc and maxpc
        .word _start, end
"""

ELFV1 = """
.abiversion 1
.section .opd, "aw"
.globl _start
.type _start, @function
.type helper, @function
_start: .quad 1f, 7, 0
helper: .quad 2f, .TOC.@tocbase, 0
.text
1:      bl helper
        li 0, 1
        sc
.size _start, . - 1b
2:      mr 3, 2
        blr
.size helper, . - 2b
"""
ELFV2 = """
.abiversion 2
.globl _start
.type _start, @function
.type helper, @function
_start: li 3, 7
        b helper
.size _start, . - _start
helper: li 3, 1
        li 3, 2
.localentry helper, . - helper
        li 0, 1
        sc
.size helper, . - helper
"""


class LoaderTest(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content):
        (self.scratch / name).write_bytes(content)
        return self.scratch / name

    def assemble(self, target, text, *flags, name="guest"):
        return target.compile([self.write("guest.s", text.encode())], self.scratch / name, ["-nostdlib", *flags])

    def sim(self, *arguments):
        return subprocess.run([simulator(), *arguments], capture_output=True, text=True, timeout=60)

    def profile(self, binary):
        result = self.sim("run", binary, "--profile", "-o", self.scratch)
        self.assertEqual(result.returncode, 7, result.stderr)
        return json.loads(run_tool([simulator(), "report", self.scratch, "--format", "json"]))

    def functions(self, binary):
        return {f["name"]: (f["self"]["instructions"], f["calls"]) for f in self.profile(binary)["functions"]}

    def test_the_default_core_follows_the_attributes(self):
        cases = [
            (ARM, ARM_EXIT, ["-march=armv4t"], "arm926ej-s"),
            (ARM, ARM_EXIT, ["-march=armv6"], "cortex-a7"),
            (ARM, ARM_EXIT, ["-march=armv8-a"], "cortex-a53"),
            (ARM, ARM_EXIT, ["-mbig-endian", "-march=armv5te"], "arm926ej-s"),  # BE32
            (ARM, ARM_EXIT, ["-mbig-endian", "-march=armv7-a"], "cortex-a7"),  # BE8
            (POWERPC, POWERPC_EXIT, [], "750"),
            (POWERPC, ".gnu_attribute 8, 2" + POWERPC_EXIT, [], "7450"),
            (TARGETS["arm64"], ".globl _start\n_start: mov x0, 7\nmov x8, 93\nsvc 0\n", [], "neoverse-n1"),
            (TARGETS["ppc64el"], ELFV2, [], "power9"),
        ]
        for target, text, flags, core in cases:
            with self.subTest(target.name, flags=flags, core=core):
                self.assertEqual(self.profile(self.assemble(target, text, *flags))["core"], core)

    def test_every_instruction_belongs_to_one_function(self):
        binary = self.assemble(ARM, UNTIDY_SYMBOLS)
        plain = int(re.search(r"(\w+) T plain", run_tool([ARM.tool("nm"), binary]))[1], 16)
        unnamed = f"guest+{plain - 8 - 0x10000:#x}"  # The linker starts the image at 0x10000.
        self.assertEqual(self.functions(binary),
                         {"_start": (6, 0), unnamed: (2, 1), "plain": (1, 1), "outer": (3, 1), "inner": (1, 0)})

    def test_a_stripped_binary_runs_with_or_without_section_headers(self):
        binary = self.assemble(ARM, UNTIDY_SYMBOLS, "-s")
        functions = self.functions(binary)
        self.assertEqual(list(functions.values()), [(8, 0), (4, 1), (1, 1)])

        content = bytearray(binary.read_bytes())
        struct.pack_into("<I", content, 32, 0)  # e_shoff
        struct.pack_into("<HH", content, 48, 0, 0)  # e_shnum and e_shstrndx
        without_sections = self.functions(self.write("guest", content))
        self.assertEqual(sum(instructions for instructions, _ in without_sections.values()), 13)

    def test_a_stripped_go_program_has_its_names(self):
        for release, text_start in (("1.20", "_start"), ("1.26", "0")):
            with self.subTest(release):
                binary = self.assemble(ARM, GO_TABLES.format(text_start=text_start), "-s")
                self.assertEqual(self.functions(binary), {"main.main": (3, 0), "main.work": (2, 1)})

    def test_elfv1_symbols_and_entry_point_are_descriptors(self):
        self.assertEqual(self.functions(self.assemble(TARGETS["ppc64"], ELFV1)), {"_start": (3, 0), "helper": (2, 1)})

    def test_a_branch_to_an_elfv2_local_entry_is_a_call(self):
        self.assertEqual(self.functions(self.assemble(TARGETS["ppc64el"], ELFV2)), {"_start": (2, 0), "helper": (2, 1)})

    def test_a_file_that_cannot_run_gets_one_line(self):
        good = self.assemble(ARM, ARM_EXIT)
        content = good.read_bytes()
        debug, pipe = self.scratch / "debug", self.scratch / "pipe"
        run_tool([ARM.tool("objcopy"), "--only-keep-debug", good, debug])
        os.mkfifo(pipe)
        library = self.scratch / "library"
        run_tool([ARM.tool("gcc"), "-shared", self.write("f.c", b"int f(void) { return 0; }"), "-o", library])

        cases = [
            (self.scratch / "missing", "does not exist"),
            (self.scratch, "a directory"),
            (pipe, "pipe"),
            (self.write("empty", b""), "empty"),
            (self.write("text", b"int main;\n"), "not an ELF file"),
            (self.write("script", b"#!/bin/sh\n"), "a script"),
            (self.write("windows", b"MZ\x90\0" + bytes(200)), "Windows PE"),
            (self.write("x86", content[:18] + b"\x3e\0" + content[20:]), "x86-64"),
            (self.write("class", content[:4] + b"\x09" + content[5:]), "damaged"),
            (self.assemble(ARM, ARM_EXIT, "-c", name="object"), "an object file"),
            (debug, "a debug file"),
            (library, "a shared library"),
            *((self.write(f"cut{size}", content[:size]), "truncated") for size in (2, 30, 60, 200, len(content) - 1)),
        ]
        for path, words in cases:
            with self.subTest(path.name):
                result = self.sim("run", path)
                self.assertEqual(result.returncode, 127 if words == "does not exist" else 126, result.stderr)
                self.assertRegex(result.stderr, rf"\Asim: {path} .*{words}.*; .+\n\Z")
