# SPDX-License-Identifier: GPL-2.0
import sys
import tempfile
import unittest
from pathlib import Path

from runners.lab.fixtures import machine, recorded
from runners.lab.fixtures.fault import Fault
from runners.lab.guests import console
from runners.lab.host import LabError, results
from runners.lab.jobs import check_faults, check_machines
from runners.lab.jobs.check_machines import lost_results

HEAD = "TAP version 13\n1..1\n# pmucheck-format: 1\n"
TAP = """TAP version 13
1..3
# pmucheck-format: 1
ok 1 a.pmu.good
# RUN a.pmu.bad
# verdict: fail
# offender: events/a
# expected: a refusal
# seen: it opened
not ok 2 a.pmu.bad
# verdict: skip
# cause: needs root
ok 3 a.pmu.unchecked # SKIP
"""


def run_of(**verdicts):
    return results.Run.of({f"a.pmu.{rule}": verdict for rule, verdict in verdicts.items()})


class Runs(unittest.TestCase):
    def test_verdicts(self):
        self.assertEqual(results.parse(TAP).verdicts,
                         {"a.pmu.good": "pass", "a.pmu.bad": "fail", "a.pmu.unchecked": "skip"})

    def test_not_ok_fails_whatever_precedes_it(self):
        run = results.parse(f"{HEAD}# verdict: pass\nnot ok 1 a.b.c\n")
        self.assertEqual(run.verdicts, {"a.b.c": "fail"})

    def test_the_exit_status_must_match_the_verdicts(self):
        for verdict, due in (("pass", 0), ("known", 0), ("error", 1), ("skip", 4)):
            accepted = [status for status in range(5) if not run_of(a=verdict).flaws(status)]
            self.assertEqual(accepted, [due])

    def test_a_short_or_missing_plan_is_a_defect(self):
        self.assertIn("the plan is 4", results.parse(TAP.replace("1..3", "1..4")).flaws(1)[0])
        self.assertIn("there is no run", results.parse("").flaws(0)[0])

    def test_a_snapshot_must_agree_where_it_does_not_skip(self):
        live = run_of(a="pass", b="pass")
        self.assertEqual(check_machines.offline_problems(live, run_of(a="pass", b="skip")), [])
        self.assertEqual(check_machines.offline_problems(live, run_of(a="warn", b="skip")),
                         ["a.pmu.a: pass live, but warn on the snapshot"])
        self.assertTrue(check_machines.offline_problems(live, run_of(a="skip")))

    def test_another_kernel_may_lack_only_generic_pmus(self):
        before = {"a.kprobe.b": "pass", "a.cpu.b": "pass", "a.cpu.c": "pass"}
        self.assertEqual(lost_results(before, {"a.cpu.c": "warn", "a.new.b": "skip"}),
                         ["a.cpu.b: recorded pass, now absent"])

    def test_another_kernel_may_not_turn_a_pass_into_a_skip(self):
        before = {"a.cpu.b": "pass", "a.cpu.c": "skip"}
        self.assertEqual(lost_results(before, {"a.cpu.b": "skip", "a.cpu.c": "skip"}),
                         ["a.cpu.b: recorded pass, now skip"])


class Recorded(unittest.TestCase):
    def test_changed_lost_and_new_results_all_differ(self):
        found = recorded.changes(run_of(same="pass", changed="pass", lost="skip").verdicts,
                                 run_of(same="pass", changed="skip", new="pass").verdicts)
        self.assertEqual(list(map(recorded.describe, found)), [
            "a.pmu.changed: recorded pass, now skip", "a.pmu.lost: recorded skip, now absent",
            "a.pmu.new: recorded absent, now pass"])

    def test_every_change_of_verdict_differs(self):
        verdicts = ("pass", "warn", "skip", "known", "fail", "error")
        pairs = {f"a.pmu.{old}-{new}": (old, new) for old in verdicts for new in verdicts}
        found = recorded.changes(*({name: pair[side] for name, pair in pairs.items()}
                                   for side in (0, 1)))
        self.assertEqual({each.result: (each.old, each.new) for each in found},
                         {name: (old, new) for name, (old, new) in pairs.items() if old != new})

    def test_a_failure_cannot_be_expected(self):
        with tempfile.TemporaryDirectory() as folder:
            board = machine.load("max")
            recorded.write(board, (6, 12), {"a": "warn"}, Path(folder))
            self.assertEqual(recorded.read(board, Path(folder)), {"a": "warn"})
            recorded.write(board, (6, 12), {"a": "fail"}, Path(folder))
            with self.assertRaisesRegex(LabError, "6.12/max.txt:3"):
                recorded.read(board, Path(folder))


