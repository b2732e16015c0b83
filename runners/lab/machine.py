# SPDX-License-Identifier: GPL-2.0
"""Lab machines: a file in fixtures/machines/ or a driver's folder, and the devices put in it."""

from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path

from . import defect, driver, model, table
from .arch import ARCHES, Arch
from .debian import SUITES
from .host import FIXTURES, RESULTS, LabError

FOLDER = FIXTURES / "machines"
KNOWN = RESULTS / "known"
LINUXES = tuple(SUITES)
BUILT = ("6.12", "current")  # the releases that the lab builds from source
_REQUIRED = ("description", "arch", "kernel", "board", "cpu")
_KINDS = (dict.fromkeys((*_REQUIRED, "linux", "smp", "memory", "host"), str) | driver.HARDWARE
          | dict.fromkeys(("extends", "modules", "args", "known"), list[str])
          | {"timeout": int, "as_user": bool, "caches": list[int]})
_EMULATED_ONLY = ("acpi", "devicetree", "registers", "caches")
_FOR_PMUCHECK = ("pmucheck.registers=", "pmucheck.modelled=")  # the rest is for a stand-in


@dataclass(frozen=True)
class Machine:
    name: str
    hardware: str  # its name, or that of the machine which it only gives another release
    description: str
    arch: Arch
    kernel: str  # "source", or else it is a stock kernel
    linux: str  # one of LINUXES
    board: str
    cpu: str
    smp: str = "2"
    memory: str = "512M"
    timeout: int = 600
    qemu: list[str] = field(default_factory=list)
    boot: list[str] = field(default_factory=list)
    acpi: list[Path] = field(default_factory=list)
    devicetree: list[Path] = field(default_factory=list)
    registers: list[list[int]] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)
    setup: list[str] = field(default_factory=list)
    args: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    devices: list[driver.Device] = field(default_factory=list)
    defects: list[defect.Defect] = field(default_factory=list)
    on_own_linux: bool = True
    caches: list[int] = field(default_factory=list)  # of the modelled processor, if it has one
    host: str = ""  # the machine under whose KVM it runs
    as_user: bool = False  # its counters count, so it must also pass for hardware

    @property
    def needs_stand_ins(self) -> bool:
        return any(word.startswith("pmucheck.") and not word.startswith(_FOR_PMUCHECK)
                   for word in self.boot)

    def on(self, linux: str | None) -> "Machine":
        """The same hardware under another release."""
        if linux is None or linux == self.linux:
            return self
        if linux not in LINUXES:
            raise LabError(f"Linux '{linux}' must be one of {', '.join(LINUXES)}")
        moved = replace(self, linux=linux, on_own_linux=False)
        if self.kernel != "source" or linux in BUILT:
            return moved
        # It boots a stock kernel, on which /dev/mem spares registers that a driver has claimed.
        twin = self.name.removesuffix("-source")
        return replace(moved, hardware=twin if twin in names() else self.hardware,
                       boot=[*self.boot, "iomem=relaxed"])


def _folders(folder: Path) -> list[Path]:
    return [folder, *(each / "machines" for each in driver.folders())]


def _find(folder: Path, name: str, asker: Path) -> Path:
    """The first is the user's own, which a machine that we add later must not displace."""
    for each in _folders(folder):
        if (each / f"{name}.toml").is_file():
            return each / f"{name}.toml"
    raise LabError(f"{asker}: there is no machine file '{name}.toml'")


def _own_values(path: Path) -> table.Table:
    own = table.load(path)
    if isinstance(own.get("extends"), str):
        own["extends"] = [own["extends"]]
    table.check(own, str(path), _KINDS)
    return own


