# SPDX-License-Identifier: GPL-2.0
"""A kernel to boot: Debian's, or the user's own."""

import lzma
from dataclasses import dataclass
from functools import cache as memoize
from pathlib import Path

from .arch import Arch
from .debian import Archive
from .host import LabError

_DEFAULT_SERIES = {"bookworm": "6.1", "trixie": "6.12"}

# Offset and bytes that mark a bootable image, and the machine that boots it by default.
_SIGNATURES = (
    (0x38, b"ARM\x64", "max-source"),
    (0x10, b"\x02\x00\x15\x00", "power10-source"),
    (0x10, b"\x03\x00\x15\x00", "power10-source"),
    (0x38, b"RSC\x05", "riscv64"),
    (0x202, b"HdrS", "x86_64"),
    (0x24, b"\x18\x28\x6f\x01", "armhf"),
    (0x10008, b"S390EP", "s390x"),
)


@dataclass(frozen=True)
class Kernel:
    image: Path
    module_folder: Path | None = None  # without one, drivers have to be built in

    def modules(self, names: list[str]) -> dict[str, bytes]:
        if self.module_folder is None:
            return {}
        found = {}
        for name in names:
            path = next(self.module_folder.rglob(f"{name}.ko*"), None)
            if path is None:
                raise LabError(f"{self.module_folder} has no module called {name}")
            content = path.read_bytes()
            found[name] = lzma.decompress(content) if path.suffix == ".xz" else content
        return found


@memoize
def stock(arch: Arch, series: str) -> Kernel:
    """Whichever point release Debian's meta-package leads to today."""
    archive = Archive(arch.release, arch.debian)
    infix = "" if series == _DEFAULT_SERIES[arch.release] else f"{series}-"
    meta = f"linux-image-{infix}{arch.flavour}"
    modules = ["*/drivers/perf/*"] if arch.name == "arm64" else []
    folder = archive.unpack(archive.depends(meta)[0], "./boot/*", *modules)
    return Kernel(next(folder.glob("boot/vmlinu*")), folder)


def default_machine(image: Path) -> str:
    content = image.read_bytes()
    for offset, signature, name in _SIGNATURES:
        if content.startswith(signature, offset):
            return name
    raise LabError(f"{image}: cannot tell its architecture; name a machine")
