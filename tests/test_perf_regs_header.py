# SPDX-License-Identifier: GPL-2.0
"""scripts/check-perf-regs.sh passes a real kernel tree, and names each way of breaking one."""

from tests import support

HEADER = "arch/powerpc/include/uapi/asm/perf_regs.h"
SCRIPT = support.ROOT / "scripts" / "check-perf-regs.sh"


@support.needs_kernel_tree
class RealHeader(support.TestCase):
    def check(self, old="", new="", folders=("", "tools")):
        text, tree = (support.kernel_tree() / HEADER).read_text(), self.folder()
        self.assertIn(old, text)
        for folder in ("", "tools"):
            path = tree / folder / HEADER
            path.parent.mkdir(parents=True)
            path.write_text(text.replace(old, new) if folder in folders else text)
        return support.run(SCRIPT, tree)

    def assert_breaks(self, outcome, *words):
        self.assertEqual(outcome.code, 1)
        for word in words:
            self.assertIn(word, outcome.err)

    def test_the_tree_holds(self):
        outcome = support.run(SCRIPT, support.kernel_tree())
        self.assertEqual((outcome.code, outcome.err), (0, ""))

    def test_a_long_is_too_narrow_only_in_a_32_bit_build(self):
        self.assert_breaks(self.check("1ULL", "1UL"), "64 bits wide", "on powerpc-linux-gnu")

    def test_a_register_missing_from_isa_300(self):
        self.assert_breaks(self.check("1ULL << PERF_REG_POWERPC_SDAR", "0"), "has 11")

    def test_a_register_missing_from_isa_31(self):
        self.assert_breaks(self.check("1ULL << PERF_REG_POWERPC_SIER3", "0"), "has 14")

    def test_isa_31_without_the_older_registers(self):
        self.assert_breaks(self.check("(PERF_REG_PMU_MASK_300 |", "("), "all those of ISA 3.0")

    def test_a_last_register_other_than_siar(self):
        self.assert_breaks(self.check("_SIAR + 1", "_SDAR + 1"), "SIAR is the last")

    def test_a_register_in_the_wrong_generation(self):
        outcome = self.check("MMCR2,\n\tPERF_REG_POWERPC_MMCR3", "MMCR3,\n\tPERF_REG_POWERPC_MMCR2")
        self.assert_breaks(outcome, "the regs suite expects")

    def test_a_stale_copy_under_tools(self):
        self.assert_breaks(self.check("_SIAR + 1", "_SDAR + 1", ["tools"]), "not a copy")


class Usage(support.TestCase):
    def test_a_folder_that_is_no_kernel_tree(self):
        self.assert_refused(support.run(SCRIPT, self.folder()), "kernel source tree")
