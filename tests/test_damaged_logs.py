# SPDX-License-Identifier: GPL-2.0
"""Lost, doubled and merged lines never make a log greener."""

import json
import random
import re

from .boards import FIT, TOO_WIDE, BoardCase, verdicts
from .support import BUILD, pmucheck, run

COMPLETE = "run.system.complete"
EVIDENCE = re.compile(r"^(not ok \d+ |# verdict: fail|# Failed |# Totals: pass:\d+ fail:[1-9])",
                      re.M)


def without(text, pattern):
    return re.sub(f"(?m)^{pattern}.*\n", "", text)


def damaged(lines, dice):
    lines = list(lines)
    for _ in range(dice.randint(1, 3)):
        # Half of the damage starts or ends where a run starts, sums up or fails.
        seams = [n for n, line in enumerate(lines) if re.match("TAP|# Tot|not|# ver", line)]
        start, end = sorted(dice.choice(seams) + dice.randint(0, 3) if seams and dice.random() < 0.5
                            else dice.randint(0, len(lines)) for _ in range(2))
        kind = dice.choice(("line", "range", "range", "scattered", "doubled", "merged"))
        if kind == "doubled":
            lines[end:end] = lines[start:end]
        elif kind == "merged":
            lines[start:start + 1] = [line.rstrip("\n") for line in lines[start:start + 1]]
        elif kind == "scattered":
            lines[start:end] = [line for line in lines[start:end] if dice.random() < 0.5]
        else:
            del lines[start:start + 1 if kind == "line" else end]
    return "".join(lines)


class DamagedLogs(BoardCase):
    def setUp(self):
        self.good = self.check("--only", "sysfs.demo").out
        self.bad = self.check("--only", "sysfs.demo", changes=TOO_WIDE).out
        self.other = self.check("--only", "sysfs.software").out

    def test_a_failing_run_without_its_head_still_fails(self):
        headless = self.bad.split("\n", 3)[3]
        for text in (self.good + headless, headless + self.other,
                     self.good + self.bad[self.bad.index("# Failed"):]):
            with self.subTest(text):
                found = verdicts(self.read(text))
                self.assertEqual((found[FIT], found[COMPLETE]), ("fail", "error"))

    def test_a_whole_run_replaces_the_tail_of_an_earlier_one(self):
        self.assertEqual(self.read(self.bad[self.bad.index("not ok"):] + self.good),
                         self.read(self.good))

    def test_harmless_lines_after_the_summary_change_nothing(self):
        for tail in ("not ok 1 global.other.test\n", self.good[self.good.index("ok 3 "):],
                     "# Totals: pass:0 fail:1 xfail:0 xpass:0 skip:0 error:0\n"):
            self.assertEqual(self.read(self.good + tail), self.read(self.good))

    def test_a_lost_fact_or_a_doubled_run_replaces_no_other(self):
        for later in (without(self.other, "# kernel:"), self.other.replace("6.12.0\n", "6.12.0"),
                      self.other * 2):
            self.assertEqual(verdicts(self.read(self.bad + later))[FIT], "fail")
        elsewhere = self.other.replace("6.12.0", "7.3.0")
        self.assertEqual(self.read(self.bad + elsewhere), self.read(elsewhere))

    def test_a_damaged_journal_is_refused(self):
        journal = without(self.bad, "# verdict: fail").replace("not ok", "ok")
        journal = self.file(journal[:journal.index("# Totals")])
        self.assert_refused(self.check("--only", "sysfs.demo", "--resume", journal), "damaged")

    def test_a_failure_that_left_a_trace_never_passes(self):
        alone = run(BUILD / "pmucheck-sysfs", "--snapshot", self.snapshot(TOO_WIDE),
                    "--only", "sysfs.demo").out
        cut = self.bad[:self.bad.index("# verdict: fail")]
        resumed = self.check("--only", "sysfs.demo", "--resume", self.file(cut),
                             changes=TOO_WIDE).out
        dice, judged = random.Random(1), 0
        for runs in ((self.good, self.bad), (self.bad, self.other), (self.other, self.bad),
                     (self.other, alone, self.other), (self.good, self.other, self.bad),
                     (cut, resumed)):
            lines = "".join(runs).splitlines(keepends=True)
            self.assertEqual(self.read("".join(lines))["verdict"], "fail")
            for _ in range(150):
                text = damaged(lines, dice)
                # A whole passing run after the failure is a repeat, which does replace it.
                if not EVIDENCE.search(text.rpartition(self.good)[2]):
                    continue
                outcome = pmucheck("report", "-", "--json", "/dev/stdout", input=text)
                self.assertIn(outcome.code, (0, 2), text)
                if outcome.code == 0:
                    judged += 1
                    self.assertEqual(json.loads(outcome.out)["verdict"], "fail", text)
        self.assertGreater(judged, 300)
