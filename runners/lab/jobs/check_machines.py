# SPDX-License-Identifier: GPL-2.0
"""make lab, make lab-update: a healthy machine gives its recorded verdicts."""

import shlex
import subprocess
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from ..fixtures import defect, recorded
from ..fixtures.machine import Machine
from ..guests import disguise, guest as guests
from ..guests.guest import LOGS, Guest
from ..host import FIXTURES, ROOT, LabError, bundle, release, results
from ..kernels.choice import Choice
from ..kernels.kernel_build import PLAIN, SANITIZERS
from . import batch, sanitized
from .batch import Job, Report

_DIVIDER = "pmucheck-lab: run"
_GENERIC_PMUS = ("breakpoint", "kprobe", "tracepoint", "uprobe")


def offline_problems(live: results.Run, offline: results.Run) -> list[str]:
    if set(offline.verdicts.values()) <= {"skip"}:
        return ["the snapshot gives no verdict"]
    return [f"{each.result}: {each.old} live, but {each.new} on the snapshot"
            for each in recorded.changes(live.verdicts, offline.verdicts)
            if each.new and each.new != "skip"]


def _replay(guest: Guest, snapshot: Path, live: results.Run) -> list[str]:
    known = snapshot.with_suffix(".known")
    known.write_text(guest.known_list)
    command = [str(bundle.for_host()), *guest.run_arguments(str(known)), "--snapshot"]
    done = subprocess.run([*command, snapshot], cwd=ROOT, capture_output=True, text=True,
                          errors="replace")
    offline = results.parse(done.stdout)
    flaws = [f"on the snapshot, {flaw}\n{done.stderr}".rstrip()
             for flaw in offline.flaws(done.returncode)]
    return flaws or offline_problems(live, offline)


def lost_results(before: dict[str, str], seen: dict[str, str]) -> list[str]:
    """Another kernel may differ from ours, but must still let the hardware be checked."""
    return [recorded.describe(each) for each in recorded.changes(before, seen)
            if each.direction == "unchecked" and each.result.split(".")[1] not in _GENERIC_PMUS]


def _notes(guest: Guest, run: results.Run) -> list[str]:
    machine, left_out = guest.machine, {} if guest.choice.is_users else guest.left_out()
    notes = [f"fixed: {each.summary}"
             for each, shows in zip(machine.defects, defect.shown_in(machine.defects, run))
             if each.since <= guest.release and shows is False]
    notes += [f"left out, because {reason}: "
              + " ".join(glob for glob in left_out if left_out[glob] == reason)
              for reason in dict.fromkeys(left_out.values())]
    if any(word.startswith(("--skip", "--only")) for word in machine.args):
        notes.append(f"left out by its own arguments: {shlex.join(machine.args)}")
    if undriven := {device.driver for device in machine.devices if device not in guest.devices}:
        driven = {device.driver for device in guest.devices}
        notes.append("left out, as this kernel cannot drive them: " + ", ".join(
            f"some of {name}'s devices" if name in driven else name for name in sorted(undriven)))
    return notes


def _record(guest: Guest, run: results.Run, snapshot: str) -> None:
    machine = guest.machine
    if guest.choice.is_users:
        machine = replace(machine, linux="tree", on_own_linux=False)
    recorded.write(machine, guest.release, run.verdicts)
    if machine.on_own_linux:
        (FIXTURES / "snapshots" / f"{machine.name}.snapshot").write_text(snapshot)


def _failures(guest: Guest, run: results.Run, console: str) -> tuple[list[str], list[str]]:
    if guest.choice.variant == SANITIZERS:
        return sanitized.judge(run, console, [
            each for each in defect.load_all()
            if (each.in_core or each in guest.machine.defects) and each.affects(guest.release)])
    return [each.describe() for each in run.results if each.verdict in results.FAILING], []


def _compare(guest: Guest, run: results.Run) -> list[str]:
    if guest.choice.variant == SANITIZERS:
        # Its options and its pace are not those of any record.
        return []
    if guest.choice.is_users:
        before = recorded.read_nearest(guest.machine, guest.release)
        if guest.kernel.module_folder is None:
            # The lab cannot build its PMCEID module for an image.
            before = {name: verdict for name, verdict in before.items()
                      if not fnmatchcase(name, "pmceid.*.*-implemented")
                      or "--pmceid" in guest.machine.args}
        return lost_results(before, run.verdicts)
    before = recorded.read(guest.machine)
    # When Debian moves on to a newer release, verdicts may change as on a user's kernel.
    if (guest.machine.point
            or recorded.release_of(recorded.path_of(guest.machine)) not in ((), guest.release[:2])):
        return lost_results(before, run.verdicts)
    return list(map(recorded.describe, recorded.changes(before, run.verdicts)))