def _read(folder: Path, name: str, children: tuple[Path, ...] = ()) -> table.Table:
    """A file on top of those it extends, then its devices: lists grow, the rest is replaced."""
    path = _find(folder, name, children[-1] if children else folder)
    if path in children:
        raise LabError(f"{path}: extends itself")
    own = _own_values(path)
    home = next((each for each in driver.folders() if each in path.parents), path.parent)
    devices = [device for each in driver.load_all().values() for device in each.devices
               if name in device.machines]
    layers = [*(_read(folder, parent, (*children, path)) for parent in own.pop("extends", [])),
              driver.checked_hardware(own, str(path), home),
              *(device.hardware for device in devices), {"devices": devices, "lineage": [name]}]
    merged: table.Table = {}
    for layer in layers:
        for key, value in layer.items():
            merged[key] = merged.get(key, []) + value if isinstance(value, list) else value
    return merged


def _hardware(folder: Path, name: str) -> str:
    own = _own_values(_find(folder, name, folder))
    parent, *others = own.get("extends") or [""]
    if (own.keys() <= {"extends", "kernel", "description"} and own.get("kernel") in LINUXES
            and parent in names(folder) and not others and name == f"{parent}-{own['kernel']}"):
        return str(parent)
    return name


def _defects(values: table.Table, where: Path) -> list[defect.Defect]:
    """Those of its drivers. In 'known', MACHINE.known asks for another machine's too."""
    lineage, lists = values.pop("lineage"), values.get("known", [])
    values["known"] = [name for name in lists if (KNOWN / name).is_file()]
    borrowed = {name.removesuffix(".known") for name in lists if name not in values["known"]}
    for name in borrowed - {each.machine for each in defect.load_all()}:
        raise LabError(f"{where}: {KNOWN} has no list '{name}.known'")
    drivers = {device.driver for device in values["devices"]}
    return [each for each in defect.load_all() if each.machine in (*lineage, *borrowed)
            or (each.driver in drivers and not each.only_there)]


def names(folder: Path = FOLDER) -> list[str]:
    return sorted({path.stem for each in _folders(folder) for path in each.glob("*.toml")})


def load(name: str, folder: Path = FOLDER) -> Machine:
    if name not in names(folder):
        raise LabError(f"no machine is called '{name}'; there are: {' '.join(names(folder))}")
    values, where = _read(folder, name), _find(folder, name, folder)
    table.require(values, str(where), *_REQUIRED)
    built = values["kernel"] == "source"
    values["linux"] = values.get("linux", "6.12") if built else values["kernel"]
    for key, choices in (("arch", tuple(ARCHES)), ("kernel", (*LINUXES, "source")),
                         ("linux", BUILT if built else LINUXES)):
        if values[key] not in choices:
            raise LabError(f"{where}: '{key}' must be one of {', '.join(choices)}")
    if built and not ARCHES[values["arch"]].kbuild:
        raise LabError(f"{where}: the lab builds no kernel for {values['arch']}")
    if values.get("host", name) not in names(folder):
        raise LabError(f"{where}: 'host' must name a machine")
    if "host" in values and any(values.get(key) for key in _EMULATED_ONLY):
        raise LabError(f"{where}: a guest of KVM can have none of {', '.join(_EMULATED_ONLY)}")
    model.check_caches(values.get("caches", []), str(where))
    if values.get("caches") and not ARCHES[values["arch"]].kbuild:
        raise LabError(f"{where}: the lab models no processor for {values['arch']}")
    values["devices"] = [device for device in values["devices"]
                         if device.unless_cpu not in values["cpu"].split(",")]
    values["defects"] = _defects(values, where)
    return Machine(name, _hardware(folder, name), arch=ARCHES[values.pop("arch")], **values)


def matching(globs: list[str], linux: str | None = None) -> list[Machine]:
    # A glob that matches nothing goes to load(), which lists the machines.
    chosen = {name for glob in globs
              for name in [name for name in names() if fnmatchcase(name, glob)] or [glob]}
    machines = [load(name).on(linux) for name in sorted(chosen)]
    # Under one release, max and max-6.1 are the same machine.
    first = {(each.hardware, each.linux): each for each in reversed(machines)}
    return [each for each in machines if first[each.hardware, each.linux] is each]
