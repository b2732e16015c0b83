# SPDX-License-Identifier: GPL-2.0
"""A driver is one folder, and files written for the earlier layout still load."""

from runners.lab.fixtures import machine, recorded
from runners.lab.host import LabError
from runners.lab.jobs import defect_page
from tests.lab.checkout import OLDER_FILES, CheckoutCase

FIRST_MACHINES = """armhf big-little big-little-pmceid cci cortex-a53 cortex-a53-l2 cortex-a53-no-l2
    icount max max-source max-vhe no-pmu pmceid-extended power10 power10-compat
    power10-compat-source power10-source power11 power8 power9 power9-source powernv qcom-l2 riscv64
    s390x starfive thunderx2 thunderx2-source uncore-acpi uncore-devicetree x86_64""".split()
HAD_A_TWIN = "cci cortex-a53 max no-pmu power10 power11 power9 thunderx2".split()
ACME = {
    "fixtures/drivers/acme/driver.toml": """version = 1
sources = ["drivers/perf/acme.c"]
[[device]]
machines = ["uncore-devicetree"]
devicetree = ["bus.dtsi"]
pmus = ["acme_0@0x70000000+0x1000"]
registers = [[0x7000_0000, 4]]
""",
    "fixtures/drivers/acme/bus.dtsi": "",
    "fixtures/drivers/acme/defects.toml": """version = 1
[[defect]]
summary = "made up"
cause = "None."
machine = "uncore-devicetree"
results."groups.acme_0.can-run" = []
""",
}


class Layout(CheckoutCase):
    def test_every_first_machine_keeps_its_name_and_record(self):
        self.assertEqual(len(FIRST_MACHINES), 31)
        for name in FIRST_MACHINES:
            self.assertEqual(recorded.read(machine.load(name))["sysfs.software.type"], "pass")

    def test_each_former_twin_is_its_machine_on_linux_6_1(self):
        for name in HAD_A_TWIN:
            moved = machine.load(name).on("6.1")
            self.assertEqual(recorded.read(moved)["sysfs.software.type"], "pass")
            with self.assertRaisesRegex(LabError, f"ask for {name} with LINUX=6.1"):
                machine.load(f"{name}-6.1")
        root = self.checkout({"fixtures/machines/mine.toml": 'version = 1\nextends = "cci-6.1"\n'})
        self.assertEqual(self.python(root, """
from runners.lab.fixtures import machine
mine, cci = machine.load("mine"), machine.load("cci")
print(mine.linux, mine.devices == cci.devices, mine.defects == cci.defects)"""), "6.1 True True\n")

    def test_one_folder_adds_a_device_to_a_shared_machine(self):
        text = self.python(self.checkout(ACME), "from runners.lab.fixtures import machine\n"
                           "print(machine.load('uncore-devicetree'))")
        for part in ("drivers/acme/bus.dtsi", "pmucheck.registers=acme_0@0x70000000+0x1000",
                     f"[{0x7000_0000}, 4]", "groups.acme_0.can-run"):
            self.assertIn(part, text)

    def test_older_files_load(self):
        lines = self.python(self.checkout(OLDER_FILES), """
from runners.lab.fixtures import fault, machine, recorded
mine, acpi = machine.load("mine"), machine.load("mine-acpi")
print(*(path.parent.name for path in mine.devicetree + acpi.acpi))
print(mine.args, *{each.driver for each in mine.defects}, *{each.driver for each in acpi.defects})
print("fsl_imx8" in {each.driver for each in machine.load("mine-all").defects})
print(recorded.read(mine), fault.matching(["mine"])[0].machine.name)""").splitlines()
        self.assertEqual(lines, ["starfive devicetree acpi thunderx2 arm_dmc620 acpi",
                                 "['--known=results/known/mine.known'] starfive thunderx2", "True",
                                 "{'sysfs.software.type': 'pass'} mine"])

    def test_the_page_of_defects_is_up_to_date(self):
        self.assertEqual(defect_page.PATH.read_text(), defect_page.text())
