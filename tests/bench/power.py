# SPDX-License-Identifier: GPL-2.0
"""A default run beside the kernel's own POWER event-code and sampling tests, in one guest."""

import re
import statistics
import subprocess

from runners.lab.guest import execute
from runners.lab.host import install
from runners.lab.kernels import debian_source
from tests.support import BUILD

COMPILER = "powerpc64le-linux-gnu-gcc"
# What the selftests check: which codes and groups open, and what a sample's registers hold.
SAME = ("powerpc.cpu.reserved-values", "powerpc.cpu.group-conflicts", "powerpc.cpu.fixed-counters",
        "powerpc.cpu.alternatives", "powerpc.cpu.branch-filters", "powerpc.cpu.unlisted-generic",
        "events.cpu.generic-opens", "regs.cpu.intr-mask", "regs.cpu.overflow-state",
        "regs.cpu.event-fields", "regs.cpu.branch-mode")
TURNS = 12  # the first only warms the emulator
# A test whose event never fires under emulation spins for two minutes, which would flatter us.
TIMED = """for test in /upstream/*; do
    timeout 5 $test > /dev/null 2>&1
    stuck=$(pidof ${test##*/}) && kill -9 $stuck && rm $test && echo "left out: ${test##*/}"
done 2> /dev/null
for turn in $(seq $turns); do
    time pmucheck run --emulated $same > /dev/null
    time pmucheck run --emulated > /dev/null
    time sh -c 'for test in /upstream/*; do $test; done > /dev/null 2>&1; true'
done 2>&1"""


def build_upstream():
    tree = BUILD / "upstream"
    if not (tree / "built").exists():
        install("gcc-powerpc64le-linux-gnu", "libc6-dev-ppc64el-cross")
        (tree / "bin").mkdir(parents=True, exist_ok=True)
        base = debian_source.get("6.12").pristine / "tools/testing/selftests/powerpc"
        compile_ = [COMPILER, "-O2", "-w", "-D_GNU_SOURCE", '-DGIT_VERSION="6.12"',
                    f"-I{base}/include"]
        common = ["harness.c", "utils.c", "pmu/event.c", "pmu/lib.c", "pmu/loop.S",
                  "pmu/branch_loops.S", "pmu/sampling_tests/misc.c"]
        subprocess.run([*compile_, "-c", *(base / name for name in common)], cwd=tree, check=True)
        for source in base.glob("pmu/*_tests/*_test.c"):
            subprocess.run([*compile_, "-static", "-s", "-o", tree / "bin" / source.stem, source,
                            *tree.glob("*.o")], check=True)
        (tree / "built").touch()
    return {f"/upstream/{path.name}": path for path in (tree / "bin").iterdir()}


def measure():
    """Seconds for the rules in SAME, for a default run, and for the selftests."""
    programs = build_upstream()
    same = " ".join(f"--only {name}" for name in SAME)
    outcome = execute("power10", f"chmod +x /upstream/*; turns={TURNS} same='{same}'\n{TIMED}",
                      files=programs, timeout=600)
    times = [60 * int(minutes) + float(rest)
             for minutes, rest in re.findall(r"real\s+(\d+)m ([\d.]+)s", outcome.output)]
    assert len(times) == 3 * TURNS and "non-zero" not in outcome.output, outcome.output
    stuck = re.findall(r"left out: (\w+)", outcome.output)
    print(f"       ({len(programs) - len(stuck)} of the kernel's tests; stuck: {' '.join(stuck)})")
    return [statistics.median(times[3 + place::3]) for place in range(3)]
