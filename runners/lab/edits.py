# SPDX-License-Identifier: GPL-2.0
"""Changes to kernel source, written as an anchor and our own text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import table
from .host import LabError

_TEXTS = ("file", "anchor", "following", "through", "before", "after", "instead", "append",
          "source")
_KINDS = dict.fromkeys(_TEXTS, str) | {"occurrence": int}


@dataclass(frozen=True)
class Edit:
    origin: str
    file: str
    anchor: str = ""
    following: str = ""
    occurrence: int = 0
    before: str = ""
    after: str = ""
    instead: str | None = None
    append: str = ""
    content: str | None = None  # the whole file
    through: str = ""  # the anchor reaches to the end of this text


def parse(values: table.Table, origin: str, folder: Path) -> Edit:
    table.check(values, origin, _KINDS, "file")
    if Path(values["file"]).is_absolute() or ".." in Path(values["file"]).parts:
        raise LabError(f"{origin}: 'file' must be a path within the kernel tree")
    if ("anchor" in values) != bool(values.keys() & {"before", "after", "instead"}):
        raise LabError(f"{origin}: 'anchor' and 'before', 'after' or 'instead' go together")
    if not values.keys() & {"anchor", "append", "source"}:
        raise LabError(f"{origin}: needs 'anchor', 'append' or 'source'")
    values = dict(values)
    if "source" in values:
        values["content"] = (folder / values.pop("source")).read_text()
    return Edit(origin, **values)


def _locate(edit: Edit, text: str) -> int:
    def places(needle: str) -> list[int]:
        return [match.start() for match in re.finditer(re.escape(needle), text)]

    def mismatch(needle: str, found: list[int]) -> LabError:
        lines = ", ".join(str(text.count("\n", 0, place) + 1) for place in found)
        return LabError(f"{edit.origin}: {needle!r} matches {len(found)} times in {edit.file}"
                        + (f", at lines {lines}" if found else ""))

    found = places(edit.anchor)
    if edit.following:
        landmarks = places(edit.following)
        if len(landmarks) != 1:
            raise mismatch(edit.following, landmarks)
        found = [place for place in found if place >= landmarks[0]]
    occurrence = edit.occurrence or int(bool(edit.following) or len(found) == 1)
    if not 1 <= occurrence <= len(found):
        raise mismatch(edit.anchor, found)
    return found[occurrence - 1]


def apply(text: str, edits: Sequence[Edit]) -> str:
    """Edits one file. Anchors are sought in the original, so edits can share or nest them."""
    for edit in edits:
        if edit.content is not None:
            text = edit.content
    # At one place, inner anchors close first, then outer ones open, then text is replaced.
    splices = []
    for order, edit in enumerate(edits):
        if not edit.anchor:
            continue
        start = _locate(edit, text)
        end = start + len(edit.anchor)
        if edit.through not in text[end:]:
            raise LabError(f"{edit.origin}: {edit.through!r} does not follow its anchor in "
                           f"{edit.file}")
        end = text.index(edit.through, end) + len(edit.through)
        splices.append((start, (1, -end, order), start, edit.before, edit.origin))
        splices.append((end, (0, -start, -order), end, edit.after, edit.origin))
        if edit.instead is not None:
            splices.append((start, (2, 0, order), end, edit.instead, edit.origin))
    pieces, done, previous = [], 0, ""
    for start, _, end, new, origin in sorted(splices):
        if start < done:
            raise LabError(f"{origin}: its anchor is in text that {previous} replaces")
        pieces += [text[done:start], new]
        done, previous = end, origin
    return "".join([*pieces, text[done:], *(edit.append for edit in edits)])
