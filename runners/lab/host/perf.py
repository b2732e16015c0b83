# SPDX-License-Identifier: GPL-2.0
"""Debian's perf tool, for a guest."""

import re
from pathlib import Path

from . import LabError, run, toolchain
from .arch import Arch
from .debian import SUITES, Archive


def _dynamic_needs(arch: Arch, program: Path) -> list[str]:
    """The names of its libraries, and the path of its loader."""
    text = run(f"{toolchain.cross_compile(arch)}readelf", "--wide", "--dynamic", "--segments",
               program)
    return (re.findall(r"\(NEEDED\).*\[(.+)\]", text)
            + re.findall(r"\[.*: (/.*/ld-.+)\]", text))


def files(arch: Arch) -> dict[str, Path]:
    """/bin/perf and the libraries that it loads, by their paths in the guest."""
    root = Archive(SUITES["6.12"], arch.debian).unpack_with_dependencies("linux-perf")
    libraries = Path("usr/lib", arch.triplet)
    found = {"/bin/perf": root / "usr/bin/perf"}
    unread = list(found.values())
    while unread:
        for name in _dynamic_needs(arch, unread.pop()):
            in_guest, on_host = str("/" / libraries / name), root / libraries / Path(name).name
            if not on_host.exists():
                raise LabError(f"Debian's perf needs {name}, which is not in {on_host.parent}")
            if in_guest not in found:
                found[in_guest] = on_host
                unread.append(on_host)
    return found
