# SPDX-License-Identifier: GPL-2.0
"""Drivers in the lab, as fixtures/drivers/NAME/driver.toml describes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache as memoize
from pathlib import Path

from . import model, table
from .arch import ARCHES
from .host import FIXTURES, LabError

FOLDER = FIXTURES / "drivers"
# The keys that a device and a machine have in common.
HARDWARE: dict[str, object] = {
    "acpi": list[str], "devicetree": list[str], "registers": list[list[int]],
    "boot": list[str], "qemu": list[str], "setup": list[str],
}
_KINDS = {"arch": str, "sources": list[str], "config": list[str], "series": list[str],
          "device": list[table.Table], "model": list[table.Table]}
_DEVICE_KINDS = HARDWARE | {"machines": list[str], "pmus": list[str], "binds": str,
                            "stand_in": bool, "unless_cpu": str, "fed": bool}


@dataclass(frozen=True)
class Device:
    driver: str
    machines: list[str]
    pmus: list[str]  # globs
    hardware: table.Table
    binds: str = ""  # text that the driver's source has, once it knows this device
    stand_in: bool = False  # only a kernel that the lab builds can drive it
    unless_cpu: str = ""  # the option of QEMU's -cpu that removes it
    fed_windows: Sequence[str] = ()  # whose counters follow the modelled processor


@dataclass(frozen=True)
class Driver:
    folder: Path
    sources: list[str]
    devices: list[Device]
    arch: str = "arm64"
    config: Sequence[str] = ()
    series: Sequence[str] = ()
    models: Sequence[model.Model] = ()

    @property
    def name(self) -> str:
        return self.folder.name

    def owns(self, file: str) -> bool:
        return any(fnmatchcase(file, glob) for glob in self.sources)


def folders() -> list[Path]:
    return sorted(path for path in FOLDER.iterdir() if path.is_dir())


def firmware_folders(kind: str) -> list[Path]:
    """Where an "acpi" or "devicetree" source, and whatever it includes, is looked for."""
    return [FIXTURES / kind, *folders()]


def checked_hardware(values: table.Table, where: str, home: Path) -> table.Table:
    """Returns the values, with a path for each name of firmware. Those in home come first."""
    for number, row in enumerate(values.get("registers", []), 1):
        if not (len(row) > 1 and all(type(word) is int and word >= 0 for word in row)
                and row[0] % 4 == 0 and max(row[1:]) < 1 << 32):
            raise LabError(f"{where}: row {number} of 'registers' must be an address that is a "
                           "multiple of 4, then 32-bit values")

    def find(kind: str, name: str) -> Path:
        for folder in (home, *firmware_folders(kind)):
            if (folder / name).is_file():
                return folder / name
        raise LabError(f"{where}: '{name}' is neither in fixtures/{kind}/ nor in a driver's folder")

    return values | {kind: [find(kind, name) for name in values[kind]]
                     for kind in ("acpi", "devicetree") if kind in values}


def _device(values: table.Table, where: str, folder: Path) -> Device:
    table.check(values, where, _DEVICE_KINDS, "machines", "pmus")
    hardware = checked_hardware({key: values.pop(key) for key in HARDWARE if key in values},
                                where, folder)
    pmus, fed = values.pop("pmus"), values.pop("fed", False)
    windows = [pmu for pmu in pmus if "@" in pmu]
    for window in windows:
        if not model.WINDOW.fullmatch(window):
            raise LabError(f"{where}: '{window}' must be NAME or NAME@0xADDRESS+0xSIZE")
    if windows:
        word = ("pmucheck.modelled=" + ",".join(window.partition("@")[0] for window in windows)
                if fed else "pmucheck.registers=" + ",".join(windows))
        hardware["boot"] = [*hardware.get("boot", []), word]
    return Device(folder.name, pmus=[pmu.partition("@")[0] for pmu in pmus], hardware=hardware,
                  fed_windows=windows if fed else (), **values)


def load(folder: Path) -> Driver:
    path = folder / "driver.toml"
    values = table.load(path)
    table.check(values, str(path), _KINDS, "sources")
    if values.get("arch", "arm64") not in ARCHES:
        raise LabError(f"{path}: 'arch' must be one of {', '.join(ARCHES)}")
    if re.search(r"[*?\[]", values["sources"][0]):
        raise LabError(f"{path}: the first of 'sources' must be a file, not a glob")
    for option in values.get("config", []):
        if not re.fullmatch(r"CONFIG_\w+=.+", option):
            raise LabError(f"{path}: '{option}' must look like CONFIG_NAME=y")
    models = [model.parse(each, f"{path}: model {number}")
              for number, each in enumerate(values.pop("model", []), 1)]
    devices = [_device(device, f"{path}: device {number}", folder)
               for number, device in enumerate(values.pop("device", []), 1)]
    return Driver(folder, devices=devices, models=models, **values)


@memoize
def load_all() -> dict[str, Driver]:
    return {folder.name: load(folder) for folder in folders()}
