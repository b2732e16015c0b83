# SPDX-License-Identifier: GPL-2.0
"""make mutants: how much of the kernel's PMU code runs reach, and how much damage they notice."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from typing import TypeVar

from ..fixtures import machine
from ..guests import guest as guests
from ..guests.guest import Guest
from ..host import ROOT, LabError, cache, say
from ..kernels.choice import Choice
from ..kernels.kernel_build import Variant
from ..kernels.mutant_switches import Site
from . import batch, journal, mutant_areas, mutant_report, mutant_runs
from .mutant_areas import Area, Switchboard
from .mutant_report import Measured
from .mutant_runs import FOLDER, Survey

_MACHINES_FOR_A_MUTANT = 2
_ANSWERS = FOLDER / "answers"
_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class Surveyed:
    guest: Guest
    identity: str  # changes with the kernel, the machine and pmucheck
    survey: Survey


def draw(sites: Iterable[Site], seed: int, count: int) -> list[Site]:
    """Each site has a rank of its own, so a sample keeps its members when more is reached."""
    return sorted(sites, key=lambda site: cache.key(seed, str(site)))[:count]


def _side_by_side(work: Callable[[_Item], _Answer], items: Iterable[_Item]) -> Iterator[_Answer]:
    pool = ThreadPoolExecutor(batch.GUESTS)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def _survey(guest: Guest) -> Surveyed:
    identity = guest.identity()
    found = journal.recall(_ANSWERS, identity, partial(mutant_runs.survey, guest))
    say(f"surveyed {guest.machine.name}")
    return Surveyed(guest, identity, found)


def _try_on(on: Surveyed, site: Site) -> str:
    def trial(suites: list[str], mutant: int | None) -> str:
        return journal.recall(
            _ANSWERS, (on.identity, suites, skipped, mutant),
            partial(mutant_runs.trial, on.guest, on.survey, suites, skipped, mutant))

    skipped = mutant_runs.others_pmus(on.guest, site)
    catcher = trial(mutant_runs.suites_reaching(on.survey, site), site.number)
    suite = catcher.partition(".")[0]
    # The survey ran every PMU and every suite, which may leave a driver in another state.
    if suite in on.survey and trial([suite], None) == catcher:
        say(f"not counted: on {on.guest.machine.name}, {catcher} also fails with no mutant")
        return ""
    return catcher


def _catcher(machines: list[Surveyed], site: Site) -> str:
    reaching = [each for each in machines if mutant_runs.suites_reaching(each.survey, site)]
    for each in reaching[:_MACHINES_FOR_A_MUTANT]:
        if catcher := _try_on(each, site):
            say(f"caught on {each.guest.machine.name} ({catcher}): {site}")
            return catcher
    say(f"survived: {site}")
    return ""


def _measure(area: Area, board: Switchboard, machines: list[Surveyed], seed: int,
             count: int) -> Measured:
    sites = board.compiled(area, [each.guest.kernel for each in machines])
    numbers = {number for each in machines for reach in each.survey.values()
               for number in reach["sites"]}
    reached = {site for site in sites if site.number in numbers}
    sample = draw(reached, seed, count)
    return Measured(area, sites, reached,
                    dict(zip(sample, _side_by_side(partial(_catcher, machines), sample))))


def run(globs: list[str], choice: Choice, linux: str | None, seed: int, count: int) -> int:
    """A missed goal is a figure to report, and no failure."""
    board = Switchboard(mutant_areas.load())
    for glob in globs:
        if not any(fnmatchcase(area.name, glob) for area in board.areas):
            raise LabError(f"no area matches '{glob}'; the areas are "
                           + ", ".join(area.name for area in board.areas))
    areas = [area for area in board.areas if any(fnmatchcase(area.name, glob) for glob in globs)]
    choice = replace(choice, variant=Variant("mutants", rewrite=board.rewrite))
    machines = {name: machine.load(name).on(linux) for area in areas for name in area.machines}
    guests.require(machines.values(), choice)
    made = [Guest(each, choice=choice) for each in machines.values()]
    surveyed = dict(zip(machines, _side_by_side(_survey, made)))
    measured = [_measure(area, board, [surveyed[name] for name in area.machines], seed, count)
                for area in areas]
    listing = FOLDER / "unreached.txt"
    listing.write_text(mutant_report.unreached(measured))
    print(mutant_report.text(measured))
    print(f"Seed {seed}. The sites that nothing reached are in {listing.relative_to(ROOT)}.")
    return 0
