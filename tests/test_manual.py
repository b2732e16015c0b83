# SPDX-License-Identifier: GPL-2.0
"""The man page and the completion offer what --help does."""

import re

from tests import support
from tests.support import BUILD, ROOT, pmucheck

COMPLETE = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
compopt() { echo "$2"; }
_pmucheck "$1" "${@: -1}" "${@: -2:1}"; printf '%s\\n' "${COMPREPLY[@]}" """


def commands():
    return set(re.findall(r"^  ([a-z]+) ", pmucheck("--help").out, re.M))


def options(help_text):
    return set(re.findall(r"^  (--[a-z-]+)", help_text, re.M))


def complete(*words, **more):
    outcome = support.run("bash", "-c", COMPLETE, ROOT / "packaging/completion.bash",
                          BUILD / "pmucheck", *words, **more)
    assert not outcome.err, outcome.err
    return set(outcome.out.split())


class Manual(support.TestCase):
    source = (ROOT / "packaging/pmucheck.1").read_text().replace("\\-", "-")

    def test_has_every_command(self):
        section = self.source.split(".SH COMMANDS")[1].split(".SH")[0]
        self.assertEqual(set(re.findall(r"^\.TP\n\.B\w* (\w+)", section, re.M)), commands())

    def test_has_every_option_and_no_other(self):
        offered = options(support.run(BUILD / "pmucheck-sysfs", "--help").out) | {"--version"}
        for command in commands():
            offered |= options(pmucheck(command, "--help").out)
        self.assertEqual(set(re.findall(r"--[a-z][a-z-]+", self.source)), offered)


class Completion(support.TestCase):
    def test_offers_every_command_and_its_options(self):
        self.assertEqual(complete(""), commands() | {"--help", "--version"})
        for command in commands():
            self.assertEqual(complete(command, "--"), options(pmucheck(command, "--help").out))

    def test_offers_rules(self):
        self.assertIn("uncore.refuses-sampling", complete("explain", "uncore.refuses-s"))
        bait = self.file("", "sysfs.bait.type").parent
        self.assertIn("sysfs.*.type", complete("run", "--only", "sysfs", cwd=bait))

    def test_leaves_paths_to_bash(self):
        self.assertEqual(complete("run", "--json", ""), {"default"})
        self.assertEqual(complete("run", "--json", "=", "a"), {"default"})
        self.assertEqual(complete("run", "--sysroot", ""), {"dirnames"})
        self.assertEqual(complete("diff", "old", ""), {"default"})
        self.assertEqual(complete("run", "--timeout", ""), set())
