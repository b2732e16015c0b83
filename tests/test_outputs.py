# SPDX-License-Identifier: GPL-2.0
"""--json and --junit, other people's TAP readers, and the stored formats of version 1."""

import json
import re
import resource
import shutil
import signal
import subprocess
import sys
import unittest
from collections import Counter
from xml.etree import ElementTree

from .boards import FIT, HOSTILE, TOO_WIDE, BoardCase, verdicts
from .support import (BUILD, FIXTURES, kernel_tree, needs_kernel_tree, pmucheck, run,
                      without_data)

SAMPLES = FIXTURES / "formats"


def public(sample):
    """Its text, less the parts that say nothing of PMUs."""
    return re.sub(r"console=ttyAMA0 .* mem=512M | initrd=initrd| \(debian-kernel@.*?\)", "",
                  sample.read_text())


class Mixed(BoardCase):
    def every_verdict(self, *arguments):
        outcome = self.check(
            "--known", self.file(f"# pmucheck known 1\n{FIT} why\nsysfs.software.type old\n"),
            "--after", "sysfs.demo.type", "--embed-snapshot", *arguments,
            changes={**TOO_WIDE, "demo/events/Loud": "event=1", "demo/events/x": HOSTILE + "\x01é"})
        self.counts = Counter(outcome.verdicts.values())
        self.assertEqual(len(self.counts), 6)
        return outcome


class Files(Mixed):
    def test_json_holds_the_run(self):
        path = self.folder() / "r.json"
        outcome = self.every_verdict("--json", path)
        stored = json.loads(path.read_text())
        self.assertEqual((stored["version"], stored["verdict"]), (1, "fail"))
        self.assertEqual((verdicts(stored), stored["totals"]), (outcome.verdicts, self.counts))
        self.assertEqual((stored["kernel"]["release"], stored["machine"]["online"]),
                         ("6.12.0", "0-1"))
        self.assertIn("sysfs.software.type passes", stored["stale"][0])
        self.assertEqual(self.read(path), stored)
        self.assertEqual(self.read(outcome.out), stored)

    def test_json_holds_the_whole_machine_under_only(self):
        path = self.folder() / "r.json"
        pmucheck("run", "--only", "sysfs.software", "--json", path)
        self.assertEqual(json.loads(path.read_text())["snapshot"],
                         pmucheck("snapshot").out.splitlines())

    def test_junit_counts_as_we_do(self):
        path = self.folder() / "r.xml"
        outcome = self.every_verdict("--junit", path)
        root, counts = ElementTree.parse(path).getroot(), self.counts
        self.assertEqual([case.get("name") for case in root.iter("testcase")],
                         list(outcome.verdicts))
        for tag, total, count in (("failure", "failures", counts["fail"]),
                                  ("error", "errors", counts["error"]),
                                  ("skipped", "skipped", counts["skip"] + counts["known"])):
            self.assertEqual(len(list(root.iter(tag))), count)
            self.assertEqual(sum(int(suite.get(total)) for suite in root), count)
        self.assertIn(HOSTILE, "".join(root.itertext()))

    def test_a_bad_path_is_noticed_before_the_run(self):
        folder = self.folder()
        for option in ("--json", "--junit", "--html"):
            for path in (folder / "absent/r", folder, "", "/proc/r"):
                self.assert_refused(self.check(option, path), option, path)
        self.assert_refused(self.check("--json", folder / "r", "--html", folder / "r"), "same file")
        stored = self.stored()
        self.assert_refused(pmucheck("report", stored, "--html", stored), "being read")
        self.assertEqual(list(folder.iterdir()), [])

    def test_a_failed_write_leaves_no_old_verdict(self):
        path = self.file("old")
        outcome = pmucheck(
            "run", "--snapshot", self.snapshot(), "--json", path,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048)))
        self.assertEqual((outcome.code, path.read_text()), (2, ""))
        self.assertIn(f"--json {path}", outcome.err)
        self.assertEqual(list(path.parent.iterdir()), [path])

    def test_no_earlier_pass_outlives_a_run_that_does_not_finish(self):
        big = self.snapshot({f"demo/events/e{n}": "event=1" for n in range(5000)})
        path = self.stored()
        with subprocess.Popen([BUILD / "pmucheck", "run", "--snapshot", big, "--embed-snapshot",
                               "--json", path], stdout=subprocess.PIPE) as runner:
            runner.stdout.readline()
            runner.kill()
        self.assertEqual(self.read(path)["verdict"], "fail")
        for arguments in (("--only", "typo"), ("--known", self.file("no list"))):
            path = self.stored()
            self.assert_refused(self.check("--json", path, *arguments))
            self.assertEqual(self.read(path)["verdict"], "fail")

    def test_an_input_is_never_replaced(self):
        for option, text in (("--resume", self.check().out), ("--known", "# pmucheck known 1\n")):
            path = self.file(text)
            self.assert_refused(self.check(option, path, "--json", path), "being read")
            self.assertEqual(path.read_text(), text)

    def test_an_interrupted_run_writes_its_files(self):
        folder = self.folder()
        # More than a pipe holds, so that the run cannot end before the signal.
        big = self.snapshot({f"demo/events/e{n}": "event=1" for n in range(5000)})
        with subprocess.Popen(
                [BUILD / "pmucheck", "run", "--snapshot", big, "--embed-snapshot", "--json",
                 folder / "j", "--junit", folder / "x"], stdout=subprocess.PIPE) as runner:
            while not runner.stdout.readline().startswith(b"# snapshot"):
                self.assertIsNone(runner.poll())
            runner.terminate()
            runner.stdout.read()
        self.assertEqual(runner.returncode, -signal.SIGTERM)
        self.assertEqual(self.read(folder / "j")["totals"]["error"], 1)
        self.assertIn("SIGTERM", ElementTree.parse(folder / "x").find(".//error").get("message"))

    def test_malformed_json_is_refused(self):
        good = self.stored().read_text()
        for old, new, cause in (
                ('"version": 1', '"version": 2', "version 2"),
                ('"pmucheck-result"', '"other"', "pmucheck-result"),
                ('"planned": ', '"planned" ', "not valid JSON"),
                (f'"{FIT}"', '"Bad name"', "suite.pmu.rule"),
                (f'"{FIT}",\n   "verdict": "pass"', f'"{FIT}", "verdict": "fine"', "none of pass"),
                (f'"{FIT}",', f'"{FIT}", "findings": [1],', "object"),
                ("# pmucheck snapshot 1", "# pmucheck snapshot 2", "snapshot version 2")):
            with self.subTest(new):
                path = self.file(good.replace(old, new))
                line = good[:good.index(old)].count("\n") + 1
                self.assert_refused(pmucheck("profile", path), f"{path}:{line}:", cause)

    def test_json_survives_a_mail(self):
        path = self.stored()
        quoted = "".join(f">\xa0{line}\r\n" for line in path.read_text().splitlines())
        self.assertEqual(self.read("\ufeff" + quoted), self.read(path))

    def test_json_that_lost_results_is_not_green(self):
        stored = json.loads(self.stored().read_text())
        stored["results"].pop()
        self.assertEqual(self.read(json.dumps(stored))["verdict"], "fail")


