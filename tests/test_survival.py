# SPDX-License-Identifier: GPL-2.0
"""Crashes, hangs, signals and lost output all end in whole TAP and a true exit code."""

import os
import shutil
import signal
import subprocess
import time

from tests import support
from tests.support import BUILD, pmucheck
from tests.test_live import needs_events

FAULTY = BUILD / "tests/faulty"
ANSWER_PLAN = """#!/bin/sh
case "$*" in *--list*) printf '# x\\nevents.a.one\\nevents.a.two\\nevents.a.three\\n'; exit;; esac
printf 'TAP version 13\\n1..3\\nok 1 events.a.one\\n'
"""
REST = "printf 'ok 2 events.a.two\\nok 3 events.a.three\\n'\n"


class SurvivalCase(support.TestCase):
    def runner_with(self, events_suite):
        """A runner whose events suite is another program, a script, or (None) missing."""
        folder = self.folder()
        for program in BUILD.glob("pmucheck*"):
            shutil.copy(program, folder)
        stand_in = folder / "pmucheck-events"
        stand_in.unlink()
        if isinstance(events_suite, str):
            stand_in.write_text(events_suite)
            stand_in.chmod(0o755)
        elif events_suite:
            shutil.copy(events_suite, stand_in)
        return folder / "pmucheck"


class BrokenSuite(SurvivalCase):
    def run_with(self, script):
        outcome = support.run(self.runner_with(script), "run", "--timeout", "0.2", "--only",
                              "sysfs.software.type", "--only", "events", "--only",
                              "privileges.software.every-level")
        self.assertEqual(outcome.code, 1)
        self.assertEqual(outcome.verdicts["sysfs.software.type"], "pass")
        self.assertEqual(outcome.verdicts["privileges.software.every-level"], "skip")
        return outcome

    def test_unfinished_results_are_errors(self):
        for ending, cause in (
            ("kill -SEGV $$", "signal 11"),
            ("exit 0", "exited with status 0"),
            ("echo 'out of luck' >&2; exit 2", "out of luck"),
            ("echo 'ok 2 events.a.other'", "plan does not have"),
            ("sleep 600", "timed out"),
        ):
            with self.subTest(ending):
                outcome = self.run_with(ANSWER_PLAN + ending)
                self.assertEqual(outcome.verdicts["events.a.one"], "pass")
                self.assertEqual(outcome.named("error"), ["events.a.two", "events.a.three"])
                self.assertIn(cause, outcome.results["events.a.two"].text)

    def test_a_bad_end_after_the_last_result_is_an_error(self):
        for ending in ("kill -ABRT $$", "exit 1"):
            outcome = self.run_with(ANSWER_PLAN + REST + ending)
            self.assertEqual(outcome.named("error"), ["events.a.three"])

    def test_a_suite_with_no_plan_is_an_error(self):
        for script, cause in ((None, "No such file"), ("#!/bin/sh\nexit 0", "no plan"),
                              ("#!/bin/sh\nkill -SEGV $$", "signal 11"),
                              ("#!/bin/sh\nsleep 600", "timed out"),
                              ("#!/bin/sh\nyes", "timed out|too many"),
                              ("#!/bin/sh\necho '# x'; echo 'ok 1'", "no result name")):
            with self.subTest(script):
                self.assertRegex(self.run_with(script).results["events.system.starts"].text, cause)

    def test_that_error_can_be_explained(self):
        self.assertIn("gives its plan", pmucheck("explain", "events.system.starts").out)

    def test_no_suite_comes_from_the_path_or_the_working_folder(self):
        runner, bait = self.runner_with(None), self.folder()
        (bait / "pmucheck-events").write_text(f"#!/bin/sh\ntouch {bait}/started")
        (bait / "pmucheck-events").chmod(0o755)
        (bait / "pmucheck").symlink_to(runner)
        outcome = support.run("pmucheck", "run", "--only", "events", cwd=bait,
                              env={**os.environ, "PATH": f".:{bait}:{os.environ['PATH']}"})
        self.assertIn(str(runner.parent), outcome.results["events.system.starts"].text)
        self.assertFalse((bait / "started").exists())


@needs_events
class BrokenRule(SurvivalCase):
    def setUp(self):
        self.setting = self.file("original")
        self.environment = {**os.environ, "SETTING_FILE": str(self.setting)}

    def test_each_costs_one_result(self):
        for command in ([FAULTY], [self.runner_with(FAULTY), "run", "--only", "events"]):
            outcome = support.run(*command, "--timeout", "1", env=self.environment)
            self.assertEqual(outcome.named("pass"), ["events.system.first", "events.system.last"])
            for rule, cause in (("crashes", "signal 11"), ("hangs", "timed out after 1 s"),
                                ("ignores-sigterm", "timed out"), ("exits", "status 0")):
                result = outcome.results[f"events.system.{rule}"]
                self.assertEqual(result.verdict, "error")
                self.assertIn(cause, result.text)
            self.assertEqual((outcome.code, self.setting.read_text()), (1, "original"))

    def start_hanging(self, command):
        process = subprocess.Popen([*map(str, command), "--skip", "*.crashes"], text=True,
                                   env=self.environment, stdout=subprocess.PIPE, bufsize=1)
        self.addCleanup(process.stdout.close)
        head = ""
        while not head.endswith("# RUN events.system.hangs\n"):
            line = process.stdout.readline()
            self.assertTrue(line, head)
            head += line
        self.await_setting("changed")
        return process, head

    def await_setting(self, start):
        for _ in range(3000):
            if self.setting.read_text().startswith(start):
                return
            time.sleep(0.01)
        self.fail(f"the setting never became {start}")

    def test_a_signal_ends_the_run_in_order(self):
        for command in ([FAULTY], [self.runner_with(FAULTY), "run"]):
            for number in (signal.SIGINT, signal.SIGTERM):
                process, head = self.start_hanging(command)
                process.send_signal(number)
                outcome = support.Run(0, head + process.stdout.read(), "")
                self.assertEqual((process.wait(), self.setting.read_text()), (-number, "original"))
                self.assertEqual(outcome.verdicts["events.system.first"], "pass")
                self.assertEqual(outcome.named("error"), ["events.system.hangs"])
                self.assertIn(number.name, outcome.results["events.system.hangs"].text)
                self.assertIn(number.name, list(outcome.results.values())[-1].text)

    def test_state_is_restored_even_if_the_runner_is_killed(self):
        process, _ = self.start_hanging([self.runner_with(FAULTY), "run"])
        process.kill()
        process.wait()
        self.await_setting("original")


class LostOutput(support.TestCase):
    def assert_noticed(self, output, cause, *more):
        for command in ([BUILD / "pmucheck", "run"], [BUILD / "pmucheck-sysfs"], *more):
            done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True)
            self.assertEqual(done.returncode, 2, command)
            self.assertIn(cause, done.stderr)

    def test_a_full_disk(self):
        with open("/dev/full", "w") as full:
            self.assert_noticed(full, "No space left", [BUILD / "pmucheck", "snapshot"])

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assert_noticed(writer, "Broken pipe")

    def test_closed_standard_input_does_no_harm(self):
        outcome = support.run("sh", "-c", '"$0" run <&- 2>&-', BUILD / "pmucheck")
        self.assertEqual(outcome.verdicts, pmucheck("run").verdicts)
