# SPDX-License-Identifier: GPL-2.0
"""Models of registers and caches, as fixtures describe them. plugin.py has QEMU run them."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from . import table
from .host import LabError

# What the numbers of each row are. Those in capitals are offsets in the PMU's window.
ROWS = {
    "pairs": ("SET", "CLEAR"),
    "sets": ("REGISTER", "STATUS"),
    "clears": ("REGISTER", "STATUS"),
    "zeroes": ("REGISTER", "FIRST", "bytes", "mask", "value"),
    "pulses": ("REGISTER", "mask"),
    "selects": ("SELECTOR", "DATA", "FIRST", "bytes", "mask"),
    "ticks": ("COUNTER", "CONTROL", "mask", "value", "per"),
    "transfers": ("COUNTER", "CONTROL", "mask", "value", "per"),
}
FEEDS = ("ticks", "transfers")
_KINDS = dict.fromkeys(ROWS, list[list[int]]) | {"pmus": str, "repeat": list[int]}
WINDOW = re.compile(r"([\w.-]+)@(0x[0-9a-fA-F]+)\+0x[0-9a-fA-F]+")
CACHE_LEVELS = 3
CACHE_GRAIN = 1024  # eight ways of the longest line


@dataclass(frozen=True)
class Model:
    pmus: str  # a glob
    rows: list[tuple[str, list[int]]]

    def arguments(self, pmu: str, address: int, fed: bool) -> list[str]:
        """For the plugin. Counters follow the processor only where the bench does not play them."""
        return [f"{kind}=" + ":".join(map(hex, _moved(kind, row, address)))
                for kind, row in self.rows
                if fnmatchcase(pmu, self.pmus) and (fed or kind not in FEEDS)]


def _moved(kind: str, row: list[int], distance: int) -> list[int]:
    return [number + distance * name.isupper() for name, number in zip(ROWS[kind], row)]


def _fits(kind: str, row: list[int]) -> bool:
    return len(row) == len(ROWS[kind]) and all(
        type(number) is int and (name == "per") <= number < 1 << 32
        and not (name.isupper() and number % 4) for name, number in zip(ROWS[kind], row))


def parse(values: table.Table, where: str) -> Model:
    table.check(values, where, _KINDS, "pmus")
    repeat = values.get("repeat", [1, 0])
    if len(repeat) != 2 or not 0 < repeat[0] <= 64 or repeat[1] < 0 or repeat[1] % 4:
        raise LabError(f"{where}: 'repeat' must be [times, stride]: up to 64 times, and a stride "
                       "that is a multiple of 4")
    rows = []
    for kind, names in ROWS.items():
        for number, row in enumerate(values.get(kind, []), 1):
            if not _fits(kind, row):
                raise LabError(f"{where}: row {number} of '{kind}' must be [{', '.join(names)}], "
                               "in 32 bits; offsets are multiples of 4, and 'per' is not 0")
            rows += [(kind, _moved(kind, row, turn * repeat[1])) for turn in range(repeat[0])]
    return Model(values["pmus"], rows)


def check_caches(sizes: list[int], where: str) -> None:
    if (len(sizes) > CACHE_LEVELS or sizes != sorted(set(sizes))
            or any(size % CACHE_GRAIN or not 0 < size <= 1 << 30 for size in sizes)):
        raise LabError(f"{where}: 'caches' must be up to {CACHE_LEVELS} rising sizes in bytes, "
                       f"each a multiple of {CACHE_GRAIN} and at most 1 GiB")
