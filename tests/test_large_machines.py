# SPDX-License-Identifier: GPL-2.0
"""Turns that run side by side, and like instances in one line."""

import re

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
