# SPDX-License-Identifier: GPL-2.0
"""The generator, the text of scenarios and their reproducers. Only a guest plays any."""

import json
import re
from functools import cache
from pathlib import Path

from .boards import BoardCase
from .support import BUILD, FIXTURES, pmucheck, run

SNAPSHOT = FIXTURES / "snapshots/max.snapshot"
STORED = FIXTURES / "formats/stored-1.scenario"
HEADERS = [Path("/usr/include/linux/perf_event.h"),
           *Path.home().glob(".cache/pmucheck/linux/source-*/include/uapi/linux/perf_event.h")]

# The header's name, and the word of a step where that differs.
WORDS = {
    "set_output": "output", "set_filter": "filter", "pause_output": "pause",
    "modify_attributes": "modify", "page_faults": "faults", "page_faults_min": "minor-faults",
    "page_faults_maj": "major-faults", "context_switches": "switches",
    "cpu_migrations": "migrations", "bp_addr": "bp_offset", "sample_freq": "freq",
    "wakeup_watermark": "watermark", "sample_regs_user": "regs_user",
    "sample_regs_intr": "regs_intr", "sig_data": "sigtrap", "kprobe_func": "kprobe",
    "uprobe_path": "uprobe", "probe_offset": "uprobe",
}
NOT_GENERATED = {
    "type": "it follows from the kind", "config": "it follows from the kind",
    "config[1-4]": "a driver gives these their meaning, and the events suite tries them",
    "size": "calls.attribute-sizes tries every one",
    "kprobe_addr": "an address would have to come from kallsyms; a probe is named by its symbol",
    "sample_simd_.*": "only some x86 PMUs have these registers",
    "__reserved_.": "calls.reserved-bits tries them",
}


@cache
def generated(seed):
    outcome = run(BUILD / "tests/generate", seed)
    assert outcome.code == 0, outcome.err
    return outcome.out


def names_in(header):
    text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)
    fields = re.search(r"struct perf_event_attr \{(.*?)\n\};", text, re.DOTALL)[1]
    samples = re.search(r"enum perf_event_sample_format \{(.*?)\};", text, re.DOTALL)[1]
    names = re.findall(r"(\w+)\s*(?::\s*\d+\s*)?[;,]", fields)
    names += re.findall(r"PERF_SAMPLE_(\w+)", samples)
    names += re.findall(r"PERF_(?:FORMAT|FLAG|EVENT_IOC|COUNT_SW)_(\w+)", text)
    return {name.lower() for name in names} - {"max"}


def left_out(header):
    words = {word.replace("-", "_") for word in re.findall(r"[\w-]+", generated(1))}
    return {name for name in names_in(header)
            if WORDS.get(name, name).replace("-", "_") not in words
            and not any(re.fullmatch(pattern, name) for pattern in NOT_GENERATED)}


class Generator(BoardCase):
    def test_all_that_the_header_has_is_generated_or_has_a_reason(self):
        for header in HEADERS:
            with self.subTest(header):
                self.assertGreater(len(names_in(header)), 100)
                self.assertEqual(left_out(header), set())

    def test_something_new_in_the_header_is_noticed(self):
        text = HEADERS[0].read_text().replace("__reserved_1 ", "new_bit : 1, __reserved_1 ", 1)
        self.assertEqual(left_out(self.file(text + "#define PERF_EVENT_IOC_NEW_CALL 1\n")),
                         {"new_bit", "new_call"})

    def test_a_round_plans_every_pair(self):
        for seed in (1, 2, 3):
            planned, pairs = re.search(r"# planned (\d+) of (\d+)", generated(seed)).groups()
            self.assertEqual(planned, pairs)
            self.assertGreater(int(pairs), 10000)

    def test_a_seed_decides_the_scenarios(self):
        self.assertEqual(run(BUILD / "tests/generate", 1).out, generated(1))
        self.assertNotEqual(generated(2), generated(1))


