# SPDX-License-Identifier: GPL-2.0
"""The lab on a host without apt, which has only the programs that a test gives it."""

import shutil
import sys

from tests import support

BASICS = ("sh", "dirname", "sed", "find", "sort", "tail", "grep", "uname", "env")


class WithoutApt(support.TestCase):
    def setUp(self):
        self.programs = self.folder()
        for name in BASICS:
            (self.programs / name).symlink_to(shutil.which(name))
        self.environment = {"PATH": str(self.programs), "XDG_CACHE_HOME": str(self.folder())}

    def made_up(self, name, output=""):
        (self.programs / name).write_text(f"#!/bin/sh\necho '{output}'\n")
        (self.programs / name).chmod(0o755)
        return str(self.programs / name)

    def lab(self, *words, **variables):
        return support.run(sys.executable, "-m", "runners.lab", *words, cwd=support.ROOT,
                           env=self.environment | variables)

    def test_one_message_names_all_that_is_missing(self):
        outcome = self.lab("run", "thunderx2", "power10-source")
        self.assert_refused(outcome, "PMUCHECK_QEMU_ARM64", "qemu-system-ppc64", "iasl",
                            "PMUCHECK_BUSYBOX_ARM64", "powerpc64le-linux-gnu-gcc", "Jansson",
                            "KERNEL=", "TREE=")
        self.assertEqual(outcome.err.count("lab:"), 1, outcome.err)

    def test_the_hosts_qemu_serves_if_it_is_new_enough_or_named(self):
        old = self.made_up("qemu-system-ppc64", "QEMU emulator version 7.2.0")
        self.assertIn("version 10 or later", self.lab("run", "power10").err)
        self.assertNotIn("qemu", self.lab("run", "power10", PMUCHECK_QEMU_PPC64LE=old).err)
        self.made_up("qemu-system-ppc64", "QEMU emulator version 10.1.0")
        self.assertNotIn("qemu", self.lab("run", "power10").err)

    def test_risc_v_needs_a_qemu_that_raises_its_overflow_interrupt(self):
        self.made_up("qemu-system-riscv64", "QEMU emulator version 10.0.13")
        self.assertIn("version 11 or later", self.lab("run", "riscv64").err)

    def test_a_compiler_is_found_under_another_distributions_name(self):
        self.made_up("s390x-ibm-linux-gnu-gcc")
        self.assertIn("CC=s390x-ibm-linux-gnu-gcc", self.lab("toolchain", "s390x").out)

    def test_what_is_named_must_exist(self):
        self.assert_refused(self.lab("run", "power10", PMUCHECK_BUSYBOX_PPC64LE="/absent"),
                            "PMUCHECK_BUSYBOX_PPC64LE=/absent")

    def test_setup_fails_only_for_what_is_missing(self):
        self.made_up("dtc")
        script = support.ROOT / "scripts/apt-install.sh"
        self.assertEqual(support.run(script, "device-tree-compiler", env=self.environment).code, 0)
        outcome = support.run(script, "device-tree-compiler", "acpica-tools", env=self.environment)
        self.assertEqual((outcome.code, outcome.err.splitlines()[1:]),
                         (1, ["  iasl (Debian's acpica-tools)"]))
