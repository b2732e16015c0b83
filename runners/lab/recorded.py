# SPDX-License-Identifier: GPL-2.0
"""results/MACHINE.txt: the verdicts that a healthy machine gives."""

from collections.abc import Mapping
from pathlib import Path

from .host import RESULTS, LabError

HEADER = "# pmucheck lab results 1"
_HEALTHY = ("pass", "warn", "skip", "known")


def read(machine: str, folder: Path = RESULTS) -> dict[str, str]:
    path = folder / f"{machine}.txt"
    if not path.exists():
        raise LabError(f"{path} is missing; run 'make lab-update MACHINE={machine}'")
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    if lines[:1] != [HEADER]:
        raise LabError(f"{path}:1: expected '{HEADER}'")
    verdicts = {}
    for number, words in enumerate(map(str.split, lines[1:]), 2):
        if len(words) == 2 and words[1] in _HEALTHY:
            verdicts[words[0]] = words[1]
        elif words:
            raise LabError(f"{path}:{number}: expected a name and one of {', '.join(_HEALTHY)}")
    return verdicts


def write(machine: str, verdicts: Mapping[str, str], folder: Path = RESULTS) -> None:
    lines = [HEADER, *(f"{name} {verdict}" for name, verdict in sorted(verdicts.items()))]
    folder.mkdir(exist_ok=True)
    (folder / f"{machine}.txt").write_text("\n".join(lines) + "\n")


def differences(recorded: Mapping[str, str], seen: Mapping[str, str]) -> dict[str, str]:
    return {name: f"{name}: recorded {recorded.get(name, 'absent')}, now {seen.get(name, 'absent')}"
            for name in sorted({*recorded, *seen}) if recorded.get(name) != seen.get(name)}
