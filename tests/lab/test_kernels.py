# SPDX-License-Identifier: GPL-2.0
"""The kernel axis, on made-up source and results."""

import contextlib
import io
from dataclasses import replace
from pathlib import Path
from unittest import mock

from runners.lab.fixtures import defect, driver, edits, fault, machine, recorded
from runners.lab.guests import console
from runners.lab.host import LabError
from runners.lab.host.arch import ARCHES
from runners.lab.host.debian import NotFound
from runners.lab.host.results import Result, Run
from runners.lab.jobs import batch, repros
from runners.lab.kernels import kernel, kernel_build, stock_kernel
from runners.lab.kernels.choice import Choice, useless
from runners.lab.kernels.source import Source
from tests import support
from tests.lab.made_up import result

DEFECT = """version = 1
[[defect]]
summary = "made up"
cause = "None."
machine = "max"
results."a.*.b" = ["events/*"]
"""


class MadeUpSource(Source):
    label = identity = "made up"

    def __init__(self, files):
        self.files = files

    def read(self, name):
        return self.files.get(name)

    def files_in(self, folder):
        return [name for name in self.files if name.rpartition("/")[0] == folder]

    def build_tree(self, arch, changes, prefix=""):
        raise AssertionError("nothing is built")


def failing(offender, **more):
    return Run(1, [result("a.x.b", "known", offender, **more)])


def shown(each, *runs):
    return [defect.shown_in([each], run)[0] for run in runs]


class Defects(support.TestCase):
    def load(self, more=""):
        return defect.load(self.file(DEFECT + more, "defects.toml"))[0]

    def test_a_waiver_holds_only_in_its_range(self):
        ranged = self.load('since = "6.2"\nfixed = "6.12.5"')
        waived = [release for release in ((6, 1, 90), (6, 2, 0), (6, 12, 4), (6, 12, 5), (7, 0, 0))
                  if "a.*.b made up\n\toffender: events/*" in defect.known_list([ranged], release)]
        self.assertEqual(waived, [(6, 2, 0), (6, 12, 4)])

    def test_a_crash_is_never_waived(self):
        self.assertNotIn("a.*.b", defect.known_list([self.load('effect = "crash"')], (6, 12)))

    def test_a_rare_race_is_skipped_and_never_counted_as_reproduced(self):
        rare = next(each for each in defect.load_all() if each.rare)
        with mock.patch.object(repros.debian_source, "get") as source, \
                contextlib.redirect_stdout(io.StringIO()) as out:
            source.return_value.release = (7, 3)
            self.assertEqual(repros.run([rare.name]), 1)
        self.assertRegex(out.getvalue(), "too rare.*\n0 passed, 0 failed, 1 skipped")

    def test_only_a_rule_that_ran_shows_a_fix(self):
        for run, due in ((failing("events/a"), True), (failing("format/a"), False),
                         (Run(1, [Result("a.x.b", "pass")]), False),
                         (Run(1, [Result("a.x.b", "skip")]), None), (Run(0, []), None)):
            self.assertIs(shown(self.load(), run)[0], due, run)

    def test_what_is_seen_tells_two_defects_apart(self):
        self.assertEqual(shown(self.load('seen = "now 7"'), failing("events/a", seen="now 7"),
                               failing("events/a", seen="now 8")), [True, False])

    def test_so_does_a_field_or_a_measurement_in_any_words(self):
        self.assertEqual(shown(self.load('finding = { errno = "ENOSPC" }'), *(
            failing("events/a", seen="ENOSPC", data={"kind": "open", "errno": errno})
            for errno in ("ENOSPC", "EINVAL"))), [True, False])
        self.assertEqual(shown(self.load('measured = "events 0"'), *(
            failing("events/a", measurements={"events": {"value": value}})
            for value in (0, 10))), [True, False])

    def test_a_bad_defect_names_its_file_and_cause(self):
        for more, cause in (('since = "new"', "must be a release"), ("fixed = 7.3", "a string"),
                            ('finding = { error = "EIO" }', "unknown key 'error'"),
                            ('since = "7.0"\nfixed = "6.1"', "later than"),
                            ('rare = true\nfix = "a"\nedit = []', "no run can check"),
                            ('effect = "odd"', "must be one of"), ("results.c = 1", "list of")):
            with self.subTest(more), self.assertRaisesRegex(LabError, f"defects.toml: .*{cause}"):
                self.load(more)


