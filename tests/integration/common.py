# SPDX-License-Identifier: GPL-2.0
import shutil
import tempfile
from pathlib import Path

from runners.lab import host
from tests import support

SUITES = sorted(path.stem for path in (support.ROOT / "suites").glob("*.c"))


def make(folder, *words):
    """Unoptimised, which halves the time."""
    return host.run("env", "CFLAGS=-O0 -Werror", "make", f"-j{host.JOBS}", *words, cwd=folder)


class TestCase(support.TestCase):
    @classmethod
    def class_folder(cls):
        path = Path(tempfile.mkdtemp(prefix="pmucheck-"))
        cls.addClassCleanup(shutil.rmtree, path)
        return path

    def assert_checks_this_machine(self, program):
        outcome = support.run(program, "run", cwd="/")
        self.assertEqual(outcome.named("error"), [])
        self.assertEqual(outcome.verdicts["sysfs.software.type"], "pass")
        self.assertGreater(len({name.split(".")[0] for name in outcome.verdicts}), 1)
