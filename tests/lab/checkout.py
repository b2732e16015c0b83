# SPDX-License-Identifier: GPL-2.0
"""A copy of the checkout, to which a test adds files as a user would."""

import shutil
import sys

from tests import support

# Version 1 files, written when firmware and known lists were not in the drivers' folders.
OLDER_FILES = {
    "fixtures/machines/mine.toml": """version = 1
extends = ["base/arm64", "base/spare-ram"]
description = "Our fragment, a user's fragment and a user's list"
kernel = "source"
devicetree = ["starfive.dtsi", "mine.dtsi"]
known = ["starfive.known", "mine.known"]
boot = ["pmucheck.registers=starfive_starlink_pmu@0x60000000+0x1000"]
""",
    "fixtures/machines/mine-all.toml": """version = 1
extends = ["base/arm64-source", "base/spare-ram"]
description = "Every devicetree device"
devicetree = ["uncore.dtsi"]
known = ["uncore-devicetree.known"]
""",
    "fixtures/machines/mine-acpi.toml": """version = 1
extends = ["base/arm64", "base/thunderx2"]
description = "Our base, our table and a user's"
kernel = "6.1"
acpi = ["dmc620.asl", "mine.asl"]
""",
    "fixtures/devicetree/mine.dtsi": '/include/ "cci.dtsi"\n',
    "fixtures/acpi/mine.asl": 'DefinitionBlock ("", "SSDT", 2, "MINE", "MINE", 1) {}\n',
    "results/known/mine.known": "# pmucheck known 1\nsysfs.software.type made up\n",
    "results/mine.txt": "# pmucheck lab results 1\nsysfs.software.type pass\n",
    "fixtures/faults/mine.toml": """version = 1
[[fault]]
name = "mine"
description = "A user's fault"
machine = "mine"
result = "sysfs.software.type"
diagnostic = "d"
edit = [{ file = "kernel/events/core.c", append = '/* pmucheck_fault("mine") */' }]
""",
}


class CheckoutCase(support.TestCase):
    def checkout(self, files):
        root = self.folder() / "pmucheck"
        shutil.copytree(support.ROOT, root, ignore=shutil.ignore_patterns(".git", "build"))
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        return root

    def python(self, root, code):
        outcome = support.run(sys.executable, "-c", code, cwd=root)
        self.assertEqual(outcome.code, 0, outcome.err)
        return outcome.out
