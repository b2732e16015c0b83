# SPDX-License-Identifier: GPL-2.0
"""Runs on the sanitizer kernel. The logs and defects here are made up."""

import unittest

from runners.lab.fixtures import defect, machine
from runners.lab.fixtures.defect import Defect
from runners.lab.host import results
from runners.lab.host.results import Result, Run
from runners.lab.jobs import sanitized

WARNS = Defect("acme", "it warns", "", "", {"a.x.b": []}, effect="report",
               seen="acme_read acme_init")
FAILS = Defect("acme", "it fails", "", "", {"a.*.b": ["events/*"]})
BANNER = "[    0.000000] Linux version 6.12.0 (made up)\n"
WARNING = "[    1.200000] WARNING: CPU: 0 PID: 1 at acme.c:1 acme_init+0x1/0x2\n"
SPLAT = "kernel warning in acme_init, during this rule"


def failed(cause, *offenders):
    findings = "".join(f"# offender: {each}\n# expected: x\n# seen: y\n" for each in offenders)
    return results.parse("TAP version 13\n1..1\n# pmucheck-format: 1\n# verdict: error\n"
                         f"{findings}# cause: {cause}\nnot ok 1 a.x.b\n")


def problems(console, *failure):
    run = failed(*failure) if failure else Run(0, [])
    return sanitized.judge(run, BANNER + console, [WARNS, FAILS])[0]


class Reports(unittest.TestCase):
    def test_a_report_at_boot_is_found_and_a_rule_that_quotes_one_is_not(self):
        found = ["[    1.200000] BUG: KASAN: made up", "[   11.300000] UBSAN: made up"]
        console = "\n".join(["# seen: BUG: quoted", "[    0.1] WARNING: nvram is blank", *found])
        self.assertEqual(problems(console), found)

    def test_a_known_warning_is_a_note(self):
        self.assertEqual(sanitized.judge(failed(SPLAT, "kernel log"), BANNER + WARNING, [WARNS]),
                         ([], ["known: it warns"]))

    def test_a_log_that_has_wrapped_proves_nothing(self):
        self.assertFalse(problems("[  359.7] made up\n"))
        [problem], _ = sanitized.judge(Run(0, []), "[  359.7] made up\n", [])
        self.assertIn("lost its start", problem)

    def test_lockdep_is_known_by_a_later_line(self):
        self.assertFalse(problems("[ 1.0] WARNING: possible deadlock\n\n\n\nat: acme_init+0x1\n"))

    def test_other_messages_may_come_in_the_middle_of_a_circle_of_locks(self):
        report = "[ 1.0] WARNING: {}\n\n\n\n\nanother CPU's message\nat: acme_init+0x1\n"
        self.assertFalse(problems(report.format("possible circular locking dependency")))
        self.assertTrue(problems(report.format("CPU: 0 at other_function")))

    def test_a_sleeping_lock_under_a_raw_one_is_a_report(self):
        report = "[ 1.0] [ BUG: Invalid wait context ]\n\n\n\nat: {}+0x1\n"
        self.assertTrue(problems(report.format("acme_add")))
        self.assertFalse(problems(report.format("acme_init")))

    def test_a_memory_error_in_the_same_function_is_not_known(self):
        self.assertTrue(problems("[ 1.0] BUG: KASAN: use-after-free in acme_init+0x1/0x2\n"))

    def test_a_known_warning_hides_no_new_offender(self):
        self.assertFalse(problems(WARNING, SPLAT, "events/a", "kernel log"))
        self.assertTrue(problems(WARNING, SPLAT, "format/a", "kernel log"))

    def test_a_known_warning_hides_no_other_error(self):
        self.assertTrue(problems(WARNING, "the check timed out"))
        self.assertTrue(problems(WARNING, f"{SPLAT}; the check timed out", "kernel log"))
        self.assertTrue(problems("", SPLAT, "kernel log"))

    def test_other_kernels_neither_waive_a_report_nor_call_it_fixed(self):
        self.assertNotIn("a.x.b", defect.known_list([WARNS], (6, 12)))
        self.assertEqual(defect.shown_in([WARNS], Run(1, [Result("a.x.b", "pass")])), [None])


class Repeats(unittest.TestCase):
    def skipped(self, *names):
        return [[word for word in each.args if word.startswith("--skip=")]
                for each in sanitized.without_repeats([machine.load(name) for name in names])]

    def test_each_architecture_checks_the_shared_pmus_once(self):
        self.assertEqual(self.skipped("rockchip", "max", "power9", "max-vhe"), [
            ["--skip=*.armv[89]_*.*", "--skip=*.software.*"], [], [], ["--skip=*.software.*"]])

    def test_a_machine_alone_checks_everything(self):
        self.assertEqual(self.skipped("rockchip"), [[]])
