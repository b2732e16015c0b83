# SPDX-License-Identifier: GPL-2.0
"""The options with which any command chooses its kernel."""

import argparse
from pathlib import Path

from ..fixtures.machine import LINUXES
from ..host import LabError
from ..kernels import user_source
from ..kernels.choice import Choice
from ..kernels.kernel_build import PLAIN, SANITIZERS


def add_kernel_options(parser: argparse.ArgumentParser, image: bool = True) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--linux", help=f"Debian's kernel of {', '.join(LINUXES)}, or of a point "
                       "release such as 6.12.100")
    group.add_argument("--tree", type=Path, help="build this source tree, outside it")
    if image:
        group.add_argument("--kernel", type=Path, help="boot this image")
    parser.set_defaults(kernel=None, sanitizers=False)


def add_sanitizers_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sanitizers", action="store_true",
                        help="build the kernel with KASAN, UBSAN, lockdep and patterned stacks")


def choice(options: argparse.Namespace) -> Choice:
    if options.sanitizers and options.kernel:
        raise LabError("sanitizers cannot be added to an image; pass its tree instead")
    return Choice(options.kernel, user_source.get(options.tree) if options.tree else None,
                  SANITIZERS if options.sanitizers else PLAIN)
