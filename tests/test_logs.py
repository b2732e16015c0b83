# SPDX-License-Identifier: GPL-2.0
"""Console logs as results, and going on after a panic."""

import random
import re
import subprocess

from .boards import FIT, HOSTILE, LOST_CPUS, TOO_WIDE, BoardCase, verdicts
from .support import BUILD, pmucheck

COMPLETE = "run.system.complete"
CONSOLE = "run.system.console"
NOISE = "[   12.345678] usb 1-1: new device\n"
PANIC = "[   13.000000] Kernel panic - not syncing: Oops\n"


def each_line(form, text):
    return "".join(form.format(line=line, n=n) for n, line in enumerate(text.splitlines()))


def glued(text, seed):
    """Kernel messages at any byte, as on a shared serial port, but for just before a forgery."""
    dice = random.Random(seed)
    return "".join(NOISE * dice.choice((1, 2)) + piece if dice.random() < 0.03 else piece
                   for piece in re.findall(r"(?s) ok 3 a\.b\.c|.", text))


def cut_at(log, name):
    """The log of a run that panicked in this rule."""
    return log[:log.index(f"# RUN {name}\n")] + f"# RUN {name}\n{PANIC}"


class Logs(BoardCase):
    def setUp(self):
        path = self.folder() / "r.json"
        changes = {**TOO_WIDE, "demo/events/Loud": "event=1", "demo/events/x": HOSTILE}
        self.log = self.check("--embed-snapshot", "--json", path, changes=changes).out
        self.whole = self.read(path)

    def test_a_log_gives_what_the_json_gives_however_it_arrived(self):
        log = self.log
        stamped = "2026-01-02T03:04:{n:05} {line}\r\n"
        for name, text in {
                "clean": log,
                "boot": f"{{\xff\0\x1b[2J\n{NOISE}1..3\nok 1 kunit\n/ # {log}/ # \0\0",
                "crlf": log.replace("\n", "\r\r\n"),
                "cr": glued(log, 0).replace("\n", "\r"),
                "web page": log.replace(" ", "\xa0"),
                "nul": log.replace("o", "o\0"),
                "utf-16": log.encode("utf-16"),
                "colours": each_line("\x1b[32m{line}\x1b[0m\n", log),
                "mail": each_line("> {line} \n", log),
                "kselftest": "TAP version 13\n1..1\n" + each_line("# {line}\n", log) +
                             "not ok 1 selftests: pmucheck: pmucheck # exit=1\n",
                "stamps": each_line(stamped, log),
                "printk": each_line("[{n:5}.000001] {line}\n", log),
                "between": each_line("{line}\n" + NOISE, log),
                "merged": each_line("{line}" + NOISE, log),
                "stamps and merged": each_line(stamped, log.replace("\n# s", NOISE + "\n# s")),
                **{f"glued {seed}": glued(log, seed) for seed in range(30)}}.items():
            with self.subTest(name):
                self.assertEqual(self.read(text), self.whole)

    def test_a_cut_log_is_never_green(self):
        log = self.check().out
        self.assertEqual(self.read(log)["verdict"], "pass")
        start, end = log.index("# pmucheck-version"), log.rindex("\nok ")
        for size in random.Random(1).sample(range(start, end), 40):
            self.assertEqual(verdicts(self.read(log[:size])).get(COMPLETE), "error", log[:size])

    def test_a_panic_is_charged_to_the_rule_that_was_running(self):
        for end in (f"\n{NOISE}{PANIC}", PANIC):
            stored = self.read(self.log[:self.log.index("ok 2 ")] + f"# RUN a.b.c{end}{NOISE}")
            self.assertEqual(verdicts(stored)["a.b.c"], "error")
            self.assertIn("not syncing: Oops", stored["results"][1]["findings"][0]["seen"])

    def test_the_cause_names_the_splat(self):
        head = self.log[:self.log.index("ok 2 ")]
        warning = "[   12.900000] WARNING: CPU: 0 PID: 1 at a.c:1 first+0x0\n"
        oops = "[   12.950000][   T77] general protection fault, probably second\n"
        for tail, kind, seen in ((warning + oops + PANIC, "kernel oops", "second"),
                                 (warning + PANIC, "kernel panic", "not syncing"),
                                 ("BUG: kernel NULL pointer\n", "kernel oops", "NULL"),
                                 ("[ BUG: Invalid wait context ]\n", "kernel warning", "wait"),
                                 (warning, "kernel warning", "first")):
            for announced, name in (("# RUN a.b.c\n", "a.b.c"), ("", COMPLETE)):
                with self.subTest(tail=tail, name=name):
                    error = self.read(head + announced + tail)["results"][1]
                    self.assertEqual((error["name"], error["cause"].split(":")[0]), (name, kind))
                    self.assertIn(seen, error["findings"][0]["seen"])
        quoted = self.read(head + "# RUN a.b.c\n# note: Oops: 0000\n")["results"][1]
        self.assertNotIn("findings", quoted)

    def test_a_lost_line_is_an_error_and_taints_no_neighbour(self):
        found = verdicts(self.read(re.sub(f"not ok \\d+ {FIT}\n", "", self.log)))
        expected = {**verdicts(self.whole), COMPLETE: "error"}
        del expected[FIT]
        self.assertEqual(found, expected)

    def test_a_failure_that_lost_its_not_is_still_one(self):
        self.assertEqual(self.read(self.log.replace("\nnot ok", "\nok")), self.whole)
        bare = re.sub("(?m)^# verdict: fail\n|^not ", "", self.log)
        self.assertEqual(verdicts(self.read(bare))[COMPLETE], "error")

    def test_a_repeated_run_replaces_the_earlier(self):
        good = self.check().out
        self.assertEqual(self.read(good + NOISE + self.log), self.whole)
        self.assertEqual(self.read(self.log + good)["verdict"], "pass")
        self.assertEqual(self.read(good + good[:good.index("ok 1 ")])["verdict"], "fail")
        self.assertIn("replaces", pmucheck("profile", self.file(self.log + good)).err)

    def test_the_suites_of_a_kselftest_run_add_up(self):
        snapshot = self.snapshot(TOO_WIDE)
        logs = [subprocess.run([BUILD / f"pmucheck-{suite}", "--snapshot", snapshot], text=True,
                               capture_output=True).stdout for suite in ("sysfs", "events")]
        found = verdicts(self.read(each_line("# {line}\n", "".join(logs))))
        self.assertEqual((found[FIT], found["events.demo.opens"]), ("fail", "skip"))
        self.assertNotIn(COMPLETE, found)

    def test_malformed_logs_are_refused(self):
        head = "TAP version 13\n1..2\n# pmucheck-format: 1\n"
        for text, *words in (
                ("", "empty"),
                ("TAP version 13\n1..1\nok 1 a.b.c\n", ":3:", "no pmucheck run"),
                (head.replace(": 1", ": 2"), ":3:", "version 2"),
                (head.replace("1..2", "1."), ":3:", "plan"),
                (head + "ok 3 a.b.c\n", ":4:", "beyond the plan"),
                (head + "ok 1 a.b.c\nnot ok 2 a.b.c\n", ":5:", "second result"),
                (head + "ok 1 a.b.c\n1..1\nnot ok 1 a.b.d\n", ":6:", "pmucheck-format")):
            with self.subTest(text):
                path = self.file(text)
                self.assert_refused(pmucheck("diff", path, path), path, *words)
        self.assert_refused(pmucheck("profile", "/dev/zero"), "limit")


