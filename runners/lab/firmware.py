# SPDX-License-Identifier: GPL-2.0
"""ACPI tables and devicetrees that tell a guest about devices QEMU does not have."""

from functools import cache as memoize
from pathlib import Path

from . import cache, driver, qemu
from .debian import Archive, host_architecture
from .host import install, run
from .machine import Machine


def _contents(kind: str) -> list[bytes]:
    """Every source of a kind, as any may include any other."""
    return [path.read_bytes() for folder in driver.firmware_folders(kind)
            for path in sorted(folder.rglob("*")) if path.is_file() and path.suffix != ".toml"]


def _search_path(option: str, kind: str) -> list[str]:
    return [f"{option}{folder}" for folder in driver.firmware_folders(kind)]


@memoize
def uefi() -> Path:
    package = Archive("bookworm", host_architecture()).unpack("qemu-efi-aarch64", "*/QEMU_EFI.fd")
    return package / "usr/share/qemu-efi-aarch64/QEMU_EFI.fd"


@memoize
def acpi_table(source: Path) -> bytes:
    def fill(folder: Path) -> None:
        install("acpica-tools")
        run("iasl", *_search_path("-I", "acpi"), "-p", folder / "table", source)

    inputs = cache.key(source.read_bytes(), _contents("acpi"))
    folder = cache.folder(f"firmware/{inputs}", fill)
    return (folder / "table.aml").read_bytes()


def devicetree(machine: Machine) -> Path:
    """QEMU's own tree for the machine, followed by the machine's fragments."""
    hardware = qemu.command(machine)

    def fill(folder: Path) -> None:
        install("device-tree-compiler")
        run(*hardware, "-M", "dumpdtb=qemu.dtb", cwd=folder)
        text = run("dtc", "-q", "-O", "dts", "qemu.dtb", cwd=folder)
        text += "".join(f'/include/ "{path}"\n' for path in machine.devicetree)
        (folder / "machine.dts").write_text(text)
        run("dtc", "-q", *_search_path("-i", "devicetree"), "-o", "machine.dtb", "machine.dts",
            cwd=folder)

    inputs = cache.key(hardware, [path.read_bytes() for path in machine.devicetree],
                       _contents("devicetree"))
    return cache.folder(f"firmware/{inputs}", fill) / "machine.dtb"
