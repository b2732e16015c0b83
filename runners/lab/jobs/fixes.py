# SPDX-License-Identifier: GPL-2.0
"""make fixes: tries each defect's fix on the current kernel, and writes its patch.

A driver's fixes are a series. Step N has the first N of every series, so one build and one boot of
a machine try a fix of each driver, against the step before.
"""

import shlex
import shutil
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial

from ..fixtures import defect, machine
from ..fixtures.defect import Defect
from ..guests.console import Outcome
from ..guests.guest import Guest
from ..host import BUILD, LabError, bundle, results
from ..kernels import debian_source, patches
from ..kernels.choice import Choice
from ..kernels.kernel_build import PLAIN, SANITIZERS, Variant
from . import batch, fix_checks, sanitized
from .batch import Job, Report

FOLDER = BUILD / "fixes"
LINUX = "current"
# A race may need several runs to be lost, and then as many show that it is gone.
_RACE_RUNS = 5
Series = Mapping[str, list[Defect]]


@dataclass(frozen=True)
class Boot:
    machine: str
    step: int
    only: tuple[str, ...] = ()  # else every rule that is not known to crash
    sanitizers: bool = False

    @property
    def name(self) -> str:
        name = "-".join((self.machine, str(self.step), *self.only[:1]))
        return f"{name}-sanitizers" if self.sanitizers else name


def chosen(globs: Sequence[str], kernel: tuple[int, ...]) -> Series:
    """Each driver's fixes for this release, in order."""
    series = defaultdict(list)
    for each in defect.load_all():
        if each.fix and each.affects(kernel):
            series[each.driver].append(each)
    for glob in globs:
        if not any(fnmatchcase(driver, glob) for driver in series):
            raise LabError(f"no driver with a fix matches '{glob}'; there are: {' '.join(series)}")
    return {driver: fixes for driver, fixes in series.items()
            if any(fnmatchcase(driver, glob) for glob in globs)}


def variant(series: Series, boot: Boot) -> Variant:
    arch = machine.load(boot.machine).arch
    fixes = [each for fixes in series.values() for each in fixes[:boot.step]
             if any(machine.load(case.machine).arch == arch for case in defect.shown_by(each))]
    base = SANITIZERS if boot.sanitizers else replace(PLAIN, name="fixes")
    return replace(base, rewrite=lambda source, files: patches.fixed_files(source, fixes, files))


def script(guest: Guest, boot: Boot) -> str:
    if not boot.only:
        return shlex.join(["pmucheck", *guest.run_arguments(defects=None)])
    command = shlex.join(["pmucheck", "run", "--emulated", "--disruptive", "--embed-snapshot",
                          *(word for glob in boot.only for word in ("--only", glob))])
    if boot.sanitizers:
        return command
    return (f"for turn in $(seq {_RACE_RUNS}); do {command} --thorough >/tmp/run || break; done\n"
            "cat /tmp/run")


def _boots(series: Series, fix: Defect, each: Defect) -> list[Boot]:
    """Whole runs before the fix's step and at it; then, for a splat, the same of its own trial."""
    step = series[fix.driver].index(fix) + 1
    found = [Boot(each.machine, step - 1), Boot(each.machine, step)]
    if each.effect == "crash":
        found += [replace(boot, only=tuple(each.results)) for boot in found]
    if each.effect == "report":
        # That kernel is slow to build, so it has none of the fixes or all of them.
        only = tuple(glob for fixes in series.values() for other in fixes for glob in other.results
                     if (other.effect, other.machine) == ("report", each.machine))
        # Lockdep turns itself off after one locking mistake, and would hide the next driver's.
        own = tuple(glob for other in series[fix.driver] for glob in other.results if glob in only
                    and other.effect == "report")
        found += [Boot(each.machine, 0, own, sanitizers=True),
                  Boot(each.machine, max(map(len, series.values())), only, sanitizers=True)]
    return found


