"""Builds and installs sim in each way that users do, and checks that all write the same profile."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from scripts.simtools.common import PROCESSORS, ROOT, Command, ToolError, name_list, run_script, run_tool, simulator
from scripts.simtools.debian import unpacked_packages
from scripts.simtools.targets import TARGETS

MAKE = ["make", "-s", f"-j{PROCESSORS}"]
LIBRARIES = ("libelf-dev", "libdw-dev", "libcapstone-dev", "libinih-dev", "libjansson-dev", "zlib1g-dev",
             "libiberty-dev", "liblzma-dev", "libzstd-dev", "libexpat1-dev", "libfdt-dev")


def clone(scratch: Path) -> Path:
    run_tool(["git", "clone", "--quiet", ROOT.as_uri(), scratch / "checkout"])
    return scratch / "checkout"


def from_clone(scratch: Path) -> Command:
    checkout = clone(scratch)
    run_tool([*MAKE, "install", "PREFIX=/opt/sim", f"DESTDIR={scratch / 'staged'}"], checkout)
    run_tool([*MAKE, "uninstall", "PREFIX=/opt/sim", f"DESTDIR={scratch / 'staged'}"], checkout)
    if any(path.is_file() for path in (scratch / "staged").rglob("*")):
        raise ToolError("make uninstall left files behind")
    run_tool([*MAKE, "install", f"PREFIX={scratch / 'prefix'}"], checkout)
    shutil.rmtree(checkout)
    return [scratch / "prefix/bin/sim"]


def from_deb(scratch: Path) -> Command:
    """dpkg installs it into a root of its own, which has none of the libraries that this machine has."""
    checkout, root = clone(scratch), scratch / "root"
    run_tool([*MAKE, "deb"], checkout)
    (root / "var/lib/dpkg").mkdir(parents=True)
    run_tool(["dpkg", f"--root={root}", f"--log={scratch / 'log'}", "--force-not-root", "--force-depends",
              "--force-bad-path", "--install", *checkout.glob("build/*.deb")])
    shutil.rmtree(checkout)
    return [root / "usr/bin/sim"]


def from_tarball_with_clang(scratch: Path) -> Command:
    checkout = clone(scratch)
    run_tool([*MAKE, "dist"], checkout)
    run_tool(["tar", "-xf", *checkout.glob("build/*.tar.gz"), "--strip-components=1"], scratch)
    shutil.rmtree(checkout)
    run_tool([*MAKE, "CC=clang", "WITH_SDL=no"], scratch)
    return [scratch / "build/sim"]


def for_aarch64(scratch: Path) -> Command:
    root = unpacked_packages("arm64", LIBRARIES)
    libraries = f"{root}/usr/lib/aarch64-linux-gnu:{root}/lib/aarch64-linux-gnu"
    run_tool([*MAKE, "CC=aarch64-linux-gnu-gcc", "AR=aarch64-linux-gnu-ar", f"CPPFLAGS=-idirafter {root}/usr/include",
              f"LDFLAGS=--sysroot={root} -Wl,-rpath-link,{libraries}"
              f" -L{root}/usr/lib/aarch64-linux-gnu"], clone(scratch))
    return ["qemu-aarch64", "-L", root, scratch / "checkout/build/sim"]


def as_static(scratch: Path) -> Command:
    """It runs in a root that holds nothing else, as the kernel would start it, and then writes the profiles."""
    run_tool([sys.executable, "-m", "unittest", "tests.distribution.container"], ROOT)
    return [shutil.copy(f"{simulator()}-static", scratch)]


WAYS: dict[str, Callable[[Path], Command]] = {
    "clone": from_clone, "deb": from_deb, "clang": from_tarball_with_clang, "aarch64": for_aarch64,
    "static": as_static,
}


def profiles_by(sim: Command, programs: list[Path], directory: Path) -> list[bytes]:
    profiles = []
    for program in programs:
        for timing in ("fast", "detailed"):
            run_tool([*sim, "run", program, "--profile", "-q", "--timing", timing, "--", "8", "6", "1"], directory)
            profiles.append((directory / "sim.profile").read_bytes())
    return profiles


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m tests.distribution", description=__doc__)
    parser.add_argument("--way", type=name_list(WAYS), default=list(WAYS), metavar="LIST", help=", ".join(WAYS))
    ways = parser.parse_args().way

    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        programs = [TARGETS[target].compile([ROOT / "benches/programs/raytrace.c"], directory / target,
                                            ["-O2", "-g", "-lm"])
                    for target in ("armhf", "powerpc", "arm64", "ppc64el")]
        expected = profiles_by([simulator()], programs, directory)
        verdicts = []
        for way in ways:
            (directory / way).mkdir()
            verdicts.append(profiles_by(WAYS[way](directory / way), programs, directory) == expected)
            print(f"{way}: {'the same profiles' if verdicts[-1] else 'FAILED: the profiles differ'}", flush=True)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    run_script("distribution", main)
