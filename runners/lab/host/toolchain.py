# SPDX-License-Identifier: GPL-2.0
"""Compilers and static libraries for a target architecture."""

import os
import shlex
import shutil
import tempfile
from functools import cache as memoize, partial
from pathlib import Path

from . import LabError, Missing, cache, install, needs, run
from .arch import Arch, host_arch
from .debian import Archive

LIBRARIES = ("libcap-dev", "libjansson-dev")
_USES_LIBRARIES = """#include <jansson.h>
#include <sys/capability.h>
int main(void) { return !cap_get_proc() + !json_object(); }
"""


def _links(prefix: str, text: str, *flags: str) -> bool:
    with tempfile.TemporaryDirectory(prefix="pmucheck-") as folder:
        Path(folder, "try.c").write_text(text)
        try:
            run(f"{prefix}gcc", "-static", "try.c", *flags, cwd=Path(folder))
        except LabError:
            return False
    return True


def _on_path(arch: Arch) -> str | None:
    """Distributions differ in the middle of the name, as in aarch64-unknown-linux-gnu-gcc."""
    if shutil.which(f"{arch.triplet}-gcc"):
        return f"{arch.triplet}-"
    if arch == host_arch() and shutil.which("gcc"):
        return ""
    return next((path.name.removesuffix("gcc") for folder in os.get_exec_path() for path in
                 sorted(Path(folder).glob(f"{arch.triplet.split('-')[0]}-*linux*-gcc"))), None)


def _install(arch: Arch, otherwise: str) -> str:
    try:
        if arch == host_arch():
            install("gcc", "libc6-dev")
        else:
            install(f"gcc-{arch.triplet.replace('_', '-')}", f"libc6-dev-{arch.debian}-cross")
    except Missing:
        raise Missing(f"{otherwise}: put it on the PATH, or set "
                      f"{needs.variable('CROSS_COMPILE', arch)} to its prefix") from None
    return f"{arch.triplet}-"


@memoize
def cross_compile(arch: Arch) -> str:
    """The prefix of a compiler that links static programs."""
    variable = needs.variable("CROSS_COMPILE", arch)
    if chosen := os.environ.get(variable):
        if not shutil.which(f"{chosen}gcc"):
            raise LabError(f"{variable}={chosen}: there is no {chosen}gcc")
        return chosen
    own = _on_path(arch)
    if own is not None and _links(own, "int main(void) { return 0; }"):
        return own
    return _install(arch, f"{arch.triplet}-gcc, with a static C library")


def _library(arch: Arch, package: str) -> Path:
    root = Archive(arch.release, arch.debian).unpack(package)
    if arch.release == "bookworm":
        return root

    # Debian 13 builds against glibc 2.38's name for strtoll(), which Debian 12's cross compiler
    # lacks. The two differ only on a "0b" prefix, which base 10 does not take.
    def rename(folder: Path) -> None:
        run("cp", "-a", f"{root}/.", folder)
        for library in folder.rglob("*.a"):
            run(f"{cross_compile(arch)}objcopy", "--redefine-sym=__isoc23_strtoll=strtoll", library)

    return cache.folder(f"packages/{root.name}-for-bookworm", rename)


def _compiler_has_libraries(arch: Arch) -> bool:
    try:
        return _links(cross_compile(arch), _USES_LIBRARIES, "-lcap", "-ljansson")
    except Missing:
        return False


@memoize
def library_flags(arch: Arch) -> tuple[list[str], list[str]]:
    """Finds or fetches the static libraries, and returns the compiler's and the linker's flags."""
    if prefix := needs.named("LIBRARIES", arch):
        return ["-isystem", f"{prefix}/include"], [
            f"-L{prefix}/{folder}" for folder in ("lib", "lib64", f"lib/{arch.triplet}")]
    if _compiler_has_libraries(arch):
        return [], []
    otherwise = (f"static libcap and Jansson for {arch.name}: set "
                 f"{needs.variable('LIBRARIES', arch)} to the folder above their include/ and lib/")
    roots = [needs.fetched(partial(_library, arch, package), otherwise) for package in LIBRARIES]
    return ([word for root in roots for word in ("-isystem", f"{root}/usr/include")],
            [f"-L{root}/usr/lib/{arch.triplet}" for root in roots])


def require(arch: Arch) -> None:
    needs.all_of(partial(cross_compile, arch), partial(library_flags, arch))


def make_variables(arch: Arch) -> list[str]:
    """What the Makefile needs to link small static programs."""
    require(arch)
    prefix = cross_compile(arch)
    includes, folders = map(shlex.join, library_flags(arch))
    return [f"CROSS_COMPILE={prefix}", f"CC={prefix}gcc", f"AR={prefix}ar",
            f"CPPFLAGS={includes}", f"LDFLAGS={folders} -static -s"]


def compile_program(arch: Arch, source: Path) -> Path:
    """A static one for a guest, beside its source."""
    program = source.with_suffix("")
    run(f"{cross_compile(arch)}gcc", "-O2", "-Wall", "-Werror", "-static", "-s", "-o", program,
        source)
    return program
