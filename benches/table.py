"""The tables that the benchmarks print."""

from collections.abc import Sequence

LABEL_WIDTH = 16
COLUMN_WIDTH = 11
MIB = 1 << 20


def print_row(label: str, cells: Sequence[str], width: int = COLUMN_WIDTH) -> None:
    print(f"{label:<{LABEL_WIDTH}}" + "".join(f"{cell:>{width}}" for cell in cells), flush=True)
