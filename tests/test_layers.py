# SPDX-License-Identifier: GPL-2.0
"""Includes point one way, as docs/architecture.md says."""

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
    for name in re.findall(r'^#include "(.*)"', text, re.M):
        if part_of(header(source, name)) not in allowed:
            yield name


class Layers(support.TestCase):
    def test_every_include_points_down(self):
        sources = [path for top in ("lib", "suites", "runners")
                   for path in (ROOT / top).rglob("*.[ch]")]
        self.assertGreater(len(sources), 100)
        self.assertEqual([(str(source), name) for source in sources
                          for name in strays(source, source.read_text())], [])

    def test_an_include_that_points_up_or_sideways_is_found(self):
        for source, name in (("lib/model/pmu.c", "engine/options.h"),
                             ("suites/events.c", "groups/group.h"),
                             ("suites/events.c", "run/plan.h"),
                             ("runners/pmucheck/run/run.c", "probes/probe.h")):
            self.assertEqual(list(strays(ROOT / source, f'#include "{name}"')), [name])
