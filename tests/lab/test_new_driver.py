# SPDX-License-Identifier: GPL-2.0
"""make driver without its kernel: made-up sources, files and results."""

import random
from unittest import mock

from runners.lab.fixtures import binding, description, unit
from runners.lab.fixtures.description import Description
from runners.lab.fixtures.unit import Unit
from runners.lab.guests.made_board import Board
from runners.lab.host import LabError, results
from runners.lab.host.results import Result
from runners.lab.jobs.driver_letter import MAX_LINES, Letter
from runners.lab.jobs.driver_trial import Crash, Judged, Trial
from tests import support
from tests.lab import acme

ACPI_DRIVER = """
static const struct acpi_device_id kinds[] = { { "ACME0002", 1 }, {} };
static const struct acpi_device_id ids[] __maybe_unused = { { "ACME0001" }, {} };
base = devm_platform_ioremap_resource(pdev, 1);
device_property_read_u32(dev, "acme,die-id", &die);
.acpi_match_table = ACPI_PTR(ids),
"""
PANIC = """# RUN groups.a.capacity
[    9.1] Unable to handle kernel NULL pointer dereference at virtual address 0000000000000008
[    9.1] Call trace:
[    9.1]  acme_add+0x14/0x40 [acme] (P)
[    9.1]  event_sched_in.isra.0+0x10/0x20
[    9.1] ---[ end trace 0000000000000000 ]---
"""


class Devices(support.TestCase):
    def test_the_source_gives_ids_windows_properties_and_children(self):
        ids = unit.ids_of("acpi", ACPI_DRIVER, [])
        made = unit.from_source("acpi", ids[0], ACPI_DRIVER, ids)
        self.assertEqual((ids, len(made.windows), made.properties, made.children[0].ids),
                         (["ACME0001"], 2, {"acme,die-id": "<{instance}>"}, ["ACME0002"]))

    def test_a_driver_without_ids_gets_a_root_port_with_its_capability(self):
        includes = self.folder()
        (includes / "linux").mkdir()
        (includes / "linux/pci_ids.h").write_text("#define PCI_VENDOR_ID_ACME\t0x1abc\n")
        (includes / "linux/pcie-acme.h").write_text(
            "{ PCI_VENDOR_ID_ACME, .vsec_id = 0x12, .vsec_rev = 0x3 }")
        self.assertEqual(unit.root_port("#include <linux/pcie-acme.h>", includes),
                         Unit("pci", ["1abc:0001"], capability=0x3_0012))
        self.assertIsNone(unit.root_port(ACPI_DRIVER, includes))

    def test_aliases_give_ids(self):
        aliases = ["of:N*T*Ca,bC*", "of:N*T*Ca,b", "pci:v000019E5d0000A12Dsv*sd*bc*sc*i*"]
        self.assertEqual([unit.ids_of(bus, "", aliases) for bus in unit.BUSES],
                         [["a,b"], [], ["19e5:a12d"]])

    def test_a_binding_gives_its_example_however_it_was_saved(self):
        text = acme.BINDING.read_text()
        for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
            self.assertEqual(binding.find(self.file(saved), ["acme,bus-pmu"], self.folder()),
                             Unit("devicetree", ["acme,bus-pmu"], [0x2000], 1, 1, 1,
                                  {"clock-names": '"bus"'}))
        self.assertIsNone(binding.find(acme.BINDING, ["acme,other"], self.folder()))

    def test_a_broken_binding_is_named(self):
        for text, cause in (("a: [", "line 1"), ("words", "no devicetree binding"),
                            ("examples: ['a {']", "example 1: its braces")):
            with self.assertRaisesRegex(LabError, f"b.yaml.*{cause}"):
                binding.find(self.file(text, "b.yaml"), ["a"], self.folder())

    def test_windows_never_come_near_each_other(self):
        chance = random.Random(1)
        for _ in range(50):
            board = Board([])
            for number in range(3):
                sizes = [chance.randrange(4, 0x50000) for _ in range(chance.randrange(1, 4))]
                board.describe(Unit(chance.choice(unit.BUSES), ["1:2"], sizes), 0, number)
            ranges = sorted(board.windows.items())
            for (start, (size, _)), (following, _) in zip(ranges, ranges[1:]):
                self.assertGreater(following - start - size, 0x10000)


