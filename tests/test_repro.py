# SPDX-License-Identifier: GPL-2.0
"""pmucheck repro, on made-up failures. `make repros` has the real ones."""

import json

from .boards import FIT, TOO_WIDE, BoardCase
from .support import PMU_ROOT, pmucheck, run
from .test_live import UNSHARE, needs_events, needs_namespace

NAME = "events.software.opens"
OPEN = "open {} 0 -1 -1 {} pmu=software config={} exclude_kernel=1"


class Repro(BoardCase):
    def result(self, *steps, seen="refused"):
        stored = self.read(self.stored())
        stored["results"] = [{"name": NAME, "verdict": "fail", "steps": steps, "findings": [
            {"offender": "events/a", "expected": "it opens", "seen": seen}]}]
        stored["planned"] = 1
        return self.file(json.dumps(stored))

    def program(self, name, result):
        outcome = pmucheck("repro", name, result)
        self.assertEqual(outcome.code, 0, outcome.err)
        source = self.file(outcome.out, "repro.c")
        built = run("cc", "-Wall", "-Wextra", "-Werror", "-o", source.with_suffix(""), source)
        self.assertEqual(built.code, 0, built.err)
        return source.with_suffix("")

    @needs_events
    def test_it_exits_1_only_if_the_kernel_answers_as_before(self):
        for steps, code in ((["decisive", OPEN.format(-1, 2, 999)], 1),
                            (["decisive", OPEN.format(-1, 2, 0)], 0),
                            ([f"decisive; {OPEN.format(3, 0, 0)}; counted 3 0; close 3"], 0),
                            ([f"decisive; {OPEN.format(3, 0, 0)}; counted 3 1; close 3"], 1),
                            ([OPEN.format(-1, 2, 999)], 2)):
            with self.subTest(steps):
                self.assertEqual(run(self.program(NAME, self.result(*steps))).code, code)

    def code_on(self, files, program):
        return run(*UNSHARE, "sh", "-c", f'mount --bind "$0" {PMU_ROOT} && "$1"',
                   self.sysroot(files) / PMU_ROOT[1:], program).code

    @needs_namespace
    def test_a_files_program_sees_the_file_mended(self):
        program = self.program(FIT, self.stored(changes=TOO_WIDE))
        for path, value, code in (("demo/events/a", "event=0x100", 1),
                                  ("demo/events/a", "event=0x1", 0),
                                  ("demo/events/a", "event=0x100,more", 0),
                                  ("demo/events/b", "event=0x100", 0),
                                  ("other/events/a", "event=0x100", 2)):
            self.assertEqual(self.code_on({path: value}, program), code, (path, value))

    @needs_namespace
    def test_a_files_program_counts_nul_bytes(self):
        name, stored = "events.demo.text-only", self.folder() / "result.json"
        padded = {"demo/type": "9", "demo/cpumask": "0", "demo/events/a": "config=1\0\0"}
        pmucheck("run", "--strict", "--only", name, "--sysroot", self.sysroot(padded),
                 "--json", stored)
        program = self.program(name, stored)
        self.assertEqual(self.code_on(padded, program), 1)
        self.assertEqual(self.code_on({"demo/events/a": "config=1"}, program), 0)

    def test_every_step_compiles(self):
        self.program(NAME, self.result(
            OPEN.format(3, 0, 0), "enable 3 0; disable 3 0; reset 3 0; read 3 1 5; samples 3 1",
            "pin 0; sleep 1; owner 0; offline 1; owns 1 0; online; map 0x1000 0x100",
            "poke 0x4 0x1; peek 0x4 0x1; interrupt 9; close 3"))

    def test_a_results_text_never_becomes_code(self):
        for seen in ("*/ #error", "x\\", "*??/", "a\n#error"):
            self.program(NAME, self.result(OPEN.format(3, 0, 0).replace("software", 'a")'),
                                           seen=seen))
        for step in ("close abort()", "close 4096", "system 1", "open 3 0 -1 -1 0 type=exit(1)",
                     "open 3 0 -1 -1 0 a,b=1", "open 3"):
            self.assert_refused(pmucheck("repro", NAME, self.result(step)), "malformed step")

    def test_what_has_no_program_says_why(self):
        good = self.stored()
        self.assert_refused(pmucheck("repro", FIT, good), "is a pass")
        self.assert_refused(pmucheck("repro", "sysfs.none.type", good), "no result named")
        self.assert_refused(pmucheck("repro", NAME, self.result()), "no calls to repeat")
        self.assert_refused(pmucheck("repro", good), "a failure's name")
