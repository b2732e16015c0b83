# SPDX-License-Identifier: GPL-2.0
"""make bench: pmucheck beside the cheapest other way to do the same work."""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.bench import cpus, power, scenarios, selftests, server
from tests.lab import acme
from tests.support import BUILD, FIXTURES, PMU_ROOT

PMUCHECK = BUILD / "pmucheck"
OPEN_ALL = [PMUCHECK, "run", "--only", "events.software.opens"]
missed = []


def seconds(command, code=0):
    """Output goes to a pipe, because grep stops at the first match when it sees /dev/null."""
    began = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    elapsed = time.perf_counter() - began
    assert done.returncode == code, f"{command[:4]}: {done.stdout[-800:].decode()}"
    return elapsed


def medians(*commands, runs=11):
    """The commands take turns, after one round to warm the caches."""
    rounds = [[seconds(command) for command in commands] for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:])]


def report(work, figures, holds):
    print(f"{'ok    ' if holds else 'MISSED'} {work}: {figures}", flush=True)
    if not holds:
        missed.append(work)


def at_most(work, ours, theirs, goal):
    report(work, f"{ours * 1e3:.1f} ms beside {theirs * 1e3:.1f} ms, {ours / theirs:.2f} times "
           f"its time (goal: at most {goal:.3g})", ours / theirs <= goal)


def faster(work, ours, theirs, goal):
    report(work, f"{ours * 1e3:.1f} ms beside {theirs * 1e3:.1f} ms, {theirs / ours:.1f} times "
           f"faster (goal: at least {goal})", theirs / ours >= goal)


def write_pmu(folder, pmu_type, events, terms):
    for name in ("format", "events"):
        (folder / name).mkdir(parents=True)
    files = {"type": pmu_type, "perf_event_mux_interval_ms": 4, "format/event": "config:0-7",
             "format/umask": "config:8-15"}
    files.update({f"events/alias{number}": terms(number) for number in range(events)})
    for path, value in files.items():
        (folder / path).write_text(f"{value}\n")


def bind_aliases(scratch, count):
    write_pmu(scratch / str(count) / "software", 1, count, lambda number: "event=0x0")
    subprocess.run(["mount", "--bind", scratch / str(count), PMU_ROOT], check=True)


def bench_default(scratch):
    ours, theirs = medians([PMUCHECK, "run"], selftests.command())
    report("a default run", f"{ours * 1e3:.0f} ms (goal: at most 500)", ours <= 0.5)
    faster("a default run, beside the kernel's perf_events selftests", ours, theirs, 5)


def bench_opens(scratch):
    bind_aliases(scratch, 10000)
    at_most("10,000 events, beside a bare loop",
            *medians(OPEN_ALL, [BUILD / "bare-open", f"{PMU_ROOT}/software/events"]), 1.2)
    subprocess.run(["umount", PMU_ROOT], check=True)
    bind_aliases(scratch, 1000)
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    names = [f"software/alias{number}/" for number in range(1000)]
    ours, together = medians(OPEN_ALL, ["perf", "stat", "-e", ",".join(names), "true"])
    faster("1,000 events, beside one perf stat", ours, together, 1.5)
    faster("1,000 events, beside a perf stat each", ours,
           sum(seconds(["perf", "stat", "-e", name, "true"]) for name in names), 500)
    subprocess.run(["umount", PMU_ROOT], check=True)


def make_sysroot(root, pmus):
    for number in range(pmus):
        folder = root / PMU_ROOT[1:] / f"uncore_made_up_{number}"
        write_pmu(folder, 10 + number, 200, lambda event: f"event={event:#x},umask=0x1")
        (folder / "cpumask").write_text("0\n")
    return root


def peak_mib(command):
    """Of the largest process. GNU time, because a child of Python would inherit Python's peak."""
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True)
    return int(done.stderr.split()[-1]) / 1024


def bench_sysroot(scratch):
    large, small = make_sysroot(scratch / "large", 500), make_sysroot(scratch / "small", 50)
    check = [PMUCHECK, "run", "--sysroot"]
    ours, grep, tenth = medians([*check, large], ["grep", "-r", ".", large], [*check, small])
    at_most("500 PMUs, beside grep -r", ours, grep, 1.25)
    peak = peak_mib([*check, large])
    report("500 PMUs, memory", f"{peak:.0f} MiB (goal: at most 64)", peak <= 64)
    at_most("500 PMUs, beside 50", ours, tenth, 12)


def bench_limits(scratch):
    dump = scratch / "dump"
    dump.write_text("".join(f"{PMU_ROOT}/p{number % 26}/events/e{number}:config=1\n"
                            for number in range(500001)))
    for number in range(26):
        write_pmu(scratch / "root" / PMU_ROOT[1:] / f"p{number}", 9, 19231, lambda event: "")
    for name, command in {
        "a dump past the limit": [PMUCHECK, "run", "--snapshot", dump],
        "a sysroot past the limit": [PMUCHECK, "run", "--sysroot", scratch / "root"],
        "/dev/zero": [PMUCHECK, "run", "--snapshot", "/dev/zero"],
        "an endless pipe": ["sh", "-c", 'yes | "$0" run --snapshot -', PMUCHECK],
    }.items():
        ours, peak = statistics.median(seconds(command, 2) for _ in range(3)), peak_mib(command)
        report(f"refusing {name}", f"{ours * 1e3:.0f} ms, {peak:.0f} MiB "
               "(goal: at most 1,000 and 256)", ours <= 1 and peak <= 256)


