# SPDX-License-Identifier: GPL-2.0
"""A suite without the runner, as kselftest runs it."""

import os

from .boards import FIT, TOO_WIDE, BoardCase
from .support import BUILD, run

HEAD = "# pmucheck known 1\n"
TOTALS = r"(?m)^# Totals: pass:\d+ fail:{} xfail:{} xpass:0 skip:\d+ error:0$"


class SuiteAlone(BoardCase):
    def alone(self, *lists, **options):
        return run(BUILD / "pmucheck-sysfs", "--snapshot", self.snapshot(TOO_WIDE),
                   *(f"--known={self.file(HEAD + text, 'k')}" for text in lists), **options)

    def test_a_waived_failure_is_an_xfail_and_the_suite_passes(self):
        failed, waived = self.alone(), self.alone(f"{FIT} an erratum\n")
        self.assertEqual((failed.code, waived.code), (1, 0))
        self.assertRegex(failed.out, TOTALS.format(1, 0))
        self.assertRegex(waived.out, TOTALS.format(0, 1))
        self.assertRegex(waived.out, rf"(?m)^ok \d+ {FIT} # XFAIL$")
        self.assertEqual(self.read(waived.out)["totals"]["known"], 1)

    def test_the_totals_add_up_to_the_plan_though_a_result_warns(self):
        outcome = run(BUILD / "pmucheck-sysfs", "--snapshot",
                      self.snapshot({"demo/events/MixedCase": "event=0x3"}))
        [totals] = [line for line in outcome.out.splitlines() if line.startswith("# Totals:")]
        self.assertTrue(outcome.named("warn"))
        self.assertEqual(sum(int(word.split(":")[1]) for word in totals.split()[2:]),
                         len(outcome.results))

    def test_it_judges_as_the_runner_does(self):
        for text in (f"{FIT} one\noffender: events/a\n", "sysfs.*.terms-fit all\n",
                     f"{FIT} old\nexpires: 2020-01-01\n", "events.*.opens another\n"):
            by_runner = self.check("--known", self.file(HEAD + text, "k"), changes=TOO_WIDE)
            self.assertEqual(self.alone(text).results[FIT], by_runner.results[FIT], text)

    def test_another_suites_entry_is_not_stale(self):
        outcome = self.alone("events.demo.opens other\nsysfs.demo.type mended\n")
        self.assertEqual([line for line in outcome.out.splitlines() if "Stale" in line],
                         ["# Stale k:3: sysfs.demo.type passes"])

    def test_a_bad_list_is_no_expected_failure_to_kselftest(self):
        self.assert_refused(self.alone(f"{FIT}\n"), "k:2", "no reason")
        outcome = self.alone(f"{FIT}\n", env=os.environ | {"kselftest_timeout": "900"})
        self.assertEqual((outcome.code, outcome.out), (1, ""))
