# SPDX-License-Identifier: GPL-2.0
"""Reads the lab's TOML files strictly: a misspelt key is an error, never ignored."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .host import LabError

VERSION = 1
Table = dict[str, Any]
_KINDS = {str: "a string", int: "an integer", list: "a list", bool: "true or false"}


def load(path: Path) -> Table:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise LabError(f"{path}: {error}") from None
    if table.pop("version", None) != VERSION:
        raise LabError(f"{path}: must begin with 'version = {VERSION}'")
    return table


def check(table: Table, where: str, kinds: Mapping[str, type], *required: str) -> None:
    for name, value in table.items():
        if name not in kinds:
            raise LabError(f"{where}: unknown key '{name}'; the keys are {', '.join(kinds)}")
        if not isinstance(value, kinds[name]):
            raise LabError(f"{where}: '{name}' must be {_KINDS[kinds[name]]}")
    for name in required:
        if not table.get(name):
            raise LabError(f"{where}: '{name}' is missing")
