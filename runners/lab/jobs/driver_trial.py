# SPDX-License-Identifier: GPL-2.0
"""Boots a new driver with its made-up devices, and again after each crash."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..fixtures.description import Description
from ..fixtures.unit import Unit
from ..guests import guest as guests, made_board
from ..guests.console import Outcome
from ..guests.guest import Guest
from ..host import LabError, results, say
from ..host.results import Result
from ..kernels.choice import Choice
from ..kernels.module_build import Module

_SCRIPT = Path(guests.__file__).with_name("driver.sh")
GUESS = 0xffff_ffff  # for a word that the probe reads
_MOST_BOOTS = 8
_COMPLAINT = "probe with driver .* failed|cut here|duplicate filename"
_SECONDS_FOR_A_BOOT = 900
_ENOMEM, _EINVAL = -12, -22
# The calls that may fail in a probe, by what they then return. Those that in practice cannot, such
# as irq_set_affinity(), are left out: a driver need not be ready for that.
_FALLIBLE = {
    0: r"(devm_|__)?k[mz]alloc(_cache|_node)*(_noprof)?|(devm_)?k(asprintf|memdup|strdup)\w*|"
       r"pcpu_alloc_noprof|__devm_alloc_percpu|devm_ioremap|of_iomap|(__)?ioremap_prot|"
       r"pci_iomap\w*",
    _ENOMEM: r"devm_(platform_(get_and_)?)?ioremap_resource\w*|(devm_)?request_threaded_irq|"
             r"(devm_)?clk_(get|prepare|enable|bulk_(get|prepare|enable))(_optional|_enabled)*|"
             r"__devm_reset_control_get|reset_control_deassert|__cpuhp_setup_state|"
             r"perf_pmu_register|ida_alloc_range|pci_alloc_irq_vectors|pcim_iomap_regions",
    _EINVAL: r"platform_get_irq(_byname)?|of_irq_get|pcim?_enable_device",
}
# They reach registers in the kernel's own code.
_ACCESSORS = r"regmap_\w+|pci_\w+_config_\w+|io(read|write)\w+|__?memcpy_\w+io"


@dataclass(frozen=True)
class Crash:
    rule: str  # SUITE.RULE, or nothing for the probe
    console: str


@dataclass
class Trial:
    units: Sequence[Unit]
    instances: int
    board: made_board.Board
    kernel: str = ""
    pmus: list[str] = field(default_factory=list)
    said: list[str] = field(default_factory=list)  # by the kernel, during the probe
    # Words that it read before it wrote them, and that nobody has given.
    unknown: list[int] = field(default_factory=list)
    is_idle: bool = False  # a PMU has appeared, and is of no use
    terms: str = ""  # that had to be searched for
    results: dict[str, Result] = field(default_factory=dict)
    crashes: list[Crash] = field(default_factory=list)
    planned: int = 0

    @property
    def unrun(self) -> int:
        """The results that crashes have cost, besides their own."""
        return max(self.planned - len(self.results) - len(self.crashes), 0)

    @property
    def complaint(self) -> str:
        return next((line for line in self.said if re.search(_COMPLAINT, line)), "")

    @property
    def has_complaint(self) -> bool:
        """Whether some device's probe has failed, warned or crashed."""
        return bool(self.complaint) or any(not crash.rule for crash in self.crashes)


@dataclass(frozen=True)
class Judged:
    trial: Trial
    given: Description
    second_failed: Trial | None  # with two instances, where one would do
    untried: list[str]  # IDs

    @property
    def guesses_registers(self) -> bool:
        """The draft keeps a guess for the next run, where it is still one."""
        return {row[-1] for row in self.given.registers} == {GUESS}


def _marked(console: str, mark: str) -> list[str]:
    return re.findall(rf"^pmucheck-lab: {mark} ?(.*)$", console, re.MULTILINE)


def _helper_parameters(modules: Sequence[Module]) -> str:
    calls = {name: failure for module in modules for name in sorted(module.imports)
             for failure, pattern in _FALLIBLE.items() if re.fullmatch(pattern, name)}
    words = [f"calls={','.join(calls)}", f"failures={','.join(map(str, calls.values()))}"]
    if any(module.has_system_registers for module in modules):
        return " ".join((*words * bool(calls), f"registers_at={made_board.FIRST_REGISTERS:#x}"))
    return " ".join(words * bool(calls))