class Stored(BoardCase):
    def listed(self, *options):
        return run(BUILD / "pmucheck-scenarios", "--snapshot", SNAPSHOT, "--list", *options)

    def test_a_stored_scenario_and_a_seed_each_add_their_result(self):
        usual = set(self.listed().out.split())
        for options, added in ((("--scenario", STORED), {"scenarios.software.stored"}),
                               (("--seed", 7), {"scenarios.software.fresh",
                                                "scenarios.armv8_pmuv3.fresh"})):
            self.assertEqual(set(self.listed(*options).out.split()) - usual, added)

    def test_one_with_a_counter_is_for_the_core_pmu(self):
        names = self.listed("--scenario", self.file("scenario 1\nopen 1 counter task=1\n")).out
        self.assertEqual(re.findall(r".*stored", names), ["scenarios.armv8_pmuv3.stored"])

    def test_one_with_a_tracer_is_for_the_tracers(self):
        steps = self.file("scenario 1 tracer=intel_pt type=-1 config=0\nopen 1 tracer task=1\n")
        names = run(BUILD / "pmucheck-scenarios", "--list", "--scenario", steps, "--snapshot",
                    SNAPSHOT.with_name("intel-skylake.snapshot")).out
        self.assertEqual(re.findall(r".*stored", names),
                         ["scenarios.intel_bts.stored", "scenarios.intel_pt.stored"])
        self.assertNotIn("stored", self.listed("--scenario", steps).out)

    def test_steps_may_be_pasted_from_a_log(self):
        text = "# # steps: scenario 1\r\n# # steps: open 1 faults task=1\r\n# # seen: 3\r\n"
        self.assertIn("software.stored", self.listed("--scenario", self.file(text)).out)

    def test_a_mistake_is_named_with_its_line(self):
        for text, words in (("open 1 faults", (":1", "begins with")),
                            ("scenario 2\nwork 1 1", (":1", "version 1")),
                            ("scenario 1\n\nwrok 1 1", (":3", '"wrok" is no valid step')),
                            ("scenario 1\nopen 1 fautls", (":2", "no valid kind")),
                            ("scenario 1\nopen 99 faults", (":2", "no valid event")),
                            ("scenario 1\nopen 1 faults inherti", (":2", "no valid flag")),
                            ("scenario 1\nwork 1", (":2", '"work" lacks its amount')),
                            ("scenario 1\n" + "read 1\n" * 129, (":130", "at most 128 steps")),
                            ("scenario 1\n", ("no steps",))):
            with self.subTest(text[:40]):
                path = self.file(text)
                outcome = pmucheck("run", "--snapshot", SNAPSHOT, "--scenario", path)
                self.assert_refused(outcome, path, *words)

    def test_a_bad_seed_is_refused(self):
        for option in ("--seed", "--duration"):
            self.assert_refused(pmucheck("run", "--snapshot", SNAPSHOT, option, "x"), option)


class Reproducer(BoardCase):
    def repro(self, *steps):
        stored = self.read(self.stored())
        stored["results"] = [{"name": "scenarios.software.pairs", "verdict": "fail", "steps": steps,
                              "findings": [{"offender": "a", "expected": "b", "seen": "c"}]}]
        stored["planned"] = 1
        return pmucheck("repro", "scenarios.software.pairs", self.file(json.dumps(stored)))

    def test_it_needs_only_a_c_library(self):
        outcome = self.repro("scenario 1", "open 1 faults task=1", "read 1", "expect count 1",
                             "scenario 1", "work 1 7")
        self.assertIn('"open 1 faults task=1;"', outcome.out)
        self.assertNotIn("work 1 7", outcome.out)
        source = self.file(outcome.out, "repro.c")
        built = run("cc", "-Wall", "-Wextra", "-Werror", "-o", source.with_suffix(""), source)
        self.assertEqual(built.code, 0, built.err)

    def test_it_knows_its_tracer(self):
        heading = "scenario 1 tracer=intel_pt type=-1 config=0,0,0,0,0"
        outcome = self.repro(heading, "open 1 tracer task=1", "map-aux 1 4", "expect errno 0")
        self.assertIn(f'heading[] = "{heading}";', outcome.out)

    def test_no_text_of_a_result_reaches_its_code(self):
        for steps in (("scenario 1", 'read 1"; system("x', "expect count 1"),
                      ('scenario 1 pmu=a"b type=1 config=0,0,0', "expect count 1"),
                      ("scenario 1", "read 1")):
            self.assert_refused(self.repro(*steps), "malformed scenario")
