# SPDX-License-Identifier: GPL-2.0
"""make driver: judges a system PMU's driver from its source."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..fixtures import binding, description, unit
from ..fixtures.description import Description
from ..fixtures.machine import BUILT
from ..fixtures.unit import BUSES, Unit
from ..guests import guest as guests, made_board
from ..host import BUILD, LabError, say
from ..kernels import debian_source, module_build
from ..kernels.choice import Choice
from ..kernels.module_build import Module, Rejected
from . import driver_letter
from .driver_trial import GUESS, Bench, Judged

FOLDER = BUILD / "driver"
_MOST_IDS_TRIED = 3
_LARGEST_FILE = 4 << 20
_SYSTEM_REGISTERS = 0x20000  # eight bytes for each encoding


def _own_ids(module: Module, bus: str) -> list[str]:
    return unit.ids_of(bus, module.text, module.aliases)


def _under_each_id(example: Unit, ids: Sequence[str]) -> list[Unit]:
    """Its own first, and then those that only add a revision to that."""
    others = sorted((each for each in ids if each not in example.own.ids),
                    key=lambda each: not each.startswith(example.own.ids[0]))
    return [example, *(example.with_own(replace(example.own, ids=[each])) for each in others)]


def _units_of(module: Module, shared: str, bindings: Sequence[Path],
              includes: Path) -> Iterator[Unit]:
    """The likeliest first: the binding's example, and then the newest ID on each bus."""
    for path in bindings:
        if example := binding.find(path, _own_ids(module, "devicetree"), includes):
            yield from _under_each_id(example, _own_ids(module, "devicetree"))
    newest_first = {bus: _own_ids(module, bus)[::-1] for bus in BUSES}
    for rank in range(max(map(len, newest_first.values()))):
        for bus, ids in newest_first.items():
            if rank < len(ids):
                yield unit.from_source(bus, ids[rank], module.text + shared, ids)
    if "pci_find_vsec_capability" in module.imports and (
            port := unit.root_port(module.text, includes)):
        yield port


def _candidates(modules: Sequence[Module], bindings: Sequence[Path], includes: Path,
                given: Description) -> list[list[Unit]]:
    """Each is a device for every module that has one on that bus."""
    shared = "".join(module.text for module in modules
                     if not any(_own_ids(module, bus) for bus in BUSES))
    offers = [units for module in modules
              if (units := list(_units_of(module, shared, bindings, includes)))]
    if not offers:
        raise Rejected("the driver does not probe\nit has no table of devicetree, ACPI or PCI IDs")
    firsts = offers[0][:_MOST_IDS_TRIED]
    if given.id:
        firsts = [each for units in offers for each in units if given.id in each.own.ids][:1]
    if not firsts:
        raise LabError(f"the driver has no ID '{given.id}'")
    return [[first.with_own(given.applied_to(first.own)),
             *(each for units in offers if first not in units
               for each in [other for other in units if other.bus == first.bus][:1])]
            for first in firsts]


def _try(bench: Bench, units: list[Unit], given: Description) -> Judged:
    untried = [each for module in bench.modules for bus in BUSES for each in _own_ids(module, bus)
               if not any(each in device.own.ids for device in units)]
    trial, second_failed = bench.try_out(units, given.instances or 2, given), None
    if not given.instances and trial.has_complaint and (trial.pmus or trial.crashes):
        trial, second_failed = bench.try_out(units, 1, given), trial
    return Judged(trial, given, None if trial.has_complaint else second_failed, untried)


def _search(bench: Bench, candidates: list[list[Unit]], given: Description) -> Judged:
    failed = []
    for units in candidates:
        judged = _try(bench, units, given)
        # A device that says 0 of itself has no counters, and one that says all ones has the most.
        if judged.trial.is_idle and judged.trial.unknown and not given.registers:
            ones = [[offset, GUESS] for offset in judged.trial.unknown]
            guess = _try(bench, units, replace(given, registers=ones))
            judged = guess if guess.trial.pmus else judged
        if judged.trial.pmus:
            return judged
        failed.append(judged)
    return failed[0]


def _check_files(files: Sequence[Path], bindings: Sequence[Path]) -> None:
    for path in (*files, *bindings):
        if not path.is_file():
            raise LabError(f"{path}: there is no such file")
        if path.stat().st_size > _LARGEST_FILE:
            raise LabError(f"{path}: it is larger than {_LARGEST_FILE >> 20} MiB")
    for path in files:
        if path.suffix not in (".c", ".h") or '"' in path.name:
            raise LabError(f"{path}: a driver's files end in .c or .h; give a binding as --binding")


def _write_draft(path: Path, judged: Judged, first_choice: Unit) -> None:
    trial = judged.trial
    found = Description(id=trial.units[0].own.ids[0] * (trial.units[0] != first_choice),
                        instances=int(bool(judged.second_failed)), terms=trial.terms,
                        registers=judged.given.registers)
    try:
        with path.open("x") as file:
            file.write(description.draft(trial.units[0].own, found, trial.unknown))
        say(f"wrote {path}, for what the source does not tell")
    except FileExistsError:
        pass
    except OSError as error:
        say(f"cannot write a draft of {path}: {error.strerror}")


def judge(files: Sequence[Path], bindings: Sequence[Path], choice: Choice, facts: Path,
          folder: Path) -> Judged:
    """The logs go to the folder. `facts` is the author's file, which is drafted if need be."""
    _check_files(files, bindings)
    given, machine = description.load(facts), made_board.bare(BUSES[0])
    guests.require([machine], choice)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with module_build.kbuild_for(machine, choice) as kbuild:
        say(f"building {', '.join(path.name for path in files)}")
        modules = module_build.build(kbuild, [path.absolute() for path in files])
        if any(module.has_system_registers for module in modules):
            # Two instances would share them.
            given = replace(given, instances=1, windows=given.windows or [_SYSTEM_REGISTERS])
        bench = Bench(modules, module_build.helper(kbuild), choice, folder)
        candidates = _candidates(modules, bindings, kbuild.folder / "include", given)
    judged = _search(bench, candidates, given)
    _write_draft(facts, judged, candidates[0][0])
    return judged


def report(files: Sequence[Path], bindings: Sequence[Path], choice: Choice, facts: Path) -> int:
    folder = FOLDER / files[0].stem
    try:
        letter = driver_letter.Letter(judge(files, bindings, choice, facts, folder), facts.name)
    except Rejected as error:
        print(*driver_letter.rejection(files[0].name, str(error)), sep="\n")
        return 2
    print(*letter.lines(files[0].name), sep="\n")
    say(f"every result is in {folder}")
    return letter.status


def run(files: Sequence[Path], bindings: Sequence[Path], choice: Choice, linux: str | None) -> int:
    """Debian's headers serve only for the current kernel, so an older one is built."""
    if linux not in (None, *BUILT):
        raise LabError(f"a driver is judged on Linux {' or '.join(BUILT)}, or on --tree")
    if linux and linux != "current":
        choice = replace(choice, tree=debian_source.get(linux))
    return report(files, bindings, choice, files[0].with_suffix(description.SUFFIX))
