# SPDX-License-Identifier: GPL-2.0
"""`pmucheck diff --format json`, and `pmucheck match`."""

import json

from .boards import FIT, HOSTILE, TOO_WIDE, BoardCase
from .support import FIXTURES, pmucheck

FORMATS = FIXTURES / "formats"


def sample(name):
    return json.loads((FORMATS / name).read_text())


class DiffJson(BoardCase):
    def diff(self, old, new):
        outcome = pmucheck("diff", old, new, "--format", "json")
        self.assertEqual(outcome.code, pmucheck("diff", old, new).code, outcome.err)
        return json.loads(outcome.out)

    def test_the_sample_is_still_what_its_two_runs_give(self):
        due, found = sample("diff-1.json"), self.diff(FORMATS / "result-1.json",
                                                      FORMATS / "measured-1.json")
        self.assertEqual({key: found[key] for key in due}, due)

    def test_a_failure_is_worse_and_its_cure_is_better(self):
        good, bad = self.stored(), self.stored(changes=TOO_WIDE)
        for runs, due in (((good, bad), ("new failure", "worse", True, "pass", "fail")),
                          ((bad, good), ("verdict", "better", False, "fail", "pass"))):
            [change] = [each for each in self.diff(*runs)["changes"] if each.get("result") == FIT]
            keys = ("kind", "direction", "regression", "old", "new")
            self.assertEqual(tuple(change[key] for key in keys), due)

    def test_a_lost_pmu_has_its_results_listed_for_a_program_alone(self):
        runs = self.stored(), self.stored(remove=["demo/*"])
        self.assertIn({"kind": "lost result", "direction": "unchecked", "regression": True,
                       "result": FIT, "old": "pass"}, self.diff(*runs)["changes"])
        self.assertNotIn(FIT, pmucheck("diff", *runs).out)

    def test_text_from_sysfs_stays_text(self):
        found = self.diff(self.stored(), self.stored(changes={"demo/events/a": HOSTILE + "\\xff"}))
        self.assertEqual([each["new"] for each in found["changes"]
                          if each.get("subject") == "demo/a"], [HOSTILE + "\\xff"])

    def test_an_unknown_form_is_refused(self):
        self.assert_refused(pmucheck("diff", "a", "b", "--format", "xml"), "text or json")


class Match(BoardCase):
    def match(self, *signs, **head):
        text = json.dumps({"format": "pmucheck-signs", "version": 1, "signs": signs} | head)
        return pmucheck("match", self.stored(changes=TOO_WIDE), self.file(text, "s"))

    def test_the_samples_still_go_together(self):
        outcome = pmucheck("match", FORMATS / "result-1.json", FORMATS / "signs-1.json")
        self.assertEqual(json.loads(outcome.out), sample("matches-1.json"))

    def test_all_that_a_sign_says_must_hold(self):
        outcome = self.match({"results": "*.terms-fit"}, {"results": FIT, "offender": "*/b"},
                             {"results": FIT, "offender": "*/c"}, {"results": "sysfs.demo.type"},
                             {"results": FIT, "finding": {"errno": "*"}},
                             {"results": FIT, "measured": "made-up 1"},
                             {"results": FIT, "seen": "made up"})
        self.assertEqual([(each["sign"], each["offender"])
                          for each in json.loads(outcome.out)["matches"]],
                         [(0, "events/a"), (0, "events/b"), (1, "events/b")])

    def test_a_slip_that_would_widen_a_sign_is_refused(self):
        for sign, cause in (({"results": "*", "ofender": "a"}, "ofender"), ({}, "results"),
                            ({"results": "*", "finding": {"error": "EIO"}}, "no field"),
                            ({"results": "*", "finding": {"value": 1}}, "a string"),
                            ({"results": "*", "finding": "EIO"}, "an object")):
            self.assert_refused(self.match(sign), "s: sign 0", cause)
        self.assert_refused(self.match(version=2), "s:1", "version 1")
