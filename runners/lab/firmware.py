# SPDX-License-Identifier: GPL-2.0
"""ACPI tables and devicetrees that tell a guest about devices QEMU does not have."""

from functools import cache as memoize
from pathlib import Path

from . import cache, qemu
from .debian import Archive, host_architecture
from .host import FIXTURES, install, run
from .machine import Machine


def _contents(folder: Path) -> list[bytes]:
    """All of a folder, as any source may include any other."""
    return [path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()]


@memoize
def uefi() -> Path:
    package = Archive("bookworm", host_architecture()).unpack("qemu-efi-aarch64", "*/QEMU_EFI.fd")
    return package / "usr/share/qemu-efi-aarch64/QEMU_EFI.fd"


@memoize
def acpi_table(name: str) -> bytes:
    source = FIXTURES / "acpi" / name

    def fill(folder: Path) -> None:
        install("acpica-tools")
        run("iasl", "-p", folder / "table", source)

    folder = cache.folder(f"firmware/{cache.key(name, _contents(source.parent))}", fill)
    return (folder / "table.aml").read_bytes()


def devicetree(machine: Machine) -> Path:
    """QEMU's own tree for the machine, followed by the machine's fragments."""
    sources = FIXTURES / "devicetree"
    hardware = qemu.command(machine)

    def fill(folder: Path) -> None:
        install("device-tree-compiler")
        run(*hardware, "-M", "dumpdtb=qemu.dtb", cwd=folder)
        text = run("dtc", "-q", "-O", "dts", "qemu.dtb", cwd=folder)
        text += "".join(f'/include/ "{name}"\n' for name in machine.devicetree)
        (folder / "machine.dts").write_text(text)
        run("dtc", "-q", "-i", sources, "-o", "machine.dtb", "machine.dts", cwd=folder)

    inputs = cache.key(hardware, machine.devicetree, _contents(sources))
    return cache.folder(f"firmware/{inputs}", fill) / "machine.dtb"
