"""The static build as the interpreter of a foreign root, which has no /proc, /dev or library of the host's."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from scripts.simtools.common import ROOT, run_tool, simulator
from scripts.simtools.debian import unpacked_packages
from scripts.simtools.targets import TARGETS

GUESTS = ROOT / "tests/e2e/stand_in"
PACKAGES = ("busybox", "coreutils", "dash", "diffutils", "dpkg", "libc-bin")
PATIENCE = 300  # Seconds.


class ContainerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.root = self.scratch / "root"
        self.root.mkdir()
        run_tool(["gcc", GUESTS / "as_kernel.c", "-o", self.scratch / "as_kernel"])

    def execute(self, *words: str, script: bool = False, **variables: str) -> str:
        """`words` are the program's path and its whole argv. It also inherits descriptor 9."""
        as_root = [] if os.geteuid() == 0 else ["unshare", "--map-root-user"]
        command = [*as_root, "sh", "-c", 'exec "$@" 9<&0', "sh", str(self.scratch / "as_kernel"), "-r", str(self.root),
                   *(["-s"] if script else []), "POF", f"{simulator()}-static", *words]
        result = subprocess.run(command, env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", **variables}, text=True,
                                stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def unpack_debian(self) -> None:
        shutil.copytree(unpacked_packages("arm64", PACKAGES), self.root, symlinks=True, dirs_exist_ok=True)

    def write(self, path: Path, *lines: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines) + "\n")
        path.chmod(0o755)

    def test_a_root_with_only_the_program(self) -> None:
        for target in ("armhf", "powerpc", "arm64", "ppc64", "ppc64el"):
            TARGETS[target].compile([GUESTS / "started.c"], self.root / "app")
            output = self.execute("/app", "first", "memfd")
            self.assertIn("arguments: [first] [memfd]\ndescriptors: 0 1 2 9\n", output)
            self.assertIn("arguments: [second]\ndescriptors: 0 1 2 9\n", output)

    def test_it_profiles_there_and_disassembles(self) -> None:
        TARGETS["arm64"].compile([GUESTS / "started.c"], self.root / "app")
        self.execute("/app", "app", SIM_OPTIONS="-q -o /out")
        self.assertRegex(run_tool([f"{simulator()}-static", "annotate", "main", self.root / "out"], self.root),
                         r"stp +x29, x30")

    def test_a_script_sees_its_processors(self) -> None:
        self.unpack_debian()
        self.write(self.root / "count", "#!/bin/sh", "nproc; nproc --all; getconf _NPROCESSORS_ONLN",
                   "cat /sys/devices/system/cpu/online /proc/$$/comm")
        output = self.execute("/bin/sh", "/bin/sh", "/count", script=True, SIM_OPTIONS="--cpus 3")
        self.assertEqual(output.split(), ["3", "3", "3", "0-2", "count"])

    def test_dpkg_installs_a_package_for_real(self) -> None:
        self.unpack_debian()
        tree = self.scratch / "tree"
        self.write(tree / "DEBIAN/control", "Package: trial", "Version: 1", "Architecture: arm64", "Maintainer: none",
                   "Description: A trial")
        self.write(tree / "DEBIAN/postinst", "#!/bin/sh", "uname -m >/etc/configured")
        self.write(tree / "usr/bin/trial", "#!/bin/sh", "cat /etc/configured")
        run_tool(["dpkg-deb", "--root-owner-group", "--build", tree, self.root / "trial.deb"])
        (self.root / "var/log").mkdir(exist_ok=True)

        self.execute("/usr/bin/dpkg", "dpkg", "--install", "/trial.deb")
        self.assertEqual((self.root / "etc/configured").read_text(), "aarch64\n")
        self.assertEqual(self.execute("/bin/sh", "sh", "-c", "trial"), "aarch64\n")
