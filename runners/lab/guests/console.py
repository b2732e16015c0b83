# SPDX-License-Identifier: GPL-2.0
"""Runs QEMU, and makes sense of what the guest printed."""

import re
import subprocess
import threading
from dataclasses import dataclass

_BEGIN = "\npmucheck-lab: begin\n"
_STATUS = re.compile(r"\npmucheck-lab: status (\d+)\n")
_ABSENT = re.compile(r"^pmucheck-lab: absent (\S+)$", re.MULTILINE)
# When two CPUs lower the rate at once, Linux prints this whatever the console's level.
_UNBIDDEN = re.compile(r"perf: interrupt took too long .*\n")
_END = b"pmucheck-lab: end"
_MOST_BYTES = 1 << 26  # a broken kernel can print without end


@dataclass(frozen=True)
class Outcome:
    output: str  # what the commands printed, on stdout and stderr
    status: int | None  # their exit status, if they finished
    console: str  # all of it: firmware, output, then the kernel's log
    panicked: bool
    timed_out: bool

    @property
    def trouble(self) -> str:
        """Why the commands did not finish."""
        if self.panicked:
            return "the kernel panicked"
        if self.timed_out:
            return "the guest timed out"
        if _BEGIN not in self.console:
            return "the guest did not boot, or its setup failed"
        return "the guest stopped early" if self.status is None else ""

    @property
    def absence(self) -> str:
        """Names those of the machine's own PMUs that did not appear."""
        pmus = _ABSENT.findall(self.console.partition(_BEGIN)[0])
        return f"the kernel does not have the machine's PMU: {', '.join(pmus)}" if pmus else ""


def parse(raw: bytes, timed_out: bool = False) -> Outcome:
    console = re.sub(r"\r+\n", "\n", raw.decode(errors="replace"))
    output, *rest = _STATUS.split(_UNBIDDEN.sub("", console.partition(_BEGIN)[2]), maxsplit=1)
    panicked = not rest and "Kernel panic - not syncing" in console
    return Outcome(output, int(rest[0]) if rest else None, console, panicked, timed_out)


def capture(command: list[str], timeout: float) -> Outcome:
    printed = bytearray()
    expired = threading.Event()
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT) as qemu:
        def expire() -> None:
            expired.set()
            qemu.kill()

        timer = threading.Timer(timeout, expire)
        timer.start()
        try:
            for line in qemu.stdout or ():
                printed += line
                if line.startswith(_END) or len(printed) > _MOST_BYTES:
                    break
        finally:
            timer.cancel()
            qemu.kill()
    return parse(bytes(printed), expired.is_set())
