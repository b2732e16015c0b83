# SPDX-License-Identifier: GPL-2.0
"""make fixes: proves each defect's fix on the current kernel, and writes its patch.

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

from . import batch, bundle, debian_source, defect, machine, patches, proof, results, sanitized
from .batch import Job, Report
from .choice import Choice
from .console import Outcome
from .defect import Defect
from .guest import Guest
from .host import BUILD, LabError
from .source_kernel import PLAIN, SANITIZERS, Variant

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
        return "-".join((self.machine, str(self.step), *self.only[:1],
                         *["sanitizers"] * self.sanitizers))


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
             if machine.load(each.machine).arch == arch]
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


def _boots(series: Series, each: Defect) -> list[Boot]:
    """Whole runs before its step and at it; then, for a splat, the same of its own trial."""
    step = series[each.driver].index(each) + 1
    found = [Boot(each.machine, step - 1), Boot(each.machine, step)]
    if each.effect == "crash":
        found += [replace(boot, only=tuple(each.results)) for boot in found]
    if each.effect == "report":
        # That kernel is slow to build, so it has none of the fixes or all of them.
        only = tuple(glob for fixes in series.values() for other in fixes for glob in other.results
                     if (other.effect, other.machine) == ("report", each.machine))
        found += [Boot(each.machine, at, only, sanitizers=True)
                  for at in (0, max(map(len, series.values())))]
    return found


def _run_of(outcome: Outcome) -> results.Run:
    run = results.parse(outcome.output)
    if flaws := [outcome.trouble] if outcome.trouble else run.flaws(outcome.status):
        raise LabError(flaws[0])
    return run


def has_splat(each: Defect, outcome: Outcome) -> bool:
    if each.effect == "report":
        return sanitized.has_report(outcome.console, each)
    return outcome.panicked or "Internal error: Oops" in outcome.console


def _splat_problems(each: Defect, before: Outcome, after: Outcome) -> list[str]:
    if not has_splat(each, before):
        return ["the defect does not show without the fix"]
    if has_splat(each, after) or after.trouble:
        return [after.trouble or "the defect still shows with the fix"]
    own = [result for result in results.parse(after.output).results if each.lists(result.name)]
    return ([result.describe() for result in own if result.verdict in results.FAILING]
            + ["none of its results is a pass"] * all(result.verdict != "pass" for result in own))


def _judge(series: Series, each: Defect, outcome: Callable[[Boot], Outcome]) -> Report:
    before, after, *trial = map(outcome, _boots(series, each))
    index = series[each.driver].index(each)
    together = [other for fixes in series.values() for other in fixes[index:index + 1]]
    old, new = _run_of(before), _run_of(after)
    problems = _splat_problems(each, *trial) if trial else proof.cure(each, old, new)
    problems += proof.side_effects(together, old, new,
                                   [other for own in series.values() for other in own[index + 1:]])
    if problems:
        return Report(problems)
    path = FOLDER / each.driver / f"{index + 1:04}-{each.name}.patch"
    path.parent.mkdir(exist_ok=True)
    path.write_text(patches.text(debian_source.get(LINUX), series[each.driver], index))
    return Report([], f"on {each.machine}")


def run(globs: Sequence[str]) -> int:
    source = debian_source.get(LINUX)
    series = chosen(globs, source.release)
    fixes = [each for own in series.values() for each in own]
    patches.fixed_files(source, fixes)  # names a lost anchor before anything is built
    bundle.for_host()
    for driver in series:
        shutil.rmtree(FOLDER / driver, ignore_errors=True)
    outcomes: dict[Boot, Future[Outcome]] = {}
    with ThreadPoolExecutor(batch.GUESTS) as pool:
        for boot in sorted({boot for each in fixes for boot in _boots(series, each)},
                           key=lambda boot: (boot.sanitizers, boot.step, boot.name)):
            guest = Guest(machine.load(boot.machine).on(LINUX),
                          choice=Choice(variant=variant(series, boot)))
            outcomes[boot] = pool.submit(guest.run, script(guest, boot),
                                         log=FOLDER / "logs" / f"{boot.name}.log")
    return batch.run([Job(each.name, FOLDER / "logs" / f"{_boots(series, each)[-1].name}.log",
                          partial(_judge, series, each, lambda boot: outcomes[boot].result()))
                      for each in fixes])
