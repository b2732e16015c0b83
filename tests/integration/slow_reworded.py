# SPDX-License-Identifier: GPL-2.0
"""No code reads our own prose: a build whose every sentence is nonsense must judge alike.

The product is put through many cases. Each string literal that turns up in one of its sentences is
then given random letters, each place in the source different ones, and the cases are run again.
"""

import json
import os
import random
import re
import shutil
import string
import subprocess
from functools import partial

from tests.boards import BOARD, FIT, TOO_WIDE
from tests.support import FIXTURES, ROOT, Run, edited, run
from tests.test_upstream import root_port

from . import common

SEED = int(os.environ.get("SEED", 1))
TOKEN = re.compile(r'''/\*.*?\*/|//[^\n]*|'(?:\\.|[^'\\])+'|"(?:\\.|[^"\\])*"''', re.S)
NOT_PROSE = re.compile(r"(%[-#0-9.*lzh]*[a-zA-Z%]?|\\.)")
# These hold what earlier releases said, and what the kernel says.
QUOTING_FILES = ("lib/results/older.c", "lib/results/splat.c")
PROSE_KEYS = ("rule", "cause", "notes", "expected", "seen", "fix", "source")
KNOWN = f"""# pmucheck known 1
{FIT} one of two
\toffender: events/a
sysfs.demo.terms-known the whole result
sysfs.demo.event-name-case no longer
\texpires: 2025-01-01
ring.system.none-holds* some
\toffender: equal
"""
BROKEN = TOO_WIDE | {"demo/events/c": "x=1", "demo/events/Loud": "event=1"} | root_port()


def with_a_hanging_suite(build):
    """The command for a run of two rules, of which the first hangs."""
    folder = build / "hanging"
    folder.mkdir(exist_ok=True)
    shutil.copy(build / "pmucheck", folder)
    shutil.copy(build / "tests/faulty", folder / "pmucheck-events")
    return (folder / "pmucheck", "run", "--only", "events.system.hangs", "--only",
            "events.system.last")


def interrupted(build):
    with subprocess.Popen(with_a_hanging_suite(build), stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, text=True) as process:
        log = ""
        for line in process.stdout:
            log += line
            if line == "# RUN events.system.hangs\n":
                process.terminate()
    return Run(process.returncode, log, "")


def write_logs(build, inputs):
    """{case: (exit code, log)}"""
    check = partial(run, build / "pmucheck", "run", "--embed-snapshot")
    board = partial(check, "--strict", "--snapshot", inputs / "broken")
    runs = {
        "healthy": check("--strict", "--snapshot", inputs / "healthy"),
        "broken": board(),
        "waived": board("--known", inputs / "known", "--known", "upstream"),
        "interrupted": interrupted(build),
        "profile": check("--snapshot", FIXTURES / "formats/machine-1.snapshot", "--profile",
                         FIXTURES / "formats/board-1.profile"),
        "live": check("--only", "events", "--only", "calls", "--only", "hotplug"),
        "denied": run(build / "tests/sandbox", "eperm", build / "pmucheck", "run"),
        "compares": run(build / "tests/compares"),
        "prerequisites": run(build / "tests/lively", "--only", "events.system.blame*"),
        "crash": run(build / "tests/faulty", "--only", "events.system.crashes"),
        **{str(path.relative_to(FIXTURES)):
           check("--strict", "--known", "upstream", "--snapshot", path)
           for path in sorted(FIXTURES.rglob("*.snapshot"))}}
    logs = {case: (outcome.code, outcome.out) for case, outcome in runs.items()}
    logs["damaged"] = 1, re.sub(r"# Totals: pass:\d+", "# Totals: pass:0", runs["broken"].out)
    for sample in ("console-1.log", "result-1.json"):
        logs[sample] = 1, (FIXTURES / "formats" / sample).read_text()
    return logs


