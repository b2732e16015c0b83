# SPDX-License-Identifier: GPL-2.0
"""A run that may open no event has checked no PMU."""

import json
import re
from xml.etree import ElementTree

from .boards import BoardCase
from .support import BUILD, pmucheck, run
from .test_live import needs_events

SANDBOX = (BUILD / "tests/sandbox", "eperm")
SOME = ("--only", "sysfs.software", "--only", "counting.software.counts")
CURE = "give the container CAP_PERFMON"


def denied(*arguments):
    return run(*SANDBOX, BUILD / "pmucheck", *arguments)


class NoAccess(BoardCase):
    def test_each_format_has_the_cure(self):
        out = self.folder()
        outcome = denied("run", *SOME, "--exclusive", "--json", out / "json", "--junit",
                         out / "junit", "--html", out / "html")
        self.assertEqual((outcome.code, outcome.verdicts["sysfs.software.type"]), (4, "pass"))
        self.assertRegex(outcome.out.splitlines()[-1], f"^# Verdict: NO PMU WAS CHECKED.*{CURE}")
        stored = json.loads((out / "json").read_text())
        self.assertEqual(stored["verdict"], "nothing checked")
        self.assertIn(CURE, stored["machine"]["no access"])
        self.assertIn(CURE, ElementTree.parse(out / "junit").find(".//error").get("message"))
        self.assertRegex((out / "html").read_text(),
                         f"(?s)<h1><b>Nothing checked.*{CURE}.*</header")
        self.assertIn(CURE, " ".join(denied("run", *SOME, "--summary").out.split()[:70]))
        self.assert_refused(pmucheck("profile", out / "json"), CURE)
        self.assertEqual(pmucheck("diff", out / "json", out / "json").code, 4)

    def test_bisect_calls_no_such_kernel_good(self):
        self.assertEqual(denied("bisect", "events").code, 125)

    def test_static_rules_and_captures_keep_their_meaning(self):
        for arguments in (("--only", "sysfs.software"), ("--snapshot", self.snapshot())):
            outcome = denied("run", *arguments)
            self.assertEqual((outcome.code, self.read(outcome.out)["verdict"]), (0, "pass"))

    def test_suites_alone_say_so_and_add_up_to_no_pass(self):
        static = run(*SANDBOX, BUILD / "pmucheck-sysfs", "--only", "sysfs.software")
        live = run(*SANDBOX, BUILD / "pmucheck-counting")
        self.assertEqual((static.code, live.code), (0, 4))
        self.assertIn(CURE, live.out.splitlines()[-1])
        for log in (static.out + live.out, live.out + static.out):
            # Only the data can tell, once the words are others.
            self.assertEqual(self.read(log.replace("seccomp", "new"))["verdict"], "nothing checked")

    def test_an_older_result_is_no_pass_either(self):
        older = re.sub("# (no access|options|cause-tag): .*\n", "", denied("run", *SOME).out)
        debian = re.sub("a seccomp filter.*", "perf_event_paranoid is 3, which forbids "
                        "perf_event_open; run as root", older)
        for log in (older, debian):
            self.assertEqual(self.read(log)["verdict"], "nothing checked")
        partly = debian.replace("forbids perf_event_open", "forbids a CPU-wide event")
        self.assertEqual(self.read(partly)["verdict"], "pass")

    @needs_events
    def test_its_journal_is_not_resumed_with_access(self):
        self.assert_refused(pmucheck("run", *SOME, "--resume", self.file(denied("run", *SOME).out)),
                            "no access")
