# SPDX-License-Identifier: GPL-2.0
"""Runs the C unit tests, and the programs, under valgrind."""

import os
import unittest

from tests import support
from tests.support import BUILD, FIXTURES

SANITIZED = "PMUCHECK_SANITIZED" in os.environ
VALGRIND = [] if SANITIZED else ["valgrind", "-q", "--leak-check=full", "--error-exitcode=99"]


class Unit(support.TestCase):
    def check(self, name):
        outcome = support.run(*VALGRIND, BUILD / "tests" / name)
        self.assertEqual(outcome.code, 0, outcome.out + outcome.err)
        self.assertRegex(outcome.out, r"PASSED: ([1-9]\d*) / \1 tests")


for _source in sorted((support.ROOT / "tests" / "unit").glob("*.c")):
    setattr(Unit, f"test_{_source.stem}", lambda self, name=_source.stem: self.check(name))


@unittest.skipIf(SANITIZED, "valgrind cannot run a sanitized build")
class Valgrind(support.TestCase):
    def assert_clean(self, *arguments, codes=(0,)):
        logs = self.folder()
        outcome = support.run(*VALGRIND, "--trace-children=yes", f"--log-file={logs}/%p",
                              BUILD / "pmucheck", *arguments)
        self.assertEqual("".join(log.read_text() for log in logs.iterdir()), "")
        self.assertIn(outcome.code, codes, outcome.out + outcome.err)

    def test_live_run(self):
        # Valgrind runs a translated copy of the code, which upsets counts and addresses.
        # It also dies of perf's SIGTRAP, and misreads two ioctls; `make sanitize` has those rules.
        self.assert_clean("run", "--skip", "delivery.*.sigtrap", "--skip", "ring.*.pauses",
                          "--skip", "calls.*.refused-ioctls", codes=(0, 1))

    def test_broken_capture(self):
        files = support.edited(support.read_snapshot("made-up/oddities.snapshot"), {
            "cpu/events/bad": "event=0x1000,nope,event", "ccn/cpumask": "0,9", "ccn/type": ""})
        self.assert_clean("run", "--sysroot", self.sysroot(files), "--only", "sysfs", codes=(1,))

    def test_snapshot(self):
        self.assert_clean("snapshot", "--snapshot", FIXTURES / "snapshots" / "power10.snapshot")
