# SPDX-License-Identifier: GPL-2.0
"""Compilers and static libraries for a target architecture."""

import shlex
from pathlib import Path

from . import cache
from .arch import Arch
from .debian import Archive, host_architecture
from .host import install, run

LIBRARIES = ("libcap-dev", "libjansson-dev")


def cross_compile(arch: Arch) -> str:
    """Installs the compiler and C library, and returns the tools' prefix."""
    if arch.debian == host_architecture():
        install("gcc", "libc6-dev")
    else:
        install(f"gcc-{arch.triplet.replace('_', '-')}", f"libc6-dev-{arch.debian}-cross")
    return f"{arch.triplet}-"


def _library(arch: Arch, package: str) -> Path:
    root = Archive(arch.release, arch.debian).unpack(package)
    if arch.release == "bookworm":
        return root

    # Debian 13 builds against glibc 2.38's name for strtoll(), which Debian 12's cross compiler
    # lacks. The two differ only on a "0b" prefix, which base 10 does not take.
    def rename(folder: Path) -> None:
        run("cp", "-a", f"{root}/.", folder)
        for library in folder.rglob("*.a"):
            run(f"{arch.triplet}-objcopy", "--redefine-sym=__isoc23_strtoll=strtoll", library)

    return cache.folder(f"packages/{root.name}-for-bookworm", rename)


def library_flags(arch: Arch) -> tuple[list[str], list[str]]:
    """Fetches the static libraries, and returns the compiler's and the linker's flags."""
    roots = [_library(arch, package) for package in LIBRARIES]
    return ([word for root in roots for word in ("-isystem", f"{root}/usr/include")],
            [f"-L{root}/usr/lib/{arch.triplet}" for root in roots])


def make_variables(arch: Arch) -> list[str]:
    """What the Makefile needs to link small static programs."""
    prefix = cross_compile(arch)
    includes, folders = map(shlex.join, library_flags(arch))
    return [f"CROSS_COMPILE={prefix}", f"CC={prefix}gcc", f"AR={prefix}ar",
            f"CPPFLAGS={includes}", f"LDFLAGS={folders} -static -s"]
