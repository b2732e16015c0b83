# SPDX-License-Identifier: GPL-2.0
"""The running kernel: as it is, with made-up PMUs bound over its sysfs, and from a sandbox."""

import ctypes
import fcntl
import os
import platform
import shutil
import signal
import struct
import subprocess
import sys
import unittest
from pathlib import Path

from tests import support
from tests.support import BUILD, PMU_ROOT, pmucheck

PARANOID = Path("/proc/sys/kernel/perf_event_paranoid")
LEVEL = int(PARANOID.read_text())
IS_ROOT = os.geteuid() == 0
UNSHARE = ["unshare", "--mount"] if IS_ROOT else ["unshare", "--mount", "--map-root-user"]
AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] if IS_ROOT else []
# LeakSanitizer does not work under a tracer.
STRACE = ["env", "ASAN_OPTIONS=detect_leaks=0", "strace", "-f", "-qq", "-o"]
SOFTWARE = {"software/type": "1", "software/perf_event_mux_interval_ms": "1"}


def kernel_opens(pid, cpu):
    """Asks the kernel, so that a broken product cannot excuse itself from its tests."""
    number = {"x86_64": 298, "aarch64": 241, "riscv64": 241, "ppc64le": 319, "s390x": 331,
              "armv7l": 364}[platform.machine()]
    exclude_kernel = 1 << (5 if sys.byteorder == "little" else 58)
    cpu_clock = struct.pack("IIQ24xQ16x", 1, 64, 0, exclude_kernel)
    fd = ctypes.CDLL(None).syscall(number, cpu_clock, pid, cpu, -1, ctypes.c_ulong(0))
    if fd >= 0:
        os.close(fd)
    return fd >= 0


needs_events = unittest.skipUnless(kernel_opens(0, -1), "perf_event_open is not allowed here")
needs_cpu_wide = unittest.skipUnless(IS_ROOT and kernel_opens(-1, min(os.sched_getaffinity(0))),
                                     "CPU-wide events need root")
needs_namespace = unittest.skipUnless(support.run(*UNSHARE, "true").code == 0,
                                      "no mount namespace is allowed here")


def live_results(outcome):
    """Those that open events; text-only needs no more than the kernel's own sysfs."""
    offline = pmucheck("run", "--snapshot", "-", input=pmucheck("snapshot").out).results
    return [outcome.results[name] for name, result in offline.items()
            if "needs a live kernel" in result.text and not name.endswith(".text-only")]


