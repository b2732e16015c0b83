# SPDX-License-Identifier: GPL-2.0
"""The verdict in words, and the advice that a failure carries."""

import json
import shlex

from .boards import BOARD, FIT, HOSTILE, TOO_WIDE, BoardCase
from .support import FIXTURES, PMU_ROOT, pmucheck


def lines_of(outcome):
    return (outcome.err + outcome.out).splitlines()


class Summary(BoardCase):
    def test_tap_ends_with_the_verdict(self):
        for options, word in (({}, "PASSED"), ({"changes": TOO_WIDE}, "FAILED")):
            self.assertRegex(self.check(**options).out.splitlines()[-1], f"^# Verdict: {word}")
        self.assertRegex(self.check("--only", "counting").out.splitlines()[-1],
                         "^# Verdict: NOTHING")

    def test_a_healthy_run_fits_25_lines(self):
        sources = [["--snapshot", path] for path in (FIXTURES / "snapshots").glob("*.snapshot")]
        healthy = 0
        for source in [[], *sources]:
            outcome = pmucheck("run", "--summary", *source)
            healthy += outcome.code == 0
            self.assertLessEqual(len(lines_of(outcome)), 100 if outcome.code else 25, source)
        self.assertGreater(healthy, 40)

    def test_300_broken_pmus_fit_100_lines(self):
        flaws = [{"events/a": "event=0x100"}, {"events/a": "nope=1"}, {"events/a": "event=="},
                 {"format/event": "config:9-1"}, {"cpumask": "x"}, {"cpumask": "7"}, {"type": "x"},
                 {"events/a.scale": "x"}, {"events/z.unit": "J"}, {"type": "9"},
                 {"perf_event_mux_interval_ms": "x"}, {"events/b": HOSTILE * 9}]
        demo = {path.partition("/demo/")[2]: value for path, value in BOARD.items()
                if "/demo/" in path}
        outcome = self.check("--summary", changes={
            f"pmu{number}/{path}": value for number in range(300) for path, value in
            {**demo, "type": str(10 + number), **flaws[number % len(flaws)]}.items()})
        self.assertEqual(outcome.code, 1)
        self.assertLessEqual(len(lines_of(outcome)), 100)
        self.assertRegex(outcome.out, r"and on \d+ more PMUs")
        self.assertRegex(outcome.out, r"\nFAILED.*(\n  .*)*\n$")

    def test_a_failure_has_its_sentence_and_next_step(self):
        outcome = self.check("--summary", changes=TOO_WIDE)
        text = " ".join(outcome.out.split())
        self.assertEqual(outcome.code, 1)
        for part in ("FAILED", FIT, "events/a", "probably in the driver", "Not checked:",
                     f"Next: cat -v {PMU_ROOT}/demo/events/a", "only a copy of sysfs"):
            self.assertIn(part, text)
        self.assertNotIn("TAP", text)
        self.assertIn("sysfs", outcome.err)

    def test_a_failure_keeps_its_note(self):
        stored = json.loads(self.stored(changes=TOO_WIDE).read_text())
        next(each for each in stored["results"] if each["name"] == FIT)["notes"] = ["it is RAM"]
        self.assertIn("Note: it is RAM.",
                      pmucheck("report", "--summary", self.file(json.dumps(stored))).out)

    def test_a_stored_result_has_the_same_summary(self):
        self.assertEqual(pmucheck("report", "--summary", self.stored(changes=TOO_WIDE)).out,
                         self.check("--summary", changes=TOO_WIDE).out)


class Advice(BoardCase):
    def test_each_format_carries_it(self):
        folder = self.folder()
        outcome = self.check("--html", folder / "page", "--junit", folder / "junit",
                             "--json", folder / "json", changes=TOO_WIDE)
        advice = outcome.results[FIT].advice
        self.assertEqual(set(advice), {"source", "fix", "owner", "reproduce"})
        self.assertEqual(advice["owner"], "driver")
        for name in ("page", "junit", "json"):
            for key in ("fix", "reproduce"):
                self.assertIn(advice[key], (folder / name).read_text())
        self.assertEqual(self.read(outcome.out)["results"], self.read(folder / "json")["results"])

    def test_a_name_from_sysfs_never_becomes_a_command(self):
        for name in ("a;reboot", "$(reboot)", "a reboot", "a'reboot"):
            outcome = self.check(changes={f"demo/events/{name}": "event=0x100"})
            self.assertEqual(shlex.split(outcome.results[FIT].advice["reproduce"]),
                             ["grep", "-r", ".", f"{PMU_ROOT}/demo/"])
