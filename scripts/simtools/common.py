"""The repository's paths, running the tools that must succeed, and what the scripts' command lines share."""

import argparse
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, NoReturn

ROOT = Path(__file__).resolve().parents[2]
PROCESSORS = len(os.sched_getaffinity(0))

Command = Sequence[str | Path]


class ToolError(Exception):
    """Something that the tests need is missing or failed. The message is meant for the user."""


def simulator() -> Path:
    """The simulator under test: $SIM, or else build/sim."""
    path = Path(os.environ.get("SIM", ROOT / "build/sim")).resolve()
    if not path.is_file():
        raise ToolError(f"{path} does not exist; run `make`, or set SIM to the simulator's path")
    return path


def quote(command: Command) -> str:
    return shlex.join(str(word) for word in command)


def run_tool(command: Command, cwd: Path | None = None) -> str:
    """Returns the command's standard output, or raises ToolError with all that it printed."""
    try:
        result = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                                errors="replace")
    except FileNotFoundError as error:
        raise ToolError(f"{error.filename} is missing; `scripts/packages.sh test` installs what tests need") from error
    if result.returncode != 0:
        raise ToolError(f"`{quote(command)}` exited with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


def json_report(profile: Path, *options: str) -> Any:
    """What `sim report` says of a profile, or of the one in a directory."""
    return json.loads(run_tool([simulator(), "report", profile, "--format=json", *options]))


def run_script(name: str, main: Callable[[], int | None]) -> NoReturn:
    """Exits with the status that `main` returns, or with the message of a ToolError."""
    try:
        sys.exit(main())
    except ToolError as error:
        sys.exit(f"{name}: {error}")


def positive_number(text: str) -> int:
    """An argparse type."""
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return int(text)


def name_list(choices: Collection[str]) -> Callable[[str], list[str]]:
    """An argparse type: some of the choices, separated by commas, or `all`."""
    def parse(text: str) -> list[str]:
        names = list(choices) if text == "all" else [name.strip() for name in text.split(",")]
        for name in names:
            if name not in choices:
                raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(choices)}")
        return names

    return parse
