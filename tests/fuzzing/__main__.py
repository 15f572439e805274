"""Runs the libFuzzer targets, each in a jail with no network and none of the user's files."""

import argparse
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scripts.simtools.common import PROCESSORS, Command, name_list, positive_number, run_script

from .seeds import build_guests, seed

HERE = Path(__file__).resolve().parent
NAMES = sorted(path.stem.removeprefix("fuzz_") for path in HERE.glob("fuzz_*.c"))
LONGEST_INPUTS = {"code": 256, "system_calls": 512, "gdb": 1024}
SCRATCH_BYTES = 256 << 20
PATIENCE = 60  # In seconds. sim takes over the timer that libFuzzer would find a hang with.


def jail(build: Path, name: str) -> Command:
    return ["bwrap", "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session",
            "--ro-bind", "/usr", "/usr", "--symlink", "usr/lib", "/lib", "--symlink", "usr/lib64", "/lib64",
            "--proc", "/proc", "--dev", "/dev", "--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp", "--chdir", "/tmp",
            "--ro-bind", build / "guests", "/guests", "--ro-bind", build / f"fuzz_{name}", "/target",
            "--bind", build / name, "/state", "--setenv", "ASAN_SYMBOLIZER_PATH", "/usr/bin/llvm-symbolizer-14"]


def fuzz(build: Path, name: str, seconds: int) -> bool:
    state = build / name
    (state / "corpus").mkdir(parents=True, exist_ok=True)
    seed(name, state / "corpus", build / "guests")
    command: Command = [*jail(build, name), "timeout", "--signal=ABRT", str(seconds + PATIENCE), "/target",
                        f"-max_total_time={seconds}", f"-max_len={LONGEST_INPUTS.get(name, 0)}", "-close_fd_mask=1",
                        "-print_final_stats=1", "-artifact_prefix=/state/", "/state/corpus"]

    with open(state / "log", "w") as log:
        status = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log).returncode
    done = re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", (state / "log").read_text(errors="replace"))
    if status != 0 or not done:
        print(f"{name}: FAILED; see {state / 'log'}", flush=True)
        return False
    print(f"{name}: no finding in {int(done[1]):,} inputs, which reached {int(done[2]):,} edges", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="make fuzz ARGS=...", description=__doc__)
    parser.add_argument("build", type=Path, help="where the targets are; make gives this")
    parser.add_argument("--target", type=name_list(NAMES), default=NAMES, metavar="LIST",
                        help=f"of {', '.join(NAMES)}, separated by commas (default: all)")
    parser.add_argument("--seconds", type=positive_number, default=600, metavar="N",
                        help="for each (default: %(default)s)")
    arguments = parser.parse_args()

    build = arguments.build.resolve()
    (build / "guests").mkdir(exist_ok=True)
    build_guests(build / "guests")
    with ThreadPoolExecutor(PROCESSORS) as pool:
        return 0 if all(list(pool.map(lambda name: fuzz(build, name, arguments.seconds), arguments.target))) else 1


if __name__ == "__main__":
    run_script("fuzz", main)
