# SPDX-License-Identifier: GPL-2.0
"""Runs several commands in one boot of a lab guest."""

import re

from runners.lab.guest import execute
from tests import support

ADD_NOBODY = "mkdir -p /etc; echo nobody:x:9:9::/:/bin/sh > /etc/passwd"
DIVIDER = "=== part"
STATE = "cat /sys/devices/system/cpu/online /proc/sys/kernel/perf_event_paranoid"
PARANOID = "/proc/sys/kernel/perf_event_paranoid"
# Prints the run, then its exit status. $1 is done to it once the shell test $2 holds.
DISTURB = """disturb() {
    action=$1 ready=$2; shift 2
    pmucheck run --emulated "$@" > /tmp/out & run=$!
    until eval "$ready" || ! kill -0 $run; do :; done 2> /dev/null
    eval "$action"; wait $run 2> /dev/null; status=$?
    cat /tmp/out; echo "=== part"; echo $status
}
"""


class GuestCase(support.TestCase):
    def parts(self, machine, *commands, **options):
        """The output of each command."""
        outcome = execute(machine, DISTURB + f"\necho '{DIVIDER}'\n".join(commands), **options)
        self.assertFalse(outcome.panicked or outcome.timed_out, outcome.console[-2000:])
        # An oops reaches the console at any log level.
        return re.sub(r"(?m)^\[ *\d+\.\d+\] .*\n", "", outcome.output).split(f"{DIVIDER}\n")

    def runs(self, machine, *commands, **options):
        """Each command's run of pmucheck, with its exit status."""
        parts = self.parts(machine, *(f"{command}\necho $?" for command in commands), **options)
        return [support.Run(int(part.splitlines()[-1]), part[:part.rindex("\n", 0, -1)], part)
                for part in parts]


def as_nobody(arguments):
    return f"{ADD_NOBODY}; su nobody -c '/pmucheck/pmucheck run {arguments}'"
