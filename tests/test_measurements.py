# SPDX-License-Identifier: GPL-2.0
"""The numbers that results carry, in each format. The samples are made up."""

import json
from xml.etree import ElementTree

from .boards import FIT, BoardCase
from .support import FIXTURES, pmucheck, without_data

LOG = FIXTURES / "formats/measured-1.log"
JSON = FIXTURES / "formats/measured-1.json"


def measurements(stored):
    return [result.get("measurements") for result in stored["results"]]


class Measurements(BoardCase):
    def test_a_log_gives_json_numbers(self):
        stored = self.read(LOG)
        self.assertEqual(measurements(stored), [
            {"counters": {"value": 7}},
            {"instructions": {"value": 1003, "least": 1000, "most": 1100},
             "cpus": {"value": 4, "least": 4}},
            {"count": {"value": 2.0**64, "most": 2**63 - 1}},
            {"count": {"value": 0}}])
        self.assertNotIn("measured", stored["machine"])

    def test_the_json_sample_opens_whole(self):
        self.assertEqual(without_data(self.read(JSON)), json.loads(JSON.read_text()))
        self.assertEqual(self.read(JSON), self.read(LOG))

    def test_junit_has_them_as_properties(self):
        root = ElementTree.fromstring(pmucheck("report", LOG, "--junit", "/dev/stdout").out)
        found = {each.get("name"): each.get("value") for each in root.iter("property")}
        self.assertEqual(found["counting.armv8_pmuv3.reset.count"], str(2**64 - 5))
        self.assertEqual(found["counting.armv8_pmuv3.instructions.cpus.least"], "4")
        self.assertNotIn("counting.armv8_pmuv3.instructions.cpus.most", found)

    def test_the_page_shows_them_for_every_verdict(self):
        page = pmucheck("report", LOG, "--html", "/dev/stdout").out
        self.assertRegex(page, "<th>instructions<.*>1000<.*>1100<.*<td>1003 counts\n")
        self.assertRegex(page, f"<th>count<.*<td>{2**64 - 5} counts, outside\n")
        self.assertIn("Measured: count 0<", page)

    def test_resume_keeps_them(self):
        line = f"# measured: count {2**64 - 5} least 1\n"
        log = self.check("--only", FIT).out.replace("ok 1 ", f"{line}ok 1 ")
        self.assertIn(line, self.check("--only", FIT, "--resume", self.file(log)).out)

    def test_a_damaged_line_gives_no_number(self):
        for damaged in ("counters", "counters -7", "counters 7usb 1-1", "counters 7 least",
                        f"counters {2**64}", "<b> 7"):
            with self.subTest(damaged):
                stored = self.read(LOG.read_text().replace("counters 7", damaged))
                self.assertIsNone(measurements(stored)[0])

    def test_malformed_json_is_refused(self):
        for old, *news in (('"value": 7', '"value": -1', '"value": 7.5', '"value": "7"',
                            '"value": 1e20', '"least": 7'), ('"counters"', '"a b"')):
            for new in news:
                with self.subTest(new):
                    path = self.file(JSON.read_text().replace(old, new))
                    self.assert_refused(pmucheck("profile", path), f"{path}:", "measurement")
