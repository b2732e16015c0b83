# SPDX-License-Identifier: GPL-2.0
"""The manual names only what exists, and the man page and the completion match --help."""

import re

from runners.lab.fixtures import fault
from tests import support
from tests.support import BUILD, ROOT, pmucheck

DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "results/defects.md", *DOCS]
SOURCE_FOLDERS = "fixtures lib mk module packaging runners scripts suites tests".split()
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


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    """As GitHub makes them from headings."""
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), re.M)}


def links(page):
    return re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page))


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def rules():
    """{suite: its rules}"""
    return {part.split()[0]: set(re.findall(r"^\| `([\w-]+)` ", part, re.M))
            for part in (ROOT / "docs/rules.md").read_text().split("\n## ")[1:]}


class Pages(support.TestCase):
    def test_every_link_and_anchor_leads_somewhere(self):
        found = [(page, link) for page in PAGES for link in links(page)]
        self.assertGreater(len(found), 100)
        self.assertEqual([(page.name, link) for page, link in found
                          if not leads_somewhere(page, link)], [])

    def test_a_broken_link_or_anchor_is_found(self):
        page = self.file("# A `b`: c\n```\n# comment\n```\n", "page.md")
        self.assertTrue(leads_somewhere(page, "page.md#a-b-c"))
        for link in ("other.md", "#comment", "page.md#a"):
            self.assertFalse(leads_somewhere(page, link), link)

    def test_the_readme_lists_every_page(self):
        self.assertEqual({f"docs/{page.name}" for page in DOCS} - set(links(ROOT / "README.md")),
                         set())

    def test_every_page_that_the_sources_name_exists(self):
        found = support.run("grep", "-rIoE", r"docs/[a-z-]+\.md", *SOURCE_FOLDERS, cwd=ROOT)
        self.assertGreater(len(found.out.split()), 10)
        self.assertEqual([line for line in found.out.split()
                          if not (ROOT / line.split(":")[1]).exists()], [])

    def test_every_source_file_that_is_named_exists(self):
        named = {(page.name, path) for page in DOCS if page.name != "rules.md"
                 for path in re.findall(r"`([a-z_]+/[a-z0-9_/.-]+)`", prose(page))
                 if path.split("/")[0] in SOURCE_FOLDERS and "acme" not in path}
        self.assertGreater(len(named), 30)
        self.assertEqual({each for each in named if not (ROOT / each[1]).exists()}, set())

    def test_every_rule_that_is_named_exists(self):
        known = rules()
        named = {(page.name, suite, rule) for page in DOCS if page.name != "rules.md"
                 for suite, rule in re.findall(r"`(\w+)\.(?:[\w*]+\.)?([\w-]+)`", prose(page))
                 if suite in known}
        self.assertGreater(len(named), 50)
        self.assertEqual({each for each in named if each[2] not in known[each[1]]}, set())

    def test_each_fault_that_is_cited_is_caught_by_the_rule_beside_it(self):
        caught = {(each.name, "{0}.{2}".format(*each.result.split(".")))
                  for each in fault.load_all()}
        cited = re.findall(r"^\|[^|]+\| `([\w-]+)` \| `(\w+\.[\w-]+)` \|$",
                           prose(ROOT / "docs/measurements.md"), re.M)
        self.assertGreater(len(cited), 30)
        self.assertEqual(set(cited) - caught, set())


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