class OtherReaders(Mixed):
    @unittest.skipUnless(shutil.which("xmllint"), "xmllint (libxml2-utils) is not installed")
    def test_xmllint(self):
        path = self.folder() / "r.xml"
        self.every_verdict("--junit", path)
        outcome = run("xmllint", "--noout", path)
        self.assertEqual((outcome.code, outcome.err), (0, ""))

    @unittest.skipUnless(shutil.which("prove"), "prove (perl) is not installed")
    def test_prove(self):
        out = run("prove", "--exec", "cat", self.file(self.every_verdict().out)).out
        counts = self.counts
        self.assertIn(f"Tests: {counts.total()} Failed: {counts['fail'] + counts['error']})", out)
        self.assertIn(f"less {counts['skip']} skipped subtest", out)
        self.assertNotIn("Parse errors", out)
        self.assertEqual(run("prove", "--exec", "cat", self.file(self.check().out)).code, 0)

    @needs_kernel_tree
    def test_kunit(self):
        kunit = kernel_tree() / "tools/testing/kunit/kunit.py"
        outcome = run(sys.executable, kunit, "parse", self.file(self.every_verdict().out))
        counts = self.counts
        self.assertEqual(re.search(r"Ran (\d+) tests: (.*\d)(\x1b|\n)", outcome.out).group(1, 2), (
            str(counts.total()),
            f"passed: {counts['pass'] + counts['warn'] + counts['known']}, "
            f"failed: {counts['fail'] + counts['error']}, skipped: {counts['skip']}"))


class VersionOne(BoardCase):
    """The samples are never regenerated: every later release must still read them whole."""

    def test_result(self):
        self.assertEqual(without_data(self.read(SAMPLES / "result-1.json")),
                         json.loads(public(SAMPLES / "result-1.json")))

    def test_console_with_a_real_panic(self):
        stored = self.read(SAMPLES / "console-1.log")
        *finished, running, lost = stored["results"]
        self.assertEqual(Counter(result["verdict"] for result in finished), {"pass": 15})
        self.assertEqual((running["name"], running["verdict"], lost["name"]),
                         ("uncore.uncore_l3c_0.refuses-task", "error", "run.system.complete"))
        self.assertIn("sysrq triggered crash", running["findings"][0]["seen"])
        self.assertEqual(pmucheck("snapshot", SAMPLES / "console-1.log").out,
                         public(SAMPLES / "machine-1.snapshot"))
        self.assert_refused(pmucheck("run", "--snapshot", SAMPLES / "console-1.log"),
                            "a kernel message cuts this line")

    def test_snapshot(self):
        path = SAMPLES / "machine-1.snapshot"
        self.assertEqual(pmucheck("snapshot", "--snapshot", path).out, public(path))

    def test_profile_and_known_list(self):
        outcome = pmucheck("run", "--snapshot", SAMPLES / "machine-1.snapshot", "--profile",
                           SAMPLES / "board-1.profile", "--known", SAMPLES / "waivers-1.known")
        self.assertEqual({name: (result.verdict, result.values("offender"))
                          for name, result in outcome.results.items()
                          if name.startswith("profile.") and result.diagnostics}, {
            "profile.uncore_l3c_0.events": ("known", ["events/made up"]),
            "profile.uncore_l3c_0.results": ("fail", ["sysfs.uncore_l3c_0.made-up"]),
            "profile.uncore_l3c_0.no-new-skip": ("fail", ["events.uncore_l3c_0.opens"]),
            "profile.made_up.present": ("known", ["made_up"])})
