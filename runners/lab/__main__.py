# SPDX-License-Identifier: GPL-2.0
"""The lab's command line."""

import argparse
import shlex
import sys
from fnmatch import fnmatchcase
from pathlib import Path

from .fixtures import fault, machine
from .guests.guest import LOGS, Guest
from .host import LabError, say, toolchain
from .host.arch import ARCHES
from .jobs import (batch, check_faults, check_machines, defect_page, defect_table, fix_table, fixes,
                   lab_drivers, mutants, new_driver, options as shared, replay, repros, series)
from .kernels import kernel, kernel_build
from .kernels.choice import useless
from .kernels.kernel_build import PLAIN, SANITIZERS


def _machines(options: argparse.Namespace) -> list[machine.Machine]:
    globs = options.globs or [kernel.default_machine(options.kernel) if options.kernel else "*"]
    machines = machine.matching(globs, options.linux)
    if options.tree and not options.globs:
        choice = shared.choice(options)
        return [each for each in machines
                if each.kernel == "source" and not useless(each, choice.devices(each))]
    return machines


def _run(options: argparse.Namespace) -> int:
    return batch.run(check_machines.jobs(_machines(options), shared.choice(options),
                                         repeat=options.repeat, runs=options.runs))


def _update(options: argparse.Namespace) -> int:
    for generated in (defect_page, defect_table, fix_table):
        if generated.PATH.read_text() != generated.text():
            generated.PATH.write_text(generated.text())
    return batch.run(check_machines.jobs(_machines(options), shared.choice(options), update=True))


def _faults(options: argparse.Namespace) -> int:
    faults = [each for each in fault.matching(options.globs or ["*"])
              if options.arch in (None, each.machine.arch.name)
              and fnmatchcase(each.machine.name, options.machine)]
    return batch.run(check_faults.jobs(faults, shared.choice(options), options.linux, options.runs))


def _fixes(options: argparse.Namespace) -> int:
    return fixes.run(options.globs or ["*"])


def _repros(options: argparse.Namespace) -> int:
    return repros.run(options.globs or ["*"])


def _history(options: argparse.Namespace) -> int:
    return replay.run(options.globs or ["*"])


def _mutants(options: argparse.Namespace) -> int:
    return mutants.run(options.globs or ["*"], shared.choice(options), options.linux, options.seed,
                       options.sample)


def _series(options: argparse.Namespace) -> int:
    return series.run(options.tree, options.base, options.globs,
                      SANITIZERS if options.sanitizers else PLAIN)


def _driver(options: argparse.Namespace) -> int:
    return new_driver.run(options.files, options.binding, shared.choice(options), options.linux)


def _drivers(options: argparse.Namespace) -> int:
    return lab_drivers.run(options.globs or ["*"])


def _guest(options: argparse.Namespace) -> Guest:
    return Guest(machine.load(options.machine).on(options.linux), fault=options.fault,
                 bare=options.bare, choice=shared.choice(options))


def _exec(options: argparse.Namespace) -> int:
    log = LOGS / f"{options.machine}.exec.log"
    files = {f"/tmp/{path.name}": path for path in options.file}
    outcome = _guest(options).run(options.commands, files=files, timeout=options.timeout, log=log)
    print(outcome.output, end="")
    if outcome.status is None or outcome.absence:
        raise LabError(f"{outcome.trouble or outcome.absence}; see {log}")
    return outcome.status


def _shell(options: argparse.Namespace) -> int:
    return _guest(options).shell()


def _config(options: argparse.Namespace) -> int:
    print(*kernel_build.config(ARCHES[options.arch]), sep="\n")
    return 0


def _list(options: argparse.Namespace) -> int:
    for each in machine.matching(["*"]):
        kind = "source" if each.kernel == "source" else "stock"
        print(f"{each.name:26} {each.arch.name:8} {each.linux:7} {kind:6} {each.description}")
    return 0