class ThisMachine(support.TestCase):
    @needs_events
    def test_live_rules_really_run(self):
        outcome = pmucheck("run", "--only", "*.software.*", "--only", "*.system.*")
        self.assertEqual(outcome.named("fail", "error"), [])
        for name in ("events.system.unused-type", "counting.software.counts",
                     "sampling.software.period"):
            self.assertRegex(outcome.out, f"# (RUN|BESIDE) {name}\n")
            self.assertEqual(outcome.verdicts[name], "pass")

    @needs_events
    def test_every_allowed_cpu_is_visited_and_counted(self):
        results = pmucheck("run", "--only", "*.software.*").results
        for name in ("counting.software.runs", "counting.software.counts",
                     "sampling.software.overflows"):
            self.assertEqual(results[name].values("measured"),
                             [f"cpus {len(os.sched_getaffinity(0))}"])

    def test_a_run_waits_for_a_disruptive_one_and_then_refuses(self):
        lock = os.open("/sys/bus/event_source", os.O_RDONLY)
        self.addCleanup(os.close, lock)
        fcntl.flock(lock, fcntl.LOCK_EX)
        for program in ([BUILD / "pmucheck", "run"], [BUILD / "pmucheck-sysfs"]):
            self.assert_refused(support.run(*program, "--timeout", "0.01"), "another run")
        with subprocess.Popen([BUILD / "pmucheck-sysfs"], text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as waiting:
            self.assertIn("waiting", waiting.stderr.readline())
            fcntl.flock(lock, fcntl.LOCK_UN)
            self.assertIn("\nok 1 ", waiting.stdout.read())

    def test_a_default_run_writes_to_no_file(self):
        log = self.folder() / "trace"
        support.run("strace", "-f", "-qq", "-o", log, "-e", "trace=%file", BUILD / "pmucheck",
                    "run")
        calls = log.read_text()
        self.assertIn(PMU_ROOT, calls)
        self.assertNotRegex(calls, r"O_WRONLY|O_RDWR|O_CREAT|(mkdir|unlink|rename)\w*\(")

    def test_seccomp_is_the_one_cause(self):
        for action in ("eperm", "enosys", "kill"):
            with self.subTest(action):
                outcome = support.run(BUILD / "tests/sandbox", action, BUILD / "pmucheck", "run")
                causes = {(result.verdict, result.text) for result in live_results(outcome)}
                self.assertEqual(len(causes), 1, causes)
                self.assertRegex(" ".join(causes.pop()), "^skip a seccomp filter blocks")
                self.assertEqual(outcome.verdicts["sysfs.software.type"], "pass")

    def test_few_descriptors_raise_no_false_alarm(self):
        ended = set()
        for limit in range(4, 24):
            with self.subTest(limit):
                # LeakSanitizer needs descriptors of its own.
                outcome = support.run("prlimit", f"--nofile={limit}", BUILD / "pmucheck", "run",
                                      env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
                ended.add(outcome.code)
                if outcome.code == 2:
                    self.assertIn("open files", outcome.err)
                    continue
                self.assertEqual(outcome.named("fail"), [])
                self.assertEqual(outcome.code, 1 if outcome.named("error") else 0)
                for name in outcome.named("error"):
                    self.assertIn("ulimit -n", outcome.results[name].text)
        self.assertEqual(ended - {1}, {0, 2})

    @needs_events
    def test_what_the_parent_blocks_or_limits_raises_no_false_alarm(self):
        names = ["delivery.software.signals", "delivery.software.sigtrap"]
        command = [BUILD / "pmucheck", "run", "--only", names[0], "--only", names[1]]
        blocked = support.run(*command, preexec_fn=lambda: signal.pthread_sigmask(
            signal.SIG_BLOCK, signal.valid_signals()))
        soft = support.run("prlimit", "--sigpending=0:", *command)
        hard = support.run("prlimit", "--sigpending=0", *command)
        self.assertEqual((blocked.named("pass"), soft.named("pass"), hard.named("skip")),
                         (names,) * 3)
        self.assertIn("ulimit -i", hard.results[names[0]].text)

    def test_one_allowed_cpu_is_enough(self):
        last = max(os.sched_getaffinity(0))
        confined = pmucheck("run", "--only", "*.software.*",
                            preexec_fn=lambda: os.sched_setaffinity(0, {last}))
        self.assertEqual(confined.verdicts, pmucheck("run", "--only", "*.software.*").verdicts
                         | {"tasks.software.migration": "skip"})


@needs_namespace
class Posing(support.TestCase):
    """The real software PMU, which samples and follows tasks, under other names."""

    def run_with(self, files, *arguments, through=()):
        devices = self.sysroot({**SOFTWARE, **files}) / PMU_ROOT[1:]
        programs = self.folder()
        for program in BUILD.glob("pmucheck*"):
            shutil.copy(program, programs)
        return support.run(*UNSHARE, "sh", "-c", f'mount --bind "$0" {PMU_ROOT} && exec "$@"',
                           devices, *through, programs / "pmucheck", "run", *arguments)

    @staticmethod
    def pmu(name, **files):
        return {f"{name}/{path}": value for path, value in {
            "type": "1", "format/event": "config:0-63", "events/clock": "event=0x0", **files
        }.items()}

    @needs_cpu_wide
    def test_an_unknown_system_pmu_is_held_to_every_refusal(self):
        outcome = self.run_with(self.pmu("novel", cpumask="0"), "--only", "uncore.*.refuses-*")
        for rule in ("sampling", "frequency", "task", "task-on-cpu", "exclude"):
            result = outcome.results[f"uncore.novel.refuses-{rule}"]
            self.assertEqual((result.verdict, set(result.values("seen"))), ("fail", {"it opened"}))
        self.assertEqual(len(outcome.results["uncore.novel.refuses-exclude"].values("seen")), 6)
        self.assertEqual(outcome.code, 1)

    @needs_cpu_wide
    def test_a_known_system_pmu_is_judged_without_its_cpumask(self):
        outcome = self.run_with(self.pmu("arm_dmc620_1"), "--only", "uncore.*.refuses-sampling")
        self.assertEqual(outcome.verdicts, {"uncore.arm_dmc620_1.refuses-sampling": "fail"})

    @needs_cpu_wide
    def test_gpu_drivers_only_warn(self):
        outcome = self.run_with(self.pmu("i915", cpumask="0"), "--only", "uncore.*.refuses-*")
        self.assertEqual(outcome.named("skip"), ["uncore.i915.refuses-exclude"])
        self.assertEqual((set(outcome.verdicts.values()), outcome.code), ({"warn", "skip"}, 0))

    @needs_cpu_wide
    def test_a_refusal_without_a_control_is_no_pass(self):
        outcome = self.run_with(self.pmu("novel", cpumask="0", type="9999"),
                                "--only", "uncore", "--only", "events.novel.opens")
        self.assertEqual(outcome.named("fail", "pass"), ["events.novel.opens"])
        self.assertRegex(outcome.results["uncore.novel.refuses-task"].text,
                         "no event to try; depends on events.novel.opens$")

    @needs_cpu_wide
    def test_a_system_pmu_that_stops_counting_passes_no_rule_about_counts(self):
        stored = []
        for code, verdict in (("0x0", "pass"), ("0x9", "skip")):  # the clock; the dummy event
            stored.append(self.folder() / "result.json")
            outcome = self.run_with(
                self.pmu("novel", cpumask="0", **{"events/clock": f"event={code}"}),
                "--only", "counting.novel", "--json", stored[-1])
            for rule in ("enable-disable", "reset", "never-backwards", "independent"):
                result = outcome.results[f"counting.novel.{rule}"]
                self.assertEqual(result.verdict, verdict)
                self.assertEqual("never moved" in result.text, verdict == "skip")
        compared = pmucheck("diff", *stored)
        self.assertRegex(compared.out.split("Other changes")[0], "never-backwards: pass -> skip")

    @needs_cpu_wide
    def test_one_survey_gives_every_suite_a_control_that_moves(self):
        log = self.folder() / "trace"
        files = self.pmu("novel", cpumask="0", **{"events/absent": "event=0x9"})  # the dummy
        outcome = self.run_with(
            files, "--only", "groups.novel.survives-refusal", "--only", "counting.novel.reset",
            through=[*STRACE, log, "-e", "trace=perf_event_open"])
        self.assertEqual(outcome.verdicts["counting.novel.reset"], "pass")
        self.assertEqual(sum("SW_DUMMY" in call and "disabled=1, pinned=1" in call
                             for call in log.read_text().splitlines()), 1)

    @needs_cpu_wide
    def test_opening_events_renews_the_timeout(self):
        log = self.folder() / "trace"
        self.run_with(self.pmu("novel", cpumask="0"), "--only", "events.novel.opens",
                      through=[*STRACE, log, "-e", "trace=write"])
        # Once after the survey, then from the check to its suite, and on to the runner.
        self.assertEqual(log.read_text().count('"# progress'), 3)

    @needs_cpu_wide
    @unittest.skipUnless(Path(PMU_ROOT, "msr").exists(), "there is no msr PMU here")
    def test_a_core_pmu_need_not_touch_the_user_page_if_it_offers_no_counter(self):
        msr = self.pmu("cpum_cf", type=Path(PMU_ROOT, "msr/type").read_text().strip())
        outcome = self.run_with(msr, "--only", "ring.cpum_cf.user-page")
        self.assertEqual(outcome.verdicts, {"ring.cpum_cf.user-page": "pass"})

    @needs_cpu_wide
    def test_an_event_with_a_known_parameter_must_open(self):
        files = {"cpumask": "0", "format/lane": "config1:0-3", "events/good": "event=0x0,lane=?",
                 "events/bad": "event=0x7777,lane=?"}
        outcome = self.run_with(self.pmu("dwc_rootport_1", **files) | self.pmu("novel", **files),
                                "--only", "events.*t_1.opens", "--only", "events.novel.opens")
        self.assertEqual(outcome.results["events.dwc_rootport_1.opens"].values("offender"),
                         ["events/bad"])
        self.assertIn("not checked: 1 events", outcome.results["events.novel.opens"].text)

    @needs_cpu_wide
    def test_a_disturbing_open_waits_for_permission(self):
        outcome = self.run_with(self.pmu("ali_drw_1", cpumask="0"), "--only", "events.ali*.opens")
        self.assertIn("--disruptive", outcome.results["events.ali_drw_1.opens"].text)

    @needs_events
    def test_every_event_that_does_not_open_is_named(self):
        events = {"events/ghost": "event=0x7777", "events/phantom": "event=0x7778",
                  "events/asks": "event=?"}
        outcome = self.run_with({**self.pmu("software"), **{
            f"software/{path}": value for path, value in events.items()}}, "--only", "*.opens")
        result = outcome.results["events.software.opens"]
        self.assertEqual(result.verdict, "fail")
        self.assertEqual(result.values("offender"), ["events/ghost", "events/phantom"])

    @needs_cpu_wide
    def test_known_exceptions_do_not_fail(self):
        ghost = {"cpumask": "0", "events/clockticks": "event=0x7777"}
        outcome = self.run_with(
            {**self.pmu("uncore_cbox_0", **ghost), **self.pmu("uncore_cbox_1", **ghost),
             **self.pmu("hv_gpci", cpumask="0", type="9999")}, "--only", "events.*.opens")
        self.assertEqual(outcome.verdicts, {
            "events.hv_gpci.opens": "skip", "events.uncore_cbox_0.opens": "fail",
            "events.software.opens": "pass", "events.uncore_cbox_1.opens": "warn"})

    @unittest.skipIf(LEVEL < 1, "everyone may open CPU-wide events here")
    def test_sysfs_alone_passes_no_system_pmu_that_we_may_not_open(self):
        outcome = self.run_with(self.pmu("novel", cpumask="0", type="9999"),
                                "--only", "*.novel.*", through=AS_NOBODY)
        self.assertEqual((outcome.code, outcome.verdicts["sysfs.novel.format-syntax"]), (4, "pass"))
        self.assertIn("NO PMU WAS CHECKED", outcome.out)

    @unittest.skipIf(LEVEL < 1, "everyone may open CPU-wide events here")
    def test_lack_of_privilege_is_named_and_never_passes(self):
        in_namespace = ["unshare", "--map-root-user"]
        for through in (AS_NOBODY, AS_NOBODY + in_namespace):
            with self.subTest(through):
                if support.run(*through, "true").code:
                    self.skipTest("no user namespace is allowed here")
                outcome = self.run_with(self.pmu("novel", cpumask="0"), "--skip", "sysfs",
                                        through=through)
                self.assertEqual(outcome.named("fail", "error"), [])
                for name, result in outcome.results.items():
                    if ".novel." in name and name != "events.novel.text-only":
                        self.assertEqual(result.verdict, "skip")
                        self.assertRegex(result.text, f"paranoid is {LEVEL}.*CAP_|--disruptive")
                if through[-2:] == in_namespace:
                    self.assertIn("user namespace", outcome.out)
