# SPDX-License-Identifier: GPL-2.0
"""Puts a guest together, and runs shell commands in it."""

import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from . import (bundle, console, cpio, defect, fault as faults, firmware, kernel, qemu, release,
               source_kernel)
from .debian import Archive
from .host import BUILD, LabError
from .machine import KNOWN, Machine, load

LOGS = BUILD / "lab"
Files = Mapping[str, bytes | str | Path]

# Kernel messages would land in the middle of TAP lines. /dev/kmsg still has them all.
_BOOT = ("loglevel=1", "printk.console_no_auto_verbose=1",
         "panic=-1", "nokaslr", "cryptomgr.notests")


def _kernel(machine: Machine, fault: str | None, image: Path | None) -> kernel.Kernel:
    if image:
        return kernel.Kernel(image.resolve(strict=True))
    if fault:
        [found, *_] = faults.matching([fault])
        if (found.name, found.machine.arch, "source") != (fault, machine.arch, machine.kernel):
            raise LabError(f"{machine.name} does not run a kernel with the fault '{fault}'")
    if machine.kernel == "source":
        return source_kernel.build(machine.arch, bool(fault))
    return kernel.stock(machine.arch, machine.kernel)


def _content(source: bytes | str | Path) -> bytes:
    if isinstance(source, Path):
        return source.read_bytes()
    return source.encode() if isinstance(source, str) else source


class Guest:
    """Making one fetches and builds all it needs. It can then boot any number of times."""

    def __init__(self, machine: Machine, *, fault: str | None = None, image: Path | None = None,
                 bare: bool = False) -> None:
        self.machine = machine
        arch = machine.arch
        self.known_list = defect.known_list(machine.defects, release.parse(machine.linux))
        self.kernel = _kernel(machine, fault, image)
        self._bundle = None if bare else bundle.for_guest(arch)
        self._busybox = Archive(arch.release, arch.debian).unpack("busybox-static", "*bin/busybox")
        self._tables = {f"kernel/firmware/acpi/{number}.aml": firmware.acpi_table(path)
                        for number, path in enumerate(machine.acpi)}
        boot = [f"console={arch.console}", *_BOOT, *machine.boot]
        self.hardware = qemu.command(machine)
        if fault:
            boot.append(f"pmucheck.fault={fault}")
        if machine.acpi:
            boot.append("acpi=force")
            self.hardware += ["-bios", str(firmware.uefi())]
        if machine.devicetree:
            self.hardware += ["-dtb", str(firmware.devicetree(machine))]
        self.boot = " ".join(boot)

    def initramfs(self, extra: Files) -> bytes:
        modules = self.kernel.modules(self.machine.modules)
        setup = [f"insmod /lab/{name}.ko" for name in modules] + self.machine.setup
        files: dict[str, cpio.Content] = {
            "init": Path(__file__).with_name("init.sh").read_bytes(),
            "bin/busybox": next(self._busybox.rglob("busybox")).read_bytes(),
            "bin/sh": PurePosixPath("busybox"),
            "lab/setup": "\n".join(setup).encode(),
            "lab/known": self.known_list.encode(),
        }
        files |= {f"lab/{name}.ko": content for name, content in modules.items()}
        files |= {f"results/known/{name}": (KNOWN / name).read_bytes()
                  for name in self.machine.known}
        for path in self._bundle.iterdir() if self._bundle else ():
            files[f"pmucheck/{path.name}"] = (
                PurePosixPath(path.readlink()) if path.is_symlink() else path.read_bytes())
        files |= {name.lstrip("/"): _content(source) for name, source in extra.items()}
        return cpio.archive(self._tables | files)

    @contextmanager
    def _ready(self, files: Files) -> Iterator[list[str]]:
        with tempfile.NamedTemporaryFile(prefix="pmucheck-", suffix=".cpio") as initramfs:
            initramfs.write(self.initramfs(files))
            initramfs.flush()
            yield [*self.hardware, "-kernel", str(self.kernel.image), "-append", self.boot,
                   "-initrd", initramfs.name]

    def run(self, commands: str, *, files: Files | None = None, timeout: float | None = None,
            log: Path | None = None) -> console.Outcome:
        with self._ready({**(files or {}), "lab/commands": commands}) as command:
            outcome = console.capture([*command, "-serial", "stdio"],
                                      timeout or self.machine.timeout)
        log = log or LOGS / f"{self.machine.name}.exec.log"
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text(outcome.console)
        return outcome

    def shell(self) -> int:
        with self._ready({}) as command:
            return subprocess.run([*command, "-serial", "mon:stdio"]).returncode


def execute(machine: str, commands: str, *, files: Files | None = None, fault: str | None = None,
            image: Path | None = None, timeout: float | None = None,
            bare: bool = False) -> console.Outcome:
    """Boots a machine and runs shell commands as root, with pmucheck on the PATH unless bare.

    files maps a path in the guest to its bytes, its text, or the Path of a file on the host.
    """
    guest = Guest(load(machine), fault=fault, image=image, bare=bare)
    return guest.run(commands, files=files, timeout=timeout)