def _unrecognised(guest: Guest, run: results.Run) -> list[str]:
    """pmucheck's own copy of the register has to name each defect that the lab sees."""
    shipped = [each for each in guest.machine.defects
               if each.pmus and each.effect in ("fail", "warn") and each.affects(guest.release)]
    named = {result.name: result.tagged("defect") for result in run.results}
    return [f"{name} does not name its defect: {each.summary}"
            for each, findings in zip(shipped, defect.findings_of(shipped, run))
            for name in sorted({name for name, _ in findings}) if each.summary not in named[name]]


def _returned(guest: Guest, run: results.Run) -> list[str]:
    """The waiver of a defect with the same offender would hide these."""
    fixed = [each for each in guest.machine.defects
             if each.has_evidence and not each.affects(guest.release)]
    return [f"a fixed defect is back: {each.summary}"
            for each, shows in zip(fixed, defect.shown_in(fixed, run)) if shows]


def _as_user(guest: Guest, log: Path) -> Report:
    """The default run, with nothing to tell pmucheck that it is in the lab."""
    outcome = guest.run(f"{disguise.AS_HARDWARE}pmucheck run --known upstream",
                        log=log.with_suffix(".user.log"))
    run = results.parse(outcome.output)
    problems = [outcome.trouble] if outcome.trouble else run.flaws(outcome.status)
    problems += disguise.seen_through(run)
    problems += [each.describe() for each in run.results if each.verdict in results.FAILING]
    return Report([f"as a user, {problem}" for problem in problems],
                  notes=[f"as a user: {run.totals}"])


def _arguments(guest: Guest) -> list[str]:
    """A user's kernel may have the fix, so it is asked for the rules that crash ours."""
    words = guest.run_arguments()
    if not (guest.choice.is_users and guest.left_out()):
        return words
    globs = list(guest.left_out()) if "--only" in words else ["*", *guest.left_out()]
    return words + [word for glob in globs for word in ("--only", glob)]


def _check(guest: Guest, log: Path, update: bool, runs: int) -> Report:
    one_run = f"echo {_DIVIDER}\npmucheck {shlex.join(_arguments(guest))}\n"
    outcome = guest.run(f"pmucheck snapshot || exit\n{one_run * runs}", log=log)
    if outcome.trouble:
        return Report([outcome.trouble, *outcome.output.splitlines()[-3:]])
    if outcome.absence:
        return Report([outcome.absence])
    snapshot, *outputs = outcome.output.split(f"{_DIVIDER}\n")
    if not outputs:
        return Report(["pmucheck snapshot failed", *snapshot.splitlines()[-3:]])
    log.with_suffix(".snapshot").write_text(snapshot)
    *earlier, run = map(results.parse, outputs)
    problems = run.flaws(outcome.status) or _replay(guest, log.with_suffix(".snapshot"), run)
    failures, reported = _failures(guest, run, outcome.console)
    as_user = _as_user(guest, log) if guest.machine.as_user else Report([])
    problems += failures + _unrecognised(guest, run) + as_user.problems + _returned(guest, run)
    problems += [f"between runs, {recorded.describe(change)}" for other in earlier
                 for change in recorded.changes(other.verdicts, run.verdicts)]
    if update and problems:
        problems.append("nothing was recorded")
    elif update:
        _record(guest, run, snapshot)
    elif not problems:
        problems += _compare(guest, run)
    return Report(problems, f"{run.totals} on Linux {release.name(guest.release)}",
                  [*reported, *as_user.notes, *_notes(guest, run)])


def jobs(machines: list[Machine], choice: Choice, *, update: bool = False, repeat: int = 1,
         runs: int = 1) -> list[Job]:
    if update and any(machine.point for machine in machines):
        raise LabError("records are of a series' newest kernel, and not of a point release")
    guests.require(machines, choice)
    bundle.for_host()
    if choice.variant == SANITIZERS:
        machines = list(sanitized.without_repeats(machines))
    found = []
    for turn in range(1, repeat + 1):
        for machine in machines:
            name = machine.name + (f".{turn}" if repeat > 1 else "")
            log = (LOGS / ("" if choice.variant == PLAIN else choice.variant.name)
                   / ("" if machine.on_own_linux else machine.exact_linux) / f"{name}.log")
            found.append(batch.job(name, log, partial(Guest, machine, choice=choice),
                                   partial(_check, log=log, update=update, runs=runs)))
    return found
