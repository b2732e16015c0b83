# SPDX-License-Identifier: GPL-2.0
"""The real perf records known work under the lab's models, and must decode what that work did.

A model takes many of its facts from its driver, so the two could share a mistake. perf's decoders
and the program's own code have no part in either.
"""

import functools
import re
from collections import Counter

from runners.lab.host import perf, toolchain
from runners.lab.host.arch import ARCHES
from tests import support
from tests.guest.common import GuestCase

VISITS = (300, 200, 100)
HOT, COLD = 4096, 4 << 20
LINE, STORE_OFFSET = 64, 8
RECORD = "perf record --no-buildid --no-bpf-event"
# A model's interrupts are slow, and Linux would lower the limit on the sample rate for them.
UNTHROTTLED = "echo 0 > /proc/sys/kernel/perf_cpu_time_max_percent"


@functools.cache
def files(arch):
    found = perf.files(ARCHES[arch])
    decoder = ["suites/aux/decode.c", *support.ROOT.glob("lib/base/*.c")]
    for name, more in (("marked_work", []), ("decode_perf_data", decoder)):
        found[f"/bin/{name}"] = program = support.BUILD / f"tests/{name}-{arch}"
        program.parent.mkdir(parents=True, exist_ok=True)
        support.run(f"{toolchain.cross_compile(ARCHES[arch])}gcc", "-O2", "-static",
                    "-D_GNU_SOURCE", "-I", support.ROOT / "lib", "-o", program,
                    *(support.ROOT / source for source in
                      (f"tests/guest/{name}.c", "lib/workloads/marked.c", *more)), check=True)
    return found


def visiting(*rounds):
    return f"marked_work visit {' '.join(map(str, rounds))}"


def numbers(text):
    return [int(word, 16) for word in text.split()]


class PerfCase(GuestCase):
    """One boot makes all of a machine's recordings."""

    MACHINE, ARCH = "", "x86_64"
    # By name: the command that records, and those that read its perf.data.
    RECORDINGS = {}
    outputs = None

    def recording(self, name):
        """The addresses that the program has printed, then each reader's output."""
        if self.outputs is None:
            type(self).outputs = {}
            commands = [(each, command) for each, commands in self.RECORDINGS.items()
                        for command in commands]
            lines = [f"cd /tmp; {command}; echo status $?" for _, command in commands]
            _, *parts = self.parts(self.MACHINE, UNTHROTTLED, *lines,
                                   files=files(self.ARCH), bare=True)
            for (each, command), part in zip(commands, parts, strict=True):
                self.outputs.setdefault(each, []).append((command, part))
        self.assertIn(name, self.outputs, "the guest has given no output")
        for command, part in self.outputs[name]:
            self.assertTrue(part.endswith("status 0\n"), f"{command}\n{part[-2000:]}")
        recorded, *read = (part.removesuffix("status 0\n") for _, part in self.outputs[name])
        marks = re.findall(r"(\w+)=(\w+)", re.search(r"(?m)^first=.*", recorded)[0])
        return {mark: int(value, 16) for mark, value in marks}, *read

    def assert_mostly(self, values, wanted):
        self.assertGreaterEqual(len(values), 20)
        self.assertGreater(values.count(wanted), len(values) * 0.9, Counter(values))


def branches(text):
    """Each one's kind, start and target. A decoder's error is no such line, and so fails."""
    found = []
    for line in text.splitlines():
        match = re.fullmatch(r" *([a-z ]*?) +([0-9a-f]+) => +([0-9a-f]+)", line)
        assert match, line
        found.append((match[1], int(match[2], 16), int(match[3], 16)))
    return found


def calls_made(marks, rounds):
    return [marks["second" if turn % 2 else "first"]
            for turn, count in enumerate(rounds) for _ in range(count)]


def into_spots(marks, targets):
    return [target for target in targets if target in (marks["first"], marks["second"])]


def tracing(pmu):
    return (f"{RECORD} --per-thread -e {pmu}//u {visiting(*VISITS)}",
            "perf script --itrace=be -F flags,ip,addr", f"decode_perf_data {pmu} < perf.data")


def touching(event, size, rounds):
    return (f"{RECORD} -d -W {event} marked_work touch {rounds} {size}",
            "perf script -F addr,data_src,ip")


class Samples:
    """What PEBS and IBS have in common."""

    def accesses(self, name, operation):
        """In the loop: each one's instruction, its offset in the lines, and what perf says."""
        marks, text = self.recording(name)
        rows = [(line.split(), line) for line in text.splitlines() if f"|OP {operation}|" in line]
        return marks, [(int(words[-1], 16), int(words[0], 16) - marks["lines"], line)
                       for words, line in rows if abs(int(words[-1], 16) - marks["load"]) < 32]

    def assert_accesses(self, name, operation, size, source):
        marks, found = self.accesses(name, operation)
        self.assertEqual({(ip, offset % LINE, 0 <= offset < size) for ip, offset, _ in found},
                         {(marks[operation.lower()], STORE_OFFSET * (operation == "STORE"), True)})
        self.assertGreater(len({offset for _, offset, _ in found}), 10)
        self.assert_mostly([re.search(r"\|LVL ([^|]*)", line)[1] for *_, line in found], source)

    def test_a_load_that_hits_has_its_instruction_address_and_source(self):
        self.assert_accesses("hot loads", "LOAD", HOT, self.HIT)

    def test_a_load_that_misses_comes_from_memory(self):
        self.assert_accesses("cold loads", "LOAD", COLD, self.FROM_MEMORY)

    def test_a_store_has_its_instruction_address_and_source(self):
        self.assert_accesses("hot stores", "STORE", HOT, self.STORE_HIT)

    def test_a_plain_perf_record_is_precise_and_finds_the_loop(self):
        _, attributes, symbols = self.recording("plain")
        self.assertRegex(attributes, "precise_ip: [23]")
        self.assert_mostly(symbols.split(), "touch_lines")


