# SPDX-License-Identifier: GPL-2.0
"""Runs the built programs and reads their TAP, with a parser that shares nothing with theirs."""

import fnmatch
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("PMUCHECK_BUILD", ROOT / "build")).resolve()
FIXTURES = ROOT / "fixtures"
SHARED = ROOT.parent / "shared" / "machines"
PMU_ROOT = "/sys/bus/event_source/devices"
RESULT_LINE = re.compile(r"(ok|not ok) (\d+) ([a-z0-9_.-]+)( # SKIP| # XFAIL)?")
VERDICTS_OF_LINE = {
    ("ok", None): ("pass", "warn"),
    ("ok", " # SKIP"): ("skip",),
    ("ok", " # XFAIL"): ("known",),
    ("not ok", None): ("fail", "error"),
}

needs_shared = unittest.skipUnless(SHARED.is_dir(), "the public captures are not in ../shared")

KERNEL_TARBALL = max(Path("/usr/src").glob("linux-source-*.tar.xz"), default=None)
KERNEL_PARTS = ("arch/powerpc/include/uapi/asm/perf_regs.h", "tools/testing/kunit",
                "tools/arch/powerpc/include/uapi/asm/perf_regs.h")
needs_kernel_tree = unittest.skipUnless(os.environ.get("KDIR") or KERNEL_TARBALL,
                                        "no kernel tree; pass KDIR=, or install linux-source")


def kernel_tree():
    """KDIR, or as much of Debian's kernel source as the tests read."""
    if os.environ.get("KDIR"):
        return Path(os.environ["KDIR"])
    tree = BUILD / "tests" / KERNEL_TARBALL.name.removesuffix(".tar.xz")
    if not (tree / "complete").exists():
        subprocess.run(["tar", "-xf", KERNEL_TARBALL, "-C", tree.parent, "-I", "xz -T0",
                        *(f"{tree.name}/{part}" for part in KERNEL_PARTS)], check=True)
        (tree / "complete").touch()
    return tree


@dataclass
class Result:
    verdict: str = "pass"
    diagnostics: list = field(default_factory=list)
    advice: dict = field(default_factory=dict)

    def values(self, key):
        return [value for name, value in self.diagnostics if name == key]

    @property
    def text(self):
        return "\n".join(value for name, value in self.diagnostics if name != "rule")


def parse_tap(text):
    """Returns {name: Result}, and asserts that the text is one whole, flat TAP 13 document."""
    lines = text.splitlines()
    assert lines[:1] == ["TAP version 13"], text[:500]
    results, pending = {}, Result()
    for line in lines[2:]:
        assert re.fullmatch(r"[ -~]*", line), f"not printable: {line!r}"
        if line.startswith("# "):
            key, _, value = line[2:].partition(": ")
            if key == "verdict":
                pending.verdict = value
            elif key in ("rule", "offender", "expected", "seen", "cause", "warning", "note",
                         "measured"):
                pending.diagnostics.append((key, value))
            elif key in ("source", "fix", "owner", "reproduce") and pending.verdict != "pass":
                pending.advice[key] = value
            continue
        match = RESULT_LINE.fullmatch(line)
        assert match, f"not TAP: {line!r}"
        assert int(match[2]) == len(results) + 1 and match[3] not in results, line
        assert pending.verdict in VERDICTS_OF_LINE[match[1], match[4]], line
        results[match[3]], pending = pending, Result()
    assert lines[1] == f"1..{len(results)}", f"{lines[1]}, but {len(results)} results"
    return results


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def results(self):
        assert self.out, self.err
        return parse_tap(self.out)

    @property
    def verdicts(self):
        return {name: result.verdict for name, result in self.results.items()}

    def named(self, *verdicts):
        return [name for name, verdict in self.verdicts.items() if verdict in verdicts]


def run(*command, **options):
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run(
        [str(word) for word in command], capture_output=True, encoding="utf-8",
        errors="surrogateescape", timeout=300, **options)
    return Run(done.returncode, done.stdout, done.stderr)


def pmucheck(*arguments, **options):
    return run(BUILD / "pmucheck", *arguments, **options)


def full_path(path):
    return path if path.startswith("/") else f"{PMU_ROOT}/{path}"


def read_snapshot(name):
    """Returns {absolute path: value} for a snapshot under fixtures/."""
    files = {}
    for line in (FIXTURES / name).read_text().splitlines():
        if line.startswith("/"):
            path, value = (
                re.sub(r"\\x(..)", lambda byte: chr(int(byte[1], 16)), part)
                for part in line.split(":", 1))
            files[path] = f"{files[path]}\n{value}" if path in files else value
    return files


def edited(files, changes=None, remove=()):
    """A copy without the globs in `remove`, and with `changes`. PMU paths may be relative."""
    for glob in remove:
        doomed = set(fnmatch.filter(files, full_path(glob)))
        assert doomed, f"{glob} removes nothing"
        files = {path: value for path, value in files.items() if path not in doomed}
    return {**files, **{full_path(path): value for path, value in (changes or {}).items()}}


class TestCase(unittest.TestCase):
    maxDiff = None

    def folder(self):
        path = Path(tempfile.mkdtemp(prefix="pmucheck-"))
        self.addCleanup(shutil.rmtree, path)
        path.chmod(0o755)
        return path

    def file(self, content, name="input"):
        path = self.folder() / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def sysroot(self, files):
        root = self.folder()
        (root / "sys").mkdir()
        for path, value in files.items():
            target = root / full_path(path).lstrip("/")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(value.encode("latin-1") + b"\n")
        return root

    def assert_refused(self, outcome, *words):
        self.assertEqual((outcome.code, outcome.out), (2, ""), outcome.err)
        for word in words:
            self.assertIn(str(word), outcome.err)


def without_data(stored):
    """A JSON result as releases up to 1.1 wrote it, with sentences alone."""
    def as_prose(result):
        older = {key: value for key, value in result.items()
                 if key not in ("cause_tag", "note_tags", "reproduce_tag")}
        if "findings" in result:
            older["findings"] = [{key: finding[key] for key in ("offender", "expected", "seen")}
                                 for finding in result["findings"]]
        return older
    return {**stored, "results": [as_prose(result) for result in stored["results"]]}
