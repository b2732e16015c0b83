# SPDX-License-Identifier: GPL-2.0
"""The workstation: where things are, and how its programs are run."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "fixtures"
RESULTS = ROOT / "results"
BUILD = ROOT / "build"
JOBS = len(os.sched_getaffinity(0))

# An enclosing make would hand its own variables, such as O=, to the ones we start.
_ENVIRONMENT = {
    name: value for name, value in os.environ.items()
    if name not in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES")
} | {"LC_ALL": "C"}


class LabError(Exception):
    """A problem that the message alone explains."""


def say(message: str) -> None:
    print(f"lab: {message}", file=sys.stderr, flush=True)


def run(*words: str | Path, cwd: Path = ROOT) -> str:
    """Returns a command's output, or raises with the end of it."""
    done = subprocess.run(words, cwd=cwd, env=_ENVIRONMENT, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, errors="replace")
    if done.returncode:
        ending = "\n".join((done.stdout + done.stderr).splitlines()[-40:])
        raise LabError(f"{shlex.join(map(str, words))} failed:\n{ending}")
    return done.stdout


def install(*packages: str) -> None:
    if subprocess.run([ROOT / "scripts/apt-install.sh", *packages]).returncode:
        raise LabError(f"cannot install {' '.join(packages)}")
