"""However debug information is split or compressed, it gives the lines and inlined calls that the plain form gives."""

import json
import lzma
import re
import shutil
from collections import Counter

from scripts.simtools.common import run_tool
from tests.e2e.common.sim_case import SimCase

HEADER = """
extern volatile int total;
static inline __attribute__((always_inline)) void inner(int n) { if (__builtin_expect(n % 7 == 3, 0)) total *= n; }
static inline __attribute__((always_inline)) void outer(int n) { while (n--) { inner(n); total += n; } }
"""
SOURCES = {
    "one.c": """volatile int total; void two(int);
        static __attribute__((noinline)) void hidden(int n) { outer(n); total = 1; outer(n + 1); }
        int main(int argc, char **argv) { hidden(argc + 20); two(argc + 30); outer(argc + 40); return 0; }""",
    "two.c": "void unused(int n) { outer(n * 3); }\nvoid two(int n) { outer(n); total = 2; inner(n); }",
}
ARM64 = "aarch64-linux-gnu"
CLANG = ["clang", f"--target={ARM64}"]
COMPILERS = [[f"{ARM64}-gcc"], ["powerpc-linux-gnu-gcc"], ["arm-linux-gnueabihf-gcc"], CLANG]


class DebugForms(SimCase):
    def tool(self, *command):
        return run_tool(command, self.directory)

    def build(self, compiler, *flags):
        for name, text in SOURCES.items():
            (self.directory / name).write_text(HEADER + text)
        self.tool(*compiler, "-O2", *flags, "-c", *SOURCES)
        self.tool(*compiler, "-static", "-Wl,--gc-sections", "one.o", "two.o", "-o", "app")

    def inlined(self, *options, program="app", warning=None):
        """The instructions of each line, and of each line in each function, inlined or not."""
        said = self.sim("run", program, "--profile", "-q", *options).stderr
        self.assertRegex(said, rf"\Asim: [^\n]*{warning}[^\n]*\n\Z" if warning else r"\A\Z")
        lines, functions = Counter(), Counter()
        for row in json.loads(self.sim("report", "--by", "line", "--format", "json").stdout)["rows"]:
            if row["file"]:
                lines[row["file"], row["line"]] += row["self"]["instructions"]
                functions[row["file"], row["line"], row["function"]] += row["self"]["instructions"]
        return lines, functions

    def plain(self, compiler, *flags):
        self.build(compiler, "-g", *flags)
        rows = self.inlined()
        self.assertIn("inner", [function for _, _, function in rows[1]])
        return rows

    def pack(self, version):
        """GNU's packer knows only version 4."""
        self.tool("llvm-dwp" if version == 5 else f"{ARM64}-dwp", "one.dwo", "two.dwo", "-o", "app.dwp")
        for name in ("one.dwo", "two.dwo"):
            (self.directory / name).unlink()

    def test_split_units(self):
        for compiler in COMPILERS:
            for version, layout in ((4, "-fno-function-sections"), (4, "-ffunction-sections"),
                                    (5, "-fno-function-sections"), (5, "-ffunction-sections")):
                with self.subTest(compiler=compiler, version=version, layout=layout):
                    expected = self.plain(compiler, layout)
                    self.build(compiler, f"-gdwarf-{version}", "-gsplit-dwarf", layout)
                    self.assertEqual(self.inlined(), expected)

    def test_packages(self):
        for compiler, version in ((COMPILERS[0], 4), (COMPILERS[1], 4), (CLANG, 4), (CLANG, 5)):
            with self.subTest(compiler=compiler, version=version):
                expected = self.plain(compiler)
                self.build(compiler, f"-gdwarf-{version}", "-gsplit-dwarf")
                self.pack(version)
                self.assertEqual(self.inlined(), expected)

    def test_clangs_other_ways_to_split(self):
        expected = self.plain(CLANG)
        for flags in (["-gdwarf-5", "-gsplit-dwarf=single"], ["-gdwarf-5", "-gsplit-dwarf", "-fsplit-dwarf-inlining"],
                      ["-gdwarf-4", "-gsplit-dwarf", "-fsplit-dwarf-inlining", "-ffunction-sections"]):
            with self.subTest(flags):
                self.build(CLANG, *flags)
                self.assertEqual(self.inlined(), expected)

    def test_offsets_of_64_bits(self):
        expected = self.plain(COMPILERS[0])
        self.build(COMPILERS[0], "-g", "-gsplit-dwarf", "-gdwarf64")
        self.assertEqual(self.inlined(), expected)

    def test_split_files_that_have_moved(self):
        expected = self.plain(CLANG)
        self.build(CLANG, "-g", "-gsplit-dwarf")
        (self.directory / "moved").mkdir()
        for name in ("one.dwo", "two.dwo"):
            shutil.move(self.directory / name, self.directory / "moved")
        shutil.copy(self.directory / "app", self.directory / "moved")
        self.assertEqual(self.inlined("--debug-dir", "moved"), expected)
        self.assertEqual(self.inlined(program="moved/app"), expected)

    def test_a_bad_split_file_costs_one_warning_and_no_line(self):
        lines, _ = self.plain(CLANG)
        self.build(CLANG, "-g", "-gsplit-dwarf")
        one, two = self.directory / "one.dwo", self.directory / "two.dwo"
        for content, warning in ((two.read_bytes(), "from another build"), (one.read_bytes()[:300], "is damaged"),
                                 (b"text", "cannot be read")):
            with self.subTest(warning):
                one.write_bytes(content)
                self.assertEqual(self.inlined(warning=f"one.dwo .*{warning}")[0], lines)
        one.unlink()
        two.unlink()
        self.assertEqual(self.inlined(warning="one.dwo is missing")[0], lines)
        (self.directory / "app.dwp").write_text("text")
        self.assertEqual(self.inlined(warning="app.dwp is damaged")[0], lines)

    def test_compressed_sections(self):
        for target in (ARM64, "powerpc-linux-gnu"):
            expected = self.plain([f"{target}-gcc"])
            for method in ("zstd", "zlib", "zlib-gnu"):
                with self.subTest(target=target, method=method):
                    compress = [f"{target}-objcopy", f"--compress-debug-sections={method}"]
                    self.build([f"{target}-gcc"], "-g", "-gsplit-dwarf")
                    for name in ("app", "one.dwo", "two.dwo"):
                        self.tool(*compress, name)
                    self.assertEqual(self.inlined(), expected)

                    self.build([f"{target}-gcc"], "-g")
                    self.tool(*compress, "--only-keep-debug", "app", "app.debug")
                    self.tool(f"{target}-objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", "app")
                    self.assertEqual(self.inlined(), expected)

    def test_a_damaged_zstd_section(self):
        self.build(COMPILERS[0], "-g")
        self.tool(f"{ARM64}-objcopy", "--compress-debug-sections=zstd", "app")
        app = self.directory / "app"
        app.write_bytes(app.read_bytes().replace(bytes.fromhex("28b52ffd"), b"oops"))  # A frame's magic number.
        self.inlined(warning="cannot be decompressed")
        self.assertEqual(self.calls("hidden"), 1)

    def test_mini_debug_info_adds_to_the_dynamic_symbols(self):
        for target in (ARM64, "powerpc64-linux-gnu"):
            with self.subTest(target):
                self.build([f"{target}-gcc"])
                self.tool(f"{target}-gcc", "-rdynamic", "one.o", "two.o", "-o", "full")
                self.tool(f"{target}-objcopy", "--only-keep-debug", "full", "mini")
                self.tool(f"{target}-objcopy", "--strip-all", "--keep-symbol=hidden", "mini")
                packed = lzma.compress((self.directory / "mini").read_bytes())
                for content, calls, warnings in ((packed, 1, 0), (packed[:-40], 0, 1), (lzma.compress(b"text"), 0, 1)):
                    (self.directory / "mini.xz").write_bytes(content)
                    self.tool(f"{target}-objcopy", "-S", "--add-section", ".gnu_debugdata=mini.xz", "full", "app")
                    said = self.sim("run", "app", "--profile", "-q").stderr
                    self.assertEqual(len(re.findall("gnu_debugdata of app, which is damaged", said)), warnings)
                    self.assertEqual((self.calls("hidden"), self.calls("two")), (calls, 1))
