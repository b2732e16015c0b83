# SPDX-License-Identifier: GPL-2.0
"""make faults: each fault makes the result it names fail, for the reason it names."""

import shlex
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from . import recorded, tap
from .batch import Job, Report
from .fault import Fault
from .guest import Guest
from .healthy import run_arguments
from .host import BUILD


def judge(fault: Fault, run: tap.Run, healthy: Mapping[str, str]) -> Report:
    named = [result for result in run.results if fnmatchcase(result.name, fault.result)]
    caught = [result for result in named if result.verdict == fault.verdict
              and any(fault.diagnostic in line for line in result.diagnostics)]
    for result in caught:
        if healthy.get(result.name) not in (fault.verdict, "known"):
            return Report([], result.name)
    if caught:
        return Report([f"{result.name} is '{healthy[result.name]}' without the fault too"
                       for result in caught])
    return Report([f"expected {fault.result} to {fault.verdict} with {fault.diagnostic!r}",
                   *(result.describe() for result in named)])


def _check(guest: Guest, fault: Fault, log: Path) -> Report:
    healthy = recorded.read(fault.machine.name)
    command = ["pmucheck", *run_arguments(fault.machine), *fault.args, "--only", fault.result]
    outcome = guest.run(shlex.join(command), log=log)
    run = tap.parse(outcome.output)
    defects = [outcome.trouble] if outcome.trouble else run.defects(outcome.status)
    if defects:
        return Report([*defects, *outcome.output.splitlines()[-3:]])
    return judge(fault, run, healthy)


def jobs(faults: list[Fault]) -> list[Job]:
    found = []
    for fault in faults:
        guest = Guest(fault.machine, fault=fault.name)
        log = BUILD / "faults" / f"{fault.name}.log"
        found.append(Job(fault.name, log, partial(_check, guest, fault, log)))
    return found
