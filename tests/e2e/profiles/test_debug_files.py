"""A stripped program gets its names back from a separate debug file, wherever distributions put one."""

import shutil
import subprocess

from scripts.simtools.common import run_tool, simulator
from scripts.simtools.targets import TARGETS
from tests.e2e.common.sim_case import PATIENCE, SimCase, guest

SOURCE = """
static __attribute__((noinline)) int hidden(int x) { return x * FACTOR; }
int main(int argc, char **argv) { return hidden(argc) + hidden(argc + 1) - 3 * FACTOR; }
"""
BUILD_ID = "0123456789abcdef"
BY_ID = ".build-id/01/23456789abcdef.debug"


class DebugFiles(SimCase):
    def split(self, target="powerpc", build_id=BUILD_ID, factor=7, program="root/usr/bin/app", link="app.debug"):
        """Gives the debug file, which is not yet where sim would look."""
        target = TARGETS[target]
        source, debug = self.directory / "app.c", self.place(None, f"split{factor}/{link}")
        source.write_text(SOURCE)
        linking = f"-Wl,--build-id={'0x' + build_id if build_id else 'none'}"
        binary = target.compile([source], self.place(None, program), ["-O1", "-g", f"-DFACTOR={factor}", linking])
        run_tool([target.tool("objcopy"), "--only-keep-debug", binary, debug])
        run_tool([target.tool("objcopy"), "--strip-all", f"--add-gnu-debuglink={debug}", binary])
        return debug

    def place(self, file, path):
        path = self.directory / path
        path.parent.mkdir(parents=True, exist_ok=True)
        return shutil.copy(file, path) if file else path

    def run_app(self, *options):
        """Gives the calls of the static function, and the warnings."""
        warnings = self.sim("run", "root/usr/bin/app", "-L", "root", "--profile", "-q", *options).stderr
        return self.calls("hidden"), warnings

    def test_each_layout(self):
        debug = self.split()
        self.assertEqual(self.run_app(), (0, ""))
        (self.directory / "extra").mkdir()
        for path in (f"root/usr/lib/debug/{BY_ID}", "root/usr/lib/debug/usr/bin/app.debug", "root/usr/bin/app.debug",
                     "root/usr/bin/.debug/app.debug", f"extra/{BY_ID}", f"extra/usr/lib/debug/{BY_ID}",
                     "extra/usr/bin/.debug/app.debug", "extra/app.debug"):
            with self.subTest(path):
                placed = self.place(debug, path)
                self.assertEqual(self.run_app("--debug-dir", "extra"), (2, ""))
                placed.unlink()

    def test_a_link_with_the_programs_own_name_and_no_build_id(self):
        for target in ("armhf", "ppc64"):
            with self.subTest(target):
                self.place(self.split(target, build_id=None, link="app"), "root/usr/bin/.debug/app")
                self.assertEqual(self.run_app(), (2, ""))

    def test_a_file_from_another_build_gets_one_warning(self):
        for build_id, other_id in ((BUILD_ID, "fedcba98"), (None, None)):
            with self.subTest(build_id):
                other = self.split(build_id=other_id, factor=1234567, program="other")
                right = self.split(build_id=build_id)
                self.place(other, "root/usr/bin/app.debug")
                self.place(other, f"root/usr/lib/debug/{BY_ID}")
                calls, warnings = self.run_app()
                self.assertEqual(calls, 0)
                self.assertRegex(warnings, r"\Asim: [^\n]*\.debug, which is from another build[^\n]*\n\Z")
                self.assertEqual(self.run_app("--debug-dir", right.parent), (2, ""))

    def test_a_damaged_file_gets_one_warning(self):
        contents = self.split().read_bytes()
        for size in (0, 3, 100, len(contents) // 2, len(contents) - 1):
            with self.subTest(size):
                self.place(None, f"root/usr/lib/debug/{BY_ID}").write_bytes(contents[:size])
                calls, warnings = self.run_app()
                self.assertEqual(calls, 0)
                self.assertRegex(warnings, r"\Asim: [^\n]*\.debug, which is damaged[^\n]*\n\Z")

    def test_a_missing_directory_is_refused(self):
        self.assert_refused(["run", "app", "--debug-dir", "nowhere"], 125, "--debug-dir", "nowhere is not a directory")


class ChangedDuringTheRun(SimCase):
    def profile_while(self, change):
        """The change is made while the program waits for input. Gives the profile and the warnings."""
        shutil.copy(guest("arm64", "actions.c", "-g"), self.directory / "app")
        with subprocess.Popen([simulator(), "run", "./app", "-q", "--profile", "read"], cwd=self.directory, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.readline()
            subprocess.run(change, shell=True, cwd=self.directory, check=True)
            warnings = process.communicate(timeout=PATIENCE)[1]
        self.assertEqual(process.returncode, 0, warnings)
        return (self.directory / "sim.profile").read_bytes(), warnings

    def setUp(self):
        super().setUp()
        shutil.copy(guest("arm64", "debugged.c", "-g"), self.directory / "other")

    def test_a_rebuild_changes_nothing(self):
        undisturbed = self.profile_while("true")
        self.assertIn(b"actions.c", undisturbed[0])
        self.assertEqual(self.profile_while("rm app"), undisturbed)
        self.assertEqual(self.profile_while("rm app && cp other app"), undisturbed)

    def test_overwriting_the_file_costs_only_the_lines(self):
        for change in ("cp other app", ": >app"):
            with self.subTest(change):
                profile, warnings = self.profile_while(change)
                self.assertIn("overwritten during the run", warnings)
                self.assertNotIn(b"debugged.c", profile)
                self.assertEqual(self.calls("work"), 10)
