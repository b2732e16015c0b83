# SPDX-License-Identifier: GPL-2.0
"""Results as the lab has them once pmucheck has read a log."""

from runners.lab.host.results import Result


def result(name, verdict, *offenders, seen="", data=None, **keys):
    findings = [{"offender": each, "expected": "", "seen": seen, **(data or {})}
                for each in offenders]
    return Result(name, verdict, {"findings": findings, **keys})
