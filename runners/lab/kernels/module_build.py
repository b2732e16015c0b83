# SPDX-License-Identifier: GPL-2.0
"""Builds a driver's files, unchanged, as modules for a lab kernel."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..fixtures.machine import Machine
from ..host import ENVIRONMENT, ROOT, LabError, cache, install, run, toolchain
from ..host.arch import Arch
from . import headers, kernel_build
from .choice import Choice

HELPER = ROOT / "module/pmucheck_helper.c"
_SYSTEM_REGISTERS = HELPER.with_name("pmucheck_system_registers.h")
_VENDORS_REGISTER = re.compile(r"\bs3_\d_c1[15]_c\d+_\d\b")
_STARTS = re.compile(r"^(?:module_init|\w+_initcall(?:_sync)?|(?:module|builtin)_\w+_driver\w*)\(",
                     re.MULTILINE)
_EXPORTS = re.compile(r"^EXPORT_SYMBOL\w*\((\w+)", re.MULTILINE)
_COMPLAINT = re.compile(r"(?:error|ERROR):")


class Rejected(LabError):
    """The driver does not build or probe. The lines after the first are the compiler's or the
    kernel's own."""


@dataclass(frozen=True)
class Module:
    name: str
    text: str  # of its source files
    code: bytes
    imports: frozenset[str]
    init: str  # the name of its first function, or nothing

    @property
    def has_system_registers(self) -> bool:
        return "pmucheck_registers" in self.imports

    @property
    def aliases(self) -> list[str]:
        return [alias.decode() for alias in re.findall(rb"(?<=\0)alias=([^\0]+)", self.code)]


