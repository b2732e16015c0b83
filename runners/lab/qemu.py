# SPDX-License-Identifier: GPL-2.0
"""QEMU 10, from backports: Debian 12's own delivers no POWER PMU interrupts and lacks Power11."""

from functools import cache as memoize

from .arch import Arch
from .debian import Archive, host_architecture
from .host import install
from .machine import Machine


@memoize
def _program(arch: Arch) -> tuple[str, ...]:
    backports = Archive("bookworm-backports", host_architecture())
    package = f"qemu-system-{arch.qemu_package}"
    install(*(name for name in backports.depends(package) if name.startswith(("lib", "zlib"))))
    words = [f"{backports.unpack(package)}/usr/bin/qemu-system-{arch.qemu}",
             "-L", f"{backports.unpack('qemu-system-data')}/usr/share/qemu"]
    if arch.name == "x86_64":
        words += ["-L", f"{Archive('bookworm', arch.debian).unpack('seabios')}/usr/share/seabios"]
    if arch.name == "riscv64":
        opensbi = Archive(arch.release, arch.debian).unpack("opensbi")
        words += ["-bios", str(next(opensbi.rglob("generic/fw_dynamic.bin")))]
    return tuple(words)


def _presets(machine: Machine) -> list[str]:
    return [word for address, *values in machine.registers for index, value in enumerate(values)
            for word in ("-device",
                         f"loader,addr={address + 4 * index:#x},data={value:#x},data-len=4")]


def command(machine: Machine) -> list[str]:
    """The machine's hardware, with no network, disk or display."""
    return [*_program(machine.arch), "-nodefaults", "-no-user-config", "-no-reboot",
            "-display", "none", "-nic", "none", "-M", machine.board, "-cpu", machine.cpu,
            "-smp", machine.smp, "-m", machine.memory, *machine.qemu, *_presets(machine)]