class Faults(unittest.TestCase):
    def caught(self, result="a.*.bad", diagnostic="opened", without="pass", **data):
        fault = Fault("f", "d", machine.load("max-source"), result, diagnostic, [], **data)
        return not check_faults.judge(fault, results.parse(TAP), {"a.pmu.bad": without}).problems

    def test_only_the_named_failure_for_the_named_reason_counts(self):
        self.assertTrue(self.caught())
        self.assertFalse(self.caught(result="a.pmu.good"))
        self.assertFalse(self.caught(diagnostic="needs root"))
        self.assertFalse(self.caught(without="known"))

    def test_the_reason_may_be_data(self):
        for offender, errno, due in (("events/*", "none", True), ("format/*", "none", False),
                                     ("events/*", "EINVAL", False)):
            self.assertEqual(
                self.caught(diagnostic="", offender=offender, finding={"errno": errno}), due)

    def test_every_run_must_catch_it(self):
        fault = Fault("f", "d", machine.load("max-source"), "a.*.bad", "opened", [])
        hit, miss = f"{TAP}pmucheck-lab: exit 1\n", f"{HEAD}ok 1 a.pmu.bad\npmucheck-lab: exit 0\n"
        self.assertEqual(check_faults.judge_runs(fault, hit * 3, {}).problems, [])
        self.assertEqual(check_faults.judge_runs(fault, hit + miss + hit, {}).problems[0],
                         "missed in 1 of 3 runs")

    def test_a_run_as_on_hardware_must_be_taken_for_hardware(self):
        fault = Fault("f", "d", machine.load("max-source"), "a.*.bad", "opened", [])
        knowing = TAP.replace("ok 1", "# emulated: yes\nok 1")
        for text, way, problems in (
                (knowing, "", []), (TAP, " unemulated", []),
                (knowing, " unemulated",
                 ["unemulated: pmucheck still takes the machine for emulated"])):
            report = check_faults.judge_runs(fault, f"{text}pmucheck-lab: exit 1{way}\n", {})
            self.assertEqual(report.problems[:1], problems)


class Console(unittest.TestCase):
    def test_output_is_cut_from_the_console(self):
        outcome = console.parse(
            b"boot\r\npmucheck-lab: begin\r\nhi\r\n\r\npmucheck-lab: status 3\r\nlog\r\n")
        self.assertEqual((outcome.output, outcome.status, outcome.trouble), ("hi\n", 3, ""))

    def test_a_line_that_the_kernel_forces_out_is_no_output(self):
        outcome = console.parse(b"\npmucheck-lab: begin\nok perf: interrupt took too long (2 > 1)\n"
                                b"1\n\npmucheck-lab: status 0\n")
        self.assertEqual(outcome.output, "ok 1\n")
        self.assertIn("took too long", outcome.console)

    def test_a_panic_keeps_the_output_so_far(self):
        outcome = console.parse(b"\npmucheck-lab: begin\n# RUN a\nKernel panic - not syncing: x\n")
        self.assertTrue(outcome.panicked)
        self.assertIn("# RUN a", outcome.output)

    def test_a_hung_guest_is_stopped(self):
        outcome = console.capture([sys.executable, "-c", "import time; time.sleep(600)"], 0.1)
        self.assertEqual(outcome.trouble, "the guest timed out")
