# SPDX-License-Identifier: GPL-2.0
"""Whole runs on broken kernels: one rule owns the fault, and nothing turns it green."""

import dataclasses

from runners.lab.fixtures import machine
from runners.lab.guests.guest import Guest
from tests import support
from tests.guest.common import PARANOID, SAMPLE_RATE, GuestCase, as_nobody

CORE = "armv8_pmuv3"


class Owners(GuestCase):
    def test_one_rule_fails_and_the_others_name_it(self):
        for fault, owner, dependant in (
                ("arm-opens-nothing", f"events.{CORE}.opens", f"groups.{CORE}.can-run"),
                ("arm-never-schedules", f"counting.{CORE}.runs", f"regs.{CORE}.values"),
                ("arm-counts-on-cpu0-only", f"counting.{CORE}.counts",
                 f"sampling.{CORE}.overflows"),
                ("arm-four-dead-counters", f"counting.{CORE}.every-counter",
                 f"counting.{CORE}.groups-take-turns"),
                ("arm-interrupt-dead-on-cpu1", f"sampling.{CORE}.overflows",
                 f"sampling.{CORE}.every-counter"),
                ("core-clock-refuses-sampling", "sampling.software.overflows",
                 "regs.software.values")):
            with self.subTest(fault):
                # The scenarios search on their own, and would find some of these a second time.
                [run] = self.runs("max-source", "pmucheck run --disruptive --require-pmu "
                                  "--skip 'pmceid.*.all-implemented' --skip scenarios", fault=fault)
                self.assertEqual((run.code, run.named("fail", "error")), (1, [owner]))
                self.assertEqual(run.verdicts[dependant], "skip")
                self.assertIn(f"depends on {owner}", run.results[dependant].text)

    def test_a_kernel_that_refuses_everything_fails_once_for_each_pmu(self):
        [run] = self.runs("max-source", "pmucheck run", fault="core-refuses-everything")
        self.assertEqual((run.code, run.named("fail", "error")),
                         (1, [f"events.{CORE}.opens", "events.software.opens"]))

    def test_lack_of_root_excuses_no_event_that_root_is_refused_too(self):
        [run] = self.runs("power10-compat",
                          f"echo 2 > {PARANOID}; {as_nobody('--only events.cpu.opens')}")
        self.assertEqual(run.code, 1)
        self.assertIn("events/LLC-loads", run.results["events.cpu.opens"].values("offender"))

    def test_diff_sees_a_lost_counter(self):
        command = f"pmucheck run --only groups.{CORE}.capacity"
        logs = [self.file(self.parts("max-source", command, fault=fault)[0])
                for fault in ("arm-no-interrupt", "arm-group-one-short")]
        self.assertRegex(support.pmucheck("diff", *logs).out, r"fewer counters.* 7 -> 6")

    def test_a_socket_whose_cpus_never_booted_raises_no_false_alarm(self):
        sockets = machine.load("thunderx2-source")
        guest = Guest(dataclasses.replace(sockets, boot=[*sockets.boot, "maxcpus=1"]))
        outcome = guest.run("pmucheck run --emulated")
        run = support.Run(outcome.status, outcome.output, "")
        self.assertEqual((run.code, run.verdicts["events.uncore_l3c_0.opens"]), (0, "pass"))
        self.assertIn("CPUs is online", run.results["events.uncore_l3c_1.opens"].text)

    def test_a_clock_may_give_one_sample_for_several_periods_that_have_passed(self):
        name = "sampling.software.records"
        [run] = self.runs("max-source", f"pmucheck run --only {name}", fault="clock-skips-periods")
        self.assertEqual(run.verdicts[name], "pass")

    def test_a_clock_that_moves_only_at_a_tick_raises_no_false_alarm(self):
        guest = Guest(dataclasses.replace(machine.load("x86_64"), cpu="qemu64,-tsc"))
        outcome = guest.run("pmucheck run --only calls --only sampling")
        run = support.Run(outcome.status, outcome.output, "")
        self.assertEqual((run.code, run.verdicts["calls.software.read-formats"],
                          run.verdicts["calls.software.group-flag"]), (0, "pass", "pass"))
        self.assertIn("clock stands still", run.results["sampling.software.period"].text)

    def test_a_limit_of_one_sample_in_a_tick_raises_no_false_alarm(self):
        for name in ("max-source", "power10"):
            with self.subTest(name):
                [run] = self.runs(name, f"echo 1 >{SAMPLE_RATE}; pmucheck run")
                self.assertEqual((run.code, run.named("fail", "error")), (0, []))
                self.assertEqual(sum(verdict == "pass" for result, verdict in run.verdicts.items()
                                     if result.endswith(".after-idle")), 2)


class Splats(GuestCase):
    def test_no_waiver_covers_a_splat_and_the_result_has_its_trace(self):
        name = "events.uncore_l3c_0.opens"
        for fault, kind in (("tx2-open-warns", "warning"), ("tx2-open-oopses", "oops")):
            [run] = self.runs("thunderx2-source", f"pmucheck run --only {name} --known /tmp/k",
                              fault=fault, files={"/tmp/k": f"# pmucheck known 1\n{name} why\n"})
            self.assertEqual((run.code, run.verdicts[name]), (1, "error"))
            self.assertRegex(run.results[name].values("cause")[0],
                             f"^kernel {kind} in tx2_uncore_event_init")
            self.assertRegex(run.results[name].text, r"trace: perf_try_init_event\+0x")

    def test_each_splat_is_seen_without_the_log_and_by_every_command(self):
        *runs, snapshot = self.parts(
            "thunderx2-source", *[as_nobody("--only sysfs.software.type")] * 2,
            "pmucheck snapshot > /dev/null; echo $?", fault="sysfs-read-warns",
            files={"/lab/setup": "chmod 600 /dev/kmsg"})
        for output in runs:
            result = support.parse_tap(output)["sysfs.software.type"]
            self.assertEqual(result.verdict, "error")
            self.assertIn("kernel warning, while sysfs was read", result.text)
        self.assertRegex(snapshot, "kernel warning in cpumask_show.*\n1\n")
