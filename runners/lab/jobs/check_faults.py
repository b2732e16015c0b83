# SPDX-License-Identifier: GPL-2.0
"""make faults: each fault makes the result it names fail, for the reason it names."""

import re
import shlex
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import partial
from itertools import pairwise
from pathlib import Path

from ..fixtures import recorded
from ..fixtures.fault import Fault
from ..guests import disguise, guest as guests
from ..guests.guest import Guest
from ..host import BUILD, bundle, results
from ..kernels.choice import Choice
from . import batch
from .batch import Job, Report

_STATUS = "pmucheck-lab: exit"
_ADD_USER = "mkdir -p /etc; echo nobody:x:9:9::/:/bin/sh > /etc/passwd"


def judge(fault: Fault, run: results.Run, healthy: Mapping[str, str]) -> Report:
    named = [result for result in run.results if fnmatchcase(result.name, fault.result)]
    with_sign = {match.result for match in results.match(run, [fault.sign])}
    caught = [each for each in named if each.verdict == fault.verdict and each.name in with_sign]
    for result in caught:
        if healthy.get(result.name) not in (fault.verdict, "known"):
            return Report([], result.name)
    if caught:
        return Report([f"{result.name} is '{healthy[result.name]}' without the fault too"
                       for result in caught])
    reason = " and ".join(f"{key} {value!r}" for key, value in fault.sign.items()
                          if key != "results")
    return Report([f"expected {fault.result} to {fault.verdict} with {reason}",
                   *(result.describe() for result in named)])


def judge_runs(fault: Fault, output: str, healthy: Mapping[str, str]) -> Report:
    """A rule that catches a fault only now and then does not catch it."""
    parts = re.split(rf"^{_STATUS} (\d+) ?(\w*)$", output, flags=re.MULTILINE)
    reports = []
    for text, status, way in zip(parts[::3], parts[1::3], parts[2::3]):
        run = results.parse(text)
        flaws = run.flaws(int(status)) + (disguise.seen_through(run) if way else [])
        report = Report([*flaws, *text.splitlines()[-3:]]) if flaws else judge(fault, run, healthy)
        if way and report.problems:
            report = Report([f"{way}: {report.problems[0]}", *report.problems[1:]])
        reports.append(report)
    misses = [report for report in reports if report.problems]
    if misses and len(reports) > 1:
        return Report([f"missed in {len(misses)} of {len(reports)} runs", *misses[0].problems])
    return reports[0]


def _script(guest: Guest, fault: Fault, way: str) -> str:
    usual = guest.run_arguments()
    # A machine's own choice of results would be run as well.
    words = ["/pmucheck/pmucheck",
             *(word for before, word in pairwise(["", *usual]) if "--only" not in (before, word)),
             *fault.args, "--only", fault.result]
    if way == "unprivileged":
        # It cannot see what root's processes hold, and has to be told that they hold nothing.
        words.append("--exclusive")
    command = shlex.join(word for word in words if not way or word != "--emulated")
    if way == "unprivileged":
        command = f"{_ADD_USER}\nsu nobody -c {shlex.quote(command)}"
    return f"{disguise.AS_HARDWARE if way else ''}{command}\necho {_STATUS} $? {way}\n"


def _check(guest: Guest, fault: Fault, log: Path, runs: int) -> Report:
    healthy = (recorded.read_nearest(guest.machine, guest.release) if guest.choice.is_users
               else recorded.read(guest.machine))
    before = {verdict for name, verdict in healthy.items() if fnmatchcase(name, fault.result)}
    is_other_kernel = guest.choice.is_users or guest.machine.linux != fault.machine.linux
    if is_other_kernel and before == {"known"}:
        return Report([], f"a known defect already fails {fault.result} here", skipped=True)
    if fault.harmless_since and guest.release >= fault.harmless_since:
        return Report([], "it does no harm on this release", skipped=True)
    scripts = [_script(guest, fault, way) for way in ("",) * runs + tuple(fault.also)]
    output = ""
    for boot in scripts if fault.lasting else ["".join(scripts)]:
        outcome = guest.run(boot, log=log)
        if outcome.trouble:
            return Report([outcome.trouble, *outcome.output.splitlines()[-3:]])
        output += outcome.output
    return judge_runs(fault, output, healthy)


def jobs(faults: list[Fault], choice: Choice, linux: str | None, runs: int = 1) -> list[Job]:
    guests.require({each.machine.name: each.machine.on(linux) for each in faults}.values(), choice)
    bundle.for_host()
    found = []
    for fault in faults:
        log = BUILD / "faults" / f"{fault.name}.log"
        found.append(batch.job(
            fault.name, log,
            partial(Guest, fault.machine.on(linux), fault=fault.name, choice=choice),
            partial(_check, fault=fault, log=log, runs=max(runs, fault.runs))))
    return found
