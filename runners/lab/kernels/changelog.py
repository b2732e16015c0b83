# SPDX-License-Identifier: GPL-2.0
"""The subjects of stable commits, as Debian's changelog has them."""

import gzip
import re
from collections import defaultdict

from ..host import release
from ..host.release import Release
from . import debian_source

_HEADING = re.compile(r"ChangeLog-(\d+\.\d+\.\d+)")
_ARCHITECTURES = re.compile(r"^(\[[^]]*\] )+")
_REFERENCES = re.compile(r"( \((CVE-|Closes:)[^)]*\))+$")


def parse(text: str) -> dict[str, list[Release]]:
    """Each subject, with the releases that have it. Debian's own changes are left out."""
    found = defaultdict(set)
    current: Release = ()
    # A subject that is too long goes on in the next line, with a deeper indent.
    for line in re.sub(r"\n {6,}(?=\S)", " ", text).splitlines():
        if heading := _HEADING.search(line):
            current = release.parse(heading[1])
        elif not line.startswith("    "):
            current = ()
        elif current and line.startswith("    - "):
            found[_REFERENCES.sub("", _ARCHITECTURES.sub("", line[6:]))].add(current)
    return {subject: sorted(releases) for subject, releases in found.items()}


def of(linux: str) -> dict[str, list[Release]]:
    return parse(gzip.decompress(debian_source.get(linux).changelog().read_bytes()).decode())
