# SPDX-License-Identifier: GPL-2.0
"""Findings, causes and notes as data: from a comparison, through each format, and back."""

import json
import re
from xml.etree import ElementTree

from .boards import FIT, TOO_WIDE, BoardCase
from .support import BUILD, FIXTURES, ROOT, pmucheck, run, without_data
from .test_live import needs_events

SOURCE = "tests/tools/compares.c"
DATA_LINE = re.compile(r"^# (data|cause-tag|note-tag|reproduce-tag): .*\n", re.M)
# What none_holds() compares, in order.
FINDINGS = [
    ("that", "this", "another", {"kind": "condition"}),
    ("equal", "3", "4", {"kind": "number", "value": 4, "least": 3, "most": 3}),
    ("hex", "0xff", "0xffffffffffffffff",
     {"kind": "bits", "value": "0xffffffffffffffff", "least": "0xff", "most": "0xff"}),
    ("within", "from 2 to 5", "1", {"kind": "number", "value": 1, "least": 2, "most": 5}),
    ("at least", "own words", "0", {"kind": "number", "value": 0, "least": str(2**64 - 2)}),
    ("at most", "at most 6", "7", {"kind": "number", "value": 7, "most": 6}),
    ("measured", "from 1 to 8", "9", {"kind": "number", "value": 9, "least": 1, "most": 8}),
    ("text", r'"a b=\x20"', "no such file", {"kind": "text", "expected_text": r"a b=\x20"}),
    ("text with a line", "no such file", r'"<a>\x0aok 1"',
     {"kind": "text", "text": r"<a>\x0aok 1"}),
    ("{config=0x1} on CPU 12 in a group", "it opens", "refused with errno 524",
     {"kind": "open", "errno": "errno 524", "expected_errno": "none", "cpu": 12,
      "subject": "{config=0x1} in a group"}),
    ("{config=0x1} for a task on CPU 0", "it is refused", "it opened",
     {"kind": "open", "errno": "none", "expected_errno": "any", "cpu": 0}),
    ("call", "refused with EINVAL", "refused with EBADF",
     {"kind": "call", "errno": "EBADF", "expected_errno": "EINVAL"}),
    ("required", "refused with EPERM", "it succeeded",
     {"kind": "call", "errno": "none", "expected_errno": "EPERM"}),
]


def line_at(place):
    path, number = place.split(":")
    return (ROOT / path).read_text().splitlines()[int(number) - 1].strip()


class Comparisons(BoardCase):
    def log(self, *rules):
        only = (f"--only=ring.system.{rule}" for rule in rules)
        return run(BUILD / "tests/compares", *only).out

    def result(self, rule):
        return self.read(self.log(rule))["results"][0]

    def assert_has_every_finding(self, result):
        places = [finding.pop("place") for finding in result["findings"]]
        self.assertEqual(result["findings"], [
            {"offender": offender, "subject": offender, "expected": expected, "seen": seen, **data}
            for offender, expected, seen, data in FINDINGS])
        for place, (offender, *_) in zip(places, FINDINGS):
            self.assertIn(f'"{offender}"', line_at(place))

    def test_each_form_records_its_values_and_its_line(self):
        self.assert_has_every_finding(self.result("none-holds"))

    @needs_events
    def test_they_leave_the_process_of_a_live_rule_whole(self):
        result = self.result("none-holds-live")
        self.assert_has_every_finding(result)
        self.assertEqual(result["note_tags"], [{"kind": "tries", "subject": "3"}])

    def test_words_are_made_only_for_a_breach_and_values_only_once(self):
        self.assertEqual(self.result("all-hold")["verdict"], "pass")

    def test_a_breach_may_only_warn_or_be_excused(self):
        result = self.result("only-warns")
        self.assertEqual((result["verdict"], [each["seen"] for each in result["findings"]]),
                         ("warn", ["1", "1; it is held"]))

    def test_a_helper_names_its_outermost_caller(self):
        helpers, next_rule = self.read(self.log("helpers", "none-holds"))["results"]
        self.assertEqual([line_at(each["caller"]) if "caller" in each else None
                          for each in helpers["findings"]],
                         ["outer(false);", None, "outer(true);"])
        self.assertNotIn("caller", next_rule["findings"][0])

    @needs_events
    def test_only_an_open_is_reproduced_by_that_open(self):
        for rule, is_decisive in (("open-is-refused", True), ("call-is-refused", False)):
            result = self.result(rule)
            self.assertEqual("decisive" in " ".join(result["steps"]), is_decisive, rule)
            self.assertEqual(result["reproduce_tag"], {"kind": "makes-program"})

    def test_json_junit_and_the_page_keep_the_data(self):
        stored, out = self.read(self.log("none-holds")), self.folder()
        self.assertEqual(self.read(json.dumps(stored)), stored)
        pmucheck("report", self.file(json.dumps(stored)), "--junit", out / "junit", "--html",
                 out / "html")
        self.assertIn(f"data: kind=number value=4 least=3 most=3 place={SOURCE}:",
                      ElementTree.parse(out / "junit").find(".//failure").text)
        self.assertIn(stored["results"][0]["findings"][0]["place"], (out / "html").read_text())

    def test_a_damaged_line_gives_no_values_rather_than_wrong_ones(self):
        for damaged in ("value=4x least=3", "value=4 least", "value= least=3"):
            log = self.log("none-holds").replace("value=4 least=3", damaged)
            self.assertEqual(self.read(log)["results"][0]["findings"][1], {
                "offender": "equal", "subject": "equal", "expected": "3", "seen": "4",
                "kind": "condition"})

    def test_what_a_later_release_adds_is_passed_over(self):
        log = self.log("none-holds").replace("kind=bits", "kind=ratio colour=red")
        finding = self.read(log)["results"][0]["findings"][2]
        self.assertEqual((finding["kind"], finding["expected"]), ("condition", "0xff"))

    def test_malformed_json_is_refused_with_its_place(self):
        text = json.dumps(self.read(self.log("none-holds")), indent=1)
        for good, bad, key in (('"value": 4', '"value": -4', "value"),
                               ('"errno": "EBADF"', '"errno": "EWHAT"', "errno")):
            path = self.file(text.replace(good, bad))
            self.assert_refused(pmucheck("diff", path, path), f"{path}:", "none-holds",
                                f'"{key}"')


