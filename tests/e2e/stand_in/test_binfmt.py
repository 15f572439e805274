"""sim as the kernel would start it for a foreign program. tests/distribution does the same in a chroot."""

import codecs
import os
import platform
import shutil
import subprocess
from pathlib import Path

from scripts.simtools.common import run_tool, simulator
from tests.e2e.stand_in.binfmt_case import HERE, BinfmtCase, started


class InterpreterTest(BinfmtCase):
    def setUp(self):
        super().setUp()
        self.directory.chmod(0o755)
        shutil.copy(started(), self.directory / "app")

    def test_the_program_starts_as_a_native_one_does(self):
        (self.directory / "native").mkdir()
        run_tool(["gcc", HERE / "started.c", "-o", self.directory / "native/app"])
        arguments = ["-bash", "--profile", "", "--", "-h"]
        expected = subprocess.run(arguments, executable="./app", cwd=self.directory / "native", text=True,
                                  stdin=subprocess.DEVNULL, capture_output=True).stdout
        for flags in ("P", "PO"):
            self.assertEqual(self.as_kernel(flags, "./app", *arguments), expected)

    def test_without_p_the_path_is_the_name(self):
        self.assertIn("arguments: [./app] [x]\ndescriptors: 0 1 2\n", self.as_kernel("O", "./app", "lost", "x"))

    def test_a_links_name_stands_for_p(self):
        (self.directory / "aarch64-binfmt-P").symlink_to(simulator())
        output = self.as_kernel("F", "app", "mine", "x", interpreter="aarch64-binfmt-P")
        self.assertIn("arguments: [mine] [x]\n", output)

    def test_no_name_is_an_option_or_a_command(self):
        for name in ("-L", "--help", "run", "report", "app.hex"):
            shutil.copy(started(), self.directory / name)
            for flags in ("P", "O"):
                self.assertIn(f"arguments: [{name}] [x]\n", self.as_kernel(flags, name, name, "x"))

    def test_a_program_that_has_only_its_descriptor_runs_and_runs_itself_again(self):
        environment = os.environ | {"LSAN_OPTIONS": ""}  # The user nobody may be unable to read the suppressions.
        for option in ("-p", "-m", "-u"):
            with self.subTest(option):
                shutil.copy(started(), self.directory / f"app{option}")
                output = self.as_kernel("PO", f"./app{option}", "first", "again", options=[option], env=environment)
                self.assertRegex(output, r"(?s)\[first\] \[again\]\n.*arguments: \[second\]\n")
                self.assertIn("descriptors: 0 1 2 4\n" if option == "-m" else "descriptors: 0 1 2\n", output)

    def test_the_descriptor_does_not_fill_a_closed_stream(self):
        output = self.as_kernel("PO", "./app", "app", before=["sh", "-c", 'exec "$@" <&- 7</dev/null', "sh"])
        self.assertIn("descriptors: 1 2 7\n", output)

    def test_a_script_gives_its_name(self):
        output = self.as_kernel("PO", "./app", "./app", "/etc/rc.local", options=["-s"])
        self.assertIn("[./app] [/etc/rc.local]\ndescriptors: 0 1 2\nname: rc.local\nexecuted: /etc/rc.local\n", output)

    def test_options_come_from_the_environment(self):
        self.as_kernel("PO", "./app", "app", options=["-p"], env=os.environ | {"SIM_OPTIONS": "-q -o out"})
        self.assertEqual(self.calls("main", "out"), 1)

    def test_a_set_user_id_program_is_refused(self):
        output = self.as_kernel("POC", "./app", "app", status=126, env=os.environ | {"QEMU_LOG_FILENAME": "log"})
        self.assertIn("without the flag C", output)
        self.assertFalse((self.directory / "log").exists())


class RulesTest(BinfmtCase):
    def rules_matching(self, program):
        head, names = Path(program).read_bytes()[:20], []
        for line in self.sim("--binfmt", "/opt/sim").stdout.splitlines():
            _, name, kind, offset, magic, mask, interpreter, flags = line.split(":")
            self.assertEqual((kind, offset, interpreter, flags), ("M", "", "/opt/sim", "POF"))
            magic, mask = (codecs.decode(text, "unicode_escape").encode("latin-1") for text in (magic, mask))
            if all((byte ^ wanted) & bits == 0 for byte, wanted, bits in zip(head, magic, mask, strict=True)):
                names.append(name)
        return names

    def test_each_program_matches_its_own_rule_and_the_hosts_match_none(self):
        names = {"armhf": "arm", "arm64": "aarch64", "powerpc": "ppc", "ppc64": "ppc64", "ppc64el": "ppc64le"}
        native = {"aarch64": ("arm", "aarch64"), "ppc64le": ("ppc64le",)}.get(platform.machine(), ())
        for target, name in names.items():
            self.assertEqual(self.rules_matching(started(target)), [] if name in native else [f"sim-{name}"])
        self.assertEqual(self.rules_matching("/usr/powerpc-linux-gnu/lib/libc.so.6"), ["sim-ppc"])
        self.assertEqual(self.rules_matching(simulator()), [])

    def test_the_path(self):
        result = self.sim("--binfmt")
        self.assertIn(f":{Path(simulator()).resolve()}:POF\n", result.stdout)
        self.assertIn("make static", result.stderr)
        self.assert_refused(["--binfmt", "sim"], 2, "absolute")
        self.assert_refused(["--binfmt", "/a:b"], 2, "colon")
