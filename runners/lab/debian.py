# SPDX-License-Identifier: GPL-2.0
"""Debian packages of any architecture, unpacked into the cache and never installed."""

import platform
import re
import time
from dataclasses import dataclass
from functools import cache as memoize
from pathlib import Path

from . import cache
from .host import LabError, run, say

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
LISTS_LIFETIME_S = 7 * 24 * 3600


@memoize
def host_architecture() -> str:
    return run("dpkg", "--print-architecture").strip()


def _mirror(suffix: str) -> str:
    """Where this host gets its own release, or that release's "-security"."""
    release = platform.freedesktop_os_release().get("VERSION_CODENAME", "") + suffix
    uris = run("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)",
               f"Release: {release}", "Component: main").split()
    if not uris:
        raise LabError(f"the host's apt sources name no Debian mirror for {release}")
    return uris[0]


@dataclass(frozen=True)
class Archive:
    """One release and architecture, with apt state of its own."""

    release: str
    architecture: str

    @property
    def _state(self) -> Path:
        return cache.CACHE / "apt" / f"{self.release}-{self.architecture}"

    def _update(self) -> None:
        say(f"reading Debian's package lists: {self.release}, {self.architecture}")
        state = self._state
        (state / "lists/partial").mkdir(parents=True, exist_ok=True)
        sources = {self.release: _mirror("")}
        if not self.release.endswith("-backports"):
            sources[f"{self.release}-security"] = _mirror("-security")
        (state / "sources.list").write_text("".join(
            f"deb [signed-by={KEYRING}] {uri} {suite} main\n" for suite, uri in sources.items()))
        (state / "status").touch()
        (state / "apt.conf").write_text(f"""
            #clear APT::Architectures;
            #clear APT::Update::Post-Invoke;
            #clear APT::Update::Post-Invoke-Success;
            APT::Architecture "{self.architecture}";
            APT::Architectures {{ "{self.architecture}"; }};
            Acquire::Languages "none";
            Acquire::Retries "3";
            Dir::Cache "{state}";
            Dir::Cache::pkgcache "pkgcache.bin";
            Dir::Etc::SourceList "{state}/sources.list";
            Dir::Etc::SourceParts "-";
            Dir::State "{state}";
            Dir::State::status "{state}/status";
        """)
        self._apt("apt-get", "update", "--error-on=any")
        (state / "updated").touch()

    def _apt(self, program: str, *words: str, cwd: Path | None = None) -> str:
        return run(program, "-c", self._state / "apt.conf", *words, cwd=cwd or self._state)

    @memoize
    def _record(self, package: str) -> dict[str, str]:
        stamp = self._state / "updated"
        with cache.locked(self._state):
            if not stamp.exists() or time.time() - stamp.stat().st_mtime > LISTS_LIFETIME_S:
                self._update()
            text = self._apt("apt-cache", "show", "--no-all-versions", package)
        return dict(re.findall(r"^(\w+): (.*)$", text, re.MULTILINE))

    def depends(self, package: str) -> list[str]:
        return [entry.split()[0] for entry in self._record(package)["Depends"].split(",")]

    def unpack(self, package: str, *members: str) -> Path:
        """Returns a folder with the package's files, or with those that match the globs."""
        def fill(folder: Path) -> None:
            say(f"fetching {package} ({self.architecture})")
            try:
                self._apt("apt-get", "download", package, cwd=folder)
            except LabError as error:
                (self._state / "updated").unlink(missing_ok=True)
                raise LabError(f"{error}\nThe next run will refresh the package lists.") from None
            [deb] = folder.glob("*.deb")
            run("bash", "-o", "pipefail", "-c",
                'dpkg-deb --fsys-tarfile "$0" | tar -x --wildcards "$@"', deb, *members, cwd=folder)
            deb.unlink()

        inputs = cache.key(self._record(package)["Version"], members)
        return cache.folder(f"packages/{package}-{self.architecture}-{inputs}", fill)
