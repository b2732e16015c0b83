# SPDX-License-Identifier: GPL-2.0
"""perf, pointed at the same tree through SYSFS_PATH, encodes each event as we do."""

import os
import random
import re
import shutil

from tests import support
from tests.support import BUILD, PMU_ROOT

# No kernel has this type, so that perf's opens all come to nothing.
UNUSED_TYPE = 70000


def generated_pmu(name, dice):
    files, widths = {f"{name}/type": str(UNUSED_TYPE)}, {}
    for word in ("config", "config1", "config2"):
        cuts = [0, *sorted(dice.sample(range(1, 63), 5)), 63]
        ranges = dice.sample(list(zip(cuts, cuts[1:])), 6)
        for parts in ([(63, 64)], ranges[:1], ranges[1:3], ranges[3:]):
            term = f"field{len(widths)}"
            widths[term] = sum(end - start for start, end in parts)
            files[f"{name}/format/{term}"] = word + ":" + ",".join(
                str(start) if end == start + 1 else f"{start}-{end - 1}" for start, end in parts)
    # The ABI gives any bare term the value 1. perf 6.12 allows that for one bit only.
    forms = {term: ("{0}={1}", "{0}={1:#x}") + ("{0}",) * (width == 1)
             for term, width in widths.items()}
    for number in range(8):
        files[f"{name}/events/made_up{number}"] = ",".join(
            dice.choice(forms[term]).format(term, dice.getrandbits(widths[term]))
            for term in dice.sample(sorted(widths), dice.randint(1, 5)))
    return files


class AgainstPerf(support.TestCase):
    def perf_encoding(self, root, pmu, event):
        outcome = support.run("perf", "stat", "-vv", "-e", f"{pmu}/{event}/", "true",
                              env={**os.environ, "SYSFS_PATH": str(root / "sys")})
        dump = re.search(r"perf_event_attr:\n(.*?)\n-----", outcome.err, re.S)
        self.assertTrue(dump, outcome.err)
        words = (re.search(rf"\b{word}\b[ }}]+(0x\w+)", dump[1])
                 for word in ("config", "config1", "config2"))
        return [int(word[1], 16) if word else 0 for word in words]

    def assert_agrees(self, root, count):
        ours = support.run(BUILD / "tests/encodings", root).out.splitlines()
        self.assertEqual(len(ours), count)
        for pmu, event, *words in map(str.split, ours):
            self.assertEqual(self.perf_encoding(root, pmu, event), [int(word) for word in words],
                             f"{pmu}/{event}")

    def test_generated_trees(self):
        dice = random.Random(2026)
        files = {"/sys/devices/system/cpu/online": "0", "/sys/devices/system/cpu/possible": "0",
                 "/sys/devices/system/cpu/present": "0"}
        for number in range(6):
            files.update(generated_pmu(f"generated{'abcdef'[number]}", dice))
        self.assert_agrees(self.sysroot(files), 48)

    @support.needs_shared
    def test_broadwell(self):
        root = self.folder()
        shutil.copytree(support.SHARED / "broadwell-ep-2s/sys", root / "sys",
                        copy_function=shutil.copyfile)
        for folder, _, _ in os.walk(root):
            os.chmod(folder, 0o755)
        devices = root / PMU_ROOT[1:]
        for number, path in enumerate(devices.glob("*/type")):
            path.write_text(f"{UNUSED_TYPE + number}\n")
        self.assert_agrees(root, sum("." not in path.name for path in devices.glob("*/events/*")))