def _run_of(outcome: Outcome) -> results.Run:
    run = results.parse(outcome.output)
    if flaws := [outcome.trouble] if outcome.trouble else run.flaws(outcome.status):
        raise LabError(flaws[0])
    return run


def has_splat(each: Defect, outcome: Outcome) -> bool:
    if each.effect == "report":
        return sanitized.has_report(outcome.console, each)
    if any("damage" in offenders for offenders in each.results.values()):
        return outcome.status == 1 or "offender: damage" in outcome.output
    signs = [each.seen] if each.seen else ["Internal error: Oops", "Oops: Kernel access"]
    return outcome.panicked or any(sign in outcome.console for sign in signs)


def _splat_problems(each: Defect, before: Outcome, after: Outcome) -> list[str]:
    if not has_splat(each, before):
        return ["the defect does not show without the fix"]
    if has_splat(each, after) or after.trouble:
        return [after.trouble or "the defect still shows with the fix"]
    own = [result for result in results.parse(after.output).results if each.lists(result.name)]
    problems = [result.describe() for result in own if result.verdict in results.FAILING]
    if all(result.verdict != "pass" for result in own):
        problems.append("none of its results is a pass")
    return problems


def _problems(series: Series, fix: Defect, each: Defect,
              outcome: Callable[[Boot], Outcome]) -> list[str]:
    before, after, *trial = map(outcome, _boots(series, fix, each))
    index = series[fix.driver].index(fix)
    together = [other for fixes in series.values() for other in fixes[index:index + 1]]
    later = [other for fixes in series.values() for other in fixes[index + 1:]]
    old, new = _run_of(before), _run_of(after)
    problems = _splat_problems(each, *trial) if trial else fix_checks.cure(each, old, new)
    problems += fix_checks.side_effects(together, old, new, later)
    return [problem if each == fix else f"{each.driver}: {problem}" for problem in problems]


def _judge(series: Series, each: Defect, outcome: Callable[[Boot], Outcome]) -> Report:
    cases, index = defect.shown_by(each), series[each.driver].index(each)
    if problems := [text for case in cases for text in _problems(series, each, case, outcome)]:
        return Report(problems)
    path = FOLDER / each.driver / f"{index + 1:04}-{each.name}.patch"
    path.parent.mkdir(exist_ok=True)
    path.write_text(patches.text(debian_source.get(LINUX), series[each.driver], index))
    return Report([], "on " + ", ".join(dict.fromkeys(case.machine for case in cases)))


def run(globs: Sequence[str]) -> int:
    source = debian_source.get(LINUX)
    series = chosen(globs, source.release)
    fixes = [each for own in series.values() for each in own]
    boots = {each.name: [boot for case in defect.shown_by(each)
                         for boot in _boots(series, each, case)] for each in fixes}
    for name in (name for name in boots if not boots[name]):
        raise LabError(f"{name}: no machine shows the mistake that its fix is for")
    patches.fixed_files(source, fixes)  # names a lost anchor before anything is built
    bundle.for_host()
    for driver in series:
        shutil.rmtree(FOLDER / driver, ignore_errors=True)
    outcomes: dict[Boot, Future[Outcome]] = {}
    with ThreadPoolExecutor(batch.GUESTS) as pool:
        for boot in sorted({boot for own in boots.values() for boot in own},
                           key=lambda boot: (boot.sanitizers, boot.step, boot.name)):
            guest = Guest(machine.load(boot.machine).on(LINUX),
                          choice=Choice(variant=variant(series, boot)))
            outcomes[boot] = pool.submit(guest.run, script(guest, boot),
                                         log=FOLDER / "logs" / f"{boot.name}.log")
    return batch.run([Job(each.name, FOLDER / "logs" / f"{boots[each.name][-1].name}.log",
                          partial(_judge, series, each, lambda boot: outcomes[boot].result()))
                      for each in fixes])