class Reader:
    """What one build makes of stored results, with the sentences set apart from all else."""

    def __init__(self, build, inputs):
        self.build, self.inputs = build, inputs
        self.pmucheck = partial(run, build / "pmucheck")
        self.sentences, self.names = set(), set()

    def without_prose(self, item):
        for key in item.keys() & PROSE_KEYS:
            said = item.pop(key)
            self.sentences.update([said] if isinstance(said, str) else said)
        item.pop("measurements", None)
        for finding in item.get("findings", ()):
            self.names.add(self.without_prose(finding)["offender"])
        return item

    def results(self, log, *options):
        outcome = self.pmucheck("report", log, "--json", "/dev/stdout", *options)
        assert outcome.out, outcome.err
        stored = json.loads(outcome.out)
        self.names.update(stored["machine"], stored.get("snapshot", ()), ["left out"],
                          (stored["machine"].get(key, "") for key in ("cpu", "hypervisor")))
        return stored["verdict"], [self.without_prose(each) for each in stored["results"]]

    def reproducer(self, log, name):
        outcome = self.pmucheck("repro", name, log)
        return outcome.code, outcome.out.partition("*/")[2]

    def diff(self, older, newer):
        outcome = self.pmucheck("diff", older, newer)
        return outcome.code, re.findall(r"^\S.*: (\d+)$", outcome.out, re.M)

    def resumed(self, case, log):
        command = (with_a_hanging_suite(self.build) if case == "interrupted" else
                   (self.build / "pmucheck", "run", "--strict", "--snapshot",
                    self.inputs / "broken"))
        outcome = run(*command, "--resume", log)
        return outcome.code, outcome.out and outcome.verdicts

    def judge(self, logs):
        log, healthy = self.inputs / "log", self.inputs / "healthy.log"
        healthy.write_text(logs["healthy"][1])
        judged = {}
        for case, (code, text) in logs.items():
            log.write_text(text)
            verdict, results = self.results(log)
            judged[case, "run"] = code, verdict, results
            judged[case, "waivers"] = self.results(log, "--known", self.inputs / "known")
            judged[case, "diff"] = self.diff(healthy, log)
            for result in [each for each in results if each["verdict"] in ("fail", "error")][:8]:
                judged[case, result["name"]] = self.reproducer(log, result["name"])
            if case in ("interrupted", "damaged", "waived"):
                judged[case, "resume"] = self.resumed(case, log)
        return judged


def is_in(pieces, text):
    return re.search(".*".join(map(re.escape, pieces)), text) if pieces[0] in text else None


def reword(tree, sentences, names):
    """Returns the literals that it changed. Offenders and keys are names, and stay."""
    chance, changed = random.Random(SEED), []
    sentences, names = "\n".join(sentences), "\n".join(names)

    def nonsense(word):
        return "".join(chance.choices(string.ascii_lowercase, k=len(word[0])))

    def scramble(token):
        parts = NOT_PROSE.split(token[0][1:-1])
        pieces = [part for part in parts[::2] if part]
        if (token[0][0] != '"' or not re.search(r"\w\w:? \w|\w\w: $", " ".join(pieces))
                or not is_in(pieces, sentences) or is_in(pieces, names)):
            return token[0]
        changed.append(token[0])
        parts[::2] = [re.sub(r"[A-Za-z]+", nonsense, part) for part in parts[::2]]
        return f'"{"".join(parts)}"'

    for top in ("lib", "suites", "runners/pmucheck"):
        for path in sorted((tree / top).rglob("*.[ch]")):
            name, text = str(path.relative_to(tree)), path.read_text()
            if name in QUOTING_FILES or "/repro/parts/" in name:
                continue
            if (reworded := TOKEN.sub(scramble, text)) != text:
                path.write_text(reworded)
    return changed


class Reworded(common.TestCase):
    def inputs(self):
        folder = self.folder()
        (folder / "known").write_text(KNOWN)
        for name, files in (("healthy", BOARD), ("broken", edited(BOARD, BROKEN))):
            (folder / name).write_text("".join(f"{path}:{text}\n" for path, text in files.items()))
        return folder

    def test_no_verdict_waiver_diff_or_reproducer_changes(self):
        tree, inputs, written = self.folder(), self.inputs(), self.folder() / "build"
        for part in ("Makefile", "mk", "scripts", "lib", "suites", "runners", "tests"):
            (shutil.copytree if (ROOT / part).is_dir() else shutil.copy)(ROOT / part, tree / part)
        common.make(tree, "test-programs")
        shutil.copytree(tree / "build", written, ignore=shutil.ignore_patterns("obj"))
        logs, reader = write_logs(written, inputs), Reader(written, inputs)
        expected = reader.judge(logs)

        changed = reword(tree, reader.sentences, reader.names)
        common.make(tree, "test-programs")
        new_logs, new_reader = write_logs(tree / "build", inputs), Reader(tree / "build", inputs)
        print(f"\nseed {SEED}: {len(changed)} literals reworded, {len(expected)} outcomes compared")

        self.assertGreater(len(changed), 100)
        self.assertEqual([expected[case, "resume"][0] for case in ("waived", "damaged")], [1, 2])
        self.assertEqual(expected["interrupted", "resume"][1]["events.system.last"], "pass")
        self.assertNotIn("known kernel defect", new_logs["waived"][1])
        for writer, stored, judge in (("new", new_logs, new_reader), ("new", new_logs, reader),
                                      ("old", logs, new_reader)):
            judged = judge.judge(stored)
            for case, outcome in expected.items():
                with self.subTest(case, writer=writer, new_reader=judge is new_reader):
                    self.assertEqual(judged.get(case), outcome)
