# SPDX-License-Identifier: GPL-2.0
"""valgrind confirms what each known loop says that it does."""

import re
import unittest

from tests import support
from tests.support import BUILD, ROOT
from tests.test_unit import SANITIZED

ROUNDS = 100_000
LOOPS = re.findall(r'\[LOOP_\w+\] = \{ "(\w+)"', (ROOT / "lib/workloads/known.c").read_text())
CACHES = ["--I1=32768,8,64", "--D1=32768,8,64", "--LL=1048576,8,64"]


@unittest.skipIf(SANITIZED, "valgrind cannot run a sanitized build")
class Workloads(support.TestCase):
    def per_round(self, loop, size=4096, program=BUILD / "tests/loops"):
        """What the loop says, and what valgrind counts: the difference of two lengths."""
        totals = []
        for rounds in (ROUNDS, 2 * ROUNDS):
            report = self.folder() / "report"
            # Following branches, valgrind would merge some, and count the instructions they skip.
            outcome = support.run(
                "valgrind", "--tool=cachegrind", "--cache-sim=yes", "--branch-sim=yes", *CACHES,
                "--vex-guest-chase=no", "--vex-iropt-level=0", f"--cachegrind-out-file={report}",
                program, loop, rounds, size)
            self.assertEqual(outcome.code, 0, outcome.err)
            lines = dict(re.findall(r"(?m)^(events|summary): (.*)", report.read_text()))
            totals.append(dict(zip(lines["events"].split(), map(int, lines["summary"].split()))))
        exact, *claims = map(int, outcome.out.split())
        return (exact, dict(zip(("Ir", "Bc", "Dr", "Dw"), claims)),
                {name: (totals[1][name] - totals[0][name]) / ROUNDS for name in totals[0]})

    def check_loops(self, **options):
        self.assertEqual(len(LOOPS), 6)
        for loop in LOOPS:
            exact, claims, seen = self.per_round(loop, **options)
            if not claims["Ir"]:
                del claims["Ir"]
            for name, claim in claims.items():
                with self.subTest(loop=loop, count=name):
                    if exact or name in ("Dr", "Dw"):
                        self.assertEqual(seen[name], claim)
                    else:
                        self.assertGreaterEqual(seen[name], claim)
            with self.subTest(loop=loop, count="mispredictions"):
                self.assertAlmostEqual(seen["Bcm"], 0.5 * (loop == "guess"), delta=0.02)

    def test_each_loop_does_what_it_says(self):
        self.check_loops()

    def test_the_portable_loops_do_at_least_that(self):
        program = self.folder() / "portable"
        support.run("gcc", "-O2", "-D_GNU_SOURCE", "-DPORTABLE_WORKLOADS", f"-I{ROOT}/lib",
                    "-o", program, ROOT / "tests/tools/loops.c", ROOT / "lib/base/util.c",
                    ROOT / "lib/base/printable.c", *(ROOT / "lib/workloads").glob("*.c"),
                    check=True)
        self.assertEqual(self.per_round("spin", program=program)[0], 0)
        self.check_loops(program=program)

    def test_memory_misses_the_caches_that_it_overflows(self):
        for loop in ("chase", "stride"):
            for size, misses in ((4096, [0, 0]), (128 << 10, [1, 0]), (4 << 20, [1, 1])):
                with self.subTest(loop=loop, size=size):
                    seen = self.per_round(loop, size)[2]
                    self.assertEqual([round(seen[name], 2) for name in ("D1mr", "DLmr")], misses)
