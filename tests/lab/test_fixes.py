# SPDX-License-Identifier: GPL-2.0
"""When a fix passes the lab, and its patch. The driver and its runs are made up."""

import subprocess
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from runners.lab.fixtures import defect, edits
from runners.lab.host import LabError
from runners.lab.host.results import Run
from runners.lab.jobs import fix_checks
from runners.lab.kernels import patches
from tests import support
from tests.lab import made_up

OWN, OTHER = "uncore.acme.refuses-task", "groups.acme.can-run"
TEXT = "int init(void)\n{\n\treturn 0;\n}\n"
SOURCE = SimpleNamespace(release=(7, 3, 0), read={"acme.c": TEXT}.get)


def fix(anchor="return 0", instead="return 1", file="acme.c"):
    edit = edits.parse({"file": file, "anchor": anchor, "instead": instead}, "here", Path())
    return defect.Defect("acme", "acme accepts tasks", "`init()` does not look.", "acme",
                         {OWN: ["a task"]}, fix="perf/acme: Refuse tasks", edit=[edit])


def run(own, other="pass", offender="a task", others_offender="a group"):
    results = [made_up.result(name, verdict, *[text] * (verdict in ("fail", "warn")))
               for name, verdict, text in ((OWN, own, offender), (OTHER, other, others_offender))
               if verdict]
    return Run(len(results), results)


class Checks(support.TestCase):
    def test_only_a_failure_that_becomes_a_pass_is_a_cure(self):
        self.assertEqual(fix_checks.cure(fix(), run("fail"), run("pass")), [])
        for after in ("fail", "skip", "error", None):
            self.assertTrue(fix_checks.cure(fix(), run("fail"), run(after)), after)

    def test_the_defect_must_show_first(self):
        for before in (run("pass"), run("skip"), run("fail", offender="something else")):
            self.assertEqual(fix_checks.cure(fix(), before, run("pass")),
                             ["the defect does not show without the fix"])

    def test_any_other_change_is_a_side_effect(self):
        for old, new in (("pass", "fail"), ("pass", "warn"), ("pass", "skip"), ("pass", None),
                         ("skip", "error"), ("skip", None), ("fail", "pass"), (None, "pass")):
            [effect] = fix_checks.side_effects([fix()], run("fail", old), run("pass", new))
            self.assertIn(OTHER, effect)
        self.assertTrue(fix_checks.side_effects([fix()], run("fail", "fail"),
                                                run("pass", "fail", others_offender="another")))

    def test_a_rule_may_start_to_run_and_another_defect_may_stay(self):
        for old, new in (("skip", "pass"), ("fail", "fail")):
            self.assertFalse(fix_checks.side_effects([fix()], run("fail", old), run("pass", new)))

    def test_a_fix_may_uncover_a_later_ones_offender_and_no_other(self):
        later = [replace(fix(), results={OTHER: ["another"]})]
        for old, offender, harms in (("fail", "another", False), ("fail", "a third", True),
                                     ("pass", "another", True)):
            self.assertEqual(bool(fix_checks.side_effects(
                [fix()], run("fail", old), run("pass", "fail", others_offender=offender), later)),
                harms)

    def test_where_its_rule_now_skips_a_declared_one_must_start_to_pass(self):
        declared = replace(fix(), changes=[OTHER])
        self.assertEqual(fix_checks.cure(declared, run("fail", "skip"), run("skip", "pass")), [])
        self.assertTrue(fix_checks.cure(declared, run("fail", "pass"), run("skip", "pass")))

    def test_a_glob_in_an_older_file_excuses_nothing(self):
        broad = [replace(fix(), changes=["groups.*"])]
        self.assertTrue(fix_checks.side_effects(broad, run("fail"), run("pass", None)))

    def test_a_declared_change_is_never_a_failure(self):
        declared = [replace(fix(), changes=[OTHER])]
        self.assertEqual(fix_checks.side_effects(declared, run("fail"), run("pass", "skip")), [])
        self.assertTrue(fix_checks.side_effects(declared, run("fail"), run("pass", "fail")))


class Patches(support.TestCase):
    def test_git_applies_a_series_in_order(self):
        series = [fix(), fix("return 1", "return -EINVAL")]
        folder = self.file(TEXT, "acme.c").parent
        git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
        for words in (("init",), ("add", "."), ("commit", "-m", "start")):
            support.run(*git, *words, check=True)
        for index in range(len(series)):
            support.run(*git, "am", input=patches.text(SOURCE, series, index), check=True)
        self.assertEqual((folder / "acme.c").read_text(), TEXT.replace("0", "-EINVAL"))
        message = subprocess.check_output([*git, "log", "-1", "--format=%B"], text=True)
        self.assertRegex(message, r"\Aperf/acme: Refuse tasks\n\n.*init\(\) does not look")
        self.assertIn(OWN, message)
        self.assertNotIn("Signed-off-by", message)

    def test_a_patch_states_its_assumptions_and_credits_an_earlier_one(self):
        own = replace(fix(), assumes="Start resets.", fix_assumes="Stop keeps.", posted="a series")
        message = " ".join(patches.text(SOURCE, [own], 0).split())
        self.assertIn("needs checking. Start resets. Stop keeps. An earlier fix was posted: a "
                      "series.", message)

    def test_a_lost_anchor_or_file_is_named(self):
        for lost, cause in ((fix(anchor="goto"), "matches 0 times"), (fix(file="b.c"), "no file")):
            with self.assertRaisesRegex(LabError, f"here: .*{cause}"):
                patches.fixed_files(SOURCE, [lost])

    def test_no_fix_changes_a_stand_in(self):
        for each in defect.load_all():
            self.assertFalse([edit.file for edit in each.edit if "pmucheck" in edit.file])
