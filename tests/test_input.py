# SPDX-License-Identifier: GPL-2.0
"""Dumps as people paste them, input that is no dump, limits, and hostile text."""

import os
import random
import resource

from tests import support
from tests.support import PMU_ROOT, pmucheck

FILES = {path: value for path, value in support.edited(
    support.read_snapshot("made-up/server.snapshot"), {"cpu/events/wide": "event=0x100"}).items()
    if path.startswith(PMU_ROOT)}
LINES = [f"{path}:{value}" for path, value in FILES.items()]


def lines(items, end="\n"):
    return "".join(f"{item}{end}" for item in items)


def moved(prefix):
    return lines(line.replace(f"{PMU_ROOT}/", prefix) for line in LINES)


PASTES = {
    "crlf": lines(LINES, "\r\n"),
    "serial-console": lines(LINES, "\r\r\n"),
    "cr": lines(LINES, "\r"),
    "byte-order-mark": "\ufeff" + lines(LINES),
    "blank-lines": lines(LINES, "\n\n"),
    "indented": lines(f" \t{line}  " for line in LINES),
    "no-break-spaces": lines(f"\xa0\xa0{line}\xa0" for line in LINES),
    "quoted": "On Monday, you wrote:\n" + lines(f"> > {line}" for line in LINES) + "-- \nme: x",
    "fenced": f"```\n{lines(LINES)}```\n",
    "prompt": f"root@board:~# grep -r . {PMU_ROOT}/*/\n{lines(LINES)}root@board:~# ",
    "root-prompt": f"# grep -r . {PMU_ROOT}/*/\n{lines(LINES)}# ",
    "busybox-prompt": f"{PMU_ROOT} # grep -r . */\n{moved('')}{PMU_ROOT} # ",
    "grep-errors": lines([f"grep: {PMU_ROOT}/gone/type: Permission denied", *LINES,
                          f"Binary file {PMU_ROOT}/other/catalog matches",
                          f"grep: {PMU_ROOT}/other/blob: binary file matches"]),
    "runtime-pm-files": lines([*LINES, f"{PMU_ROOT}/cpu/power/control:auto",
                               f"{PMU_ROOT}/cpu/uevent:DRIVER=x"]),
    "shuffled": lines(random.Random(1).sample(LINES, len(LINES))),
    "twice": lines(LINES * 2),
    "sys-devices": moved("/sys/devices/") + "/sys/devices/platform/serial/tty/ttyS0/type:4\n",
    "nameless-device": lines([*LINES, "/sys/devices//type:23"]),
    "sys-devices-with-parent": moved("/sys/devices/platform/CAV901C:00/"),
    "relative": moved("./"),
    "under-a-folder": moved(f"/mnt/board{PMU_ROOT}/"),
    "doubled-slash": lines(line.replace("/type", "//type") for line in LINES),
    "coloured": lines("\033[35m\033[K{}\033[m\033[K:\033[01;31m{}\033[m".format(*line.split(":", 1))
                      for line in LINES),
    "no-last-newline": lines(LINES).rstrip(),
}


def cap_memory():
    if "PMUCHECK_SANITIZED" not in os.environ:
        resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))


class Pasted(support.TestCase):
    def test_every_paste_reads_as_the_clean_dump(self):
        clean = pmucheck("snapshot", "--snapshot", self.file(lines(LINES))).out
        self.assertEqual(sorted(clean.splitlines()[1:-1]), sorted(LINES))
        for name, text in PASTES.items():
            with self.subTest(name):
                outcome = pmucheck("snapshot", "--snapshot", self.file(text))
                self.assertEqual(outcome.out, clean, outcome.err)

    def test_our_own_snapshot_survives_a_mail(self):
        clean = pmucheck("snapshot", "--sysroot", self.sysroot({**FILES, "cpu/cpus": ""})).out
        mail = "Hi,\r\n\r\n" + lines((f"> {line}" for line in clean.splitlines()), " \r\n") + "Bye"
        self.assertEqual(pmucheck("snapshot", "--snapshot", self.file(mail)).out, clean)

    def test_what_is_no_dump_is_refused(self):
        own = f"# pmucheck snapshot 1\n{lines(LINES)}"
        end = "# end of pmucheck snapshot\n"
        for content, *words in (
            ("", "empty"),
            (b"\x7fELF\0\0", "binary"),
            (lines(LINES).encode("utf-16"), "UTF-16"),
            ("Dear all,\nno dump here: sorry\n", "no PMU files"),
            (own, f"input:{len(LINES) + 1}:", "cut short"),
            (lines(LINES) + end, "start is missing"),
            (own.replace("snapshot 1", "snapshot 2") + end, "input:1:", "version 2"),
            ((own + end) * 2, "second snapshot"),
            (f"{PMU_ROOT}/a/type:8\n\n{PMU_ROOT}/a/type:9\n", "input:3:", "line 1", "two dumps"),
            (f"{PMU_ROOT}/a/type:8\n{PMU_ROOT}/a/eve\nnts/x:event=1\n", "input:2:", "wrapped"),
            (f"{PMU_ROOT}/a/type:8\n/sys/devices/system/cpu/online:0-x\n", "cpu/online"),
        ):
            with self.subTest(words):
                path = self.file(content)
                self.assert_refused(pmucheck("run", "--snapshot", path), path, *words)

    def test_unreadable_input_is_refused(self):
        self.assert_refused(pmucheck("run", "--snapshot", "/no/such"), "/no/such", "No such file")
        self.assert_refused(pmucheck("run", "--snapshot", self.folder()), "Is a directory")
        self.assert_refused(pmucheck("run", "--sysroot", "/no/such"), "/no/such", "No such file")
        self.assert_refused(pmucheck("run", "--sysroot", self.folder()), "no sys/ folder")
        self.assert_refused(pmucheck("run", "--sysroot", self.sysroot({})), "no PMU")


