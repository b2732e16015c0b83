# SPDX-License-Identifier: GPL-2.0
"""Reads a run's results out of its TAP."""

import re
from dataclasses import dataclass

FAILING = ("fail", "error")
_PLAN = re.compile(r"1\.\.(\d+)\b")
_RESULT = re.compile(r"(ok|not ok) \d+ (?:# (SKIP|XFAIL) )?(\S+)(?: # (SKIP|XFAIL))?")
_DIAGNOSTIC = re.compile(r"# (verdict|offender|expected|seen|cause|warning): (.*)")
_DIRECTIVES = {"SKIP": "skip", "XFAIL": "known"}


@dataclass(frozen=True)
class Result:
    name: str
    verdict: str
    diagnostics: tuple[str, ...] = ()

    def describe(self) -> str:
        return "\n  ".join((f"{self.name} {self.verdict}", *self.diagnostics))


@dataclass(frozen=True)
class Run:
    plan: int | None
    results: list[Result]

    @property
    def verdicts(self) -> dict[str, str]:
        return {result.name: result.verdict for result in self.results}

    def defects(self, status: int | None) -> list[str]:
        """What is wrong with the run as a run, whatever its verdicts are."""
        if self.plan is None:
            return [f"there is no TAP plan; the exit status is {status}"]
        if self.plan != len(self.verdicts) or self.plan != len(self.results):
            return [f"the plan is {self.plan}, but there are {len(self.results)} results "
                    f"with {len(self.verdicts)} names"]
        verdicts = set(self.verdicts.values())
        due = 1 if verdicts.intersection(FAILING) else 4 if verdicts <= {"skip"} else 0
        return [] if status == due else [f"the exit status is {status}, not {due}"]


def parse(text: str) -> Run:
    plan, results, verdict = None, [], ""
    diagnostics: list[str] = []
    for line in text.splitlines():
        if plan is None and (match := _PLAN.match(line)):
            plan = int(match[1])
        elif match := _DIAGNOSTIC.match(line):
            if match[1] == "verdict":
                verdict = match[2].strip()
            else:
                diagnostics.append(line[2:])
        elif match := _RESULT.match(line):
            if match[1] == "not ok" and verdict not in FAILING:
                verdict = "fail"
            verdict = verdict or _DIRECTIVES.get(match[2] or match[4], "pass")
            results.append(Result(match[3], verdict, tuple(diagnostics)))
            verdict, diagnostics = "", []
    return Run(plan, results)
