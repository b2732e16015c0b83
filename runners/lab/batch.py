# SPDX-License-Identifier: GPL-2.0
"""Runs checks two at a time, and prints the tally."""

import textwrap
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .host import ROOT, LabError

GUESTS = 2


@dataclass(frozen=True)
class Report:
    problems: list[str]
    summary: str = ""


@dataclass(frozen=True)
class Job:
    name: str
    log: Path
    check: Callable[[], Report]


def _perform(job: Job) -> bool:
    started = time.monotonic()
    try:
        report = job.check()
    except LabError as error:
        report = Report([str(error)])
    verdict = "FAIL" if report.problems else "PASS"
    lines = [f"{verdict} {job.name} ({time.monotonic() - started:.1f} s) {report.summary}".rstrip()]
    if report.problems:
        details = (*report.problems, f"console: {job.log.relative_to(ROOT)}")
        lines += [textwrap.indent(detail, "    ") for detail in details]
    print("\n".join(lines) + "\n", end="", flush=True)
    return not report.problems


def run(jobs: list[Job]) -> int:
    with ThreadPoolExecutor(GUESTS) as pool:
        passed = sum(pool.map(_perform, jobs))
    # The lab gets whatever it needs, so it has no reason to skip.
    print(f"{passed} passed, {len(jobs) - passed} failed, 0 skipped")
    return int(passed < len(jobs))
