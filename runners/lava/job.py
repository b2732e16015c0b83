# SPDX-License-Identifier: GPL-2.0
"""Fills in the job template for a lab machine, validates it, and runs it."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path
from string import Template

from ..lab.fixtures.machine import Machine
from ..lab.guests.guest import Guest
from ..lab.host import LabError, bundle, run, say
from ..lab.kernels.choice import Choice
from . import tools

HERE = Path(__file__).parent


def _repository(folder: Path) -> Path:
    """LAVA clones its definitions, and should see ours as they are now, committed or not."""
    shutil.copytree(HERE, folder / "runners/lava", ignore=shutil.ignore_patterns("__pycache__"))
    run("git", "init", cwd=folder)
    run("git", "add", "--force", ".", cwd=folder)
    run("git", "-c", "user.name=pmucheck", "-c", "user.email=", "commit", "-m", "Test", cwd=folder)
    return folder


def _write_job(guest: Guest, arguments: list[str], folder: Path) -> None:
    machine = guest.machine
    (folder / "initrd.cpio").write_bytes(guest.initramfs({}))
    run("tar", "-cf", folder / "pmucheck.tar", "-C", bundle.for_guest(machine.arch), ".")
    repository = _repository(folder / "source")
    (folder / "job.yaml").write_text(Template((HERE / "job.yaml").read_text()).substitute(
        QEMU_ARCH=machine.arch.qemu, BOOT_ARGS=guest.boot,
        KERNEL_URL=f"file://{guest.kernel.image}",  # LAVA would not undo as_uri()'s escapes
        INITRD_URL=f"file://{folder}/initrd.cpio", BUNDLE_URL=f"file://{folder}/pmucheck.tar",
        REPOSITORY=repository, ARGS=" ".join(guest.run_arguments()[1:] + arguments)))


def execute(machine: Machine, arguments: list[str], folder: Path,
            choice: Choice = Choice()) -> Path:
    """Returns LAVA's log."""
    if machine.acpi or machine.defects or any(word.startswith("--known") for word in machine.args):
        raise LabError(f"{machine.name}: choose a machine without 'acpi' or known defects")
    guest = Guest(machine, bare=True, choice=choice)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "output").mkdir(parents=True)
    _write_job(guest, arguments, folder)
    qemu, *options = guest.hardware + ["-serial", "stdio"]
    (folder / "device.yaml").write_text(
        tools.qemu_device(machine.arch.qemu, [shlex.quote(word) for word in options]))
    (folder / "dispatcher.yaml").write_text(json.dumps({"dispatcher_ip": "127.0.0.1"}))

    tools.validate_definition(HERE / "pmucheck.yaml")
    tools.validate_schema("job", "--strict", folder / "job.yaml")
    tools.validate_schema("device", "--no-render", folder / "device.yaml")
    # lava-run insists on root, validates the job once more, and takes QEMU from the PATH.
    command = [*(["sudo"] if os.geteuid() else []),
               "env", f"PATH={Path(qemu).parent}:{os.environ['PATH']}", *tools.lava_run(),
               "--job-id", str(os.getpid()), "--output-dir", "output", "--device", "device.yaml",
               "--dispatcher", "dispatcher.yaml", "job.yaml"]
    log = folder / "lava.log"
    say(f"the job and the definition are valid; running lava-run on {machine.name}")
    with log.open("w") as stream:
        if subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=stream,
                          stderr=stream).returncode:
            raise LabError(f"lava-run failed; see {log}")
    return log
