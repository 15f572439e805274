"""The group `large`: Debian's own builds of large programs, each given a short job as continuous integration would."""

import os
import socket
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from scripts.simtools.cache import cached_directory, fingerprint
from scripts.simtools.common import run_tool
from scripts.simtools.debian import compile_python_library, source_package, unpacked_packages
from scripts.simtools.targets import Target

from .workloads import PROGRAMS, lua_recipe, sample_text

LARGE_TARGET_NAMES = ("armhf", "arm64", "ppc64el")
PACKAGES = ("coreutils", "cpp-12", "dash", "findutils", "git", "grep", "hugo", "mawk", "nodejs",
            "openjdk-17-jre-headless", "python3", "python3-numpy", "ruby", "sed")
COMMITS = 300


def large_root(target: Target) -> Path:
    return unpacked_packages(target.name, PACKAGES, _finish_root)


def _finish_root(root: Path) -> None:
    compile_python_library(root)
    # Installing makes these links with update-alternatives.
    for name in ("blas", "lapack"):
        (library,) = root.glob(f"usr/lib/*/{name}/lib{name}.so.3")
        (library.parents[1] / library.name).symlink_to(f"{name}/{library.name}")
    _make_links_relative(root)


def _redis_root(target: Target) -> Path:
    return unpacked_packages(target.name, ("coreutils", "dash", "redis-server"), _make_links_relative)


def _make_links_relative(root: Path) -> None:
    """qemu-user follows an absolute link out of the root."""
    for link in [path for path in root.rglob("*") if path.is_symlink() and path.readlink().is_absolute()]:
        destination = root / link.readlink().relative_to("/")
        link.unlink()
        link.symlink_to(os.path.relpath(destination, link.parent))


@dataclass(frozen=True)
class PackagedWorkload:
    """A dynamically linked program, as Debian ships it."""
    name: str
    pattern: str  # Of its path in the root.
    arguments: Callable[[Target], list[str | Path]]
    starts_programs: bool = False  # qemu-user cannot, so there the arguments end with the words that start one.
    root: Callable[[Target], Path] = large_root

    def exists_for(self, target: Target) -> bool:
        return target.name in LARGE_TARGET_NAMES

    def core(self, target: Target) -> str:
        return target.core

    def program(self, target: Target) -> list[str | Path]:
        root = self.root(target)
        (path,) = root.glob(self.pattern)
        return ["-L", root, path]


def _compiler_arguments(target: Target) -> list[str | Path]:
    def preprocess(directory: Path) -> None:
        run_tool([target.tool("gcc"), "-E", "-P", *lua_recipe().flags[:2], source_package("lua5.4") / "src/lstrlib.c",
                  "-o", directory / "lstrlib.i"])

    source = cached_directory(f"benches/preprocessed-{target.name}", preprocess) / "lstrlib.i"
    # Its garbage collector would otherwise size itself by the machine's memory.
    return ["-quiet", "-O2", "--param=ggc-min-expand=100", "--param=ggc-min-heapsize=131072", source, "-o", "-"]


def _java_arguments(_: Target) -> list[str | Path]:
    source = PROGRAMS / "Workload.java"
    classes = cached_directory(f"benches/classes-{fingerprint(source.read_bytes())}",
                               lambda directory: run_tool(["javac", "--release", "17", "-d", directory, source]))
    return ["-cp", classes, "Workload", sample_text("manual")]


def _ruby_arguments(target: Target) -> list[str | Path]:
    # A 32-bit Ruby finds its library with statx, to which qemu-user does not apply -L.
    folders = ("ruby/vendor_ruby", "ruby/3.1.0", f"{target.prefix}/ruby/3.1.0") if target.bits == 32 else ()
    options = [f"-I{large_root(target)}/usr/lib/{folder}" for folder in folders]
    return [*options, PROGRAMS / "workload.rb", sample_text("manual")]


def _history() -> bytes:
    """For git fast-import: Lua's sources, and then commits that each take some lines out of five files."""
    files = {path.name: path.read_bytes().splitlines(keepends=True)
             for path in sorted(source_package("lua5.4").glob("src/*.[ch]"))}
    names = list(files)
    stream = b""
    for number in range(COMMITS):
        time = 1_600_000_000 + 3600 * number
        stream += (f"commit refs/heads/main\ncommitter Bench <bench@example.org> {time} +0000\n"
                   f"data <<END\nShorten five files, step {number}\nEND\n").encode()
        for name in [names[(number * 7 + step * 11) % len(names)] for step in range(5)] if number else names:
            del files[name][number % 40::40]
            text = b"".join(files[name])
            stream += f"M 100644 inline src/{name}\ndata {len(text)}\n".encode() + text
    return stream


def _git_arguments(_: Target) -> list[str | Path]:
    def create(directory: Path) -> None:
        run_tool(["git", "init", "--bare", "--initial-branch=main", directory])
        subprocess.run(["git", "--git-dir", directory, "fast-import", "--quiet"], input=_history(), check=True)
        run_tool(["git", "--git-dir", directory, "gc", "--aggressive"])

    repository = cached_directory(f"benches/repository-{COMMITS}", create)
    return ["--git-dir", repository, "log", "--graph", "--stat", "--patch", "--word-diff", "--find-copies"]


def _hugo_arguments(_: Target) -> list[str | Path]:
    def gather(directory: Path) -> None:
        tree = source_package("libzstd")
        for page in sorted([*tree.glob("*.md"), *tree.glob("lib/*.md"), *tree.glob("programs/*.md")]):
            name = "-".join(page.relative_to(tree).parts)
            (directory / name).write_bytes(f"---\ntitle: {name}\n---\n".encode() + page.read_bytes())

    return ["--quiet", "--config", PROGRAMS / "site/config.toml", "--layoutDir", PROGRAMS / "site/layouts",
            "--contentDir", cached_directory("benches/pages", gather)]


def _redis_arguments(target: Target) -> list[str | Path]:
    """Under qemu-user the server and its client are host processes, so the port must be free on the host."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return [PROGRAMS / "redis.sh", _redis_root(target), str(probe.getsockname()[1])]


LARGE_WORKLOADS = {workload.name: workload for workload in (
    PackagedWorkload("python", "usr/bin/python3.11", lambda _: ["-I", PROGRAMS / "workload.py", sample_text("manual")]),
    PackagedWorkload("compiler", "usr/lib/gcc/*/12/cc1", _compiler_arguments),
    PackagedWorkload("node", "usr/bin/node", lambda _: [PROGRAMS / "workload.js", sample_text("manual")]),
    PackagedWorkload("java", "usr/lib/jvm/java-17-*/bin/java", _java_arguments),
    PackagedWorkload("ruby", "usr/bin/ruby3.1", _ruby_arguments),
    PackagedWorkload("numpy", "usr/bin/python3.11", lambda _: ["-I", PROGRAMS / "arrays.py", sample_text("manual")]),
    PackagedWorkload("git", "usr/bin/git", _git_arguments),
    PackagedWorkload("go", "usr/bin/hugo", _hugo_arguments),
    PackagedWorkload("redis", "bin/dash", _redis_arguments, starts_programs=True, root=_redis_root),
)}
