# SPDX-License-Identifier: GPL-2.0
"""Makes up a machine with a new driver's devices. Their registers are RAM that QEMU watches."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..fixtures import machine
from ..fixtures.machine import Machine
from ..fixtures.unit import Unit
from ..host import LabError, cache

WATCHED = 0x6000_0000  # lib/model/watch_page.h comes first
_PCI_CONFIGURATION, _FIRST_WINDOW, _MOST_WATCHED = 0x6010_0000, 0x6020_0000, 0x800_0000
_ALIGNMENT = 0x10000
_GAP = 0x20000  # the bench takes registers that are nearer for one device's
# RAM makes each PCI device seem to have a ROM, which Linux puts first.
FIRST_REGISTERS = _FIRST_WINDOW + _GAP
_FIRST_SPI, _LAST_SPI = 176, 255
_PPIS = 32  # which ACPI numbers before the SPIs
_CPUS = 3  # under a devicetree
_PCI_BARS = (0, 2, 4)
# An oops is printed and ends the boot, and so does a hang. Freed memory is poisoned.
_BOOT = ("iomem=relaxed", "oops=panic", "loglevel=2",
         "printk.console_no_auto_verbose=0", "softlockup_panic=1",
         "sysctl.kernel.hung_task_panic=1", "sysctl.kernel.hung_task_timeout_secs=30",
         "rcupdate.rcu_expedited=1", "slub_debug=P,kmalloc-*", "mitigations=off", "audit=0",
         "fw_devlink=off")
# Debian's kernel spends most of its boot in these, which no PMU needs.
_NEEDLESS = ("trace_eval_init", "tracer_init_tracefs", "init_kprobe_trace",
             "load_system_certificate_list", "ftrace_check_for_weak_functions")


def bare(bus: str) -> Machine:
    if bus == "acpi":
        # For an erratum of the A57, readl() becomes an instruction that the plugin does not watch.
        return replace(machine.assemble("driver", "base/arm64", "base/two-sockets"),
                       cpu="cortex-a53")
    return replace(machine.assemble("driver", "base/arm64", "base/spare-ram"), smp=str(_CPUS))


@dataclass
class Board:
    """Hands out addresses and interrupts as devices are described."""

    presets: Sequence[Sequence[int]]  # from the start of each device's first window
    end: int = FIRST_REGISTERS
    next_spi: int = _FIRST_SPI
    # Each window's size, and its place among its device's, by its address.
    windows: dict[int, tuple[int, int]] = field(default_factory=dict)
    registers: list[list[int]] = field(default_factory=list)
    providers: list[str] = field(default_factory=list)  # nodes that devices point at
    device_windows: int = 0

    def _window(self, size: int) -> int:
        address, self.end = self.end, self.end + _GAP + -(-size // _ALIGNMENT) * _ALIGNMENT
        self.windows[address] = size, self.device_windows
        if not self.device_windows:
            self.registers += [[address + offset, *values] for offset, *values in self.presets]
        self.device_windows += 1
        return address

    def _spis(self, unit: Unit) -> range:
        self.next_spi += unit.interrupts
        return range(self.next_spi - unit.interrupts, self.next_spi)

    def offset_of(self, address: int) -> int | None:
        """From the start of its device's first window, as the presets are."""
        starts = [start for start, (_, place) in self.windows.items()
                  if not place and start <= address]
        return address - starts[-1] if starts else None

    def place_of(self, address: int) -> str:
        """As the driver's source would have it."""
        start = max((start for start in self.windows if start <= address), default=0)
        place = self.windows[start][1] if start else 0
        return f"{address - start:#x}" + f" of range {place}" * bool(place)

    def _provider(self, body: str) -> str:
        label = f"provider{len(self.providers)}"
        self.providers.append(f"{label}: {label} {{ {body} }};")
        return f"&{label}"

    def _node(self, unit: Unit, instance: int) -> str:
        ranges = [(self._window(size), size) for size in unit.windows]
        clock = 'compatible = "fixed-clock"; #clock-cells = <0>; clock-frequency = <400000000>;'
        lists = {
            "compatible": [f'"{each}"' for each in unit.ids],
            "reg": [f"<0 {address:#x} 0 {size:#x}>" for address, size in ranges],
            "interrupts": [f"<0 {spi} 4>" for spi in self._spis(unit)],
            "clocks": [f"<{self._provider(clock)}>" for _ in range(unit.clocks)],
            "resets": [f"<&resets {(len(self.windows) * 4 + line) % 256}>"
                       for line in range(unit.resets)]}
        values = {name: ", ".join(items) for name, items in lists.items() if items}
        if "cpus" in unit.links:
            values["cpus"] = ", ".join(f"<&{{/cpus/cpu@{cpu}}}>" for cpu in range(_CPUS))
        for name in sorted(set(unit.links) - {"cpus"}):
            syscon = f'compatible = "syscon"; reg = <0 {self._window(0x10000):#x} 0 0x10000>;'
            values[name] = f"<{self._provider(syscon)}>"
        values |= {name: value.replace("{instance}", str(instance))
                   for name, value in unit.properties.items()}
        if unit.children:
            values |= {"#address-cells": "<2>", "#size-cells": "<2>", "ranges": ""}
        lines = [f"{name} = {value};" if value else f"{name};" for name, value in values.items()]
        return "\n".join((f"pmu@{ranges[0][0] if ranges else self.end + len(lines):x} {{", *lines,
                          *(self._node(child, instance) for child in unit.children), "};"))

    def _root_port(self, unit: Unit, header: int) -> None:
        """Of four lanes. Its registers are in its configuration space, after the capability."""
        self.registers += [[header, _pci_id(unit), 0x10_0000, 0x0604_0000, 0x1_0000],
                           [header + 0x34, 0x40], [header + 0x40, 0x42_0010, 0, 0, 0x41],
                           [header + 0x100, 0x1_000b, 0x100 << 20 | unit.capability],
                           *([header + offset, *values] for offset, *values in self.presets)]

    def _pci_device(self, unit: Unit, header: int) -> None:
        """RAM cannot size a BAR, so Enhanced Allocation gives them. It has MSI too."""
        size = unit.windows[0]
        bars = [word for bar in _PCI_BARS
                for word in (0x80ff_0002 | bar << 4, self._window(size), size - 4)]
        self.registers += [[header, _pci_id(unit), 0x10_0000, 0x0880_0000],
                           [header + 0x34, 0x40], [header + 0x40, 0x80_5005],
                           [header + 0x50, len(_PCI_BARS) << 16 | 0x14, *bars]]

    def _pci_bridge(self) -> str:
        return f"""pcie@{_PCI_CONFIGURATION:x} {{
            compatible = "pci-host-ecam-generic"; device_type = "pci"; linux,pci-domain = <1>;
            reg = <0 {_PCI_CONFIGURATION:#x} 0 0x100000>; bus-range = <0 0>;
            #address-cells = <3>; #size-cells = <2>;
            ranges = <0x02000000 0 {_FIRST_WINDOW:#x} 0 {_FIRST_WINDOW:#x}
                      0 {self.end - _FIRST_WINDOW:#x}>;
            msi-map = <0 &{{/intc@8000000/its@8080000}} 0x1000 0x200>;
        }};"""

    def _acpi_device(self, unit: Unit, instance: int, name: str) -> str:
        resources = [
            *(f"Memory32Fixed (ReadWrite, {self._window(size):#x}, {size:#x})"
              for size in unit.windows),
            *(f"Interrupt (ResourceConsumer, Level, ActiveHigh, Exclusive) {{ {spi + _PPIS} }}"
              for spi in self._spis(unit))]
        properties = [f'Package () {{ "{key}", {_acpi_value(value, instance)} }}'
                      for key, value in unit.properties.items()]
        return "\n".join((
            f'Device ({name}) {{ Name (_HID, "{unit.ids[0]}") Name (_UID, {instance})',
            f"Name (_PXM, {instance}) Name (_CRS, ResourceTemplate () {{", *resources, "})",
            'Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"),',
            f"Package () {{ {', '.join(properties)} }} }})",
            *(self._acpi_device(child, instance, f"S{number:03}")
              for number, child in enumerate(unit.children)), "}"))

    def describe(self, unit: Unit, instance: int, number: int) -> str:
        self.device_windows = 0
        if unit.bus == "devicetree":
            return self._node(unit, instance)
        if unit.bus == "pci":
            make = self._root_port if unit.capability else self._pci_device
            make(unit, _PCI_CONFIGURATION + (number + 1 << 15))
            return ""
        # A driver may name its PMU after the device above.
        return (f'Device (\\_SB.M{number:03}) {{ Name (_HID, "ACPI0004") Name (_UID, {number})\n'
                f'{self._acpi_device(unit, instance, "PMU0")}\n}}')

    def firmware(self, bus: str, devices: Sequence[str]) -> str:
        if bus == "acpi":
            return "\n".join(('DefinitionBlock ("", "SSDT", 2, "PMULAB", "DRIVER", 1) {', *devices,
                              "}\n"))
        return "\n".join(("/ {", "resets: pmucheck-resets { #reset-cells = <1>; };",
                          *self.providers, *devices, self._pci_bridge() * (bus == "pci"), "};\n"))


