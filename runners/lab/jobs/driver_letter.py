# SPDX-License-Identifier: GPL-2.0
"""What a new driver's trial has shown, in a few lines for a cover letter."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..fixtures import defect
from ..host import results
from ..host.results import Result
from . import splat
from .driver_trial import Judged, Trial

MAX_LINES = 25
_WIDTH = 180
_QUOTED_LINES = 8
# Rules that mostly fail for one cause. The first that fails speaks for the later ones.
_ONE_CAUSE = [group.split() for group in (
    "sysfs.cpumask-present uncore.declares-itself",
    "events.declines-foreign events.unused-type events.generic-unclaimed",
    "uncore.refuses-sampling uncore.refuses-frequency",
    "uncore.refuses-task uncore.refuses-task-on-cpu",
    "groups.can-run groups.capacity groups.software-leader groups.software-siblings "
    "uncore.unlike-groups uncore.flagged-pair-runs",
    "hotplug.owner-moves hotplug.events-survive hotplug.events-follow",
    "hotplug.owner-moves hotplug.interrupt-follows",
    "learned.start-spares-others learned.own-counter",
    "learned.start-spares-others learned.own-filter",
    "learned.stop-spares-others learned.own-filter",
    "learned.restarts learned.counts-survive",
    "learned.restarts learned.throttling",
    "learned.wraps learned.overflow",
    *(f"learned.{rule} learned.mixed" for rule in (
        "exact-counts", "restarts", "stop-spares-others", "start-spares-others", "own-counter",
        "own-filter", "refusal-is-harmless", "counts-survive", "throttling")),
    "strain.leaves-nothing strain.reloads strain.rebinds",
)]
# These go by what the device says of itself, and by the terms of its events.
_NEED_FACTS = ("events.opens", "counting.runs", "groups.events-run")
# These are for a PMU whose counters are shared between CPUs.
_OF_SHARED = ("sysfs.cpumask-present", "uncore.declares-itself", "hotplug.events-follow")
# Here the bench tries status bits that no device may ever set.
_GUESSES = ("learned.wraps", "learned.overflow")


def rule_of(name: str) -> str:
    return re.sub(r"\..*\.", ".", name)


def _rank(result: Result) -> tuple[bool, int]:
    """After all that may speak for it."""
    rule = rule_of(result.name)
    places = (group.index(rule) for group in _ONE_CAUSE if rule in group)
    return rule == "learned.mixed", max(places, default=0)


@dataclass
class Mistake:
    seen: str
    detail: str  # a backtrace, or the usual fix
    is_splat: bool = False
    only_warns: bool = False
    rules: list[str] = field(default_factory=list)


def _cut(line: str) -> str:
    return line if len(line) <= _WIDTH else f"{line[:_WIDTH - 3].rpartition(' ')[0]} ..."


def rejection(name: str, why: str) -> list[str]:
    first, *quoted = why.splitlines()
    return [f"pmucheck: {name}: {first}", *(f"  {line}" for line in quoted[:MAX_LINES - 1])]


def _splat_in(result: Result) -> splat.Splat | None:
    headings = [each["seen"] for each in result.findings if each["kind"] == "splat"]
    if not headings:
        return None
    found = splat.find(headings[0]) or splat.Splat(headings[0], [])
    return splat.Splat(found.heading, [re.split(r"[.+]", frame)[0]
                                       for frame in result.tagged("frame")])


def _of_the_core(found: splat.Splat) -> defect.Defect | None:
    return next((each for each in defect.load_all() if each.in_core and each.effect == "crash"
                 and each.seen and found.trace.startswith(each.seen)), None)


def _what_it_says(trial: Trial) -> list[str]:
    """The kernel's own words on a probe that went wrong."""
    said = "\n".join(trial.said)
    lines = [line for line in said.partition("------------[")[0].splitlines()
             if "taint" not in line][-_QUOTED_LINES:]
    if found := splat.find("\n".join((said, *(crash.console for crash in trial.crashes)))):
        lines += [found.heading, found.trace]
    return lines or ["no PMU has appeared, and the kernel has said nothing"]


def _complaint_in(trial: Trial) -> str:
    if trial.complaint and "cut here" not in trial.complaint:
        return trial.complaint
    return " in ".join(_what_it_says(trial)[-2:])


