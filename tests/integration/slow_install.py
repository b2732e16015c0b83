# SPDX-License-Identifier: GPL-2.0
"""make install and make deb, in a fresh clone of the last commit."""

import re
import unittest

from runners.lab import host
from tests import support
from tests.integration.common import TestCase, make


def files(folder):
    return [path for path in folder.rglob("*") if not path.is_dir()]


@unittest.skipUnless((support.ROOT / ".git").exists(), "this is not a git checkout")
class Install(TestCase):
    @classmethod
    def setUpClass(cls):
        host.install("git", "man-db")
        cls.clone = cls.class_folder() / "pmucheck"
        host.run("git", "clone", support.ROOT.as_uri(), cls.clone)

    def assert_works_without_the_clone(self, prefix):
        away = self.clone.rename(self.clone.with_name("away"))
        try:
            self.assert_checks_this_machine(prefix / "bin/pmucheck")
            alone = support.run(prefix / "libexec/pmucheck/pmucheck-sysfs")
            self.assertEqual(alone.verdicts["sysfs.software.type"], "pass")
        finally:
            away.rename(self.clone)
        manual = support.run("man", "--warnings", "-M", prefix / "share/man", "pmucheck")
        self.assertEqual((manual.code, manual.err), (0, ""))
        self.assertTrue((prefix / "share/bash-completion/completions/pmucheck").is_file())

    def test_install_and_uninstall(self):
        stage = self.folder() / "with a space"
        words = (f"DESTDIR={stage}", "PREFIX=/opt/tools")
        make(self.clone, "install", *words)
        make(self.clone, "install", *words)
        moved = stage.rename(stage.with_name("moved"))
        self.assert_works_without_the_clone(moved / "opt/tools")
        moved.rename(stage)
        (stage / "opt/tools/bin/other").touch()
        make(self.clone, "uninstall", *words)
        self.assertEqual(files(stage), [stage / "opt/tools/bin/other"])

    def test_package(self):
        make(self.clone, "deb")
        [package] = self.clone.glob("build/pmucheck_*.deb")
        depends = host.run("dpkg-deb", "--field", package, "Depends")
        self.assertEqual(re.findall(r"lib[\w.]+", depends), ["libc6", "libcap2", "libjansson4"])
        self.assertIn("Inst pmucheck", host.run("apt-get", "--simulate", "reinstall", package))
        root = self.folder()
        host.run("dpkg-deb", "--extract", package, root)
        self.assert_works_without_the_clone(root / "usr")
        self.assertTrue((root / "usr/share/doc/pmucheck/copyright").is_file())
