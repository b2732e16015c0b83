// SPDX-License-Identifier: GPL-2.0
/* The driver that runs is the one that the PVR calls for, and says so. */
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "drivers/power.h"
#include "engine/kernel_log.h"
#include "probes/expect.h"

FILE_ORDER(1);

#define NAME_FILE "caps/pmu_name"
#define REGISTERED " performance monitor hardware support registered"
#define HWCAP2_EBB 0x10000000

static const char *pvr_text(const struct machine *machine)
{
	if (!machine->identity.pvr)
		rule_skip("the capture has no PVR; make it with `pmucheck snapshot`");
	return str("PVR 0x%08x", machine->identity.pvr);
}

static void check_core_pmu(const struct pmu *whole)
{
	const struct machine *machine = whole->machine;
	const char *cmdline = capture_get(&machine->capture, "/proc/cmdline");
	const char *pvr;

	if (evidence(find_pmu_named(machine, "cpu")))
		return;
	pvr = pvr_text(machine);
	if (may_be_left_out(whole))
		return;
	if (!find_pmu_named(machine, "software"))
		rule_skip("not even the software PMU is listed; enable CONFIG_PERF_EVENTS, mount "
			  "sysfs, or capture every PMU");
	/* A guest ignores the parameter. */
	if (cmdline && strstr(cmdline, "pmu_override=") &&
	    strcmp(machine->identity.power_platform, "pSeries") != 0)
		rule_skip("pmu_override= keeps the PMU from perf; boot without it");
	if (!power_cpu(machine))
		rule_skip("this kernel is not known to have a driver for %s; try a newer one", pvr);
	need_feature(whole, power_cpu(machine)->driver);
	rule_breach("cpu", str("a core PMU, since the kernel has a driver for %s", pvr),
		    "no such PMU");
}

static bool is_power(const struct pmu *pmu)
{
	return pmu->machine->identity.arch == ARCH_POWERPC;
}

RULE({
	.id = "core-pmu",
	.says = "A CPU that the kernel has a driver for has a core PMU.",
	.source = "arch/powerpc/perf/core-book3s.c: init_ppc64_pmu",
	.oracle = BY_DRIVER,
	.breach = WRONG_IDENTITY,
	.component = OF_FIRMWARE,
	.fix = "Check the driver's PVR test, and look in the boot log for a failed sysfs "
	       "registration.",
	.whole_system = true,
	.applies = is_power,
	.check = check_core_pmu,
});

static void check_pmu_name(const struct pmu *pmu)
{
	const struct power_cpu *cpu = power_cpu(pmu->machine);
	const char *name = pmu_file(pmu, NAME_FILE), *pvr = pvr_text(pmu->machine);
	bool fallback = power_uses_fallback(pmu);

	if (!name && may_be_left_out(pmu))
		return;
	if (cpu && !cpu->pmu_name) {
		expect_text(NAME_FILE, NULL, name, .expected = str("no such file, for %s", pvr));
	} else if (fallback && name) {
		rule_skip(
			"%s is the fallback driver, which no PVR names; see the native-driver rule",
			name);
	} else if (!cpu && !fallback) {
		if (!name || !power_cpu_with_driver(name))
			rule_skip("%s is unknown to pmucheck; add it to lib/model/power_cpus.c",
				  pvr);
		rule_breach(NAME_FILE, str("not another CPU's name, for %s", pvr), quoted(name));
	} else if (!name && !has_feature(pmu->machine, POWER_PMU_NAME)) {
		need_feature(pmu, POWER_PMU_NAME);
	} else {
		const char *wanted = fallback ? "ISAv3" : cpu->pmu_name;

		expect_text(NAME_FILE, wanted, name,
			    .expected = str("\"%s\", for %s", wanted, pvr));
	}
}

RULE({
	.id = "pmu-name",
	.says = "caps/pmu_name names the CPU in the PVR, in compatibility mode too, and is "
		"absent before POWER8.",
	.source = "Documentation/ABI/testing/sysfs-bus-event_source-devices-caps",
	.oracle = BY_DRIVER,
	.breach = WRONG_IDENTITY,
	.fix = "Choose the driver by the PVR, and set PPMU_ARCH_207S from POWER8 on. "
	       "Reboot a partition that has moved to a newer machine.",
	.applies = is_power_core_pmu,
	.check = check_pmu_name,
});