class Limits(support.TestCase):
    def dump(self, pmus, events):
        return self.file(lines(
            f"{PMU_ROOT}/p{pmu}/{name}" for pmu in range(pmus) for name in
            (f"type:{pmu + 10}", *(f"events/e{event}:config=1" for event in range(events)))))

    def check(self, option, path, *more):
        return pmucheck("run", option, path, "--only", "sysfs", *more, preexec_fn=cap_memory)

    def test_input_at_each_limit_is_checked(self):
        for pmus, events in ((4096, 0), (25, 20000)):
            self.assertEqual(self.check("--snapshot", self.dump(pmus, events)).code, 0)
        root = self.sysroot({"/sys/devices/system/cpu/online": "0-8191", "a/type": "9",
                             "a/cpumask": "8191"})
        self.assertEqual(self.check("--sysroot", root).verdicts["sysfs.a.cpumask-online"], "pass")

    def test_input_past_each_limit_is_refused(self):
        for pmus, events, words in ((4097, 0, "4096 PMUs"), (1, 20001, "20000 events in one"),
                                    (26, 19231, "500000 events")):
            self.assert_refused(self.check("--snapshot", self.dump(pmus, events)), words)
        root = self.sysroot({"/sys/devices/system/cpu/online": "0-8192", "a/type": "9"})
        self.assert_refused(self.check("--sysroot", root), "limit of 8192")
        root = self.sysroot({"a/type": "9" * 70000})
        self.assert_refused(self.check("--sysroot", root), "a/type", "64 KiB")

    def test_both_readers_of_a_large_sysroot_lose_nothing(self):
        files = {f"{pmu}/events/e{n}": f"config={n}" for pmu in "az" for n in range(5000)}
        root = self.sysroot({**files, "a/events/padded": "config=1\0", "z/events/padded": "\0\0"})
        lines = set(pmucheck("snapshot", "--sysroot", root).out.splitlines())
        wanted = {f"{PMU_ROOT}/{path}:{value}" for path, value in files.items()}
        wanted |= {"/pmucheck/nul-bytes/a/events/padded:1", "/pmucheck/nul-bytes/z/events/padded:2"}
        self.assertEqual(wanted - lines, set())
        for pmu in "za":
            (root / PMU_ROOT[1:] / pmu / "type").write_text("9" * 70000)
            outcome = self.check("--sysroot", root)
            self.assert_refused(outcome, "/type", "64 KiB")
            self.assertEqual(len(outcome.err.splitlines()), 1)

    def test_endless_input_is_refused(self):
        self.assert_refused(self.check("--snapshot", "/dev/zero"), "/dev/zero", "binary")
        outcome = support.run("sh", "-c", 'yes | "$0" run --snapshot -', support.BUILD / "pmucheck",
                              preexec_fn=cap_memory)
        self.assert_refused(outcome, "limit of 96 MiB")

    def test_what_could_block_or_loop_is_refused(self):
        for path, make, words in (
            ("a/events/x", os.mkfifo, "FIFO"),
            ("a/cpumask", os.mkfifo, "FIFO"),
            ("../../../../proc/cpuinfo", os.mkfifo, "FIFO"),
            ("a/events/x", lambda at: at.symlink_to("/dev/zero"), "device"),
            ("a/events/x", lambda at: at.symlink_to("x"), "symbolic links"),
            ("a/events/x", lambda at: at.symlink_to("."), "a folder"),
            ("a/format", lambda at: at.symlink_to("format"), "symbolic links"),
            ("b", lambda at: at.symlink_to("b"), "symbolic links"),
            ("b", lambda at: at.symlink_to("../../../devices/b"), "dangling"),
        ):
            with self.subTest(path=path, words=words):
                root = self.sysroot({"a/type": "9", "a/events/e": "config=1", "/proc/cmdline": ""})
                make(root / PMU_ROOT[1:] / path)
                self.assert_refused(self.check("--sysroot", root), path.split("/")[-1], words)


class Hostile(support.TestCase):
    def test_text_from_sysfs_stays_text(self):
        evil = "x\nok 1 forged # SKIP\rBail out!\033[2J\x9b%n\xff"
        root = self.sysroot({
            f"{evil}/type": evil, f"{evil}/cpumask": evil, f"{evil}/events/{evil}": evil,
            f"{evil}/format/{evil}": evil, "/proc/sys/kernel/osrelease": evil,
            "/proc/cmdline": evil, "/sys/class/dmi/id/product_name": evil,
            "A.b/type": "7", "a_b/type": "8", "system/type": "9", "n" * 200 + "/type": "10"})
        outcome = pmucheck("run", "--sysroot", root)
        self.assertEqual(outcome.code, 1)
        types = [name for name in outcome.verdicts if name.endswith(".type")]
        self.assertEqual(len({name.replace(".", "_") for name in types}), 5)
        self.assertLessEqual(max(map(len, outcome.verdicts)), 100)
        os.mkfifo(root / PMU_ROOT[1:] / evil / "fifo")
        refusal = pmucheck("run", "--sysroot", root).err
        os.unlink(root / PMU_ROOT[1:] / evil / "fifo")
        for text in (refusal, *(pmucheck(command, "--sysroot", root).out
                                for command in ("platform", "snapshot"))):
            self.assertIn("forged", text)
            self.assertRegex(text, r"\A[ -~\n]*\Z")
            self.assertNotIn("\nok 1", text)