def sampling(loads, stores, rounds=200000):
    return {"hot loads": touching(loads, HOT, rounds), "cold loads": touching(loads, COLD, rounds),
            "hot stores": touching(stores, HOT, rounds),
            "plain": (f"perf record marked_work touch 5000000 {HOT}", "perf evlist -v",
                      "perf script -F ip,sym | awk '{ print $2 }'")}


class Skylake(Samples, PerfCase):
    """Its PEBS records have a fixed format."""

    MACHINE = "intel-skylake"
    HIT, STORE_HIT, FROM_MEMORY = "L1 hit", "L1 hit", "RAM hit"
    RECORDINGS = sampling("-e cpu/mem-loads,ldlat=3/upp -c 1009",
                          "-e cpu/mem-stores/upp -c 1009") | {
        "pt": tracing("intel_pt"), "bts": tracing("intel_bts"),
        "pt of each cpu": (f"{RECORD} -e intel_pt//u {visiting(*VISITS)}", tracing("")[1]),
        "lbr": (f"{RECORD} -e cycles:u -c 100003 -j any_call,any_ret,u {visiting(100000)}",
                "perf script -F brstack")}

    def assert_calls(self, marks, text):
        calls = [target for kind, _, target in branches(text) if kind == "call"]
        self.assertEqual(into_spots(marks, calls), calls_made(marks, VISITS))
        returns = [target for kind, _, target in branches(text) if kind == "return"]
        nested = [marks[name] for name in ("inner", "middle", "outer")]
        self.assertEqual([target for target in returns if target in nested], nested)

    def test_pt_has_exactly_the_calls_that_were_made(self):
        marks, by_perf, by_us = self.recording("pt")
        self.assert_calls(marks, by_perf)
        self.assertEqual(into_spots(marks, numbers(by_us)), calls_made(marks, VISITS))
        # perf reads direct branches off the code, so it has ours with more between them.
        targets = iter(target for *_, target in branches(by_perf))
        self.assertEqual([hex(ours) for ours in numbers(by_us) if ours not in targets][:1], [])

    def test_so_has_pt_with_a_buffer_for_each_cpu(self):
        self.assert_calls(*self.recording("pt of each cpu"))

    def test_bts_has_exactly_the_calls_that_were_made(self):
        marks, by_perf, by_us = self.recording("bts")
        self.assert_calls(marks, by_perf)
        targets = [target for _, start, target in branches(by_perf) if 0 < start < 1 << 63]
        # perf's intel_bts_process_buffer() stops one record short of its buffer's end.
        self.assertIn(targets, (numbers(by_us), numbers(by_us)[:-1]))

    def test_the_lbr_has_calls_and_returns_in_turn(self):
        marks, text = self.recording("lbr")
        start, size, shapes = marks["first"], marks["size"], []
        for line in text.splitlines():
            pairs = [numbers(" ".join(entry.split("/")[:2])) for entry in line.split()]
            shapes.append("".join("c" if target == start else "r" if 0 <= source - start < size
                                  else "?" for source, target in pairs))
        in_loop = [shape for shape in shapes if shape and "?" not in (shape[0], shape[-1])]
        self.assertGreater(len(in_loop), 20)
        self.assertEqual(set(in_loop) - {"cr" * 16, "rc" * 16}, set())


class SapphireRapids(Samples, PerfCase):
    """Its PEBS records are adaptive."""

    MACHINE = "intel-sapphire"
    HIT, STORE_HIT, FROM_MEMORY = "L1 hit", "L1 hit", "RAM hit"
    RECORDINGS = sampling("-e '{cpu/mem-loads-aux/u,cpu/mem-loads,ldlat=3/upp}' -c 1009",
                          "-e cpu/mem-stores/upp -c 1009")


class Zen4(Samples, PerfCase):
    MACHINE = "amd-zen4"
    HIT, STORE_HIT, FROM_MEMORY = "L1 hit", "L1 hit", "RAM hit"
    # IBS samples the kernel too, where a shorter period would end inside its own interrupt.
    RECORDINGS = sampling(*["-e ibs_op// -c 65552"] * 2, rounds=2000000)


class Spe(PerfCase):
    MACHINE, ARCH = "arm-spe", "arm64"
    RECORDINGS = {"spe": (
        f"{RECORD} --per-thread -e arm_spe_0//u -c 1024 {visiting(30000, 15000)}",
        "perf script --itrace=i1ie -F ip", "decode_perf_data arm_spe_0 < perf.data")}

    def test_both_decoders_find_the_same_instructions_where_the_work_was(self):
        marks, by_perf, by_us = self.recording("spe")
        # Without timestamps, perf gives one empty sample before it has decoded anything.
        by_perf = by_perf.lstrip().removeprefix("0\n")
        self.assertEqual(numbers(by_us), numbers(by_perf))
        spots = [spot for ip in numbers(by_perf) for spot in ("first", "second")
                 if 0 <= ip - marks[spot] < marks["size"]]
        self.assertEqual(spots, sorted(spots))
        self.assertGreater(len(spots), len(numbers(by_perf)) / 2)
        self.assertAlmostEqual(spots.count("first") / spots.count("second"), 2, delta=0.4)
