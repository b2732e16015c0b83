# SPDX-License-Identifier: GPL-2.0
"""Runs checks two at a time, and prints the totals."""

import textwrap
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from ..guests.guest import Guest
from ..host import ROOT, LabError
from ..kernels.kernel import Unavailable

GUESTS = 2


@dataclass(frozen=True)
class Report:
    problems: list[str]
    summary: str = ""
    notes: Sequence[str] = ()
    skipped: bool = False

    @property
    def verdict(self) -> str:
        if self.problems:
            return "FAIL"
        return "SKIP" if self.skipped else "PASS"


@dataclass(frozen=True)
class Job:
    name: str
    log: Path
    check: Callable[[], Report]


def job(name: str, log: Path, make: Callable[[], Guest], check: Callable[[Guest], Report]) -> Job:
    """Makes the guest now, so that builds do not compete with guests."""
    log.unlink(missing_ok=True)
    try:
        guest = make()
    except Unavailable as error:
        skipped = Report([], str(error), skipped=True)
        return Job(name, log, lambda: skipped)
    return Job(name, log, lambda: check(guest))


def _perform(job: Job) -> Report:
    started = time.monotonic()
    try:
        report = job.check()
    except LabError as error:
        report = Report([str(error)])
    seconds = time.monotonic() - started
    lines = [f"{report.verdict} {job.name} ({seconds:.1f} s) {report.summary}".rstrip()]
    details = [*report.notes, *report.problems]
    if report.problems and job.log.exists():
        details.append(f"console: {job.log.relative_to(ROOT)}")
    lines += [textwrap.indent(detail, "    ") for detail in details]
    print("\n".join(lines) + "\n", end="", flush=True)
    return report


def run(jobs: list[Job], conclude: Callable[[], list[str]] = list) -> int:
    """A batch that only skipped has shown nothing, so it fails."""
    with ThreadPoolExecutor(GUESTS) as pool:
        reports = list(pool.map(_perform, jobs))
    totals = Counter(report.verdict for report in reports)
    # Among hundreds of lines a failure is easily missed, or cut from a CI's log.
    for each, report in zip(jobs, reports):
        if report.problems:
            print(f"failed: {each.name}: {' '.join(report.problems[:2])}")
    for line in conclude():
        print(line)
    print(f"{totals['PASS']} passed, {totals['FAIL']} failed, {totals['SKIP']} skipped")
    return int(bool(totals["FAIL"] or not totals["PASS"]))