class OlderResults(BoardCase):
    """Up to 1.1, there were only sentences."""

    def older(self, verdict, **fields):
        stored = json.loads((FIXTURES / "formats/result-1.json").read_text())
        stored.update(planned=1, results=[{"name": FIT, "verdict": verdict, **fields}])
        return self.read(json.dumps(stored))["results"][0]

    def test_causes_get_their_tags(self):
        for verdict, cause, kind, subject in (
                ("skip", "no event opens; depends on events.a.opens", "prerequisite",
                 "events.a.opens"),
                ("skip", "perf_event_paranoid is 2, which forbids a CPU-wide event; run as root",
                 "no-access", "cpu-wide"),
                ("skip", "changes system state; allow that with --disruptive", "unmet-need",
                 "disruptive"),
                ("skip", "not run, as it crashes this kernel: it oopses; to risk that, give",
                 "known-crash", "it oopses"),
                ("skip", "the run was interrupted by SIGINT", "interrupted", None),
                ("skip", "some other cause", None, None),
                ("known", "known kernel defect: it is: odd", "defect", "it is: odd"),
                ("known", "expected on this series of Linux: odd", "expected-defect", "odd"),
                ("known", "trace: in a user's own words", "waiver", None),
                ("error", "kernel warning in probe, during this rule", "splat", "warning"),
                ("error", "kernel warning, during this rule; the check hung", None, None),
                ("error", "the log is damaged: noise", "damaged-log", None)):
            tag = self.older(verdict, cause=cause).get("cause_tag", {})
            self.assertEqual((tag.get("kind"), tag.get("subject")), (kind, subject), cause)

    def test_notes_get_their_tags(self):
        tags = {"trace: probe+0x1c/0x40": {"kind": "frame", "subject": "probe+0x1c/0x40"},
                "a remark": None,
                "it failed 2 of 3 tries, each in a new process": {"kind": "tries", "subject": "3"},
                "only the last 1 of 2 offenders are known": {"kind": "partly-known"},
                "its waiver has expired: my:3: x": {"kind": "expired-waiver", "subject": "my:3"},
                "not validated: a b": {"kind": "not-validated", "subject": "a b"}}
        self.assertEqual(self.older("fail", notes=list(tags))["note_tags"], list(tags.values()))

    def test_findings_get_their_kinds_and_errnos(self):
        for offender, expected, seen, data in (
                ("a", "it opens", "refused with ENOSPC", ("open", "ENOSPC", "none")),
                ("a", "refused with EINVAL or ENOENT", "it opened", ("open", "none", "EINVAL")),
                ("a", "it is refused", "it opened, though", ("open", "none", "any")),
                ("a", "it runs", "it opened, but is never scheduled", ("condition", None, None)),
                ("a", "a count", "0", ("condition", None, None)),
                ("/sys/kernel/warn_count", "none", "it has changed", ("splat", None, None))):
            finding, = self.older("fail", findings=[
                {"offender": offender, "expected": expected, "seen": seen}])["findings"]
            self.assertEqual(tuple(map(finding.get, ("kind", "errno", "expected_errno"))), data)

    def test_a_log_without_data_reads_the_same_in_words_and_gives_the_same_reproducer(self):
        log = self.check("--embed-snapshot", changes=TOO_WIDE).out
        older = DATA_LINE.sub("", log)
        self.assertLess(len(older), len(log))
        self.assertEqual(without_data(self.read(older)), without_data(self.read(log)))
        self.assertIn("#define DECISIVE 1", pmucheck("repro", FIT, self.file(older)).out)
