# SPDX-License-Identifier: GPL-2.0
"""Builds a kernel with the lab's configuration and stand-ins, and perhaps the faults.

Finished images are kept by their inputs.
"""

import filecmp
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache as memoize, partial
from pathlib import Path

from ..fixtures import driver, edits, fault, table
from ..host import FIXTURES, JOBS, ROOT, LabError, cache, install, needs, run, say, toolchain
from ..host.arch import Arch
from .kernel import Kernel
from .source import Source

TOOLS = ("bc", "bison", "flex", "gcc", "libc6-dev", "libelf-dev", "libssl-dev", "make")
MODULE = "pmucheck_pmceid"
_OPTIONAL = FIXTURES / "kernel/common/optional.config"
_FAULT_DECLARATION = "_Bool pmucheck_fault(const char *name);\n#line 1\n"


@dataclass(frozen=True)
class Variant:
    """A kernel for one purpose. fixtures/kernel/NAME/ has its options and edits."""

    name: str
    modular: str = "alibaba_drw"  # a glob of the drivers to build as modules, where they can be
    slowdown: int = 1  # how many times longer its guests may take
    boot: tuple[str, ...] = ()  # kernel parameters
    faults: Callable[[], list[fault.Fault]] = fault.load_all  # that it can be built with
    # Given the files that the lab changes, returns further changes.
    rewrite: Callable[[Source, Mapping[str, str]], Mapping[str, str]] = lambda source, files: {}


PLAIN = Variant("plain")
# Reports are read from the log at the end, so a talkative driver must not push them out.
SANITIZERS = Variant("sanitizers", modular="*", slowdown=6, boot=("log_buf_len=8M",))


def _fixtures(arch: Arch, glob: str, variant: Variant) -> list[Path]:
    return [path for name in ("common", arch.name, variant.name)
            for path in sorted((FIXTURES / "kernel" / name).glob(glob))]


def _drivers(arch: Arch, source: Source | None) -> list[driver.Driver]:
    return [each for each in driver.load_all().values()
            if each.arch == arch.name and (source is None or source.has(each))]


def _options(paths: Iterable[Path]) -> set[str]:
    lines = (line.strip() for path in paths for line in path.read_text().splitlines())
    return {line for line in lines if line.startswith("CONFIG_")}


def _driver_options(owner: driver.Driver, source: Source | None, variant: Variant) -> list[str]:
    """A driver with a stand-in stays built in, as stand-ins export nothing."""
    if (not source or not fnmatchcase(owner.name, variant.modular)
            or (owner.folder / "stand-ins.toml").exists()):
        return list(owner.config)
    menu = source.read(str(Path(owner.sources[0]).with_name("Kconfig"))) or ""
    modules = {f"CONFIG_{name}=y" for name in re.findall(r"config (\w+)\s+tristate", menu)}
    return [f"{option[:-1]}m" if option in modules else option for option in owner.config]


def config(arch: Arch, source: Source | None = None, variant: Variant = PLAIN) -> list[str]:
    return sorted(_options(_fixtures(arch, "*.config", variant))
                  | {option for each in _drivers(arch, source)
                     for option in _driver_options(each, source, variant)})


def dropped_options(wanted: Iterable[str], granted: str) -> list[str]:
    lines = {*granted.splitlines(), *_options([_OPTIONAL])}
    return [line for line in wanted if line not in lines and not line.endswith("=n")]


def _stand_ins(arch: Arch, source: Source, variant: Variant) -> list[edits.Edit]:
    own = [path for each in _drivers(arch, source) for path in each.folder.glob("stand-ins.toml")]
    return [edits.parse(values, str(path), path.parent)
            for path in (*_fixtures(arch, "*.toml", variant), *own)
            for values in table.load_list(path, "edit")]


def _edited(source: Source, name: str, changes: list[edits.Edit]) -> str:
    own = [edit for edit in changes if edit.file == name]
    text = source.read(name)
    if text is None and all(edit.content is None for edit in own):
        raise LabError(f"{own[0].origin}: the kernel has no file {name}")
    return edits.apply(text or "", own)


