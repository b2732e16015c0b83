# SPDX-License-Identifier: GPL-2.0
"""Lab machines, as fixtures/machines/ describes them."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from . import table
from .arch import ARCHES, Arch
from .host import FIXTURES, LabError

FOLDER = FIXTURES / "machines"
KERNELS = ("6.1", "6.12", "source")
_REQUIRED = ("description", "arch", "kernel", "board", "cpu")
_LISTS = ("qemu", "boot", "acpi", "devicetree", "registers", "modules", "setup", "args", "known")
_KINDS = (dict.fromkeys((*_REQUIRED, "smp", "memory"), str) | dict.fromkeys(_LISTS, list)
          | {"timeout": int})


@dataclass(frozen=True)
class Machine:
    name: str
    description: str
    arch: Arch
    kernel: str
    board: str
    cpu: str
    smp: str = "2"
    memory: str = "512M"
    timeout: int = 600
    qemu: list[str] = field(default_factory=list)
    boot: list[str] = field(default_factory=list)
    acpi: list[str] = field(default_factory=list)
    devicetree: list[str] = field(default_factory=list)
    registers: list[list[int]] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)
    setup: list[str] = field(default_factory=list)
    args: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)


def _check_registers(rows: list[object], path: Path) -> None:
    for number, row in enumerate(rows, 1):
        if not (isinstance(row, list) and len(row) > 1
                and all(type(word) is int and word >= 0 for word in row)
                and row[0] % 4 == 0 and max(row[1:]) < 1 << 32):
            raise LabError(f"{path}: row {number} of 'registers' must be an address that is a "
                           "multiple of 4, then 32-bit values")


def _read(folder: Path, name: str, children: tuple[str, ...] = ()) -> table.Table:
    """A file on top of those it extends: lists grow, other values are replaced."""
    path = folder / f"{name}.toml"
    if name in children:
        raise LabError(f"{path}: extends itself")
    own = table.load(path)
    parents = own.pop("extends", [])
    table.check(own, str(path), _KINDS)
    _check_registers(own.get("registers", []), path)
    layers = [_read(folder, parent, (*children, name))
              for parent in ([parents] if isinstance(parents, str) else parents)]
    merged: table.Table = {}
    for layer in (*layers, own):
        for key, value in layer.items():
            merged[key] = merged.get(key, []) + value if key in _LISTS else value
    return merged


def names(folder: Path = FOLDER) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.toml"))


def load(name: str, folder: Path = FOLDER) -> Machine:
    if name not in names(folder):
        raise LabError(f"no machine is called '{name}'; there are: {' '.join(names(folder))}")
    values = _read(folder, name)
    where = f"{folder / name}.toml"
    table.check(values, where, _KINDS, *_REQUIRED)
    for key, choices in (("arch", tuple(ARCHES)), ("kernel", KERNELS)):
        if values[key] not in choices:
            raise LabError(f"{where}: '{key}' must be one of {', '.join(choices)}")
    return Machine(name=name, arch=ARCHES[values.pop("arch")], **values)


def matching(globs: list[str]) -> list[Machine]:
    # A glob that matches nothing goes to load(), which lists the machines.
    chosen = {name for glob in globs
              for name in [name for name in names() if fnmatchcase(name, glob)] or [glob]}
    return [load(name) for name in sorted(chosen)]
