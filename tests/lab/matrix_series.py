# SPDX-License-Identifier: GPL-2.0
"""make series, with made-up patches to the current kernel and to a stable branch."""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from runners.lab import host
from runners.lab.host import cache
from runners.lab.host.arch import ARCHES
from runners.lab.kernels import debian_source, kernel_build
from tests import support
from tests.lab import acme
from tests.lab.trees import commit, fingerprint, git

SMMU, STARFIVE = "drivers/perf/arm_smmuv3_pmu.c", "drivers/perf/starfive_starlink_pmu.c"
CONTEXT = "perf_invalid_context,"


class SeriesCase(support.TestCase):
    @classmethod
    def setUpClass(cls):
        host.install("git")
        source = debian_source.get(cls.LINUX)
        kernel_build.build(ARCHES["arm64"], source, False)  # its objects make our builds short
        cls.tree = Path(tempfile.mkdtemp(prefix="series-", dir=cache.CACHE)).resolve()
        cls.addClassCleanup(cls.remove_trees)
        host.run("cp", "-al", f"{source.pristine}/.", cls.tree)
        git(cls.tree, "init")
        # Only this folder changes, and the other 90,000 files would take minutes to add.
        git(cls.tree, "add", "--force", cls.FOLDER)
        git(cls.tree, "commit", "-m", "Start")
        git(cls.tree, "tag", "start")

    @classmethod
    def remove_trees(cls):
        for path in (cls.tree, *cache.CACHE.glob(f"linux/*-{cache.key(str(cls.tree))}*")):
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def apply(self, patches):
        for name, old, new in patches:
            text = (self.tree / name).read_text()
            self.assertEqual(text.count(old), 1, old)
            commit(self.tree, {name: text.replace(old, new)})

    def judge(self, *patches, on=(), words=()):
        git(self.tree, "reset", "--hard", "start")
        self.apply(on)
        git(self.tree, "tag", "--force", "base")
        self.apply(patches)
        before = fingerprint(self.tree)
        began = time.monotonic()
        done = subprocess.run(["make", "series", f"TREE={self.tree}", "BASE=base", *words],
                              text=True, cwd=support.ROOT, env=host.ENVIRONMENT,
                              capture_output=True)
        print(f"{done.stdout}(after {time.monotonic() - began:.0f} s)")
        self.assertTrue(fingerprint(self.tree) == before, "the user's tree changed")
        self.assertIn(len(done.stdout.splitlines()), range(6, 16), done.stderr)
        return done.returncode, done.stdout


class Stable(SeriesCase):
    LINUX, FOLDER = "6.12", "kernel/events"

    def test_a_stable_branch_is_told_which_fix_it_brings_and_which_it_loses(self):
        core, pokes = "kernel/events/core.c", "!attr.exclude_kernel || attr.text_poke"
        without = "!attr.exclude_kernel /* no pokes */"
        status, letter = self.judge(
            (core, without, pokes), (core, "file_user_inode(vma->vm_file)", "file_inode(file)"),
            on=[(core, pokes, without)], words=["MACHINE=scenarios-arm64"])
        self.assertEqual(status, 1)
        self.assertIn('loses "perf/core: Fix MMAP2 event device with backing files"', letter)
        self.assertIn('brings "perf: Require kernel access for text poke events"', letter)


class Series(SeriesCase):
    LINUX, FOLDER = "current", "drivers/perf"

    def test_a_series_that_breaks_a_driver_is_blamed(self):
        status, letter = self.judge((SMMU, "if (hwc->sample_period)", "if (false)"),
                                    ("drivers/hwtracing/ptt/hisi_ptt.c", "MODULE_LICENSE",
                                     " MODULE_LICENSE"))
        self.assertEqual(status, 1)
        self.assertRegex(letter, r"Newly broken: 4\n(  uncore.smmuv3_\w+.refuses-.*\n){4}")
        self.assertIn("Fixed: none", letter)
        self.assertIn("Not covered: 1\n  drivers/hwtracing/ptt/hisi_ptt.c", letter)

    def test_a_series_that_fixes_a_driver_is_credited(self):
        status, letter = self.judge(
            (STARFIVE, CONTEXT, f"{CONTEXT}\n\t\t.capabilities = PERF_PMU_CAP_NO_EXCLUDE,"))
        self.assertEqual(status, 0)
        self.assertIn("Newly broken: none", letter)
        self.assertRegex(letter, r"Fixed: \d+\n(  .*\n)*  uncore.starfive_\w+.refuses-exclude")

    def test_a_series_that_fixes_a_crash_is_credited(self):
        status, letter = self.judge(("drivers/perf/arm-cci.c", "hw_perf_event_destroy(event);",
                                     "hw_perf_event_destroy(event), event->destroy = NULL;"))
        self.assertEqual(status, 0)
        self.assertIn("Fixed: 1\n  arm-cci oopses when it refuses an event", letter)

    def test_a_driver_that_a_series_adds_is_judged(self):
        git(self.tree, "reset", "--hard", "start")
        source = (acme.FOLDER / "acme_pmu.c").read_text()
        commit(self.tree, {"drivers/perf/acme_pmu.c": source.replace("has(stops_all)", "true"),
                           "drivers/perf/acme.yaml": acme.BINDING.read_text()})
        before = fingerprint(self.tree)
        done = subprocess.run(["make", "series", f"TREE={self.tree}", "BASE=start"], text=True,
                              cwd=support.ROOT, env=host.ENVIRONMENT, capture_output=True)
        self.assertEqual((done.returncode, fingerprint(self.tree)), (1, before), done.stderr)
        self.assertRegex(done.stdout, r"acme_pmu.c: 1 mistake;.*\n.*\n- learned.stop-spares-others")


class OnStockKernel(acme.DriverCase):
    def test_a_sound_driver_passes(self):
        self.assert_reports(self.judge([]), [])

    def test_a_stop_that_does_not_read_loses_counts_under_a_throttled_leader(self):
        self.assert_reports(self.judge(acme.THROTTLED), acme.THROTTLED.values())
