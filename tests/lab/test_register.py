# SPDX-License-Identifier: GPL-2.0
"""What the register claims, and how it counts."""

from dataclasses import replace

from runners.lab.fixtures import defect
from runners.lab.host import LabError
from runners.lab.host.results import Result, Run
from runners.lab.jobs import cover_letter, defect_page
from tests import support

MADE_UP = """[[defect]]
summary = "made up"
cause = "None."
"""
SHOWN = 'machine = "max"\nresults."a.b.c" = []\n'
SOURCE = 'rests_on = "source"\n'


class Files(support.TestCase):
    def load(self, keys, version=2):
        return defect.load(self.file(f"version = {version}\n{MADE_UP}{keys}", "defects.toml"))[0]

    def test_a_loose_claim_is_refused(self):
        for keys, cause in (
                (SHOWN, "'rests_on' must be one of"),
                ('rests_on = "model"', "'assumes' goes with"),
                (f'{SOURCE}assumes = "Much."', "'assumes' goes with"),
                (f'{SOURCE}machine = "max"', "'results' is missing"),
                (f'{SOURCE}fix = "a"\nedit = []', "needs a 'machine'"),
                (f'{SOURCE}backported = ["old"]', "must be a release"),
                *((f'{SOURCE}{SHOWN}changes = ["{glob}"]', "whole names")
                  for glob in ("*.cpu.*", "groups", "a.b.[cd]", "a.b.c?"))):
            with self.subTest(keys), self.assertRaisesRegex(LabError, f"defects.toml: .*{cause}"):
                self.load(keys)

    def test_a_file_of_version_1_opens_whole_and_one_from_the_future_does_not(self):
        older = self.load(f'{SHOWN}changes = ["*.cpu.*"]', version=1)
        self.assertEqual((older.changes, older.rests_on), (["*.cpu.*"], ""))
        with self.assertRaisesRegex(LabError, "version = 2"):
            self.load(SOURCE, version=3)

    def test_a_backport_ends_the_range_in_its_own_series_alone(self):
        mended = self.load(f'{SOURCE}fixed = "7.1"\nbackported = ["6.12.50"]')
        self.assertEqual([mended.affects(kernel) for kernel in
                          ((6, 1, 99), (6, 12, 49), (6, 12, 50), (6, 13, 0), (7, 1, 0))],
                         [True, True, False, True, False])

    def test_no_machine_waives_what_none_shows(self):
        self.assertTrue(self.load(SOURCE).only_there)

    def test_only_what_harms_and_follows_from_the_source_is_a_bug(self):
        bug = self.load(SOURCE)
        kinds = [defect_page.kind_of(each) for each in (
            bug, replace(bug, assumes="Much."), self.load(f'{SOURCE}effect = "warn"'),
            replace(bug, bug=False))]
        self.assertEqual(kinds, ["Bugs", "Suspected bugs", "Not bugs", "Not bugs"])


class Shipped(support.TestCase):
    def test_each_entry_says_what_it_rests_on(self):
        self.assertEqual([each.summary for each in defect.load_all() if not each.rests_on], [])

    def test_only_the_kernels_own_words_are_quoted(self):
        self.assertEqual([each.summary for each in defect.load_all()
                          if each.seen and each.effect not in ("report", "crash")], [])

    def test_a_result_that_has_only_sentences_still_shows_its_defect(self):
        for name, offender, expected, seen in (
                ("bench.arm_dmc620_60001.overflow", "a at an overflow", "", "it is still set"),
                ("tasks.software.inherit-stat", "PERF_RECORD_READ at a child's exit",
                 "one comes, and is whole", "none does"),
                ("uncore.mrvl_ddr_pmu_60010000.unlisted-code-runs",
                 "the lowest code that sysfs does not list", "",
                 "a opened, but cannot be scheduled; 8 counters were usable, and now 7 are"),
                ("events.dwc_rootport_10000.opens", "events/rx_atomic", "", "refused with ENOSPC"),
                ("uncore.rockchip_ddr.refuses-sampling", "{sample_period=1}", "", "it opened")):
            told_apart = [each for each in defect.load_all() if each.has_evidence]
            for words, due in ((seen, 1), ("something else", 0)):
                finding = {"offender": offender, "expected": expected, "seen": words}
                run = Run(1, [Result(name, "fail", {"findings": [finding]})])
                self.assertEqual(defect.shown_in(told_apart, run).count(True), due, name)

    def test_no_mistake_is_counted_in_two_tables(self):
        for mistake, cases in defect_page.by_mistake(defect.load_all()).items():
            self.assertEqual(len(set(map(defect_page.kind_of, cases))), 1, mistake)

    def test_the_hotplug_oops_is_one_mistake_with_one_patch(self):
        races = [each for each in defect.load_all()
                 if any(name.endswith(".races") for name in each.results)]
        self.assertGreater(len(races), 6)
        self.assertEqual(len(defect_page.by_mistake(races)), 1)
        fix = defect.fix_of(races[0])
        self.assertEqual([edit.file for edit in fix.edit], ["kernel/events/core.c"])
        self.assertEqual(defect.shown_by(fix), [each for each in races if not each.rare])


class Series(support.TestCase):
    def test_an_expected_failure_can_be_fixed_brought_back_or_made_worse(self):
        for old, new, due in (("known", "pass", (1, 0)), ("pass", "known", (0, 1)),
                              ("known", "fail", (0, 1)), ("known", "known", (0, 0))):
            changes = cover_letter.Changes()
            changes.add("max", *(Run(1, [Result("a.b.c", verdict)]) for verdict in (old, new)))
            self.assertEqual((len(changes.fixed), len(changes.broken)), due, (old, new))

    def test_so_can_a_crash(self):
        for base, head, due in ((True, False, (1, 0, 0)), (False, True, (0, 1, 0)),
                                (True, True, (0, 0, 1)), (False, False, (0, 0, 0))):
            changes = cover_letter.Changes()
            changes.add_crash("acme oopses", base, head)
            self.assertEqual(tuple(map(len, (changes.fixed, changes.broken, changes.not_covered))),
                             due)