class Incidents(BoardCase):
    OOPS = "[ 9.100000] Unable to handle kernel NULL\n[ 9.200000] Internal error: Oops: 96 [#1]\n"

    def setUp(self):
        self.good = self.check("--only", "sysfs.demo").out

    def seen(self, log):
        found = [each for each in self.read(log)["results"] if each["name"] == CONSOLE]
        return "\n".join(f"{finding['offender']}: {finding['seen']}"
                         for each in found for finding in each["findings"])

    def kselftest(self, *programs, planned=None):
        """Each is a name, its output, and kselftest's verdict."""
        return f"TAP version 13\n1..{planned or len(programs)}\n" + "".join(
            f"# selftests: pmucheck: {name}\n" + each_line("# {line}\n", output) +
            (f"{verdict} {number} selftests: pmucheck: {name}\n" if verdict else "")
            for number, (name, output, verdict) in enumerate(programs, 1))

    def test_a_crash_anywhere_is_an_error(self):
        good, other = self.good, self.check("--only", "sysfs.software").out
        cut = good[:good.index("ok 2 ")]
        for before, after in (("", good), (good, ""), (good, other), (good, good), (cut, good),
                              (cut, good[len(cut):]), (cut, good.replace("6.12.0", "7.3.0"))):
            for crash, text in ((PANIC, "not syncing"), (self.OOPS + PANIC, "Unable to handle")):
                with self.subTest(before=before[-30:], after=after[:30]):
                    self.assertRegex(self.seen(before + crash + after), f"^kernel log: .*{text}.*$")

    def test_the_summary_quotes_it(self):
        self.assertIn("not syncing", " ".join(
            pmucheck("report", "--summary", self.file(self.good + PANIC)).out.split()))

    def test_a_programs_crash_or_a_warning_at_boot_is_none(self):
        for noise in ("[ 1.000000] traps: a[1] general protection fault ip:1\n", "Oops, again\n",
                      "[ 1.000000] WARNING: CPU: 0 PID: 1 at usb.c:1\n"):
            self.assertEqual(self.read(noise + self.good + noise)["verdict"], "pass")

    def test_a_clean_rerun_does_not_hide_a_hang(self):
        hung = self.good[:self.good.index("ok 2 ")] + "# RUN sysfs.demo.hangs\n"
        self.assertIn("sysfs.demo.hangs", self.seen(hung + self.good))

    def test_a_second_boot_with_fewer_cpus_is_an_error(self):
        whole, less = LOST_CPUS[0]
        self.assertEqual(self.seen(self.check("--only", "sysfs.demo", changes=whole).out +
                                   self.check("--only", "sysfs.software", changes=less).out),
                         "online CPUs: 2")

    def test_what_kselftest_says_of_a_silent_suite_counts(self):
        first = ("pmucheck-sysfs", self.good, "ok")
        for verdict in ("not ok", "ok", None):
            self.assertIn("pmucheck-ring", self.seen(
                self.kselftest(first, ("pmucheck-ring", "", verdict))))
        self.assertIn("not ok 1", self.seen(self.kselftest((*first[:2], "not ok"))))
        self.assertIn("the log ends", self.seen(self.kselftest(first, planned=2)))
        failing = ("pmucheck-sysfs", self.check(changes=TOO_WIDE).out, "not ok")
        for programs in ((first, ("other", "1..9", "not ok")), (failing,)):
            self.assertEqual(self.seen(self.kselftest(*programs)), "")

    def test_a_crash_outside_any_rule_survives_each_resume(self):
        for log in (self.good + PANIC, self.good[:self.good.index("ok 2 ")] + PANIC):
            for _ in range(2):
                outcome = self.check("--only", "sysfs.demo", "--resume", self.file(log))
                self.assertEqual((outcome.code, outcome.named("error")), (1, [CONSOLE]))
                self.assertIn("not syncing", outcome.results[CONSOLE].text)
                log = outcome.out