def changed_files(arch: Arch, source: Source, faults: Iterable[fault.Fault] = (),
                  variant: Variant = PLAIN) -> tuple[dict[str, str], dict[str, str]]:
    """The text of each file that the lab changes, and why each fault that does not fit is lost."""
    changes = _stand_ins(arch, source, variant)
    files = {name: _edited(source, name, changes) for name in {edit.file for edit in changes}}
    lost = {}
    for each in faults:
        try:
            texts = {name: _edited(source, name, changes + each.edits)
                     for name in {edit.file for edit in each.edits}}
        except LabError as error:
            lost[each.name] = str(error)
            continue
        changes += each.edits
        files |= {name: (_FAULT_DECLARATION if name.endswith((".c", ".h")) else "") + text
                  for name, text in texts.items()}
    files = dict(sorted({**files, **variant.rewrite(source, files)}.items()))
    if arch.name == "arm64":
        for name in ("Kbuild", f"{MODULE}.c"):
            files[f"pmucheck/{name}"] = (ROOT / "module" / name).read_text()
    return files, lost


def require_tools(arch: Arch) -> None:
    needs.all_of(partial(install, *TOOLS), partial(toolchain.cross_compile, arch))


def kbuild(arch: Arch) -> tuple[str, ...]:
    return ("make", "-s", f"-j{JOBS}", f"ARCH={arch.kbuild}",
            f"CROSS_COMPILE={toolchain.cross_compile(arch)}")


def _compile(arch: Arch, tree: Path, options: list[str], output: Path) -> None:
    # The environment must not send the build, or its configuration, into someone's own folder.
    make = ("env", "-u", "KBUILD_OUTPUT", "-u", "KCONFIG_CONFIG", *kbuild(arch),
            "KBUILD_BUILD_USER=pmucheck", "KBUILD_BUILD_HOST=lab")
    (tree / "lab.config").write_text("\n".join(options) + "\n")
    run(*make, "KCONFIG_ALLCONFIG=lab.config", "allnoconfig", cwd=tree)
    if dropped := dropped_options(options, (tree / ".config").read_text()):
        raise LabError(f"Kconfig dropped, for {arch.name}: {' '.join(dropped)}")
    if arch.name == "arm64":
        run(*make, Path(arch.image).name, "modules", cwd=tree)
        run(*make, "M=pmucheck", "modules", cwd=tree)
        modules = (tree / "modules.order").read_text().split() + [f"pmucheck/{MODULE}.o"]
        for name in modules:
            folder = (output / "kernel" / name).parent
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy((tree / name).with_suffix(".ko"), folder)
    else:
        run(*make, Path(arch.image).name, cwd=tree)
    shutil.copy(tree / "modules.builtin", output)
    shutil.copy(tree / arch.image, output / "image")


def _tree_name(arch: Arch, source: Source, variant: Variant) -> str:
    """Other options rebuild every object, so they get a tree of their own."""
    return "" if config(arch, source, variant) == config(arch, source) else f"{variant.name}-"


@memoize
def build(arch: Arch, source: Source, with_faults: bool, variant: Variant = PLAIN) -> Kernel:
    options = config(arch, source, variant)
    extras = ["faults"] * with_faults + [variant.name] * (variant != PLAIN)
    faults = [each for each in variant.faults() if each.machine.arch == arch and with_faults]
    files, lost = changed_files(arch, source, faults, variant)

    def fill(output: Path) -> None:
        require_tools(arch)
        with source.build_tree(arch, files, _tree_name(arch, source, variant)) as tree:
            say(", with ".join((f"building {source.label} for {arch.name}", *extras)))
            _compile(arch, tree, options, output)

    folder = cache.folder(f"kernels/{arch.name}-{cache.key(source.identity, options, files)}", fill)
    return Kernel(folder / "image", source.release, folder, lost)


@contextmanager
def built_tree(arch: Arch, source: Source, variant: Variant) -> Iterator[Path]:
    """Lends the tree of build(), for modules. Other kernels may have been built there since."""
    image = build(arch, source, False, variant).image
    files, _ = changed_files(arch, source, (), variant)
    with source.build_tree(arch, files, _tree_name(arch, source, variant)) as tree:
        if not (tree / arch.image).exists() or not filecmp.cmp(tree / arch.image, image, False):
            with tempfile.TemporaryDirectory(prefix="pmucheck-") as output:
                _compile(arch, tree, config(arch, source, variant), Path(output))
        yield tree
