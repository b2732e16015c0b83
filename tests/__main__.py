# SPDX-License-Identifier: GPL-2.0
"""Runs the tests whose names hold one of the arguments, or all of them, and prints the totals."""

import os
import sys
import unittest

from tests.support import ROOT

loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{word}*" for word in sys.argv[1:]] or None
files = os.environ.get("PMUCHECK_TEST_FILES", "test_*.py")
tests = loader.discover(str(ROOT / "tests"), files, top_level_dir=str(ROOT))
outcome = unittest.TextTestRunner(stream=sys.stdout).run(tests)
failed = {getattr(test, "test_case", test).id() for test, _ in outcome.failures + outcome.errors}
for test, reason in outcome.skipped:
    print(f"skipped {test.id()}: {reason}")
passed = outcome.testsRun - len(failed) - len(outcome.skipped)
print(f"{max(passed, 0)} passed, {len(failed)} failed, {len(outcome.skipped)} skipped")
sys.exit(1 if failed or not outcome.testsRun else 0)
