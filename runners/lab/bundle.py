# SPDX-License-Identifier: GPL-2.0
"""Builds pmucheck: as a static folder for a target, and for this host."""

from functools import cache as memoize
from pathlib import Path

from . import cache
from .arch import Arch
from .host import BUILD, JOBS, run


@memoize
def for_guest(arch: Arch) -> Path:
    folder = BUILD / "bundle" / arch.name
    with cache.locked(folder):
        run("make", f"-j{JOBS}", "bundle", f"ARCH={arch.name}", f"BUNDLE={folder}")
    return folder


@memoize
def for_host() -> Path:
    run("make", "setup", "CHECK_PACKAGES=")
    run("make", f"-j{JOBS}", "O=build", "ARCH=", "CROSS_COMPILE=")
    return BUILD / "pmucheck"
