# SPDX-License-Identifier: GPL-2.0
"""What a verdict needs, and what a live rule may do with its own process."""

import os
import time
from pathlib import Path

from tests import support
from tests.support import BUILD
from tests.test_live import needs_events
from tests.test_survival import SurvivalCase

LIVELY = BUILD / "tests/lively"


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@needs_events
class Engine(SurvivalCase):
    def results(self, *rules, **options):
        """Alone and through the runner, the suite must give the same verdicts."""
        only = [word for rule in rules for word in ("--only", f"events.system.{rule}")]
        alone = support.run(LIVELY, *only, **options)
        self.assertEqual(support.run(self.runner_with(LIVELY), "run", *only).verdicts,
                         alone.verdicts)
        self.assertEqual(len(alone.results), len(rules))
        return [alone.results[f"events.system.{rule}"] for rule in rules]

    def test_a_check_that_compares_nothing_is_an_error(self):
        for result in self.results("idle-offline", "idle", "sees-zero"):
            self.assertEqual(result.verdict, "error")
            self.assertIn("compared nothing", result.text)

    def test_children_share_the_verdict_and_cannot_forge_one(self):
        failed, skipped, execed = self.results("child-fails", "child-skips", "child-execs")
        self.assertEqual((failed.verdict, failed.values("offender")), ("fail", ["the child"]))
        self.assertEqual((skipped.verdict, skipped.values("cause")), ("skip", ["the child cannot"]))
        self.assertEqual(execed.verdict, "pass")

    def test_a_child_ends_with_its_rule(self):
        [result] = self.results("leaves-child")
        self.assertEqual(result.verdict, "pass")
        pid = result.values("measured")[0].split()[1]
        for _ in range(3000):
            if not is_running(pid):
                return
            time.sleep(0.01)
        self.fail("the child is still running")

    def test_threads_lose_nothing(self):
        [result] = self.results("threads-fail")
        self.assertEqual((result.verdict, len(result.values("offender"))), ("fail", 4))
        self.assertEqual(sorted(map(int, result.values("note")[:-1])), sorted([*range(200)] * 4))

    def test_signals_and_memory_stay_with_their_rule(self):
        self.assertEqual([each.verdict for each in self.results("takes-signal", "starts-afresh")],
                         ["pass", "pass"])

    def test_a_skip_that_blames_a_passing_rule_is_an_error_in_either_order(self):
        _, after, before, owner = self.results("starts-afresh", "blames-earlier", "blames-later",
                                               "blamed")
        self.assertEqual((after.verdict, before.verdict, owner.verdict), ("error", "skip", "error"))
        self.assertIn("events.system.blames-later was skipped: it is broken", owner.text)

    def test_a_skip_names_the_rule_that_failed(self):
        _, result = self.results("child-fails", "blames-rightly")
        self.assertEqual((result.verdict, result.values("cause")),
                         ("skip", ["it is broken; depends on events.system.child-fails"]))

    def test_records_are_whole_where_the_ring_wraps(self):
        self.assertEqual(self.results("ring-wraps")[0].verdict, "pass")

    def test_a_probe_chooses_its_flags_and_read_format(self):
        self.assertEqual(self.results("reads-group")[0].verdict, "pass")

    def tried(self, rule):
        tries = self.file("")
        outcome = support.run(LIVELY, "--only", f"*.{rule}",
                              env={**os.environ, "TRIES_FILE": str(tries)})
        self.assertEqual(outcome.code, 1)
        return outcome.results[f"events.system.{rule}"], len(tries.read_text())

    def test_a_failure_is_tried_three_times_and_stands_however_rare(self):
        [steady] = self.results("child-fails")
        rare, tries = self.tried("fails-at-first")
        self.assertEqual((steady.verdict, rare.verdict, tries), ("fail", "fail", 3))
        self.assertIn("3 of 3", steady.text)
        self.assertIn("1 of 3", rare.text)
        self.assertEqual(rare.values("measured"), ["failed-tries 1"])

    def test_harm_ends_the_tries(self):
        damaged, tries = self.tried("damages")
        self.assertEqual((damaged.verdict, tries), ("fail", 1))
        crashed, tries = self.tried("crashes-at-second")
        self.assertEqual((crashed.verdict, crashed.values("offender"), tries),
                         ("error", ["each try"], 2))
        self.assertIn("killed by signal 9", crashed.text)

    def test_a_setting_that_cannot_be_restored_is_an_error(self):
        setting = self.file("original")
        outcome = support.run(LIVELY, "--only", "*.loses-setting",
                              env={**os.environ, "SETTING_FILE": str(setting)})
        self.assertEqual((outcome.code, len(outcome.named("error"))), (1, 1))
        self.assertIn(f"{setting} could not be restored", outcome.out)