def _note_probe(trial: Trial, outcome: Outcome) -> None:
    trial.pmus = " ".join(_marked(outcome.console, "pmus")).split()
    trial.said = [re.sub(r"^\[[ \d.]+\] ", "", line) for line in _marked(outcome.console, "said")]
    if _marked(outcome.console, "idle"):
        trial.said.append(f"no event of {trial.pmus[0]} opens and runs")
        trial.pmus, trial.is_idle = [], True
    trial.terms = "".join(_marked(outcome.console, "terms"))
    offsets = (trial.board.offset_of(int(each, 16))
               for each in _marked(outcome.console, "probe read"))
    given = {row[0] + 4 * index for row in trial.board.presets for index in range(len(row) - 1)}
    trial.unknown = sorted({offset for offset in offsets if offset is not None} - given)
    if outcome.trouble and "pmucheck-lab: begin" not in outcome.console:
        raise LabError(f"{outcome.trouble}:\n{outcome.console[-1000:]}")


def _note_run(trial: Trial, outcome: Outcome) -> list[str]:
    """Returns what a further boot is to skip; nothing if there is no need for one."""
    run = results.parse(outcome.output)
    begun = re.findall(r"^# RUN (\S+)", outcome.output, re.MULTILINE)
    ended = re.findall(r"^(?:not )?ok \d+ (\S+)", outcome.output, re.MULTILINE)
    if run.unreadable and not outcome.trouble:
        raise LabError(f"pmucheck gave no run: {outcome.output[-1000:]}")
    trial.results |= {each.name: each for each in run.results if each.name in ended}
    trial.planned = trial.planned or run.plan
    if not outcome.trouble:
        return []
    suite, _, rule = (begun or ["events.first.opens"])[-1].split(".")
    # One defect may crash most of a suite's rules, and other suites must still get their boots.
    is_repeat = sum(crash.rule.startswith(f"{suite}.") for crash in trial.crashes) > 1
    trial.crashes.append(Crash(f"{suite}.{rule}", outcome.console))
    # No author's driver crashes at a plain open on its own device.
    if trial.unknown and suite == "events":
        trial.pmus = []
    if not (begun and trial.pmus and run.plan > len(ended) + 1):
        return []
    return [*ended, f"{suite}.*" if is_repeat else f"{suite}.*.{rule}"]


class Bench:
    """One driver's modules, and the kernel that they are for."""

    def __init__(self, modules: Sequence[Module], helper: Path, choice: Choice, folder: Path):
        self.modules, self.choice, self.folder = modules, choice, folder
        self.files: guests.Files = {
            "/driver.sh": _SCRIPT, "/pmucheck_helper.ko": helper,
            **{f"/driver/{module.name}.ko": module.code for module in modules}}

    def _boot(self, guest: Guest, given: Description, more: Sequence[str], log: str) -> Outcome:
        words = ["sh", "/driver.sh", hex(made_board.WATCHED), _helper_parameters(self.modules),
                 given.terms, given.interrupt_at, " ".join(each.name for each in self.modules)]
        return guest.run(shlex.join([*words, *more]), files=self.files, log=self.folder / log,
                         timeout=_SECONDS_FOR_A_BOOT * self.choice.variant.slowdown)

    def _guest(self, trial: Trial) -> Guest:
        machine = made_board.with_devices(
            trial.board, trial.units, trial.instances,
            [module.init for module in self.modules if module.init], self.folder)
        return Guest(replace(machine, watches_kernel=any(
            re.fullmatch(_ACCESSORS, name) for module in self.modules for name in module.imports)),
            choice=self.choice)

    def try_out(self, units: Sequence[Unit], instances: int, given: Description) -> Trial:
        """With a second instance that nobody has asked for, it stops at a probe that complains."""
        trial = Trial(units, instances, made_board.Board(given.registers))
        guest = self._guest(trial)
        trial.kernel = ".".join(map(str, guest.release))
        is_tentative = instances > 1 and not given.instances
        skipped: list[str] = []
        for boot in range(1, _MOST_BOOTS + 1):
            say(f"booting with {instances} of {units[0].own.ids[0]}" if boot == 1 else
                f"the kernel died in {trial.crashes[-1].rule}; booting again for the other rules")
            options = [_COMPLAINT * is_tentative, *(f"--skip={name}" for name in skipped)]
            outcome = self._boot(guest, replace(given, terms=given.terms or trial.terms), options,
                                 f"{units[0].bus}-{instances}-{boot}.log")
            if boot == 1:
                _note_probe(trial, outcome)
            if not trial.pmus or (is_tentative and trial.has_complaint):
                trial.crashes += [Crash("", outcome.console)] * bool(outcome.trouble)
                break
            if not (more := _note_run(trial, outcome)):
                break
            skipped += more
        return trial
