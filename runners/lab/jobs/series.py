# SPDX-License-Identifier: GPL-2.0
"""make series: boots the kernels from before and after a patch series, and compares them."""

import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..fixtures import defect, driver, machine
from ..fixtures.machine import Machine
from ..guests import guest as guests
from ..guests.console import Outcome
from ..guests.guest import Guest
from ..host import BUILD, LabError, bundle, release, results, say
from ..kernels import choice, revision, user_source
from ..kernels.choice import Choice
from ..kernels.source import Source
from . import cover_letter, fixes
from .batch import GUESTS

LOGS = BUILD / "series"


def machines_of(tested: driver.Driver) -> list[Machine]:
    names = tested.series or [name for device in tested.devices for name in device.machines]
    return [each for each in map(machine.load, dict.fromkeys(names)) if each.arch.kbuild]


def _machines_for(file: str) -> dict[str, Machine]:
    return {one.name: one for each in driver.load_all().values() if each.owns(file)
            for one in machines_of(each)}


def _drives(source: Source, one: Machine) -> bool:
    return bool(one.arch.kbuild) and not choice.useless(one, Choice(tree=source).devices(one))


def _boot(guest: Guest, side: str) -> Outcome:
    # No list is given: a known defect is in both runs, unless the series fixes it.
    words = ["pmucheck", *guest.run_arguments(None), "--embed-snapshot"]
    outcome = guest.run(shlex.join(words), log=LOGS / f"{guest.machine.name}.{side}.log")
    (LOGS / f"{guest.machine.name}.{side}.tap").write_text(outcome.output)
    return outcome


def _compare(changes: cover_letter.Changes, one: Machine, base: Outcome, head: Outcome) -> None:
    name = one.name
    before, after = results.parse(base.output), results.parse(head.output)
    if before.unreadable:
        raise LabError(f"the base gives no run on {name}: {base.trouble or before.unreadable}; "
                       f"see {LOGS / name}.base.log")
    if after.unreadable or (head.trouble and not base.trouble):
        changes.broken.append(f"{name}: {head.trouble or after.unreadable}")
    elif head.trouble:
        changes.not_covered.append(f"the last rules on {name}: {head.trouble}, as on the base")
    if head.absence and head.absence == base.absence:
        changes.not_covered.append(f"{name}: {head.absence}")
    if not after.unreadable:
        changes.add(name, before, after)
        (LOGS / f"{name}.diff").write_text(
            "".join(f"{each.describe()}\n" for each in results.diff(before, after)))
        # Verdicts cannot show these, as each shares its offender with another defect.
        hidden = [each for each in one.defects if each.has_evidence]
        for each, was, now in zip(hidden, defect.shown_in(hidden, before),
                                  defect.shown_in(hidden, after)):
            if {was, now} == {True, False}:
                (changes.fixed if was else changes.broken).append(f"{each.summary} ({name})")


def _try_crashes(changes: cover_letter.Changes, base: Outcome, sides: dict[str, Guest]) -> None:
    """A whole run skips the rules that crash this release, and the series may be their fix."""
    one = sides["base"].machine
    run = results.parse(base.output)
    for crash in (each for each in one.defects if each.effect == "crash"):
        if names := tuple(each.name for each in run.results
                          if crash.summary in each.tagged("known-crash")):
            changes.add_crash(f"{crash.summary} ({one.name})", *(
                fixes.has_splat(crash, guest.run(
                    fixes.script(guest, fixes.Boot(one.name, 0, names)),
                    log=LOGS / f"{one.name}.{crash.driver}.{side}.log"))
                for side, guest in sides.items()))


def run(tree: Path, base: str, globs: list[str]) -> int:
    series = revision.since(user_source.get(tree), base)
    sides = {"base": series.base, "head": series.head}
    wanted = {file: _machines_for(file) for file in series.touched}
    offered = machine.matching(globs or [name for names in wanted.values() for name in names])
    machines = [each for each in offered if any(_drives(side, each) for side in sides.values())]
    if globs and machines != offered:
        raise LabError(f"the lab cannot run {tree} on "
                       + ", ".join(each.name for each in offered if each not in machines))
    changes = cover_letter.Changes(not_covered=[
        file for file, names in wanted.items() if not any(each.name in names for each in machines)])
    guests.require(machines, Choice(tree=series.head))
    # The head is built last, so that the next version of the series finds its objects.
    jobs = {(each.name, side): Guest(each, choice=Choice(tree=source))
            for side, source in sides.items() for each in machines}
    if machines:
        bundle.for_host()
        say(f"booting both kernels; the logs go to {LOGS}")
    with ThreadPoolExecutor(GUESTS) as pool:
        outcomes = dict(zip(jobs, pool.map(_boot, jobs.values(), (side for _, side in jobs))))
    for each in machines:
        _compare(changes, each, outcomes[each.name, "base"], outcomes[each.name, "head"])
        _try_crashes(changes, outcomes[each.name, "base"],
                     {side: jobs[each.name, side] for side in sides})
    title = f"{series.title}, Linux {release.name(series.base.release)}"
    print(*cover_letter.lines(changes, title, [each.name for each in machines]), sep="\n")
    return int(bool(changes.broken))
