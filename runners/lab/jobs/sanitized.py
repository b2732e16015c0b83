# SPDX-License-Identifier: GPL-2.0
"""Judges a run on the sanitizer kernel, which reports defects that no other kernel shows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..fixtures import defect
from ..fixtures.defect import Defect
from ..fixtures.machine import Machine
from ..host.results import FAILING, Result, Run

# Lockdep names its lock a few lines below the heading, and another CPU's messages may come in
# between. QEMU's blank NVRAM is no report, and nor is the pace of this kernel's NMIs.
_REPORT = re.compile(
    r"^(?=(\[[ \d.]+\] (?:(?:\[ )?BUG|WARNING|UBSAN|ODEBUG|INFO): (?!nvram |NMI handler )"
    r"(?:possible circular(?:.*\n?){10}|(?:.*\n?){5})))",
    re.MULTILINE)
_BANNER = re.compile(r"^\[[ \d.]+\] Linux version ", re.MULTILINE)
_USUAL_CORE_PMUS = {"armv[89]_*", "cpu"}


def without_repeats(machines: Sequence[Machine]) -> Iterator[Machine]:
    """That kernel is slow, and most of a run is the same on every machine of an architecture."""
    whole = [each for each in machines if "--only" not in each.args]
    plain = [each for each in whole if not any(device.hardware for device in each.devices)]
    first = {each.arch: each for each in reversed(plain) if each.smp == "2"}
    for each in machines:
        repeats = set()
        if each in whole and first.get(each.arch, each) != each:
            repeats = {"software"} | (set() if each in plain else _usual_core_pmus(each))
        yield replace(each, as_user=False,
                      args=[*each.args, *(f"--skip=*.{pmu}.*" for pmu in sorted(repeats))])


def _usual_core_pmus(machine: Machine) -> set[str]:
    added = {pmu for device in machine.devices if device.hardware for pmu in device.pmus}
    return {pmu for device in machine.devices for pmu in device.pmus} & (_USUAL_CORE_PMUS - added)


def _heading(report: str) -> str:
    return report.partition("\n")[0]


def _known(report: str, defects: Sequence[Defect]) -> list[Defect]:
    # A memory error in the same function is another defect.
    if not re.search("WARNING: |Invalid wait context", _heading(report)):
        return []
    return [each for each in defects if each.effect == "report"
            and any(re.search(r"\b" * name.endswith("+") + re.escape(name), report)
                    for name in each.seen.split())]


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
