# SPDX-License-Identifier: GPL-2.0
"""Includes point one way, as docs/architecture.md says."""

import graphlib
import re

from tests import support
from tests.support import ROOT

MAY_USE = {
    "lib/base": "",
    "lib/model": "base",
    "lib/results": "base",
    "lib/engine": "base model results",
    "lib/probes": "base model engine",
    "suites": "base model engine probes",
    "runners": "base model results engine",
}
# Each of these includes the other only for the layout of a struct that it is handed.
STRUCT_ONLY = {("lib/model/pmu", "lib/model/machine"), ("lib/model/cpuinfo", "lib/model/identity")}


def sources():
    return {path: path.read_text() for top in ("lib", "suites", "runners")
            for path in (ROOT / top).rglob("*.[ch]")}


def includes(text):
    return re.findall(r'^#include "(.*)"', text, re.M)


def part_of(path):
    """lib/FOLDER, suites/SUITE or runners/RUNNER"""
    top, name, *_ = path.resolve().relative_to(ROOT).parts
    return f"{top}/{name.removesuffix('.c')}"


def header(source, name):
    """The file that the compiler takes for `#include "name"` in `source`."""
    return next(folder / name for folder in (source.parent, ROOT / "lib", ROOT / "runners/pmucheck")
                if (folder / name).exists())


def strays(source, text):
    own = part_of(source)
    layers = MAY_USE.get(own, MAY_USE.get(own.split("/")[0]))
    allowed = {own, *(f"lib/{layer}" for layer in layers.split())}
    for name in includes(text):
        if part_of(header(source, name)) not in allowed:
            yield name


def module_of(path):
    """NAME.c and NAME.h are one module."""
    return str(path.resolve().relative_to(ROOT).with_suffix(""))


def find_cycle(texts):
    order = graphlib.TopologicalSorter()
    for source, text in texts.items():
        for name in includes(text):
            user, used = module_of(source), module_of(header(source, name))
            if user != used and (user, used) not in STRUCT_ONLY:
                order.add(user, used)
    try:
        order.prepare()
    except graphlib.CycleError as error:
        return set(error.args[1])
    return set()


class Layers(support.TestCase):
    def test_every_include_points_down(self):
        self.assertGreater(len(sources()), 100)
        self.assertEqual([(str(source), name) for source, text in sources().items()
                          for name in strays(source, text)], [])

    def test_no_modules_include_each_other(self):
        self.assertEqual(find_cycle(sources()), set())

    def test_a_cycle_is_found(self):
        texts = {**sources(), ROOT / "lib/base/util.c": '#include "escape.h"'}
        self.assertEqual(find_cycle(texts), {"lib/base/util", "lib/base/escape"})

    def test_an_include_that_points_up_or_sideways_is_found(self):
        for source, name in (("lib/model/pmu.c", "engine/options.h"),
                             ("suites/events.c", "groups/group.h"),
                             ("suites/events.c", "run/plan.h"),
                             ("runners/pmucheck/run/run.c", "probes/probe.h")):
            self.assertEqual(list(strays(ROOT / source, f'#include "{name}"')), [name])
