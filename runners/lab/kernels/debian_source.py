# SPDX-License-Identifier: GPL-2.0
"""Debian's kernel source.

Each release and architecture has one tree, in which only files that differ are touched, so a
build is incremental whichever checkout made the last one.
"""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache as memoize
from pathlib import Path

from ..host import Missing, cache, install, run
from ..host.arch import Arch
from ..host.debian import SUITES, Archive, host_architecture
from .source import Source

# A third of the source, and of no use to a kernel without graphics.
LEFT_OUT = "drivers/gpu/drm/amd/include"
CHANGES = "lab-changes.json"


def _write_if_different(path: Path, text: str) -> None:
    if path.exists() and path.read_text() == text:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)  # it may be a hard link into the pristine tree
    path.write_text(text)


def synchronise(tree: Path, pristine: Path, files: Mapping[str, str]) -> None:
    """Makes the tree the pristine one plus these files, undoing the last build's changes."""
    record = tree / CHANGES
    earlier = set(json.loads(record.read_text())) if record.exists() else set()
    record.write_text(json.dumps(sorted(earlier | files.keys())))
    for name in earlier - files.keys():
        if (pristine / name).exists():
            _write_if_different(tree / name, (pristine / name).read_text())
        else:
            (tree / name).unlink(missing_ok=True)
    for name, text in files.items():
        _write_if_different(tree / name, text)


class DebianSource(Source):
    def __init__(self, archive: Archive, package: str) -> None:
        def fill(folder: Path) -> None:
            install("xz-utils")
            download = folder / "download"
            download.mkdir()
            archive.extract(package, download, f"*/{package}.tar.*")
            run("tar", "-xf", next(download.rglob(f"{package}.tar.*")), "--strip-components=1",
                f"--exclude={LEFT_OUT}", cwd=folder)
            shutil.rmtree(download)

        self.archive, self.label = archive, package
        self.identity = archive.field(package, "Version")
        self.pristine = cache.folder(f"linux/source-{self.identity}", fill)

    def read(self, name: str) -> str | None:
        path = self.pristine / name
        return path.read_text() if path.is_file() else None

    def changelog(self) -> Path:
        return next(self.archive.unpack(self.label, "*/changelog.Debian.gz").rglob("*.gz"))

    def files_in(self, folder: str) -> list[str]:
        return [f"{folder}/{path.name}" for path in (self.pristine / folder).glob("*")]

    @contextmanager
    def build_tree(self, arch: Arch, changes: Mapping[str, str],
                   prefix: str = "") -> Iterator[Path]:
        tree = cache.folder(f"linux/{prefix}{arch.name}-{self.identity}",
                            lambda folder: run("cp", "-al", f"{self.pristine}/.", folder))
        with cache.locked(tree):
            synchronise(tree, self.pristine, changes)
            yield tree


@memoize
def get(linux: str) -> DebianSource:
    try:
        if linux == "current":
            archive = Archive(SUITES[linux], host_architecture())
            return DebianSource(archive, archive.depends("linux-source")[0])
        package, archive = f"linux-source-{linux}", Archive("bookworm", host_architecture())
        if package not in archive.names(package):
            archive = Archive(SUITES[linux], host_architecture())
        return DebianSource(archive, package)
    except Missing:
        raise Missing("kernel source: pass TREE=folder, or KERNEL=image") from None