static void check_native_driver(const struct pmu *pmu)
{
	const char *name = pmu_file(pmu, NAME_FILE), *pvr = pvr_text(pmu->machine);
	const struct power_cpu *cpu = power_cpu(pmu->machine);
	const char *seen = str("the fallback driver, %s", name ? name : "GENERIC_COMPAT");

	if (evidence(!power_uses_fallback(pmu)) || (!name && may_be_left_out(pmu)))
		return;
	if (cpu && !release_excuses(pmu, cpu->driver))
		rule_breach("cpu",
			    str("the driver for %s, which Linux has had since " RELEASE_FORMAT, pvr,
				RELEASE_PARTS(features[cpu->driver].release)),
			    seen);
	else
		rule_breach("cpu",
			    str("a driver for %s; the kernel may be older than the CPU", pvr), seen,
			    .warns = true);
}

RULE({
	.id = "native-driver",
	.says = "The fallback driver runs only where the kernel is older than the CPU, "
		"which is a warning.",
	.source = "arch/powerpc/perf/core-book3s.c: init_ppc64_pmu",
	.oracle = BY_DRIVER,
	.breach = WRONG_IDENTITY,
	.fix = "Correct the native driver's PVR test, or use a kernel that knows this CPU.",
	.applies = is_power_core_pmu,
	.check = check_native_driver,
});

static void check_name_read_only(const struct pmu *pmu)
{
	struct stat status;

	if (stat(str(PMU_ROOT "/%s/" NAME_FILE, pmu->name), &status))
		rule_skip("caps/pmu_name has gone (%s); run again", errno_name(errno));
	expect_equal(NAME_FILE, 0444, status.st_mode & ~S_IFMT, .expected = "mode 0444",
		     .seen = str("mode %04o", status.st_mode & ~S_IFMT));
}

static bool has_name(const struct pmu *pmu)
{
	return is_power_core_pmu(pmu) && pmu_file(pmu, "caps/pmu_name");
}

RULE({
	.id = "name-read-only",
	.says = "Everyone can read caps/pmu_name, and nobody can write it.",
	.source = "arch/powerpc/perf/core-book3s.c: pmu_name_show",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "Declare it with DEVICE_ATTR_RO().",
	.applies = has_name,
	.needs = LIVE_KERNEL,
	.check = check_name_read_only,
});

/* The name in the kernel's own boot message, or NULL. */
static const char *registered_name(int log)
{
	const char *line;

	while ((line = kernel_log_next(log)))
		if (ends_with(line, REGISTERED))
			return str("%.*s", (int)(strlen(line) - strlen(REGISTERED)), line);
	return NULL;
}

static void check_boot_message(const struct pmu *pmu)
{
	int log = kernel_log_open();
	const char *name = pmu_file(pmu, NAME_FILE), *registered;

	if (log < 0)
		rule_skip("the kernel's log cannot be read (%s); run as root", errno_name(errno));
	registered = registered_name(log);
	close(log);
	if (!registered)
		rule_skip("the boot messages have left the kernel's log; run soon after booting");
	expect_text(NAME_FILE, registered, name,
		    .expected = str("\"%s\", as the boot message says", registered));
}

RULE({
	.id = "boot-message",
	.says = "caps/pmu_name is the name that the driver registered with at boot.",
	.source = "arch/powerpc/perf/core-book3s.c: register_power_pmu",
	.oracle = BY_DRIVER,
	.breach = WRONG_IDENTITY,
	.fix = "Print the registered power_pmu's name in both places.",
	.applies = has_name,
	.needs = LIVE_KERNEL,
	.check = check_boot_message,
});

static void check_ebb_advertised(const struct pmu *pmu)
{
	unsigned long features = getauxval(AT_HWCAP2);

	(void)pmu;
	expect_hex("AT_HWCAP2", HWCAP2_EBB, features & HWCAP2_EBB, .expected = "PPC_FEATURE2_EBB",
		   .seen = str("0x%lx", features));
}

RULE({
	.id = "ebb-advertised",
	.says = "Programs are told that the PMU has event-based branches.",
	.source = "Documentation/arch/powerpc/elf_hwcaps.rst: PPC_FEATURE2_EBB",
	.oracle = BY_ARCHITECTURE,
	.breach = BROKEN_PROMISE,
	.fix = "Set PPC_FEATURE2_EBB once the driver has registered.",
	.applies = has_power_tables,
	.needs = LIVE_KERNEL,
	.check = check_ebb_advertised,
});