class Letter:
    def __init__(self, judged: Judged, facts: str) -> None:
        self.judged, self.trial, self.facts = judged, judged.trial, facts
        self.mistakes: dict[str, Mistake] = {}  # by their causes
        self.doubts: dict[str, list[str]] = {}  # the rules that each leaves unchecked
        self._said: dict[str, str] = {}  # of the doubts with one subject, the first
        if self.trial.pmus:
            self._read_probe()
            self._read_crashes()
            for result in sorted(self.trial.results.values(), key=_rank):
                self._read(result)
            self._add_other_doubts()

    @property
    def status(self) -> int:
        return int(bool(self.mistakes)) if self.trial.pmus else 2

    def _blame(self, cause: str, name: str, first: Mistake) -> None:
        mistake = self.mistakes.setdefault(cause, first)
        mistake.rules += [rule_of(name)] * (rule_of(name) not in mistake.rules)

    def _doubt(self, text: str, name: str = "") -> None:
        rules = self.doubts.setdefault(text, [])
        rules += [rule_of(name)] * (bool(name) and rule_of(name) not in rules)

    def _blame_splat(self, name: str, found: splat.Splat) -> None:
        if rule_of(name) in _GUESSES:
            self._doubt(f"a status bit that the bench tried gave {found.heading}", name)
        elif core := _of_the_core(found):
            self._doubt(f"the perf core has crashed by itself: {core.summary}", name)
        else:
            self._blame(f"{found.heading} {found.frames[:1]}", name,
                        Mistake(found.heading, found.trace, is_splat=True))

    def _read_probe(self) -> None:
        if found := splat.find("\n".join(self.trial.said)):
            self._blame_splat("probe", found)
        elif self.trial.has_complaint:
            self._blame("probe", "probe", Mistake(
                f"a device does not probe: {_complaint_in(self.trial)}",
                "Give each instance a name of its own, and set up shared state only once."))

    def _read_crashes(self) -> None:
        for crash in self.trial.crashes:
            last_rule = crash.console.rpartition("# RUN ")[2]
            self._blame_splat(crash.rule, splat.find(last_rule) or splat.Splat("it hangs", []))

    @property
    def _unknown_words(self) -> str:
        return ", ".join(map(hex, self.trial.unknown))

    def _read(self, result: Result) -> None:
        rule, stored = rule_of(result.name), result.stored
        for tag, text in zip((stored.get("cause_tag"), *stored.get("note_tags", [])),
                             (stored.get("cause"), *stored.get("notes", []))):
            if tag and tag["kind"] == "unsure":
                first = self._said.setdefault(tag.get("subject") or text, text)
                self._doubt(first, result.name * (text == stored.get("cause")))
        if found := _splat_in(result):
            self._blame_splat(result.name, found)
        own = [each for each in result.findings if each["kind"] != "splat"]
        if result.verdict in ("pass", "skip") or (found and not own):
            return
        if rule in _OF_SHARED and any("per-cpu" in each.tagged("unsure")
                                      for each in self.trial.results.values()):
            return
        seen = stored.get("cause", "")
        if own:
            # A scene names its own witness.
            offender = f"{own[0]['offender']}: " * (not rule.startswith("learned."))
            seen = f"{offender}{own[0]['seen']}" + f" (and {len(own) - 1} more)" * bool(own[1:])
        if rule in _NEED_FACTS and (self._unknown_words or self.trial.terms):
            self._doubt(f"{seen}; that may be for want of registers or terms", result.name)
        else:
            cause = next((earlier for group in _ONE_CAUSE if rule in group
                          for earlier in group if earlier in self.mistakes), rule)
            self._blame(cause, result.name, Mistake(seen, results.usual_fix(rule),
                                                    only_warns=result.verdict == "warn"))

    def _add_other_doubts(self) -> None:
        if self._unknown_words:
            self._doubt(f"the probe read 0 at {self._unknown_words}; if a device has other values "
                        "there, give them as registers")
        if self.judged.guesses_registers:
            self._doubt("the probe read ones, which are a guess for a device that is idle with "
                        "zeros; put its own values in registers")
        if second := self.judged.second_failed:
            self._doubt(f"a second instance, which fails: {_complaint_in(second)}; if a chip "
                        "may have two, give instances = 2")
        if self.trial.unrun:
            self._doubt(f"{self.trial.unrun} results, for the crashes above")
        if self.judged.untried:
            self._doubt(f"other devices; give one as id: {' '.join(self.judged.untried)}")

    def _with_offsets(self, line: str) -> str:
        """The lab made the addresses up."""
        def offset(address: re.Match[str]) -> str:
            return self.trial.board.place_of(int(address[0], 16))

        return re.sub(r"(?<=register )0x6[0-9a-f]{7}\b", offset, line)

    def _mistake_lines(self, room: int) -> Iterator[str]:
        """Splats keep their backtraces. The others lose their fixes, from the last, to fit."""
        ordered = sorted(self.mistakes.values(),
                         key=lambda each: (not each.is_splat, each.only_warns))
        for index, each in enumerate(ordered):
            left = len(ordered) - index
            if room == 1 and left > 1:
                yield f"- and {' '.join(rest.rules[0] for rest in ordered[index:])}"
                return
            yield f"- {'SPLAT in ' * each.is_splat}{each.rules[0]}: {each.seen}"
            has_detail = bool(each.detail) and (room > left or (each.is_splat and room > 2))
            if has_detail:
                yield f"  {'Trace' if each.is_splat else 'Fix'}: {each.detail}"
            room -= 1 + has_detail

    def _doubt_lines(self) -> list[str]:
        def title(rules: Sequence[str]) -> str:
            if rules[1:]:
                return f"{rules[0]} and {len(rules) - 1} more: "
            return "".join(f"{rule}: " for rule in rules)

        return [f"- {title(rules)}{text}" for text, rules in self.doubts.items()]

    def _rejection(self, name: str) -> list[str]:
        hints = [f"It read 0 at {self._unknown_words}; give the device's values as registers, in "
                 f"{self.facts}."] * bool(self._unknown_words)
        return rejection(name, "\n".join((f"{self.trial.units[0].own.ids[0]} does not start",
                                          *map(_cut, _what_it_says(self.trial)), *hints)))

    def lines(self, name: str) -> list[str]:
        if not self.trial.pmus:
            return self._rejection(name)
        count, trial = len(self.mistakes), self.trial
        verdicts = Counter(each.verdict for each in trial.results.values())
        head = [f"pmucheck: {name}: {count or 'no'} mistake{'s' * (count > 1)}; "
                f"{verdicts['pass']} checks pass, and {verdicts['skip']} skip",
                f"Linux {trial.kernel} under QEMU, with made-up {trial.units[0].own.ids[0]}: "
                + " ".join(trial.pmus)]
        doubts = self._doubt_lines()[:max(MAX_LINES - len(head) - 1 - 2 * count, 5)]
        doubts = [f"Not checked, or assumed; see {self.facts}:"] * bool(doubts) + doubts
        mistakes = self._mistake_lines(MAX_LINES - len(head) - len(doubts))
        return [_cut(self._with_offsets(line)) for line in (*head, *mistakes, *doubts)]
