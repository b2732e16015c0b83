# SPDX-License-Identifier: GPL-2.0
"""--counters: what is known of a counter block, given at run time."""

import os

from .boards import BoardCase
from .support import FIXTURES, pmucheck

SAMPLE = FIXTURES / "formats/acme-1.counters"
BLOCK = "# pmucheck counters 1\npmus: demo\ncount: 2\nwidth: 32\noffset: 0\n"
ON_BENCH = {"/proc/cmdline": "pmucheck.registers=demo@0x1000+0x1000"}
POLLS = "bench.demo.polls"


class CountersFile(BoardCase):
    def test_narrow_counters_without_an_interrupt_must_be_polled(self):
        self.assertNotIn(POLLS, self.check(changes=ON_BENCH).verdicts)
        for path, is_due in ((SAMPLE, True), (self.file(BLOCK + "interrupt: demo\n"), False)):
            outcome = self.check("--counters", path, changes=ON_BENCH)
            self.assertEqual(POLLS in outcome.verdicts, is_due)
            self.assertNotIn(str(path.parent), outcome.out)

    def test_the_environment_may_name_a_file_that_also_serves_other_machines(self):
        for text, is_due in ((BLOCK, True), (BLOCK.replace("demo", "other"), False)):
            outcome = pmucheck("run", "--snapshot", self.snapshot(ON_BENCH),
                               env=os.environ | {"PMUCHECK_COUNTERS": str(self.file(text))})
            self.assertEqual(POLLS in outcome.verdicts, is_due)

    def test_a_mistake_is_named_with_its_line(self):
        for text, *words in (
                (BLOCK.replace("counters 1", "counters 2"), "c:1", "version"),
                (BLOCK.replace("pmus: demo\n", ""), "c:2", "pmus: GLOB"),
                (BLOCK.replace("offset: 0\n", ""), "c:2", '"offset" is missing'),
                (BLOCK.replace("32", "65"), "c:4", "from 1 to 64"),
                (BLOCK.replace("demo", "other"), "names no PMU"),
                (BLOCK + "stride: 0", "c:6", "from 4"), (BLOCK + "stride: 6", "multiple of 4"),
                (BLOCK + "count: 3", "c:6", "twice"), (BLOCK + "colour: red", "unknown key"),
                (BLOCK + "run: shift=1", "c:6", '"offset" is missing'),
                (BLOCK + "run: offset=0 bit=1", "none of"), (BLOCK + "run:", "NAME:VALUE"),
                (BLOCK + "never-wraps: true", "yes or no")):
            self.assert_refused(self.check("--counters", self.file(text, "c")), *words)
        self.assert_refused(self.check("--counters", "-"), "regular file")
