# SPDX-License-Identifier: GPL-2.0
"""Kernel source that the lab can build: Debian's, or a user's."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import AbstractContextManager
from fnmatch import filter as matching
from pathlib import Path

from ..fixtures import driver
from ..host import LabError
from ..host.arch import Arch
from ..host.release import Release


class Source(ABC):
    label: str
    identity: str  # differs whenever the content does

    @abstractmethod
    def read(self, name: str) -> str | None:
        """A file's text, if there is such a file."""

    @abstractmethod
    def files_in(self, folder: str) -> list[str]:
        """The paths of a folder's own files."""

    @abstractmethod
    def build_tree(self, arch: Arch, changes: Mapping[str, str],
                   prefix: str = "") -> AbstractContextManager[Path]:
        """Lends the lab's own copy, with these files changed and the last build's objects.

        Each prefix has a copy of its own.
        """

    @property
    def release(self) -> Release:
        numbers = re.findall(r"^(?:VERSION|PATCHLEVEL|SUBLEVEL) *= *(\d+)",
                             self.read("Makefile") or "", re.MULTILINE)
        if len(numbers) != 3:
            raise LabError(f"{self.label}: its Makefile names no Linux release")
        return tuple(map(int, numbers))

    def has(self, wanted: driver.Driver) -> bool:
        return self.read(wanted.sources[0]) is not None

    def drives(self, device: driver.Device) -> bool:
        wanted = driver.load_all()[device.driver]
        return self.has(wanted) and any(
            device.binds in (self.read(name) or "") for glob in wanted.sources
            for name in matching(self.files_in(str(Path(glob).parent)), glob))
