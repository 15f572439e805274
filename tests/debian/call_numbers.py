"""The numbers of system calls against Debian 13's kernel headers, which are newer than the cross toolchains'."""

import re

from scripts.simtools.common import ROOT, ToolError
from scripts.simtools.debian import newer_package

NAME = "call-numbers"
TABLE = ROOT / "sim/linux/abi/syscall_numbers.def"
# For each target: its columns of the table, and their headers.
HEADERS = {
    "armel": {0: "arm/asm/unistd-eabi.h"},
    "armhf": {0: "arm/asm/unistd-eabi.h"},
    "arm64": {1: "arm64/asm/unistd_64.h"},
    "ppc64el": {2: "powerpc/asm/unistd_32.h", 3: "powerpc/asm/unistd_64.h"},
}


def check(target: str) -> str:
    headers = newer_package("linux-libc-dev") / "usr/lib/linux/uapi"
    rows = {name: [number.strip() for number in numbers.split(",")]
            for name, numbers in re.findall(r"^CALL\((\w+),(.*)\)$", TABLE.read_text(), re.MULTILINE)}
    count = 0
    for column, header in HEADERS[target].items():
        text = (headers / header).read_text()
        for name, number in re.findall(r"^#define __NR_(\w+) (?:\(__NR_SYSCALL_BASE \+ )?(\d+)", text, re.MULTILINE):
            if name not in rows or rows[name][column] != number:
                raise ToolError(f"{header} gives {name} the number {number}, and {TABLE.name} does not")
            count += 1
    if count == 0:
        raise ToolError(f"no numbers were found below {headers}")
    return f"{count} numbers"
