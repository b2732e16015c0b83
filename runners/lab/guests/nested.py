# SPDX-License-Identifier: GPL-2.0
"""What a machine needs to run another under KVM: Debian's QEMU for its own architecture."""

import re
import shlex
from collections.abc import Mapping
from functools import cache as memoize
from pathlib import Path

from ..fixtures.machine import Machine
from ..host import install, needs, run
from ..host.arch import Arch
from ..host.debian import Archive
from . import qemu

_FOLDER = "/lab/kvm"


@memoize
def programs(arch: Arch) -> Mapping[str, Path]:
    """QEMU, then each library that it loads."""
    install("binutils")
    root = needs.fetched(
        lambda: Archive(arch.release, arch.debian).unpack_with_dependencies(
            f"qemu-system-{arch.qemu_package}"),
        f"Debian's QEMU for {arch.name}, to run inside a guest")
    found = [root / f"usr/bin/qemu-system-{arch.qemu}"]
    for path in found:
        for name in re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "--dynamic", path)):
            library = next(root.glob(f"**/lib/{arch.triplet}/{name}"))
            if library not in found:
                found.append(library)
    return {f"{_FOLDER}/{path.name}": path for path in found}


def files(machine: Machine, image: Path, boot: str,
          initramfs: bytes) -> dict[str, bytes | str | Path]:
    """The guest runs as the host's setup, so that only the guest prints the lab's markers."""
    program, *libraries = programs(machine.arch)
    loader = next(name for name in libraries if Path(name).name.startswith("ld-"))
    command = [loader, "--library-path", _FOLDER, program, "-accel", "kvm", *qemu.board(machine),
               *machine.qemu, "-kernel", f"{_FOLDER}/image", "-append", boot,
               "-initrd", f"{_FOLDER}/initramfs", "-serial", "stdio"]
    return {**programs(machine.arch), f"{_FOLDER}/image": image, f"{_FOLDER}/initramfs": initramfs,
            "lab/setup": f"{shlex.join(command)}\nexit 1\n"}
