# SPDX-License-Identifier: GPL-2.0
"""make history: takes each real fix out of the kernel again, and asks whether pmucheck notices."""

import shlex
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache as memoize, partial
from pathlib import Path

from ..fixtures import history
from ..fixtures.fault import Fault
from ..fixtures.history import Fix
from ..fixtures.machine import BUILT
from ..guests.guest import Guest
from ..host import BUILD, LabError, bundle, cache, release, results, toolchain
from ..kernels import changelog
from ..kernels.choice import Choice
from ..kernels.kernel_build import Variant
from . import batch, journal
from .batch import Job, Report

FOLDER = BUILD / "history"
_SHOWS, _IS_GONE = 1, 0


@memoize
def _choice(linux: str) -> Choice:
    return Choice(variant=Variant("history", faults=partial(history.reverts, linux)))


def _compile(fix: Fix, guest: Guest, program: Path) -> None:
    source = program.with_suffix(".c")
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(f"{(history.FOLDER / 'program.c').read_text()}\n"
                      f"bool shows(void)\n{{\n{fix.program}}}\n")
    toolchain.compile_program(guest.machine.arch, source)


def _program_problems(guest: Guest, program: Path, due: int) -> list[str]:
    state = "without" if guest.fault else "with"
    outcome = guest.run("chmod +x /shows; /shows", files={"/shows": program}, timeout=60,
                        log=program.with_suffix(f".{state}.log"))
    if (_SHOWS if outcome.panicked else outcome.status) == due:
        return []
    return [f"{state} the fix, its program gives {outcome.trouble or outcome.status}, "
            f"and not {due}: {outcome.output.strip()}"]


def _failures(guest: Guest, only: str) -> list[str]:
    """The failed results, or what became of the guest. Offenders can differ from boot to boot."""
    def find() -> list[str]:
        command = shlex.join(["pmucheck", "run", "--emulated", "--disruptive",
                              *(("--only", only) if only != "*" else ())])
        name = guest.fault or f"{guest.machine.name}-{guest.machine.linux}-{cache.key(only)}"
        outcome = guest.run(command, log=FOLDER / f"{name}.log")
        if outcome.trouble:
            return [outcome.trouble]
        run = results.parse(outcome.output)
        if flaws := run.flaws(outcome.status):
            raise LabError(flaws[0])
        return [each.name for each in run.results if each.verdict in results.FAILING]

    return journal.recall(FOLDER / "journal", (guest.identity(), only), find)


def _catch(healthy: Sequence[str], reverted: Sequence[str]) -> str:
    return next((failure for failure in reverted if failure not in healthy), "")


def judge(fix: Fix, healthy: Sequence[str], reverted: Sequence[str]) -> Report:
    """A miss is a measurement. It is a problem only if that bug was caught before."""
    if catch := _catch(healthy, reverted):
        return Report([], f"caught: {catch}")
    was_caught = fix.blind == "caught" or (fix.revert and fix.revert.result != "*")
    return Report(["it is no longer caught"] if was_caught else [], "missed")


def _replay(fix: Fix, revert: Fault, guests: tuple[Guest, Guest], catches: list[bool]) -> Report:
    healthy, reverted = guests
    program = FOLDER / revert.name
    _compile(fix, reverted, program)
    if problems := (_program_problems(reverted, program, _SHOWS)
                    + _program_problems(healthy, program, _IS_GONE)):
        return Report(problems)
    after = _failures(reverted, revert.result)
    before = _failures(healthy, revert.result) if after else []
    catches.append(bool(_catch(before, after)))
    return judge(fix, before, after)


def _job(fix: Fix, revert: Fault, catches: list[bool]) -> Job:
    guest = partial(Guest, revert.machine.on(fix.linux), choice=_choice(fix.linux))
    return Job(revert.name, FOLDER / f"{revert.name}.log",
               partial(_replay, fix, revert, (guest(with_faults=True), guest(fault=revert.name)),
                       catches))


def _check_releases() -> Report:
    logs = [changelog.of(linux) for linux in BUILT]
    return Report([f"Debian's changelog does not have '{fix.subject}' in {release.name(each)}"
                   for fix in history.load_all() for each in fix.releases
                   if all(each not in log.get(fix.subject, ()) for log in logs)])


def figures(fixes: Sequence[Fix]) -> list[str]:
    bugs = [fix for fix in fixes if fix.is_bug]
    blind = Counter(fix.blind for fix in bugs if fix.blind)
    reverted, beyond = sum(bool(fix.revert) for fix in bugs), sum(bool(fix.why_not) for fix in bugs)
    return [f"caught blind: {blind['caught']} of {blind.total()}",
            f"of {len(bugs)} bugs, {reverted} have a revert, the lab cannot show {beyond}, "
            f"and {len(bugs) - reverted - beyond} have not been tried"]


def run(globs: Sequence[str]) -> int:
    reverts = [(fix, fix.revert) for fix in history.load_all() if fix.revert]
    for glob in globs:
        if not any(fnmatchcase(revert.name, glob) for _, revert in reverts):
            raise LabError(f"no revert in {history.FOLDER} matches '{glob}'")
    bundle.for_host()
    catches: list[bool] = []
    jobs = [_job(fix, revert, catches) for fix, revert in reverts
            if any(fnmatchcase(revert.name, glob) for glob in globs)]
    if "*" in globs:
        jobs.append(Job("releases", FOLDER / "releases.log", _check_releases))
    return batch.run(jobs, lambda: [f"caught now: {sum(catches)} of {len(catches)}",
                                    *figures(history.load_all())])
