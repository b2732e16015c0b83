# SPDX-License-Identifier: GPL-2.0
"""The fixed set of scenarios, in an emulated Cortex-A53."""

import re

from runners.lab.guest import execute

RUN = "time -f 'took %e s and %M KiB' pmucheck run --emulated --disruptive --only '*.pairs'"


def measure():
    """How many scenarios, in how many seconds, and the MiB of the largest process."""
    outcome = execute("cortex-a53", RUN, timeout=300)
    assert outcome.status == 0, outcome.output[-2000:]
    seconds, kib = re.search(r"took (\S+) s and (\d+) KiB", outcome.output).groups()
    count = sum(map(int, re.findall(r"measured: scenarios (\d+)", outcome.output)))
    return count, float(seconds), int(kib) / 1024
