# SPDX-License-Identifier: GPL-2.0
"""Every rule is seen to fail or warn: by a kernel fault, on a broken tree, or on a real defect."""


from runners.lab.fixtures import defect, fault, history, recorded
from tests import support
from tests.lab import acme
from tests.test_trees import load_cases

GENERIC = ("events.", "uncore.", "groups.", "counting.", "sampling.", "privileges.", "hotplug.",
           "calls.", "tasks.", "ring.", "delivery.", "breakpoints.", "tracing.", "strain.",
           "regs.intr-mask", "regs.user-", "regs.values")
ONLY_ON_SYSTEM_PMUS = {"events.code-limit"}  # which need root
SEEN_IN_A_GUEST_TEST = {"uncore.declares-itself"}  # no lab machine has an unknown driver
# tests/guest/guest_scenarios.py sees these fail and pass. Only options bring them into a run.
ASKED_FOR = {"scenarios.stored", "scenarios.triples"}


def rules_of(wanted):
    """{suite.rule: what it needs}"""
    rules = {}
    for program in support.BUILD.glob("pmucheck-*"):
        for line in support.run(program, "--rules").out.splitlines()[1:]:
            name, level, _, needs, *_ = line.split("\t")
            if level == wanted:
                rules[f"{program.name.removeprefix('pmucheck-')}.{name}"] = needs
    return rules


def rule_of(result):
    suite, _, rule = result.split(".")
    return f"{suite}.{rule}"


def failed_by_the_core():
    """Released kernels fail these, so they need no fault. tests/guest/guest_defects.py has them."""
    return {rule_of(result) for each in defect.load_all() for result in each.results
            if each.in_core and each.effect == "fail"}


def shown_by_defects(with_fix):
    """`make repros` sees these fail, and `make fixes` sees those with a fix pass."""
    return {rule_of(result) for each in defect.load_all() for result in each.results
            if result.startswith("scenarios.") and each.machine and (each.fix or not with_fix)}


def failed_without_a_fix():
    """`make history` sees these name each fix that is taken out."""
    return {"scenarios.crash-fixes" if "expect splat" in fix.scenario else "scenarios.fixes"
            for fix in history.load_all() if fix.scenario}


def tripped(verdict):
    return ({rule_of(each.result) for each in fault.load_all() if each.verdict == verdict}
            | {rule_of(case["result"]) for case in load_cases() if case["verdict"] == verdict})


def passed_in(text):
    return {rule_of(line.split()[0]) for line in text.splitlines() if line.endswith(" pass")}


def passed():
    text = "".join(path.read_text() for path in (support.ROOT / "results").rglob("*.txt"))
    return passed_in(text) | {
        rule_of(case["result"]) for case in load_cases() if case["verdict"] == "pass"}


class Coverage(support.TestCase):
    def test_every_must_rule_is_seen_to_fail(self):
        self.assertEqual(set(rules_of("MUST")) - tripped("fail") - failed_by_the_core()
                         - shown_by_defects(with_fix=False) - failed_without_a_fix()
                         - acme.SEEN_TO_FAIL, ASKED_FOR)

    def test_every_should_rule_is_seen_to_warn(self):
        by_defects = {rule_of(result) for each in defect.load_all() for result in each.results
                      if each.effect == "warn" and each.machine}
        self.assertEqual(set(rules_of("SHOULD")) - tripped("warn") - by_defects
                         - acme.SEEN_TO_FAIL, SEEN_IN_A_GUEST_TEST)

    def test_every_generic_live_rule_also_fails_as_on_hardware_and_without_root(self):
        generic = {name: needs for name, needs in rules_of("MUST").items()
                   if name.startswith(GENERIC) and "live" in needs}
        for way, rules in (
                ("unemulated", set(generic)),
                ("unprivileged", {name for name, needs in generic.items()
                                  if needs == "a live kernel"} - ONLY_ON_SYSTEM_PMUS)):
            caught = {rule_of(each.result) for each in fault.load_all()
                      if way in each.also and each.verdict == "fail"}
            # A new driver's rules need root, and never ask whether the machine is emulated.
            self.assertEqual(rules - caught - failed_by_the_core() - acme.FOLDED, set(), way)

    def test_every_must_rule_is_seen_to_pass(self):
        healthy = passed()
        for base in (support.FIXTURES / "made-up").glob("*.snapshot"):
            healthy |= set(map(rule_of, support.pmucheck("run", "--snapshot", base).named("pass")))
        self.assertEqual(set(rules_of("MUST")) - healthy - shown_by_defects(with_fix=True)
                         - acme.SEEN_TO_FAIL, ASKED_FOR)

    def test_each_fault_breaks_a_rule_that_its_healthy_machine_passes(self):
        for each in fault.load_all():
            passes = {rule_of(name) for name, verdict in recorded.read(each.machine).items()
                      if verdict == "pass"}
            self.assertIn(rule_of(each.result), passes, each.name)