class Conditions(BoardCase):
    def test_a_journal_of_other_conditions_is_refused(self):
        journal = self.file(self.check().out)
        self.assertEqual(self.check("--resume", journal, "--timeout", "60").code, 0)
        for path, key in (("/sys/class/dmi/id/bios_version", "firmware"),
                          ("/sys/devices/system/cpu/online", "online"),
                          ("/proc/sys/kernel/nmi_watchdog", "nmi-watchdog")):
            self.assert_refused(self.check("--resume", journal, changes={path: "1"}), key)
        self.assert_refused(self.check("--resume", journal, changes={"/proc/cmdline": "nosmt"}),
                            "nosmt")
        for option in ("--strict", "--exclusive", "--disruptive", "--emulated"):
            self.assert_refused(self.check("--resume", journal, option), option)

    def test_an_older_journal_has_its_options_in_its_command(self):
        journal = self.file(self.check("--strict").out.replace(
            "# options: --strict", "# command: pmucheck run --strict"))
        self.assertEqual(self.check("--resume", journal, "--strict").code, 0)
        self.assert_refused(self.check("--resume", journal), "with --strict")

    def test_waivers_are_judged_again(self):
        known = ("--known", self.file(f"# pmucheck known 1\n{FIT} why\n"))
        for then, now, verdict in ((known, (), "fail"), ((), known, "known"),
                                   (known, known, "known")):
            journal = self.file(self.check(*then, changes=TOO_WIDE).out)
            self.assertEqual(self.check("--resume", journal, *now, changes=TOO_WIDE).verdicts[FIT],
                             verdict)


