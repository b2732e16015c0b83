# SPDX-License-Identifier: GPL-2.0
"""The kernel axis: which kernel a machine boots, and which of its devices that kernel drives."""

from dataclasses import dataclass
from pathlib import Path

from ..fixtures.driver import Device
from ..fixtures.machine import BUILT, LINUXES, Machine
from . import debian_source, kernel, kernel_build, stock_kernel
from .kernel import Kernel, Unavailable
from .kernel_build import PLAIN, Variant
from .source import Source


def useless(machine: Machine, driven: list[Device]) -> str:
    """Why booting would show nothing: no device is driven but the CPU's own PMU."""
    lacking = sorted({device.driver for device in machine.devices if device not in driven})
    if lacking and not any(device.hardware for device in driven):
        return f"this kernel cannot drive its devices: {', '.join(lacking)}"
    return ""


@dataclass(frozen=True)
class Choice:
    """With neither, it is Debian's kernel of the machine's release."""

    image: Path | None = None
    tree: Source | None = None
    variant: Variant = PLAIN

    @property
    def is_users(self) -> bool:
        return bool(self.image or self.tree)

    def source(self, machine: Machine) -> Source | None:
        is_variant = self.variant != PLAIN
        if (self.tree or is_variant) and not machine.arch.kbuild:
            raise Unavailable(f"the lab builds no kernel for {machine.arch.name}; pass KERNEL=")
        if self.is_users or not (machine.kernel == "source" or is_variant):
            return self.tree
        if machine.exact_linux in BUILT:
            return debian_source.get(machine.linux)
        if is_variant:
            raise Unavailable(f"the lab builds no Linux {machine.exact_linux}")
        if machine.needs_stand_ins:
            raise Unavailable("it needs a stand-in, and the lab builds no Linux "
                              f"{machine.exact_linux}")
        return None

    def devices(self, machine: Machine) -> list[Device]:
        """Those whose PMUs must appear. It fetches the kernel or its source, but builds nothing."""
        if self.image:
            return machine.devices
        if machine.oldest in LINUXES[LINUXES.index(machine.linux) + 1:] and not self.tree:
            raise Unavailable(f"it is for Linux {machine.oldest} and later")
        if source := self.source(machine):
            driven = [device for device in machine.devices if source.drives(device)]
        else:
            stock = stock_kernel.get(machine.arch, machine.exact_linux)
            driven = [device for device in machine.devices
                      if machine.kernel != "source" or stock_kernel.drives(stock, device)]
        if not self.tree and (reason := useless(machine, driven)):
            raise Unavailable(reason)
        return driven

    def kernel(self, machine: Machine, with_faults: bool) -> Kernel:
        if self.image:
            return kernel.from_image(self.image)
        if source := self.source(machine):
            return kernel_build.build(machine.arch, source, with_faults, self.variant)
        if with_faults:
            raise Unavailable("faults need source, and the lab builds no Linux "
                              f"{machine.exact_linux}")
        return stock_kernel.get(machine.arch, machine.exact_linux)
