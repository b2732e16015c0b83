# SPDX-License-Identifier: GPL-2.0
"""Turns and rules that run side by side, and like instances in one line."""

import os
import re
import signal
import subprocess
import time
import unittest
from pathlib import Path

from tests import support
from tests.support import BUILD, PMU_ROOT, pmucheck
from tests.test_live import needs_events


@needs_events
class Lanes(support.TestCase):
    def result(self, rule, *options):
        name = f"events.system.{rule}"
        outcome = support.run(BUILD / "tests/abreast", "--only", name, *options)
        self.pins = re.findall(r"\bpin (\d+)", outcome.out)
        return outcome.results[name]

    def test_the_result_is_that_of_a_loop(self):
        result = self.result("reports")
        self.assertEqual(result.values("note")[:6], ["before", "0", "1", "2", "3", "after"])
        self.assertEqual(result.values("offender"), ["turn 1", "turn 3"])
        self.assertEqual(result.values("measured")[:3], ["last 3", "least 1", "wrong 1 most 0"])
        self.assertEqual(self.pins, ["1"])

    def test_a_turn_that_ends_the_check_takes_the_later_ones_along(self):
        result = self.result("skips")
        self.assertEqual((result.verdict, result.values("cause"), result.values("note")),
                         ("skip", ["the second cannot"], ["before"]))

    def test_a_lost_lane_is_an_error_with_its_own_steps(self):
        for rule, cause in (("crashes", "signal 9"), ("hangs", "timed out")):
            result = self.result(rule, "--timeout", "2")
            self.assertEqual(result.verdict, "error")
            self.assertIn(cause, result.text)
            self.assertEqual(self.pins, ["3"])


@needs_events
@unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "a batch needs two CPUs")
class Batches(support.TestCase):
    def setUp(self):
        self.marks = self.folder()
        self.environment = {**os.environ, "MARKS": str(self.marks)}

    def check(self, *options):
        outcome = support.run(BUILD / "tests/batched", *options, env=self.environment)
        return outcome, {name.split(".")[2]: result for name, result in outcome.results.items()}

    def tries(self):
        return {mark.name: len(mark.read_text().split()) for mark in self.marks.iterdir()}

    def assert_ends(self, rule):
        stat = Path("/proc", (self.marks / rule).read_text().strip(), "stat")
        self.await_that(lambda: not stat.exists() or " Z " in stat.read_text())

    def await_that(self, holds):
        deadline = time.monotonic() + 20
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_order_and_verdicts_are_those_of_one_at_a_time(self):
        steady = ("--skip", "*.hangs", "--skip", "*.fails-once")
        alone, in_turn = self.check(*steady, "--one-at-a-time")
        self.setUp()
        beside, results = self.check(*steady)
        self.assertEqual(list(beside.verdicts.items()), list(alone.verdicts.items()))
        self.assertEqual((in_turn["waits"].values("note"), results["waits"].values("note")),
                         (["alone"], ["met"]))
        self.assertNotIn("# BESIDE", alone.out)
        self.assertRegex(beside.out, r"(# BESIDE \S+\n){4}# RUN events.software.waits\n")

    def test_a_failure_is_tried_again_alone_and_is_never_lost(self):
        outcome, results = self.check("--skip", "*.hangs")
        self.assertEqual(self.tries(), {"waits": 1, "passes": 1, "fails-once": 2, "leaves": 2,
                                        "fails": 4, "crashes": 1})
        self.assertEqual(outcome.named("fail", "error"),
                         [f"events.software.{rule}" for rule in ("fails-once", "fails", "crashes")])
        self.assertIn("not in a try alone", results["fails-once"].values("note")[0])
        self.assertIn("# RUN events.software.fails\n", outcome.out)

    def test_under_an_emulator_only_a_failure_alone_stands(self):
        outcome, results = self.check("--skip", "*.hangs", "--emulated")
        self.assertEqual(outcome.named("fail", "error"),
                         ["events.software.fails", "events.software.crashes"])
        self.assertIn("QEMU can miss a change", results["fails-once"].values("note")[0])

    def test_a_hang_costs_one_result(self):
        _, results = self.check("--only", "*.passes", "--only", "*.hangs", "--timeout", "1")
        self.assertEqual(results["passes"].verdict, "pass")
        self.assertIn("timed out", results["hangs"].text)
        self.assert_ends("hangs")

    def test_a_signal_leaves_no_process(self):
        with subprocess.Popen([BUILD / "tests/batched", "--only", "*.passes", "--only", "*.hangs"],
                              env=self.environment, stdout=subprocess.PIPE, text=True) as suite:
            self.await_that(lambda: self.tries().get("hangs"))
            suite.terminate()
            self.assertIn("interrupted by SIGTERM", suite.stdout.read())
        self.assertEqual(suite.returncode, -signal.SIGTERM)
        self.assert_ends("hangs")

    def test_a_log_that_stops_in_a_batch_says_so_and_the_rest_goes_one_at_a_time(self):
        command, first = ("run", "--only", "counting.software"), "counting.software.runs"
        head, line, _ = pmucheck(*command).out.partition(f"# RUN {first}\n")
        log = self.file(head + line)
        for resumed in (pmucheck(*command, "--resume", log), pmucheck(*command, "--after", first)):
            self.assertEqual(resumed.named("fail", "error"), [first])
            self.assertNotRegex(resumed.out, "(?m)^# BESIDE")
        self.assertIn(f"the {head.count('# BESIDE')} rules on the",
                      pmucheck(*command, "--resume", log).results[first].values("note")[0])


class Folds(support.TestCase):
    def check(self, boxes):
        """All but the first box have an event that does not fit."""
        dump = self.file("".join(
            f"{PMU_ROOT}/box_{box}/{path}:{value}\n" for box in range(boxes)
            for path, value in {"type": 10 + box, "format/event": "config:0-7",
                                "events/one": f"event={256 if box else 1}"}.items()))
        page = self.folder() / "page.html"
        return pmucheck("run", "--only", "sysfs", "--snapshot", dump, "--html", page), page

    def test_many_like_instances_get_one_line(self):
        outcome, page = self.check(9)
        self.assertEqual(len(outcome.named("fail")), 8)
        self.assertEqual(outcome.out.count("# Failed "), 1)
        self.assertIn("# Failed sysfs.box_1.terms-fit, and on 7 like PMUs: ", outcome.out)
        text = page.read_text()
        self.assertRegex(text, r"<summary><code>sysfs.box_\*.terms-fit<.*fail on 8 PMUs")
        self.assertRegex(text, r"<summary><code>sysfs.box_\*.type<.*pass on 9 PMUs")
        self.assertIn("<code>box_*</code> (9)", text)
        for name in outcome.results:
            self.assertIn(f"<code>{name}</code>", text)

    def test_a_few_are_shown_each(self):
        outcome, page = self.check(3)
        self.assertEqual(outcome.out.count("# Failed "), 2)
        self.assertNotIn("box_*", page.read_text())