def waived_run(scratch, pmus, events):
    """Each event fails, and has an `offender:` line in its PMU's waiver."""
    dump, known = scratch / f"{pmus}x{events}", scratch / f"{pmus}x{events}.known"
    files = {"perf_event_mux_interval_ms": 4, "format/event": "config:0-7",
             **{f"events/e{number}": f"event={256 + number}" for number in range(events)}}
    dump.write_text("".join(f"{PMU_ROOT}/p{pmu}/{path}:{value}\n" for pmu in range(pmus)
                            for path, value in {"type": 10 + pmu, **files}.items()))
    offenders = "".join(f"\toffender: events/e{number}\n" for number in range(events))
    known.write_text("# pmucheck known 1\n" + "".join(
        f"sysfs.p{pmu}.terms-fit made up\n{offenders}" for pmu in range(pmus)))
    return [PMUCHECK, "run", "--only", "sysfs", "--snapshot", dump, "--known", known]


def bench_waivers(scratch):
    at_most("10,000 offenders, beside 1,000",
            *medians(waived_run(scratch, 1, 10000), waived_run(scratch, 1, 1000)), 12)
    at_most("1,000 waivers for as many PMUs, beside 100",
            *medians(waived_run(scratch, 1000, 1), waived_run(scratch, 100, 1)), 12)


def bench_fleet(scratch):
    boards = [scratch / f"board{number}.json" for number in range(2000)]
    seconds([PMUCHECK, "run", "--snapshot", FIXTURES / "snapshots/thunderx2.snapshot",
             "--json", boards[0]])
    for board in boards[1:]:
        board.hardlink_to(boards[0])
    command = [PMUCHECK, "report", *(word for kind in ("html", "json", "junit")
                                     for word in (f"--{kind}", scratch / f"fleet.{kind}"))]
    at_most("a fleet of 2,000, beside 200",
            *medians([*command, *boards], [*command, *boards[:200]], runs=3), 12)
    peak = peak_mib([*command, *boards])
    report("a fleet of 2,000, memory", f"{peak:.0f} MiB (goal: at most 256)", peak <= 256)


def bench_power(scratch):
    same, whole, theirs = power.measure()
    at_most("POWER10: the rules for what the kernel's selftests check", same, theirs, 1 / 3)
    at_most("POWER10: a default run, beside those selftests", whole, theirs, 2)


def bench_server(scratch):
    parts = server.chain(*server.measure())
    total = sum(parts.values())
    report(f"an estimate for {server.CPUS} CPUs and 208 PMUs",
           ", ".join(f"{part} {took:.2f} s" for part, took in parts.items())
           + f"; in all {total:.1f} s (goal: at most 5)", total <= 5)


def bench_cpus(scratch):
    times = [cpus.counting(size) for size in cpus.SIZES]
    growth, goal = times[-1] / times[0], cpus.SIZES[-1] // cpus.SIZES[0]
    report(f"counting and sampling on {cpus.SIZES} CPUs",
           f"{times} s, {growth:.1f} times (goal: at most {goal})", growth <= goal)
    ours, bare = zip(*map(cpus.hotplug, cpus.SIZES))
    report(f"hotplug on {cpus.SIZES} CPUs", f"{ours} s beside {bare} s for a bare loop "
           "(goal: grows no faster)", ours[-1] / ours[0] <= bare[-1] / bare[0])


def bench_scenarios(scratch):
    count, took, peak = scenarios.measure()
    report("the fixed set of scenarios", f"{took:.1f} s, {peak:.0f} MiB (goal: at most 30 and 64)",
           took <= 30 and peak <= 64)
    report(f"its {count} scenarios", f"{count / took:.0f} a second (goal: at least 100)",
           count / took >= 100)


def bench_driver(scratch):
    """The cache is empty, but the host's own packages and pmucheck's objects stay."""
    source = shutil.copy(acme.FOLDER / "acme_pmu.c", scratch)
    command = ["env", f"XDG_CACHE_HOME={scratch}/cache", "make", "driver", f"SOURCE={source}",
               f"BINDING={acme.BINDING}"]
    for work, goal in (("from an empty cache", 180), ("after an edit", 30)):
        took = seconds(command)
        report(f"make driver, {work}", f"{took:.0f} s (goal: at most {goal})", took <= goal)
        Path(source).write_text(Path(source).read_text() + "\n")


def main():
    if "PMUCHECK_IN_NAMESPACE" not in os.environ:
        os.environ["PMUCHECK_IN_NAMESPACE"] = "1"
        os.execvp("unshare", ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else []),
                              sys.executable, "-m", "tests.bench", *sys.argv[1:]])
    benches = {name[6:]: bench for name, bench in globals().items() if name.startswith("bench_")}
    if not set(sys.argv[1:]) <= set(benches):
        sys.exit(f"BENCH is any of: {' '.join(benches)}")
    for name in sys.argv[1:] or benches:
        with tempfile.TemporaryDirectory(prefix="pmucheck-bench-") as scratch:
            benches[name](Path(scratch))
    sys.exit(bool(missed))


main()