class Resume(BoardCase):
    """Live, since only a live rule is announced. These rules skip or pass on any host."""

    RUN = ("run", "--only", "sysfs.software", "--only", "events", "--only", "counting.software")

    def setUp(self):
        self.first = pmucheck(*self.RUN, "--one-at-a-time")
        self.live = re.findall("# RUN (.*)", self.first.out)
        if len(self.live) < 3:
            self.skipTest("perf_event_open is not allowed here")

    def append_to(self, path):
        with open(path, "a") as log:
            return subprocess.run([BUILD / "pmucheck", *self.RUN, "--resume", path],
                                  stdout=log).returncode

    def test_finished_results_are_kept_and_not_run_again(self):
        log = cut_at(self.first.out, self.live[1])
        log = log.replace("ok 1 ", "# verdict: fail\n# offender: kept\nnot ok 1 ", 1)
        outcome = pmucheck(*self.RUN, "--resume", self.file(log))
        self.assertEqual((outcome.code, outcome.verdicts), (1, {
            **self.first.verdicts, "sysfs.software.type": "fail", self.live[1]: "error"}))
        self.assertEqual(re.findall("# RUN (.*)", outcome.out), self.live[2:])
        self.assertIn("kept", outcome.results["sysfs.software.type"].text)
        self.assertIn("Kernel panic", outcome.results[self.live[1]].text)

    def test_one_journal_serves_every_boot(self):
        path = self.file("")
        self.assertEqual(self.append_to(path), self.first.code)
        for name in (self.live[0], self.live[-1]):
            path.write_text(cut_at(path.read_text(), name) + "\0" * 100)
            self.assertEqual(self.append_to(path), 1)
        expected = {**self.first.verdicts, self.live[0]: "error", self.live[-1]: "error"}
        self.assertEqual(verdicts(self.read(path)), expected)
        # The power fails while the next run repeats these results.
        text = path.read_text()
        path.write_text(text + text[text.rindex("TAP version"):text.rindex("ok 2 ")])
        self.assertEqual(verdicts(self.read(path)), expected)

    def test_what_an_interrupt_skipped_is_run(self):
        name = self.live[-1]
        log = re.sub(f"ok (\\d+) {name}\\b.*(?s:.*)", "# verdict: skip\n# cause: the run was "
                     f"interrupted by SIGTERM\nok \\1 {name} # SKIP\n", self.first.out)
        outcome = pmucheck(*self.RUN, "--resume", self.file(log))
        self.assertEqual(outcome.verdicts, self.first.verdicts)

    def test_after_goes_on_and_the_two_logs_add_up(self):
        name, names = self.live[1], list(self.first.verdicts)
        outcome = pmucheck(*self.RUN, "--after", name)
        self.assertEqual((outcome.code, list(outcome.verdicts)), (1, names[names.index(name):]))
        self.assertEqual(verdicts(self.read(cut_at(self.first.out, name) + outcome.out)),
                         {**self.first.verdicts, name: "error"})

    def test_another_journal_is_refused(self):
        log = cut_at(self.first.out, self.live[0])
        for key in ("kernel", "kernel-build", "cpu"):
            path = self.file(log.replace(f"# {key}: ", f"# {key}: other "))
            self.assert_refused(pmucheck(*self.RUN, "--resume", path), path, "another kernel")
        self.assert_refused(pmucheck("run", "--resume", self.file(log)), "another plan")
        self.assert_refused(pmucheck("run", "--resume", self.file("")), "empty")
        self.assert_refused(pmucheck("run", "--after", "a.b.c"), "no such result")
        self.assert_refused(pmucheck("run", "--after", "a.b.c", "--resume", "x"), "exclude")
