# SPDX-License-Identifier: GPL-2.0
"""How long the rules that visit every CPU take, in emulated arm64 guests of growing size."""

import dataclasses
import re
import statistics

from runners.lab import machine
from runners.lab.guest import Guest

SIZES = (2, 4, 8, 16, 32)
RUNS = 3
PARTS = {
    "counting and sampling": " ".join(
        f"--only '{suite}.arm*.{rule}'" for suite, rules in (
            ("counting", ("runs", "counts", "every-counter", "after-idle")),
            ("sampling", ("overflows", "every-counter", "after-idle"))) for rule in rules),
    "hotplug": "--disruptive --only 'hotplug.arm*'",
}


def measure(cpus):
    """{part: seconds}, by the guest's own clock."""
    # With this many CPUs on a small host, 6.12's scheduler warns as one goes offline.
    base = machine.load("cortex-a53").on("current")
    guest = Guest(dataclasses.replace(base, smp=str(cpus), memory="1G"))
    outcome = guest.run("".join(
        f"time -f 'took %e' pmucheck run --emulated --strict {arguments} || exit\n" * RUNS
        for arguments in PARTS.values()), timeout=1800)
    assert outcome.status == 0, outcome.output[-2000:]
    assert set(re.findall(r"measured: cpus (\d+)", outcome.output)) == {str(cpus)}, outcome.output
    times = [float(time) for time in re.findall(r"^took (\S+)", outcome.output, re.M)]
    return {part: statistics.median(times[RUNS * index:][:RUNS])
            for index, part in enumerate(PARTS)}