def _toolchain(options: argparse.Namespace) -> int:
    arch = ARCHES[options.arch]
    if options.flags:
        toolchain.require(arch)
        print(*map(shlex.join, toolchain.library_flags(arch)))
    else:
        print(shlex.join(toolchain.make_variables(arch)))
    return 0


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python3 -m runners.lab")
    commands = parser.add_subparsers(required=True)

    def add(name: str, action: object, text: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=text, description=text)
        command.set_defaults(action=action)
        return command

    run = add("run", _run, "boot machines, and compare their verdicts with results/")
    update = add("update", _update, "boot machines, and record their verdicts and snapshots")
    faults = add("faults", _faults, "boot faults, and expect the named rules to fail")
    mend = add("fixes", _fixes, "try the fixes of kernel defects, and write their patches")
    repeat = add("repros", _repros, "compile and run the reproducer of each kernel defect")
    revert = add("history", _history, "take out Linux's own fixes, and see which bugs are caught")
    mutate = add("mutants", _mutants, "measure what the rules reach and catch in the kernel")
    execute = add("exec", _exec, "run shell commands in a machine")
    shell = add("shell", _shell, "get a prompt in a machine")
    judge = add("series", _series, "give a patch series its verdict")
    new = add("driver", _driver, "judge a new system PMU driver from its source")
    known = add("drivers", _drivers, "judge Linux's own drivers as if they were new")
    config = add("config", _config, "print the kernel options that the lab needs")
    add("list", _list, "list the machines")
    tools = add("toolchain", _toolchain, "get cross tools, and print make variables that use them")

    for command in (run, update, faults, mend, repeat, revert, mutate, known):
        command.add_argument("globs", nargs="*", metavar="GLOB", help="names (default: all)")
    for command in (run, update, faults, mutate, execute, shell):
        shared.add_kernel_options(command, image=command in (run, execute, shell))
    for command in (run, execute, shell, judge, new):
        shared.add_sanitizers_option(command)
    judge.add_argument("--tree", type=Path, required=True, help="a git checkout of Linux")
    judge.add_argument("--base", required=True, help="the revision that the series applies to")
    judge.add_argument("globs", nargs="*", metavar="GLOB",
                       help="machines (default: by the files touched)")
    new.add_argument("files", type=Path, nargs="+", metavar="FILE", help="its .c and .h files")
    new.add_argument("--binding", type=Path, action="append", default=[],
                     help="its devicetree binding, in YAML")
    shared.add_kernel_options(new, image=False)
    built = [name for name, arch in ARCHES.items() if arch.kbuild]
    config.add_argument("arch", choices=built)
    faults.add_argument("--arch", choices=built, help="only the faults of this architecture")
    faults.add_argument("--machine", default="*", help="only the faults of machines like this glob")
    for command in (execute, shell):
        command.add_argument("machine")
        command.add_argument("--fault", help="switch this fault on")
        command.add_argument("--bare", action="store_true", help="busybox alone, no pmucheck")
    for command in (run, faults):
        command.add_argument("--runs", type=_positive, default=1, help="runs of pmucheck")
    run.add_argument("--repeat", type=_positive, default=1, help="boots of each machine")
    mutate.add_argument("--seed", type=_positive, default=1, help="chooses the sample")
    mutate.add_argument("--sample", type=_positive, default=25, help="mutants in each area")
    execute.add_argument("--file", type=Path, action="append", default=[],
                         help="copy this file to the guest's /tmp")
    execute.add_argument("--timeout", type=_positive, help="in seconds")
    execute.add_argument("commands")
    tools.add_argument("arch", choices=ARCHES)
    tools.add_argument("--flags", action="store_true", help="print compiler flags instead")
    return parser


def main() -> int:
    options = _parser().parse_args()
    try:
        return int(options.action(options))
    except (LabError, OSError) as error:
        say(str(error))
        return 2


if __name__ == "__main__":
    sys.exit(main())
