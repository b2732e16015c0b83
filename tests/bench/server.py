# SPDX-License-Identifier: GPL-2.0
"""An estimate of a default run on a large server, from a guest with its PMUs but only 4 CPUs."""

import dataclasses
import fnmatch
import re
import subprocess
from pathlib import Path

from runners.lab.fixtures import machine
from runners.lab.guests.guest import Guest
from tests.support import BUILD

CPUS, CORES, GUEST_CPUS, HELPERS = 224, 112, 4, 16
# One task goes from CPU to CPU, or opens an event for each.
IN_TURN = ("counting.cpu.runs", "counting.software.runs", "counting.msr.runs",
           "counting.cstate_core.runs", "events.cpu.generic-keeps-cpu")
# Each core gets a process. The guest's CPUs share one clock, so its time already holds the work of
# four CPUs one after the other, where a core of the server has two.
SIDE_BY_SIDE = ("counting.*.counts", "*.every-counter", "*.after-idle", "sampling.*.overflows",
                "tasks.*.migration")
# The model's LBR takes a timer interrupt every few dozen branches, which no CPU does. In its place
# stand the rule's own waits: 40 samples, 2^18 cycles apart, at 1 GHz.
MODELLED, ITS_WAITS = "sampling.cpu.branch-stacks", 40 * 2**18 / 1e9
# In tasks.migration, each CPU's task counts on the first CPU, for one step of a wait.
RETURN = 200e-6
# These fail for a bug of the driver, and a failure is slow: it waits, and is tried three times.
RUN = "pmucheck run --emulated --skip counting.uncore_upi_*.independent"


def measure():
    """Returns the guest's seconds for each live rule, run one at a time, and for "all"; those
    for a fork; and the rules behind each announcement of a default run.

    An instruction takes a nanosecond."""
    stamps = BUILD / "stamps"
    subprocess.run(["x86_64-linux-gnu-gcc", "-O2", "-static", "-o", stamps,
                    Path(__file__).with_name("stamps.c")], check=True)
    sapphire = machine.load("intel-sapphire").on(None)
    qemu = [word.replace("shift=2", "shift=0") for word in sapphire.qemu]
    assert "shift=0,sleep=off" in qemu, qemu
    outcome = Guest(dataclasses.replace(sapphire, qemu=qemu)).run(
        f"set -f; chmod +x /stamps; {RUN} --one-at-a-time | /stamps; echo DEFAULT\n"
        f"{RUN} --skip {MODELLED} | /stamps", files={"/stamps": stamps},
        timeout=3000)
    assert outcome.output.count("Verdict: PASSED") == 2, re.findall("not ok .*", outcome.output)
    in_turn, default = outcome.output.split("DEFAULT\n")
    times = {name: float(took) for name, took in re.findall(r"^took (\S+) (\S+)$", in_turn, re.M)}
    return (times, float(re.search(r"a fork takes (\S+)", in_turn)[1]),
            [re.findall(r"(?:BESIDE|RUN) (\S+)", lines)
             for lines in re.findall(r"(?:# BESIDE .*\n)*# RUN .*\n", default)])


def longest_helper(times):
    """Each rule goes to the helper that is free first."""
    helpers = [0] * HELPERS
    for took in times:
        helpers[helpers.index(min(helpers))] += took
    return max(helpers)


def chain(times, fork, announcements):
    """The parts of the longest chain of waits, in seconds."""
    def among(globs):
        return [took for name, took in times.items()
                if any(fnmatch.fnmatch(name, glob) for glob in globs)]

    # The shortest rule does little but start a process and end it.
    process = min(times.values())
    live = sum(times.values()) - times["all"]
    alone = [times.get(names[0], process) for names in announcements if len(names) == 1]
    batches = [[times.get(name, process) for name in (names[-1], *names[:-1])]
               for names in announcements if len(names) > 1]
    return {"outside live rules": times["all"] - live,
            "rules that run alone": sum(alone) + ITS_WAITS,
            "batches": sum(longest_helper(batch) + min(len(batch), HELPERS) * fork
                           for batch in batches),
            "more CPUs in turn":
                sum(took - process for took in among(IN_TURN)) * (CPUS / GUEST_CPUS - 1),
            "more processes": len(among(SIDE_BY_SIDE)) * (CORES - GUEST_CPUS) * fork,
            "tasks that return to one CPU": len(among(["tasks.*.migration"])) * CPUS * RETURN}
