# SPDX-License-Identifier: GPL-2.0
"""Fresh and stored scenarios, and the way from a failure to a program that decides it."""

import re

from runners.lab.guest import execute
from runners.lab.host import toolchain
from runners.lab.host.arch import ARCHES
from tests import support
from tests.guest.common import ADD_NOBODY, GuestCase, measurements

MACHINE = "generated-arm64"
FAULT = "tracepoint-period-unset"
RUN = "pmucheck run --emulated --disruptive"
FRESH, STORED, TRIPLES = (f"scenarios.software.{rule}" for rule in ("fresh", "stored", "triples"))
SETTINGS = ("cat /proc/sys/kernel/perf_* /sys/kernel/rcu_expedited /proc/mounts "
            "/sys/devices/system/cpu/online /sys/kernel/tracing/dynamic_events "
            "/sys/bus/event_source/devices/*/perf_event_mux_interval_ms; ls /sys/fs/cgroup")


def search(result, seconds):
    return f"{RUN} --thorough --seed 5 --duration {seconds} --only {result}"


def as_nobody(command):
    return f"{ADD_NOBODY}; su nobody -c 'PATH=/pmucheck {command}'"


class Scenarios(GuestCase):
    def reproducer(self, name, log):
        source = self.file(support.pmucheck("repro", name, log).out, "repro.c")
        built = support.run(f"{toolchain.cross_compile(ARCHES['arm64'])}gcc", "-O2", "-static",
                            "-o", source.with_suffix(""), source)
        self.assertEqual(built.code, 0, built.err)
        return source.with_suffix("")

    def test_a_default_rule_gives_any_user_a_program_that_sees_the_fault_and_its_cure(self):
        name, dropped = "tasks.armv8_pmuv3.inherit", "child-count-dropped"
        failed = execute("max-source", as_nobody(f"pmucheck run --only {name}"), fault=dropped)
        files = {"/repro": self.reproducer(name, self.file(failed.output))}
        for fault, code in ((dropped, 1), (None, 0)):
            outcome = execute("max-source", f"chmod 755 /repro; {as_nobody('/repro')}",
                              fault=fault, files=files)
            self.assertEqual(outcome.status, code, outcome.output)

    def test_a_program_sees_a_death_that_comes_before_its_last_step(self):
        fault = "sigtrap-outlives-exec"
        steps = ("scenario 1\n"
                 "open 1 exec-entries task=1 remove_on_exec sigtrap sample_period=1; exec 1\n")
        log = execute(MACHINE, f"{RUN} --scenario /steps --only {STORED}", fault=fault,
                      files={"/steps": steps}).output
        self.assertIn("steps: expect death", log)
        log = log.replace("steps: expect death", "steps: read 1; expect death")
        outcome = execute(MACHINE, "chmod +x /repro; /repro", fault=fault,
                          files={"/repro": self.reproducer(STORED, self.file(log))})
        self.assertEqual(outcome.status, 1, outcome.output)

    def test_a_healthy_kernel_passes_and_is_left_as_it_was(self):
        before, fresh, triples, stored, after = self.parts(
            MACHINE, SETTINGS, search(FRESH, 4), search(TRIPLES, 4),
            f"{RUN} --scenario /stored --only {STORED}", SETTINGS,
            files={"/stored": support.FIXTURES / "formats/stored-1.scenario"})
        for name, text in ((FRESH, fresh), (TRIPLES, triples), (STORED, stored)):
            run = support.Run(0, text, text)
            self.assertEqual(run.verdicts, {name: "pass"}, text)
            if name != STORED:
                self.assertGreater(measurements(run, name)["exact-checks"], 0)
        self.assertEqual(after, before)

    def test_the_model_allows_the_surprises_of_a_healthy_kernel(self):
        output = execute(MACHINE, f"{RUN} --scenario /stored --only '*.stored'",
                         files={"/stored": support.FIXTURES / "made-up/healthy.scenario"}).output
        self.assertEqual(support.Run(0, output, output).verdicts,
                         {"scenarios.armv8_pmuv3.stored": "pass"}, output)

    def test_a_failure_shrinks_to_steps_and_a_program_that_see_the_fault_and_its_cure(self):
        log = self.folder() / "log"
        fresh, triples = self.parts(MACHINE, search(FRESH, 15), search(TRIPLES, 15), fault=FAULT)
        for name, text in ((FRESH, fresh), (TRIPLES, triples)):
            self.assertEqual(support.parse_tap(text)[name].verdict, "fail", text)
        log.write_text(fresh)
        steps = "scenario 1" + "\n".join(re.findall(r"steps:(.*)", fresh)).split("scenario 1")[1]
        self.assertLessEqual(len(steps.split("\n")), 14, steps)
        program = self.reproducer(FRESH, log)
        commands = (f"chmod +x /repro; /repro; echo program $?; "
                    f"{RUN} --scenario /steps --only {STORED}; echo stored $?")
        for fault, code in ((FAULT, 1), (None, 0)):
            output = execute(MACHINE, commands, fault=fault,
                             files={"/repro": program, "/steps": steps}).output
            self.assertEqual(re.findall(r"(?m)^(?:program|stored) (\d+)", output), [str(code)] * 2,
                             output)
