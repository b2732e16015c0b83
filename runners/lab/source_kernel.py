# SPDX-License-Identifier: GPL-2.0
"""Builds the lab's kernel from Debian's source, with fixtures/kernel/ and perhaps the faults.

Each architecture has one tree, in which only files that differ are touched, so a build is
incremental whichever checkout made the last one. Finished images are kept by their inputs.
"""

import json
import shutil
from functools import cache as memoize
from pathlib import Path

from . import cache, driver, edits, fault, table, toolchain
from .arch import Arch
from .host import FIXTURES, JOBS, ROOT, LabError, install, run, say
from .kernel import Kernel

PACKAGE = "linux-source-6.12"
TOOLS = ("bc", "bison", "flex", "gcc", "libc6-dev", "libelf-dev", "libssl-dev", "make", "xz-utils")
MODULE = "pmucheck_pmceid"
_FAULT_DECLARATION = "_Bool pmucheck_fault(const char *name);\n#line 1\n"


def _version() -> str:
    return run("dpkg-query", "-W", "-f", "${Version}", PACKAGE)


def _pristine(version: str) -> Path:
    def fill(folder: Path) -> None:
        say(f"unpacking {PACKAGE}")
        run("tar", "-xf", f"/usr/src/{PACKAGE}.tar.xz", "-I", "xz -T0", "--strip-components=1",
            "--exclude=drivers/gpu/drm/amd/include", cwd=folder)

    return cache.folder(f"linux/source-{version}", fill)


def _tree(arch: Arch) -> Path:
    return cache.folder(f"linux/{arch.name}-{_version()}",
                        lambda folder: run("cp", "-al", f"{_pristine(_version())}/.", folder))


def _fixtures(arch: Arch, glob: str) -> list[Path]:
    return [path for name in ("common", arch.name)
            for path in sorted((FIXTURES / "kernel" / name).glob(glob))]


def _drivers(arch: Arch) -> list[driver.Driver]:
    return [each for each in driver.load_all().values() if each.arch == arch.name]


def _config(arch: Arch) -> list[str]:
    lines = [line.strip() for path in _fixtures(arch, "*.config")
             for line in path.read_text().splitlines()]
    lines += [option for each in _drivers(arch) for option in each.config]
    return sorted({line for line in lines if line.startswith("CONFIG_")})


def _lab_edits(arch: Arch) -> list[edits.Edit]:
    stand_ins = [path for each in _drivers(arch) for path in each.folder.glob("stand-ins.toml")]
    return [edits.parse(values, str(path), path.parent)
            for path in (*_fixtures(arch, "*.toml"), *stand_ins)
            for values in table.load_list(path, "edit")]


def _changed_files(arch: Arch, pristine: Path, faults: list[edits.Edit]) -> dict[str, str]:
    changes = _lab_edits(arch) + faults
    files = {}
    for name in sorted({edit.file for edit in changes}):
        own = [edit for edit in changes if edit.file == name]
        if (pristine / name).is_file():
            files[name] = edits.apply((pristine / name).read_text(), own)
        elif any(edit.content is not None for edit in own):
            files[name] = edits.apply("", own)
        else:
            raise LabError(f"{own[0].origin}: the kernel has no file {name}")
    for name in {edit.file for edit in faults if edit.file.endswith((".c", ".h"))}:
        files[name] = _FAULT_DECLARATION + files[name]
    if arch.name == "arm64":
        for name in ("Kbuild", f"{MODULE}.c"):
            files[f"pmucheck/{name}"] = (ROOT / "module" / name).read_text()
    return files


def _write_if_different(path: Path, text: str) -> None:
    if path.exists() and path.read_text() == text:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)  # it may be a hard link into the pristine tree
    path.write_text(text)


def _synchronise(tree: Path, pristine: Path, files: dict[str, str]) -> None:
    """Makes the tree the pristine one plus these files, undoing the last build's changes."""
    record = tree / "lab-changes.json"
    earlier = set(json.loads(record.read_text())) if record.exists() else set()
    record.write_text(json.dumps(sorted(earlier | files.keys())))
    for name in earlier - files.keys():
        if (pristine / name).exists():
            _write_if_different(tree / name, (pristine / name).read_text())
        else:
            (tree / name).unlink(missing_ok=True)
    for name, text in files.items():
        _write_if_different(tree / name, text)


def kbuild(arch: Arch) -> tuple[str, ...]:
    return ("make", "-s", f"-j{JOBS}", f"ARCH={arch.kbuild}",
            f"CROSS_COMPILE={toolchain.cross_compile(arch)}")


def _compile(arch: Arch, tree: Path, config: list[str], output: Path) -> None:
    make = (*kbuild(arch), "KBUILD_BUILD_USER=pmucheck", "KBUILD_BUILD_HOST=lab")
    (tree / "lab.config").write_text("\n".join(config) + "\n")
    run(*make, "KCONFIG_ALLCONFIG=lab.config", "allnoconfig", cwd=tree)
    granted = (tree / ".config").read_text().splitlines()
    refused = [line for line in config if line not in granted and not line.endswith("=n")]
    if refused:
        raise LabError(f"Kconfig refuses, for {arch.name}: {' '.join(refused)}")
    if arch.name == "arm64":
        run(*make, Path(arch.image).name, "modules", cwd=tree)
        run(*make, "M=pmucheck", "modules", cwd=tree)
        modules = (tree / "modules.order").read_text().split() + [f"pmucheck/{MODULE}.o"]
        for name in modules:
            shutil.copy((tree / name).with_suffix(".ko"), output)
    else:
        run(*make, Path(arch.image).name, cwd=tree)
    shutil.copy(tree / arch.image, output / "image")


@memoize
def build(arch: Arch, with_faults: bool) -> Kernel:
    if not arch.kbuild:
        raise LabError(f"the lab builds no kernel for {arch.name}")
    install(PACKAGE, *TOOLS)
    version = _version()
    pristine = _pristine(version)
    config = _config(arch)
    files = _changed_files(arch, pristine, fault.edits_for(arch) if with_faults else [])

    def fill(output: Path) -> None:
        tree = _tree(arch)
        with cache.locked(tree):
            say(f"building the {arch.name} kernel{' with faults' if with_faults else ''}")
            _synchronise(tree, pristine, files)
            _compile(arch, tree, config, output)

    folder = cache.folder(f"kernels/{arch.name}-{cache.key(version, config, files)}", fill)
    return Kernel(folder / "image", folder)


def copy_tree(arch: Arch, copy: Path) -> None:
    """Copies the lab's tree, without the faults but with its objects, so that builds are short."""
    build(arch, False)
    tree, pristine = _tree(arch), _pristine(_version())
    with cache.locked(tree):
        run("cp", "-a", tree, copy)
    _synchronise(copy, pristine, _changed_files(arch, pristine, []))
