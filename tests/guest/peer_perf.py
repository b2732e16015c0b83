# SPDX-License-Identifier: GPL-2.0
"""The real perf records known work under the lab's models, and must decode what that work did.

A model takes many of its facts from its driver, so the two could share a mistake. perf's decoders
and the program's own code have no part in either.
"""

import functools
import re
from collections import Counter

from runners.lab.host import perf, toolchain
from runners.lab.host.arch import ARCHES
from tests import support
from tests.guest.common import GuestCase

VISITS = (300, 200, 100)
HOT, COLD = 4096, 4 << 20
LINE, STORE_OFFSET = 64, 8
RECORD = "perf record --no-buildid --no-bpf-event"


@functools.cache
def files(arch):
    found = perf.files(ARCHES[arch])
    for name, *more in (["marked_work"], ["decode_perf_data", "suites/aux/decode.c",
                                          "lib/base/util.c"]):
        found[f"/bin/{name}"] = program = support.BUILD / f"tests/{name}-{arch}"
        program.parent.mkdir(parents=True, exist_ok=True)
        support.run(f"{toolchain.cross_compile(ARCHES[arch])}gcc", "-O2", "-static",
                    "-D_GNU_SOURCE", "-I", support.ROOT / "lib", "-o", program,
                    *(support.ROOT / source for source in
                      (f"tests/guest/{name}.c", "lib/workloads/marked.c", *more)), check=True)
    return found


def visiting(*rounds):
    return f"marked_work visit {' '.join(map(str, rounds))}"


def numbers(text):
    return [int(word, 16) for word in text.split()]


class PerfCase(GuestCase):
    """One boot makes all of a machine's recordings."""

    MACHINE, ARCH = "", "x86_64"
    # By name: the command that records, and those that read its perf.data.
    RECORDINGS = {}
    outputs = None

    def recording(self, name):
        """The addresses that the program has printed, then each reader's output."""
        if self.outputs is None:
            type(self).outputs = {}
            commands = [(each, command) for each, commands in self.RECORDINGS.items()
                        for command in commands]
            parts = self.parts(self.MACHINE, *(f"cd /tmp; {command}; echo status $?"
                                               for _, command in commands),
                               files=files(self.ARCH), bare=True)
            for (each, command), part in zip(commands, parts, strict=True):
                self.outputs.setdefault(each, []).append((command, part))
        self.assertIn(name, self.outputs, "the guest has given no output")
        for command, part in self.outputs[name]:
            self.assertTrue(part.endswith("status 0\n"), f"{command}\n{part[-2000:]}")
        recorded, *read = (part.removesuffix("status 0\n") for _, part in self.outputs[name])
        marks = re.findall(r"(\w+)=(\w+)", re.search(r"(?m)^first=.*", recorded)[0])
        return {mark: int(value, 16) for mark, value in marks}, *read

    def assert_mostly(self, values, wanted):
        self.assertGreaterEqual(len(values), 20)
        self.assertGreater(values.count(wanted), len(values) * 0.9, Counter(values))