@dataclass(frozen=True)
class Kbuild:
    arch: Arch
    folder: Path
    identity: str
    overrides: Sequence[str] = ()

    def make(self, where: Path) -> str:
        """Returns what went wrong, or nothing."""
        done = subprocess.run([*kernel_build.kbuild(self.arch), "-C", self.folder, f"M={where}",
                               *self.overrides, "modules"], env=ENVIRONMENT, text=True,
                              errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return done.stdout if done.returncode else ""

    def tool(self, name: str, *words: str | Path) -> str:
        return run(f"{toolchain.cross_compile(self.arch)}{name}", *words)


@contextmanager
def kbuild_for(machine: Machine, choice: Choice) -> Iterator[Kbuild]:
    install("make")
    kernel = choice.kernel(machine, False)
    if source := choice.source(machine):
        with kernel_build.built_tree(machine.arch, source, choice.variant) as tree:
            yield Kbuild(machine.arch, tree, str(kernel.image))
    else:
        yield Kbuild(machine.arch, headers.folder_for(machine.arch, kernel), str(kernel.image),
                     headers.OVERRIDES)


def helper(kbuild: Kbuild) -> Path:
    def fill(folder: Path) -> None:
        shutil.copy(HELPER, folder)
        (folder / "Kbuild").write_text(f"obj-m := {HELPER.stem}.o\n")
        if trouble := kbuild.make(folder):
            raise LabError(f"{HELPER} does not build for this kernel:\n{trouble}")

    folder = cache.folder(f"modules/{cache.key(kbuild.identity, HELPER.read_text())}", fill)
    return folder / f"{HELPER.stem}.ko"


def _grouped(texts: dict[Path, str], built_in: Container[str]) -> dict[str, list[Path]]:
    """All in one module, unless several of them start a driver."""
    starters = [path for path, text in texts.items() if _STARTS.search(text)]
    if not starters:
        raise Rejected("the driver does not build\nno file has module_init() or "
                       "module_platform_driver(); name all of its files")
    groups = {path: [path] for path in texts} if starters[1:] else {starters[0]: list(texts)}
    named = {re.sub(r"\W", "_", first.stem): paths for first, paths in groups.items()}
    return {name + "_" * (name in built_in): paths for name, paths in named.items()}


def _lay_out(folder: Path, files: Sequence[Path], groups: dict[str, list[Path]],
             flags: list[str]) -> None:
    """Kbuild takes no odd character in a path, so the files' folders get plain links."""
    links: dict[Path, Path] = {}
    for path in files:
        for parent in (path.parent, *(each for each in path.parents if each.name == "include")):
            if parent not in links:
                links[parent] = folder / f"folder{len(links)}"
                links[parent].symlink_to(parent)
    lines = [f"ccflags-y := {' '.join((*flags, *(f'-idirafter {x}' for x in links.values())))}"]
    for name, paths in groups.items():
        parts = [f"part{files.index(path)}" for path in paths]
        lines += [f"obj-m += {name}.o", f"{name}-y := {' '.join(f'{part}.o' for part in parts)}"]
        for part, path in zip(parts, paths):
            (folder / f"{part}.c").write_text(f'#include "{links[path.parent]}/{path.name}"\n')
        # A driver that can only be built in needs none.
        if not any("MODULE_LICENSE" in path.read_text(errors="replace") for path in paths):
            with (folder / f"{parts[0]}.c").open("a") as part_file:
                part_file.write('#include <linux/module.h>\nMODULE_LICENSE("GPL");\n')
    (folder / "Kbuild").write_text("\n".join(lines) + "\n")


def _in_users_words(output: str, folder: Path) -> list[str]:
    for link in folder.glob("folder*"):
        output = output.replace(f"{link}/", f"{link.readlink()}/")
    lines = output.splitlines()
    return [line for line in lines if _COMPLAINT.search(line)] or lines


def _examine(kbuild: Kbuild, path: Path, text: str) -> Module:
    symbols = kbuild.tool("objdump", "-t", path)
    starts = re.findall(r"^(\w+) .* F \.init\.text\s+\w+ (\w+)$", symbols, re.MULTILINE)
    init = next((name for place, name in starts
                 if name != "init_module" and (place, "init_module") in starts), "")
    # The kernel is told not to start its own copy of the driver, and goes by this name.
    if init:
        kbuild.tool("objcopy", f"--redefine-sym={init}={init}_", path)
    return Module(path.stem, text, path.read_bytes(),
                  frozenset(re.findall(r"\*UND\*\s+\w+ (\w+)", symbols)), init)


def build(kbuild: Kbuild, files: Sequence[Path], moves_registers: bool = False) -> list[Module]:
    """A first build shows whether there are system registers to move into RAM."""
    texts = {path: path.read_text(errors="replace") for path in files if path.suffix == ".c"}
    # If the kernel has an older copy of the driver, the two must not have the same names.
    taken = set((kbuild.folder / "Module.symvers").read_text().split())
    flags = [f"-D{name}={name}_" for text in texts.values() for name in _EXPORTS.findall(text)
             if name in taken]
    groups = _grouped(texts, re.findall(
        r"(\w+)\.ko", (kbuild.folder / "modules.builtin").read_text().replace("-", "_")))
    with tempfile.TemporaryDirectory(prefix="pmucheck-") as temporary:
        folder = Path(temporary)
        if moves_registers:
            # The driver's pr_fmt is then a redefinition, which -w keeps quiet.
            flags += ["-w", "-include", str(shutil.copy(_SYSTEM_REGISTERS, folder))]
        _lay_out(folder, files, groups, flags)
        with (folder / "Kbuild").open("a") as file:
            symbols = shutil.copy(helper(kbuild).with_name("Module.symvers"), folder / "helper")
            print(f"KBUILD_EXTRA_SYMBOLS := {symbols}", file=file)
        if trouble := kbuild.make(folder):
            raise Rejected("\n".join(("the driver does not build",
                                      *_in_users_words(trouble, folder))))
        if not moves_registers and _VENDORS_REGISTER.search(
                kbuild.tool("objdump", "-d", *folder.glob("*.ko"))):
            return build(kbuild, files, moves_registers=True)
        return [_examine(kbuild, folder / f"{name}.ko", "\n".join(texts[path] for path in paths))
                for name, paths in groups.items()]
