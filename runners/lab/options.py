# SPDX-License-Identifier: GPL-2.0
"""The options with which any command chooses its kernel."""

import argparse
from pathlib import Path

from . import user_source
from .choice import Choice
from .machine import LINUXES


def add_kernel_options(parser: argparse.ArgumentParser, image: bool = True) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--linux", choices=LINUXES, help="Debian's kernel of this release")
    group.add_argument("--tree", type=Path, help="build this source tree, outside it")
    if image:
        group.add_argument("--kernel", type=Path, help="boot this image")
    parser.set_defaults(kernel=None)


def choice(options: argparse.Namespace) -> Choice:
    return Choice(options.kernel, user_source.get(options.tree) if options.tree else None)
