# SPDX-License-Identifier: GPL-2.0
"""Kernel faults, as fixtures/faults/ and the drivers' folders describe them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache as memoize
from pathlib import Path

from . import driver, edits, machine, release, table
from .host import FIXTURES, LabError

FOLDER = FIXTURES / "faults"
VERDICTS = ("fail", "error", "warn")
WAYS = ("unemulated", "unprivileged")
_REQUIRED = ("name", "description", "machine", "result", "diagnostic")
_KINDS = (dict.fromkeys((*_REQUIRED, "verdict", "harmless_since"), str)
          | {"edit": list[table.Table], "args": list[str], "also": list[str], "runs": int,
             "lasting": bool})


@dataclass(frozen=True)
class Fault:
    name: str
    description: str
    machine: machine.Machine
    result: str
    diagnostic: str
    edits: list[edits.Edit]
    verdict: str = "fail"
    args: Sequence[str] = ()
    runs: int = 1
    lasting: bool = False  # a run damages the kernel, so the next needs a new boot
    also: Sequence[str] = ()  # further WAYS to run pmucheck, each of which must catch it
    harmless_since: release.Release = ()


def _parse(values: table.Table, path: Path) -> Fault:
    where = f"{path}: fault '{values.get('name', '')}'"
    table.check(values, where, _KINDS, *_REQUIRED, "edit")
    if not re.fullmatch(r"[a-z0-9_-]{1,63}", values["name"]):
        raise LabError(f"{where}: a name is up to 63 of a-z, 0-9, '-' and '_'")
    if values.get("verdict", "fail") not in VERDICTS:
        raise LabError(f"{where}: 'verdict' must be one of {', '.join(VERDICTS)}")
    if any(way not in WAYS for way in values.get("also", [])):
        raise LabError(f"{where}: 'also' may list only {' and '.join(WAYS)}")
    if "harmless_since" in values:
        values["harmless_since"] = release.from_table(values, "harmless_since", where)
    host = machine.load(values.pop("machine"))
    if host.kernel != "source":
        raise LabError(f"{where}: {host.name} does not run the source kernel")
    changes = [edits.parse(edit, where, path.parent) for edit in values.pop("edit")]
    texts = "".join(f"{edit.before}{edit.instead}{edit.after}{edit.append}{edit.content}"
                    for edit in changes)
    if set(re.findall(r'pmucheck_fault\("(.*?)"\)', texts)) != {values["name"]}:
        raise LabError(f'{where}: its edits must be guarded by pmucheck_fault("{values["name"]}")')
    return Fault(machine=host, edits=changes, **values)


@memoize
def load_all(folder: Path = FOLDER) -> list[Fault]:
    faults: dict[str, Fault] = {}
    for path in (*sorted(driver.FOLDER.glob("*/faults.toml")), *sorted(folder.glob("*.toml"))):
        for fault in (_parse(values, path) for values in table.load_list(path, "fault")):
            if faults.setdefault(fault.name, fault) is not fault:
                raise LabError(f"{path}: there is already a fault called '{fault.name}'")
    return list(faults.values())


def matching(globs: list[str]) -> list[Fault]:
    for glob in globs:
        if not any(fnmatchcase(fault.name, glob) for fault in load_all()):
            raise LabError(f"no fault matches '{glob}'")
    return [fault for fault in load_all() if any(fnmatchcase(fault.name, glob) for glob in globs)]
