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

CPUS, CORES, GUEST_CPUS = 224, 112, 4
# One task goes from CPU to CPU, or opens an event for each.
IN_TURN = ("counting.cpu.runs", "counting.software.runs", "counting.msr.runs",
           "counting.cstate_core.runs", "tasks.*.migration", "events.cpu.generic-keeps-cpu")
# Each core gets a process. The guest's CPUs share one clock, so its time already holds the work of
# four CPUs one after the other, where a core of the server has two.
SIDE_BY_SIDE = ("counting.*.counts", "*.every-counter", "*.after-idle", "sampling.*.overflows",
                "tasks.*.migration")
# The model's LBR takes a timer interrupt every few dozen branches, which no CPU does. In its place
# stand the rule's own waits: 40 samples, 2^18 cycles apart, at 1 GHz.
MODELLED, ITS_WAITS = "sampling.cpu.branch-stacks", 40 * 2**18 / 1e9


def measure():
    """The guest's seconds for each live rule and for "all", at an instruction a nanosecond."""
    stamps = BUILD / "stamps"
    subprocess.run(["x86_64-linux-gnu-gcc", "-O2", "-static", "-o", stamps,
                    Path(__file__).with_name("stamps.c")], check=True)
    sapphire = machine.load("intel-sapphire").on(None)
    qemu = [word.replace("shift=2", "shift=0") for word in sapphire.qemu]
    assert "shift=0,sleep=off" in qemu, qemu
    outcome = Guest(dataclasses.replace(sapphire, qemu=qemu)).run(
        "chmod +x /stamps; pmucheck run --emulated | /stamps", files={"/stamps": stamps},
        timeout=3000)
    assert "Verdict" in outcome.output and "took all" in outcome.output, outcome.output[-2000:]
    for name in re.findall(r"^not ok \d+ (\S+)", outcome.output, re.M):
        print(f"       (not ok: {name})")
    return {name: float(took)
            for name, took in re.findall(r"^took (\S+) (\S+)$", outcome.output, re.M)}


def chain(times):
    """The parts of the longest chain of waits, in seconds."""
    def among(globs):
        return [took for name, took in times.items()
                if any(fnmatch.fnmatch(name, glob) for glob in globs)]

    # The shortest rule does little but start a process and end it.
    process = min(times.values())
    return {"the guest": times["all"],
            "less the model of the LBR": ITS_WAITS - times[MODELLED],
            "more CPUs in turn":
                sum(took - process for took in among(IN_TURN)) * (CPUS / GUEST_CPUS - 1),
            "more processes": len(among(SIDE_BY_SIDE)) * (CORES - GUEST_CPUS) * process}
