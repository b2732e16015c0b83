# SPDX-License-Identifier: GPL-2.0
"""Whether two runs, without a fix and with it, let that fix pass."""

from collections.abc import Sequence

from ..fixtures import defect
from ..fixtures.defect import Defect
from ..host import results
from ..host.results import FAILING, Change, Run


def cure(fix: Defect, before: Run, after: Run) -> list[str]:
    """Why the defect's own results do not show a cure. A later fix may share one of them."""
    if defect.shown_in([fix], before) != [True]:
        return ["the defect does not show without the fix"]
    [remaining] = defect.findings_of([fix], after)
    names = {name for name, _ in remaining}
    problems = [result.describe() for result in after.results if result.name in names]
    new_passes = [each.result for each in results.diff(before, after)
                  if each.is_verdict and each.new == "pass"]
    if not any(fix.lists(name) or name in fix.changes for name in new_passes):
        problems.append("none of its results has become a pass")
    return problems


def _is_due(change: Change, fixes: Sequence[Defect]) -> bool:
    if change.new in FAILING:
        return False
    # A rule that the defect kept from running may now run.
    if change.old == "skip" and change.direction == "checked":
        return True
    return any(change.result in fix.changes or (change.new == "pass" and fix.lists(change.result))
               for fix in fixes)


def side_effects(fixes: Sequence[Defect], before: Run, after: Run,
                 later: Sequence[Defect] = ()) -> list[str]:
    """Every new verdict or offender that none of the fixes accounts for."""
    # A rule stops at its first finding, so a fix may uncover that of a later one.
    uncovered = defect.waived_by(later, after)
    changes = results.diff(before, after)
    verdicts = [each for each in changes if each.is_verdict and not _is_due(each, fixes)]
    offenders = [each for each in changes
                 if each.kind == "new offender" and (each.result, each.subject) not in uncovered]
    return [each.describe() for each in verdicts + offenders]
