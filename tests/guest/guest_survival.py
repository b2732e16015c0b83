# SPDX-License-Identifier: GPL-2.0
"""What can only be done to a kernel inside a lab guest: panics, hotplug, sysctls, lost drivers."""

import re

from runners.lab.guest import execute
from tests import support
from tests.guest.common import PARANOID, STATE, GuestCase


class InGuest(GuestCase):
    def test_a_panic_names_the_running_rule_and_loses_nothing(self):
        outcome = execute("thunderx2-source", "echo 1 > /proc/sys/kernel/panic_on_oops\n"
                          "pmucheck run --emulated", fault="tx2-open-oopses")
        self.assertTrue(outcome.panicked)
        before = outcome.console[:outcome.console.index("Kernel panic")]
        self.assertRegex(re.findall(r"# RUN (\S+)", before)[-1], r"^\w+\.uncore_l3c_0\.")
        numbers = [int(number) for number in re.findall(r"^(?:not )?ok (\d+) ", before, re.M)]
        self.assertGreater(len(numbers), 50)
        self.assertEqual(numbers, list(range(1, len(numbers) + 1)))
        self.assertRegex(before, rf"ok {numbers[-1]} [^\n]*\n# RUN ")

    def test_a_signal_restores_cpus_and_sysctls(self):
        offline = "'[ $(cat /sys/devices/system/cpu/online) != 0-3 ]' --disruptive --only hotplug"
        lowered = f"'[ $(cat {PARANOID}) != 2 ]' --disruptive --only privileges.*.every-level"
        before, *rest = self.parts(
            "thunderx2-source", f"set -f; {STATE}", f"disturb 'kill -INT $run' {offline}", STATE,
            f"disturb 'kill -TERM $run' {offline}", STATE,
            f"disturb 'kill -TERM $run' {lowered}", STATE)
        for output, status, after, name, code in zip(rest[::3], rest[1::3], rest[2::3],
                                                     ("SIGINT", "SIGTERM", "SIGTERM"),
                                                     (130, 143, 143)):
            run = support.Run(int(status), output, "")
            self.assertEqual((after, run.code, run.named("fail")), (before, code, []))
            [interrupted] = run.named("error")
            self.assertIn(name, run.results[interrupted].text)

    def test_a_default_run_changes_nothing(self):
        state = ("pmucheck snapshot; cat /proc/sys/kernel/perf_event_[mp][la][or]*; "
                 "dmesg | grep -ci 'cpu.*\\(killed\\|booted\\)'")
        before, output, after = self.parts("thunderx2-source", state, "pmucheck run --emulated",
                                           state)
        self.assertEqual(before, after)
        for name, result in support.parse_tap(output).items():
            if name.startswith(("hotplug.", "counting.uncore_ccpi2")):
                self.assertIn("--disruptive", result.text)

    def test_a_pmu_that_vanishes_is_an_error_with_that_cause(self):
        output, status = self.parts("thunderx2", "disturb 'rmmod thunderx2_pmu' "
                                    "'grep -q RUN /tmp/out' --only counting.arm* --only "
                                    "counting.uncore_l3c_1")
        run = support.Run(int(status), output, "")
        self.assertEqual((run.code, run.named("fail")), (1, []))
        self.assertTrue(run.named("error"))
        for name in run.named("error"):
            self.assertIn("vanished", run.results[name].text)

    def test_a_cpuset_without_the_pmus_cpus_skips_and_says_so(self):
        [output] = self.parts("big-little", """mkdir /tmp/sets
            mount -t cgroup2 none /tmp/sets && cd /tmp/sets && echo +cpuset > cgroup.subtree_control
            mkdir big && echo 2-3 > big/cpuset.cpus && echo $$ > big/cgroup.procs
            pmucheck run --emulated""")
        run = support.Run(0, output, "")
        self.assertEqual(run.named("fail", "error"), [])
        self.assertEqual(run.verdicts["counting.armv8_cortex_a57.counts"], "pass")
        self.assertIn("cpuset", run.results["counting.armv8_cortex_a53.counts"].text)

    def test_users_without_privilege_get_the_level_and_the_cure(self):
        nobody = "su nobody -c '/pmucheck/pmucheck run --emulated'"
        at_3, at_2 = (support.Run(0, output, "") for output in self.parts(
            "thunderx2", "mkdir -p /etc; echo nobody:x:9:9::/:/bin/sh > /etc/passwd\n"
            f"echo 3 > {PARANOID}; {nobody}", f"echo 2 > {PARANOID}; {nobody}"))
        self.assertEqual(at_3.named("fail", "error") + at_2.named("fail", "error"), [])
        self.assertRegex(at_3.results["counting.software.counts"].text,
                         "paranoid is 3.*CAP_SYS_ADMIN .CAP_PERFMON is not enough")
        self.assertEqual(at_2.verdicts["counting.armv8_pmuv3_0.counts"], "pass")
        self.assertEqual(at_2.verdicts["privileges.armv8_pmuv3_0.unprivileged"], "pass")
        for name, result in at_2.results.items():
            if re.match(r"(events|groups|counting)\.uncore_(?!.*text-only)|uncore\..*\.refuses-",
                        name):
                self.assertRegex(result.text, "paranoid is 2.*CPU-wide.*CAP_PERFMON|--disruptive")

    def test_a_bundle_needs_no_shell_proc_or_writable_disk(self):
        [output] = self.parts("power10", """mkdir -p /tmp/root/sys
            cp -a /pmucheck /tmp/root/bin && mount --bind /tmp/root /tmp/root
            mount -o remount,bind,ro /tmp/root && mount -t sysfs none /tmp/root/sys
            unset PMUCHECK_COUNTERS; chroot /tmp/root /bin/pmucheck run --emulated""")
        run = support.Run(0, output, "")
        self.assertEqual(run.named("fail", "error"), [])
        self.assertEqual(run.verdicts["sampling.cpu.overflows"], "pass")