class Drivers(support.TestCase):
    def test_a_bad_driver_names_its_file_and_cause(self):
        device = 'sources = ["a.c"]\n[[device]]\nmachines = ["max"]\n'
        for text, cause in (("", "'sources' is missing"), ('sources = ["*.c"]', "not a glob"),
                            ('sources = ["a.c"]\nconfig = ["ACME"]', "CONFIG_NAME=y"),
                            (device, "'pmus' is missing"),
                            (device + 'pmus = ["a@1"]', "NAME@0xADDRESS"),
                            (device + 'pmus = ["a"]\nacpi = ["no.asl"]', "'no.asl' is neither")):
            with self.subTest(cause), self.assertRaisesRegex(LabError, f"driver.toml: .*{cause}"):
                driver.load(self.file(f"version = 1\n{text}", "driver.toml").parent)

    def test_the_source_says_which_devices_it_drives(self):
        recent, file = machine.load("uncore-recent"), "drivers/perf/marvell_cn10k_ddr_pmu.c"
        driven = Choice(tree=MadeUpSource({file: '"MRVL000C"'})).devices(recent)
        self.assertEqual([device.pmus for device in driven], [["mrvl_ddr_pmu_60040000"]])
        self.assertEqual(useless(recent, driven), "")
        self.assertIn("fujitsu_uncore", useless(recent, []))

    def test_only_drivers_that_the_source_has_are_configured(self):
        options = kernel_build.config(ARCHES["arm64"],
                                      MadeUpSource({"drivers/perf/arm-ccn.c": ""}))
        self.assertIn("CONFIG_ARM_CCN=y", options)
        self.assertNotIn("CONFIG_ARM_CMN=y", options)

    def test_a_dropped_option_is_noticed(self):
        wanted = ["CONFIG_A=y", "CONFIG_B=y", "CONFIG_C=n", "CONFIG_PROC_SYSCTL=y"]
        self.assertEqual(kernel_build.dropped_options(wanted, "CONFIG_A=y\nCONFIG_B=m\n"),
                         ["CONFIG_B=y"])


class Faults(support.TestCase):
    def test_a_lost_anchor_stops_no_other_fault_and_leaves_no_edit(self):
        def made_up(name, *places):
            changes = [edits.Edit(name, file, anchor, before=f"<{name}>")
                       for file, anchor in places]
            return fault.Fault(name, "d", machine.load("power10-source"), "r", "d", changes)

        files, lost = kernel_build.changed_files(
            ARCHES["ppc64le"], MadeUpSource({"kernel/events/Makefile": "", "a": "one two"}),
            [made_up("half", ("a", "one"), ("a", "three")), made_up("moved", ("b", "one")),
             made_up("whole", ("a", "two"))])
        self.assertEqual(files["a"], "one <whole>two")
        self.assertEqual(lost, {"half": "half: 'three' matches 0 times in a",
                                "moved": "moved: the kernel has no file b"})


class Machines(support.TestCase):
    def test_under_one_release_a_machine_runs_once(self):
        for linux, due in ((None, "max max-source max-vhe"),
                           ("current", "max max-source max-vhe"), ("6.1", "max max-vhe")):
            self.assertEqual([each.name for each in machine.matching(["max*"], linux)], due.split())

    def test_a_stock_kernel_has_no_stand_ins(self):
        with self.assertRaisesRegex(kernel.Unavailable, "stand-in"):
            Choice().source(machine.load("pmceid-extended").on("6.1"))

    def test_a_kernel_that_is_listed_but_gone_gives_way_to_the_newest_that_is_served(self):
        gone, served, older = (f"linux-image-5.10.0-{abi}-arm64" for abi in (46, 32, 9))
        listed = [older, gone, served, "linux-image-5.10.0-45-rt-arm64", "linux-image-arm64"]
        archive = mock.Mock(names=lambda prefix: listed, depends=lambda name: [gone],
                            remembered=lambda question, ask: ask())

        def unpack(archive, arch, package, may_be_absent=False):
            if package == gone:
                raise NotFound(package)
            return package

        with mock.patch.multiple(stock_kernel, Archive=lambda *_: archive, _unpack=unpack):
            self.assertEqual(stock_kernel.get.__wrapped__(ARCHES["arm64"], "5.10"), served)

    def test_a_users_kernel_is_held_to_the_nearest_record(self):
        folder, board = self.folder(), machine.load("max")
        for linux, release in (("6.1", (6, 1)), ("6.12", (6, 12)), ("current", (7, 3))):
            recorded.write(board.on(linux), release, {}, folder)
        self.assertEqual([recorded.nearest(board, release, folder).parent.name
                          for release in ((5, 4, 0), (6, 12, 0), (7, 2, 9), (8, 0, 0))],
                         ["6.1", "6.12", "6.12", "current"])
        self.assertIsNone(recorded.nearest(replace(board, name="a", hardware="a"), (7, 3), folder))

    def test_only_the_guests_setup_can_say_that_a_pmu_is_absent(self):
        absent, begin = b"\npmucheck-lab: absent tad\n", b"\npmucheck-lab: begin\n"
        self.assertIn(": tad", console.parse(absent + begin).absence)
        self.assertEqual(console.parse(begin + absent).absence, "")

    def test_a_batch_of_skips_is_no_pass(self):
        skip = batch.Job("j", Path(), lambda: batch.Report([], skipped=True))
        good = batch.Job("j", Path(), lambda: batch.Report([]))
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            self.assertEqual((batch.run([skip]), batch.run([skip, good])), (1, 0))
        self.assertIn("1 passed, 0 failed, 1 skipped", printed.getvalue())

    def test_a_batch_ends_with_its_failures(self):
        bad = batch.Job("bad", Path("/nonexistent"), lambda: batch.Report(["why"]))
        good = batch.Job("good", Path(), lambda: batch.Report([]))
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            self.assertEqual(batch.run([bad, good]), 1)
        self.assertEqual(printed.getvalue().splitlines()[-2:],
                         ["failed: bad: why", "1 passed, 1 failed, 0 skipped"])
