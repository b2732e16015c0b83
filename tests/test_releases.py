# SPDX-License-Identifier: GPL-2.0
"""A release excuses a missing feature only openly, and only from one table."""

import json
import re

from tests import support
from tests.support import FIXTURES, ROOT, pmucheck

POWER10 = FIXTURES / "snapshots/power10.snapshot"


class Releases(support.TestCase):
    def test_only_the_table_of_features_knows_a_release(self):
        self.assertEqual([path.name for top in ("lib", "suites", "runners")
                          for path in (ROOT / top).rglob("*.[ch]")
                          if re.search(r"RELEASE\(\d", path.read_text())], ["feature.c"])

    def test_a_healthy_machine_needs_no_excuse(self):
        self.assertNotIn("excused", pmucheck("run", "--snapshot", POWER10).out)

    def test_an_excuse_is_given_once(self):
        files = support.edited(support.read_snapshot("snapshots/power10.snapshot"),
                               {"/proc/sys/kernel/osrelease": "5.10.0"}, ["cpu/events/LLC-st*"])
        outcome = pmucheck("run", "--sysroot", self.sysroot(files))
        result = outcome.results["powerpc.cpu.event-codes"]
        self.assertEqual((result.verdict, result.text.count("excused by the release")), ("pass", 1))

    def test_an_assumed_release_is_stored_beside_the_real_one(self):
        stored = self.folder() / "run.json"
        pmucheck("run", "--snapshot", POWER10, "--assume-release", "7.3.8-rc1", "--json", stored)
        run = json.loads(stored.read_text())
        self.assertEqual(run["run"]["assumed-release"], "7.3.8-rc1")
        self.assertRegex(run["kernel"]["release"], r"^6\.12")

    def test_an_older_or_malformed_release_is_refused(self):
        for program in (["pmucheck", "run"], ["pmucheck-powerpc"]):
            for text, cause in (("6.1", "the kernel is newer"), ("7", "such as 6.12"),
                                ("7.3x", "such as 6.12"), ("", "such as 6.12")):
                outcome = support.run(support.BUILD / program[0], *program[1:],
                                      "--snapshot", POWER10, "--assume-release", text)
                self.assertEqual((outcome.code, outcome.out), (2, ""))
                self.assertIn(cause, outcome.err)
