# SPDX-License-Identifier: GPL-2.0
"""Judges a run on the sanitizer kernel, which reports defects that no other kernel shows."""

import re
from collections.abc import Sequence

from ..fixtures import defect
from ..fixtures.defect import Defect
from ..host.results import FAILING, Result, Run

# Lockdep names its lock a few lines below the heading. QEMU's blank NVRAM is no report.
_REPORT = re.compile(
    r"^(?=(\[[ \d.]+\] (?:(?:\[ )?BUG|WARNING|UBSAN|ODEBUG|INFO): (?!nvram )(?:.*\n?){5}))",
    re.MULTILINE)
_BANNER = re.compile(r"^\[[ \d.]+\] Linux version ", re.MULTILINE)


def _heading(report: str) -> str:
    return report.partition("\n")[0]


def _known(report: str, defects: Sequence[Defect]) -> list[Defect]:
    # A memory error in the same function is another defect.
    if not re.search("WARNING: |Invalid wait context", _heading(report)):
        return []
    return [each for each in defects if each.effect == "report"
            and any(name in report for name in each.seen.split())]


def has_report(console: str, reported: Defect) -> bool:
    return any(_known(report, [reported]) for report in _REPORT.findall(console))


def _only_carries_a_warning(result: Result, waived: set[tuple[str, str]]) -> bool:
    return "warning" in result.tagged("splat") and all(
        each["offender"] == "kernel log" or (result.name, each["offender"]) in waived
        for each in result.findings)


def judge(run: Run, console: str, defects: Sequence[Defect]) -> tuple[list[str], list[str]]:
    """Problems and notes. It reads the whole log, as pmucheck misses what comes at boot."""
    reports = {report: _known(report, defects) for report in _REPORT.findall(console)}
    new = [_heading(report) for report, known in reports.items() if not known]
    is_explained = bool(reports) and not new
    waived = defect.waived_by(defects, run)
    failures = [each.describe() for each in run.results if each.verdict in FAILING
                and not (is_explained and _only_carries_a_warning(each, waived))]
    if not _BANNER.search(console):
        failures.append("the kernel's log has lost its start, and any report that was in it")
    notes = {f"known: {each.summary}" for known in reports.values() for each in known}
    return failures + new, sorted(notes)
