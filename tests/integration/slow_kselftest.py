# SPDX-License-Identifier: GPL-2.0
"""The project as a folder of tools/testing/selftests/."""

import os
import re
import shutil
from pathlib import Path

from runners.lab import host
from runners.lab.host import cache
from runners.lab.kernels import debian_source
from tests import support
from tests.boards import FIT, TOO_WIDE, BoardCase
from tests.integration.common import SUITES, TestCase, make

SELFTESTS = "tools/testing/selftests"
PARTS = ("Makefile", "lib.mk", "kselftest", "kselftest.h", "kselftest_harness.h",
         "run_kselftest.sh")
MARK = "built with the headers of this tree"


def framework(series):
    """kselftest without its tests."""
    package = f"linux-source-{series}"
    host.install(package, "rsync", "xz-utils")
    tarball = Path(f"/usr/src/{package}.tar.xz")
    members = ["scripts/subarch.include", *(f"{SELFTESTS}/{part}" for part in PARTS)]
    return cache.folder(
        f"linux/selftests-{series}-{cache.key(tarball.stat().st_mtime, members)}",
        lambda folder: host.run("tar", "-xf", tarball, "-I", "xz -T0", "--strip-components=1",
                                *(f"{package}/{member}" for member in members), cwd=folder))


def framework_and_headers(linux):
    """The same from the lab's source, after `make headers`."""
    source = debian_source.get(linux)
    host.install("rsync")

    def fill(folder):
        def copy(*parts):
            host.run("cp", "-a", "--parents", *parts, folder, cwd=source.pristine)

        for_headers = ("Makefile", "Kbuild", "arch", "include")
        copy("scripts", "usr", "tools/include", *(f"{SELFTESTS}/{part}" for part in PARTS),
             *for_headers)
        make(folder, "headers")
        host.run("rm", "-r", *for_headers, cwd=folder)
        with open(folder / "usr/include/linux/perf_event.h", "a") as header:
            header.write(f'__asm__(".ident \\"{MARK}\\"");\n')

    return cache.folder(f"linux/selftests-and-headers-{source.identity}", fill)


class Kselftest(TestCase, BoardCase):
    def assert_each_suite_ran_once(self, output):
        ran = re.findall(r"^(?:not )?ok \d+ selftests: pmucheck: (\S+)(.*)", output, re.M)
        self.assertEqual(sorted(name for name, _ in ran), [f"pmucheck-{each}" for each in SUITES])
        self.assertEqual(len(re.findall(r"^# ok \d+ sysfs.software.type$", output, re.M)), 1)
        self.assertIn(("pmucheck-hotplug", " # SKIP"), ran)
        self.assertLessEqual({ending for _, ending in ran}, {"", " # SKIP", " # exit=1"})

    def follow_the_manual(self, start, *words, in_folder=False):
        """Returns the installed kselftest."""
        tree, installed = self.folder() / "linux", self.folder()
        shutil.copytree(start, tree, symlinks=True)
        ours = tree / SELFTESTS / "pmucheck"
        shutil.copytree(support.ROOT, ours, ignore=shutil.ignore_patterns(".git", "build"))
        before = set(ours.iterdir())
        words = ("-C", SELFTESTS, "TARGETS=pmucheck", *words)
        if in_folder:
            output = self.folder()
            (tree / "usr").rename(output / "usr")
            words += (f"O={output}",)

        self.assert_each_suite_ran_once(make(tree, *words, "run_tests"))
        make(tree, *words, "install", f"INSTALL_PATH={installed}")
        make(tree, *words, "clean")
        self.assertEqual(set(ours.iterdir()), before)
        shutil.rmtree(tree)

        self.assertEqual({path.name for path in (installed / "pmucheck").iterdir()} - {"pmucheck"},
                         {"config", "settings", *(f"pmucheck-{each}" for each in SUITES)})
        self.assert_each_suite_ran_once(
            support.run(installed / "run_kselftest.sh", "-c", "pmucheck").out)
        return installed

    def assert_is_a_kselftest(self, installed):
        def sysfs(known):
            path = self.file(f"# pmucheck known 1\n{known}\n")
            arguments = f"--snapshot {self.snapshot(TOO_WIDE)} --known {path}"
            return support.run(installed / "run_kselftest.sh", "-t", "pmucheck:pmucheck-sysfs",
                               env=os.environ | {"KSELFTEST_PMUCHECK_SYSFS_ARGS": arguments}).out

        self.assertIn(MARK.encode(), (installed / "pmucheck/pmucheck-events").read_bytes())
        self.assertRegex(sysfs(f"{FIT} an erratum"),
                         rf"(?s)# timeout set to 900\n.*\n# ok \d+ {FIT} # XFAIL\n.*"
                         r"\n# # Totals: pass:\d+ fail:0 xfail:1 xpass:0 skip:\d+ error:0\n.*"
                         r"\nok 1 selftests: pmucheck: pmucheck-sysfs\n")
        for known in ("", "a line that is no entry"):
            self.assertIn("\nnot ok 1 selftests: pmucheck: pmucheck-sysfs # exit=1\n", sysfs(known))

    def test_linux_6_1_beside_the_source(self):
        installed = self.follow_the_manual(framework("6.1"))
        self.assert_checks_this_machine(installed / "pmucheck/pmucheck")

    def test_linux_6_12_in_a_build_folder(self):
        installed = self.follow_the_manual(framework_and_headers("6.12"), in_folder=True)
        self.assert_is_a_kselftest(installed)
        self.assert_checks_this_machine(installed / "pmucheck/pmucheck")

    def test_the_current_linux_without_jansson(self):
        absent = self.file("#error Jansson is absent\n", "jansson.h")
        installed = self.follow_the_manual(framework_and_headers("current"),
                                           f"USERCFLAGS=-I{absent.parent}")
        self.assert_is_a_kselftest(installed)
        self.assertFalse((installed / "pmucheck/pmucheck").exists())
