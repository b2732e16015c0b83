# SPDX-License-Identifier: GPL-2.0
"""make repros: makes each defect's program with `pmucheck repro`, and runs it without pmucheck."""

import shlex
import subprocess
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from ..fixtures import defect, machine
from ..fixtures.defect import Defect
from ..guests.console import Outcome
from ..guests.guest import Guest
from ..host import BUILD, LabError, bundle, debian, release, results, toolchain
from ..kernels import debian_source
from ..kernels.choice import Choice
from ..kernels.kernel import Unavailable
from ..kernels.kernel_build import PLAIN, SANITIZERS
from . import batch, fixes
from .batch import Job, Report

FOLDER = BUILD / "repros"
_REPRODUCED, _GONE = 1, 0
_RACE_RUNS = 5


def _linux_of(each: Defect) -> str:
    """Where it has a fix to be compared with; else the default release, or the newest with it."""
    if defect.fix_of(each):
        return fixes.LINUX
    names = [machine.load(each.machine).linux, *reversed(debian.SUITES)]
    return next(name for name in names if each.affects(
        debian_source.get(name).release if name == fixes.LINUX else release.parse(name)))


def _guest(each: Defect, step: int, series: fixes.Series, bare: bool) -> Guest:
    sanitizers = each.effect == "report"
    variant = SANITIZERS if sanitizers else PLAIN
    if defect.fix_of(each):
        variant = fixes.variant(series, fixes.Boot(each.machine, step, sanitizers=sanitizers))
    return Guest(machine.load(each.machine).on(_linux_of(each)), choice=Choice(variant=variant),
                 bare=bare)


def _failing_run(each: Defect, guest: Guest, log: Path) -> str:
    """Returns the name of the result that shows the defect."""
    if each.effect in ("crash", "report"):
        script = fixes.script(guest, fixes.Boot(each.machine, 0, tuple(each.results),
                                                each.effect == "report"))
    else:
        script = shlex.join(["pmucheck", *guest.run_arguments(None), "--strict", "--embed-snapshot",
                             *(word for glob in each.results for word in ("--only", glob))])
    for result in results.parse(guest.run(script, log=log).console).results:
        if result.verdict in results.FAILING and each.lists(result.name):
            return result.name
    raise LabError("pmucheck's own run does not show the defect")


def _compile(name: str, log: Path, guest: Guest) -> Path:
    source = log.with_name("repro.c")
    made = subprocess.run([bundle.for_host(), "repro", name, log], capture_output=True, text=True)
    if made.returncode:
        raise LabError(made.stderr.strip())
    source.write_text(made.stdout)
    return toolchain.compile_program(guest.machine.arch, source)


def _try(each: Defect, guest: Guest, program: Path, log: str) -> Outcome:
    turns = _RACE_RUNS if each.effect == "crash" else 1
    return guest.run(f"chmod +x /repro; for turn in $(seq {turns}); do /repro || exit; done",
                     files={"/repro": program}, log=program.with_name(log))


def _judge(each: Defect, checked: Guest, broken: Guest, mended: Guest | None) -> Report:
    log = FOLDER / each.name / "pmucheck.log"
    if mended is None and each.effect == "report" and fixes.has_splat(
            each, broken.run("true", log=log.with_name("broken.log"))):
        return Report([], "the kernel logs it as it boots, so it needs no program")
    program = _compile(_failing_run(each, checked, log), log, broken)
    before = _try(each, broken, program, "broken.log")
    if before.status != _REPRODUCED and not (before.panicked and each.effect == "crash"):
        return Report([f"it does not reproduce the defect: {before.trouble or before.output}"])
    if each.effect in ("crash", "report") and not fixes.has_splat(each, before):
        return Report(["the kernel's report is of something else"])
    if mended is None:
        return Report([], "reproduced")
    after = _try(each, mended, program, "mended.log")
    if after.status != _GONE:
        return Report([f"it does not see the fix: {after.trouble or after.output}"])
    return Report([], "reproduced, and not with the fix")


def _job(each: Defect, series: fixes.Series) -> Job:
    """With the fixes that come before its own, as `make fixes` has them."""
    log = FOLDER / each.name / "pmucheck.log"
    if why_not := "too rare to show at will" if each.rare else each.no_program:
        return Job(each.name, log, partial(Report, [], why_not, skipped=True))
    fix = defect.fix_of(each)
    step = series[fix.driver].index(fix) if fix else 0
    before, after = (0, max(map(len, series.values()))) if each.effect == "report" else (
        step, step + 1)
    try:
        guests = (_guest(each, before, series, False), _guest(each, before, series, True),
                  _guest(each, after, series, True) if fix else None)
    except Unavailable as error:
        return Job(each.name, log, partial(Report, [], str(error), skipped=True))
    return Job(each.name, log, partial(_judge, each, *guests))


def run(globs: Sequence[str]) -> int:
    series = fixes.chosen(["*"], debian_source.get(fixes.LINUX).release)
    wanted = [each for each in defect.load_all() if each.machine
              and any(fnmatchcase(each.driver, glob) or fnmatchcase(each.name, glob)
                      for glob in globs)]
    if not wanted:
        raise LabError(f"no driver or defect with a machine matches '{' '.join(globs)}'")
    return batch.run([_job(each, series) for each in wanted])
