# SPDX-License-Identifier: GPL-2.0
"""A default run beside the kernel's own POWER event-code and sampling tests, in one guest."""

import re
import statistics
import subprocess
from pathlib import Path

from runners.lab.guest import execute
from runners.lab.host import install
from tests.support import BUILD

COMPILER = "powerpc64le-linux-gnu-gcc"
TARBALL = Path("/usr/src/linux-source-6.12.tar.xz")
TURNS = 12  # the first only warms the emulator
# A test whose event never fires under emulation spins for two minutes, which would flatter us.
TIMED = """for test in /upstream/*; do
    timeout 5 $test > /dev/null 2>&1
    stuck=$(pidof ${test##*/}) && kill -9 $stuck && rm $test && echo "left out: ${test##*/}"
done 2> /dev/null
for turn in $(seq $turns); do
    time pmucheck run --emulated > /dev/null
    time sh -c 'for test in /upstream/*; do $test; done > /dev/null 2>&1; true'
done 2>&1"""


def build_upstream():
    tree = BUILD / "upstream"
    if not (tree / "built").exists():
        install("linux-source-6.12", "gcc-powerpc64le-linux-gnu", "libc6-dev-ppc64el-cross")
        (tree / "bin").mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-xf", TARBALL, "-C", tree, "--strip-components=1", "--wildcards",
                        "*/tools/testing/selftests/powerpc"], check=True)
        base = tree / "tools/testing/selftests/powerpc"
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
    programs = build_upstream()
    outcome = execute("power10", f"chmod +x /upstream/*; turns={TURNS}\n{TIMED}", files=programs,
                      timeout=300)
    times = [60 * int(minutes) + float(rest)
             for minutes, rest in re.findall(r"real\s+(\d+)m ([\d.]+)s", outcome.output)]
    assert len(times) == 2 * TURNS and "non-zero" not in outcome.output, outcome.output
    stuck = re.findall(r"left out: (\w+)", outcome.output)
    print(f"       ({len(programs) - len(stuck)} of the kernel's tests; stuck: {' '.join(stuck)})")
    return statistics.median(times[2::2]), statistics.median(times[3::2])
