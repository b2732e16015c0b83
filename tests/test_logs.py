# SPDX-License-Identifier: GPL-2.0
"""Console logs as results, and going on after a panic."""

import random
import re
import subprocess

from .boards import FIT, HOSTILE, TOO_WIDE, BoardCase, verdicts
from .support import BUILD, pmucheck

COMPLETE = "run.system.complete"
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


class Resume(BoardCase):
    """Live, since only a live rule is announced. These rules skip or pass on any host."""

    RUN = ("run", "--only", "sysfs.software", "--only", "events", "--only", "counting.software")

    def setUp(self):
        self.first = pmucheck(*self.RUN)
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
