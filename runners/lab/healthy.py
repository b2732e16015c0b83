# SPDX-License-Identifier: GPL-2.0
"""make lab, make lab-update: a healthy machine gives its recorded verdicts."""

import shlex
import subprocess
from collections import Counter
from functools import partial
from pathlib import Path

from . import bundle, defect, recorded, release, tap
from .batch import Job, Report
from .guest import LOGS, Guest
from .host import FIXTURES, ROOT
from .machine import Machine

_DIVIDER = "pmucheck-lab: run"
_GENERIC_PMUS = ("breakpoint", "kprobe", "tracepoint", "uprobe")


def run_arguments(machine: Machine, defects: str = "/lab/known") -> list[str]:
    """results/known/ is there both in the guest and at the top of the checkout."""
    lists = [f"results/known/{name}" for name in machine.known]
    lists += [defects] if machine.defects else []
    crashing = defect.crashing_rules(machine.defects, release.parse(machine.linux))
    return ["run", "--emulated", "--disruptive", *machine.args,
            *(word for glob in crashing for word in ("--skip", glob)),
            *(word for path in lists for word in ("--known", path))]


def offline_problems(live: tap.Run, offline: tap.Run) -> list[str]:
    checked = {name: verdict for name, verdict in offline.verdicts.items() if verdict != "skip"}
    if not checked:
        return ["the snapshot gives no verdict"]
    verdicts = live.verdicts
    return [f"{name}: {verdicts.get(name, 'absent')} live, but {verdict} on the snapshot"
            for name, verdict in checked.items() if verdicts.get(name) != verdict]


def _replay(machine: Machine, snapshot: Path, live: tap.Run) -> list[str]:
    arguments = run_arguments(machine, str(snapshot.with_suffix(".known")))
    done = subprocess.run([bundle.for_host(), *arguments, "--snapshot", snapshot],
                          cwd=ROOT, capture_output=True, text=True, errors="replace")
    offline = tap.parse(done.stdout)
    defects = [f"on the snapshot, {flaw}\n{done.stderr}".rstrip()
               for flaw in offline.defects(done.returncode)]
    return defects or offline_problems(live, offline)


def lost_results(before: dict[str, str], seen: dict[str, str]) -> list[str]:
    """Another kernel may differ from ours, but must still let the hardware be checked."""
    return [difference for name, difference in recorded.differences(before, seen).items()
            if name in before and seen.get(name, "skip") == "skip"
            and name.split(".")[1] not in _GENERIC_PMUS]


def _check(guest: Guest, log: Path, update: bool, own_kernel: bool, runs: int) -> Report:
    machine = guest.machine
    one_run = f"echo {_DIVIDER}\npmucheck {shlex.join(run_arguments(machine))}\n"
    outcome = guest.run(f"pmucheck snapshot || exit\n{one_run * runs}", log=log)
    if outcome.trouble:
        return Report([outcome.trouble, *outcome.output.splitlines()[-3:]])
    snapshot, *outputs = outcome.output.split(f"{_DIVIDER}\n")
    if not outputs:
        return Report(["pmucheck snapshot failed", *snapshot.splitlines()[-3:]])
    log.with_suffix(".snapshot").write_text(snapshot)
    log.with_suffix(".known").write_text(guest.known_list)
    *earlier, run = map(tap.parse, outputs)
    problems = run.defects(outcome.status) or _replay(machine, log.with_suffix(".snapshot"), run)
    problems += [result.describe() for result in run.results if result.verdict in tap.FAILING]
    problems += [f"between runs, {difference}" for other in earlier
                 for difference in recorded.differences(other.verdicts, run.verdicts).values()]
    summary = ", ".join(f"{count} {verdict}"
                        for verdict, count in sorted(Counter(run.verdicts.values()).items()))
    if update and problems:
        problems.append("nothing was recorded")
    elif update:
        recorded.write(machine, run.verdicts)
        (FIXTURES / "snapshots").mkdir(exist_ok=True)
        (FIXTURES / "snapshots" / f"{machine.name}.snapshot").write_text(snapshot)
    elif own_kernel:
        problems += lost_results(recorded.read(machine), run.verdicts)
    elif not problems:
        problems += recorded.differences(recorded.read(machine), run.verdicts).values()
    return Report(problems, summary)


def jobs(machines: list[Machine], *, update: bool = False, image: Path | None = None,
         repeat: int = 1, runs: int = 1) -> list[Job]:
    bundle.for_host()
    # Stock kernels first: their downloads need not wait for a kernel that another job is building.
    guests = [Guest(machine, image=image)
              for machine in sorted(machines, key=lambda each: each.kernel == "source")]
    found = []
    for turn in range(1, repeat + 1):
        for guest in guests:
            name = guest.machine.name + (f".{turn}" if repeat > 1 else "")
            log = LOGS / f"{name}.log"
            found.append(Job(name, log, partial(_check, guest, log, update, bool(image), runs)))
    return found