def _pci_id(unit: Unit) -> int:
    vendor, device = (int(half, 16) for half in unit.ids[0].split(":"))
    return device << 16 | vendor


def _acpi_value(value: str, instance: int) -> str:
    items = re.findall(r'"[^"]*"|\w+', value.replace("{instance}", str(instance))) or ["1"]
    return f"Package () {{ {', '.join(items)} }}" if items[1:] else str(items[0])


def with_devices(board: Board, units: Sequence[Unit], instances: int, unstarted: Sequence[str],
                 folder: Path) -> Machine:
    """The firmware goes to the folder. The kernel does not call the `unstarted` functions."""
    bus, base = units[0].bus, bare(units[0].bus)
    pairs = [(unit, instance) for instance in range(instances) for unit in units]
    devices = [board.describe(*pair, number) for number, pair in enumerate(pairs)]
    if board.end - WATCHED > _MOST_WATCHED or board.next_spi > _LAST_SPI + 1:
        raise LabError(f"the devices need more than {_MOST_WATCHED >> 20} MiB of registers, or "
                       f"{_LAST_SPI + 1 - _FIRST_SPI} interrupts; give fewer 'windows' or files")
    text = "/* Made up by pmucheck. */\n" + board.firmware(bus, devices)
    source = folder / f"{cache.key(text)}.{'asl' if bus == 'acpi' else 'dtsi'}"
    source.write_text(text)
    return replace(
        base, registers=board.registers, acpi=[*base.acpi, source] if bus == "acpi" else [],
        devicetree=[] if bus == "acpi" else [source],
        boot=[*base.boot, *_BOOT, f"pmucheck.watched={WATCHED:#x}+{board.end - WATCHED:#x}",
              f"initcall_blacklist={','.join((*_NEEDLESS, *unstarted))}"])