class Descriptions(support.TestCase):
    def test_a_draft_holds_only_what_was_searched_for_and_every_line_of_it_loads(self):
        found = Description(instances=1, terms="port=1")
        draft = description.draft(Unit("acpi", ["ACME0001"], [0x1000]), found, [0xe00])
        self.assertEqual(description.load(self.file(draft)), found)
        whole = "\n".join(line.removeprefix("# ") for line in draft.splitlines() if " = " in line)
        self.assertEqual(description.load(self.file(whole)).registers, [[0xe00, 0]])

    def test_a_mistake_is_named(self):
        for line, cause in (("instances = 3", "1 or 2"), ("windows = [0]", "sizes"),
                            ("registers = [[2, 0]]", "multiple of 4"),
                            ("colour = 1", "unknown key"),
                            ('terms = "a; reboot"', "must look like"), ("id = ", "line 2"),
                            ('interrupt_at = "noon"', "wrap"), ("interrupts = 99", "0 to 16"),
                            ('properties = { a = "\\"; b" }', "plain strings")):
            with self.assertRaisesRegex(LabError, f"d.toml(:2)?: .*{cause}") as caught:
                description.load(self.file(f"version = 1\n{line}\n", "d.toml"))
            self.assertRegex(str(caught.exception), "toml:2:|line 2")


def failure(name):
    return Result(name, "fail", {"findings": [{"kind": "condition", "offender": "a", "seen": "b"}]})


class Letters(support.TestCase):
    def setUp(self):
        self.enterContext(mock.patch.object(results, "usual_fix", lambda rule: "Mend it."))

    def letter(self, names, given=Description(), **more):
        trial = Trial([Unit("acpi", ["ACME0001"])], 2, Board([]), "7.3", ["a"],
                      results={name: failure(name) for name in names}, **more)
        return Letter(Judged(trial, given, None, ["ACME0002"]), "a.toml")

    def test_however_many_mistakes_there_are_it_fits_and_a_crash_keeps_its_trace(self):
        for count in range(40):
            lines = self.letter([f"s.a.rule{number}" for number in range(count)],
                                crashes=[Crash("groups.a.capacity", PANIC)]).lines("a.c")
            self.assertLessEqual(len(lines), MAX_LINES)
            self.assertEqual(lines[3], "  Trace: acme_add < event_sched_in")
            self.assertIn("ACME0002", lines[-1])

    def test_ones_are_called_a_guess_until_the_author_replaces_them(self):
        letters = [self.letter([], Description(registers=rows)).lines("a.c")
                   for rows in ([[0xe00, 0xffff_ffff]], [[0xe00, 4]], [])]
        self.assertEqual(["a guess" in "".join(each) for each in letters], [True, False, False])

    def test_one_cause_is_one_mistake(self):
        letter = self.letter(["hotplug.a.events-follow", "hotplug.a.owner-moves",
                              "hotplug.b.owner-moves"])
        self.assertEqual([each.rules for each in letter.mistakes.values()],
                         [["hotplug.owner-moves", "hotplug.events-follow"]])

    def test_a_refusal_is_no_mistake_while_the_device_has_said_0_of_itself(self):
        self.assertEqual([self.letter(["events.a.opens"], unknown=words).status
                          for words in ([], [0xe00])], [1, 0])

    def test_a_counter_on_each_cpu_needs_no_cpumask(self):
        letter = self.letter(["sysfs.a.cpumask-present", "hotplug.a.events-follow"])
        self.assertEqual(letter.status, 1)
        letter.trial.results["learned.a.exact-counts"] = Result("learned.a.exact-counts", "pass", {
            "notes": ["each CPU"], "note_tags": [{"kind": "unsure", "subject": "per-cpu"}]})
        self.assertEqual(Letter(letter.judged, "a.toml").status, 0)
