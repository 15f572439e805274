"""Costs are never shown beside the text of a source file that has changed."""

import os
import shutil
import time

from scripts.simtools.common import run_tool
from tests.e2e.common.sim_case import SimCase

LOOP = "for (int i = 0; i < 999; i++) total += i;"
SOURCE = f"volatile int total;\nint main(void) {{\n{LOOP}\nreturn 0; }}\n"
MOVED = "/* one */\n/* two */\n/* three */\n" + SOURCE
GCC = ["aarch64-linux-gnu-gcc"]
CLANG = ["clang", "--target=aarch64-linux-gnu", "-gdwarf-5"]  # It records each file's MD5.
CHANGED, NEWER = "(the file has changed)", "(the file is newer, and may have changed)"


class Sources(SimCase):
    def build(self, compiler, text=SOURCE):
        (self.directory / "a.c").write_bytes(text.encode())
        run_tool([*compiler, "-g", "-O1", "-static", "a.c", "-o", "app"], self.directory)

    def profile(self, output="."):
        self.sim("run", "app", "-q", "-o", output)

    def edit(self, text, name="a.c", seconds_from_now=10):
        path = self.directory / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        os.utime(path, (time.time() + seconds_from_now,) * 2)

    def assert_loop_is(self, expected, *words):
        listing = self.sim("annotate", "main", *words).stdout
        self.assertEqual({line.partition("a.c:3")[2].strip() for line in listing.splitlines() if "a.c:3" in line},
                         {expected})
        return " ".join(listing.split())

    def test_a_change_after_the_run_whatever_the_files_time(self):
        for compiler in (GCC, CLANG):
            self.build(compiler)
            self.profile()
            for text, age in ((MOVED, 10), (MOVED, -1000), (SOURCE.replace("+=", "-="), 10)):
                with self.subTest(compiler=compiler, text=text, age=age):
                    self.edit(text, seconds_from_now=age)
                    self.assertIn("a.c has changed since", self.assert_loop_is(CHANGED))
            self.edit(SOURCE, "old/a.c")
            self.assert_loop_is(LOOP, "--source-dir", "old")

    def test_times_and_line_endings_alone_are_no_change(self):
        windows = SOURCE.replace("\n", "\r\n")
        for compiler in (GCC, CLANG):
            for before, after in ((SOURCE, SOURCE), (SOURCE, windows), (windows, SOURCE)):
                with self.subTest(compiler=compiler, before=before, after=after):
                    self.build(compiler, before)
                    self.profile()
                    self.edit(after)
                    self.assertNotIn("changed", self.assert_loop_is(LOOP))
                    self.profile()
                    self.assert_loop_is(LOOP)

    def test_a_change_between_the_build_and_the_run(self):
        for compiler, verdict in ((GCC, NEWER), (CLANG, CHANGED)):
            with self.subTest(compiler):
                self.build(compiler)
                self.edit(MOVED)
                self.profile()
                self.assert_loop_is(verdict)

    def test_the_profile_does_not_depend_on_the_sources(self):
        for compiler in (GCC, CLANG):
            self.build(compiler)
            self.profile("with")
            (self.directory / "a.c").unlink()
            self.profile("without")
            self.assertEqual(*((self.directory / name / "sim.profile").read_bytes() for name in ("with", "without")))

    def test_a_profile_on_its_own_goes_by_time(self):
        self.build(GCC)
        self.profile("out")
        shutil.copy(self.directory / "out/sim.profile", self.directory / "alone.profile")
        self.assert_loop_is(LOOP, "alone.profile")
        self.edit(SOURCE)
        self.assert_loop_is(NEWER, "alone.profile")
        self.assertIn("may be the wrong ones", self.assert_loop_is(LOOP, "alone.profile", "--source-dir", "."))

    def test_merged_and_numbered_profiles(self):
        self.build(GCC)
        self.profile("first")
        self.sim("merge", "first", "-o", "sum")
        for _ in range(2):
            self.sim("exec", "-o", "suite", "./app")
        for text, expected in ((SOURCE, LOOP), (MOVED, CHANGED)):
            self.edit(text)
            for path in ("sum", "suite/sim.profile.1"):
                self.assert_loop_is(expected, path)

    def test_a_later_run_does_not_find_the_record(self):
        lister = "#include <dirent.h>\nint main(void) { DIR *d = opendir(\".\"); int n = 0;\n"
        self.build(GCC, lister + "while (readdir(d)) n++; return n; }")
        for output in (".", "old", "new"):
            self.sim("run", "app", "-q", "-o", output, status=len([".", "..", "a.c", "app"]))
        self.assertTrue((self.directory / "old/sim.sources").exists())

    def test_the_viewer_keeps_the_text_back(self):
        self.build(GCC)
        self.profile()
        pictures = []
        for text in (SOURCE, MOVED, "/* other */\n" * 9):
            self.edit(text)
            self.sim("view", "--select", "main", "--screenshot", "view.bmp")
            pictures.append((self.directory / "view.bmp").read_bytes())
        self.assertTrue(pictures[0] != pictures[1] == pictures[2])
