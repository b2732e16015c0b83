// SPDX-License-Identifier: GPL-2.0
/* The driver that runs is the one that the PVR calls for, and says so. */
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "checks.h"
#include "engine/kernel_log.h"

#define NAME_FILE "caps/pmu_name"
#define NAME_SINCE RELEASE(6, 0)
#define REGISTERED " performance monitor hardware support registered"
#define HWCAP2_EBB 0x10000000

static const char *pvr_text(const struct machine *machine)
{
	if (!machine->identity.pvr)
		rule_skip("the capture has no PVR; make it with `pmucheck snapshot`");
	return str("PVR 0x%08x", machine->identity.pvr);
}

static bool kernel_knows_cpu(const struct machine *machine)
{
	const struct power_cpu *cpu = power_cpu(machine);

	return cpu && cpu->since && has_release(machine, cpu->since);
}

void check_core_pmu(const struct pmu *whole)
{
	const struct machine *machine = whole->machine;
	const char *cmdline = capture_get(&machine->capture, "/proc/cmdline");
	const char *pvr;

	if (!breached(!find_pmu_named(machine, "cpu")))
		return;
	pvr = pvr_text(machine);
	if (!find_pmu_named(machine, "software"))
		rule_skip("not even the software PMU is listed; enable CONFIG_PERF_EVENTS, mount "
			  "sysfs, or capture every PMU");
	/* A guest ignores the parameter. */
	if (cmdline && strstr(cmdline, "pmu_override=") &&
	    strcmp(machine->identity.power_platform, "pSeries") != 0)
		rule_skip("pmu_override= keeps the PMU from perf; boot without it");
	if (!kernel_knows_cpu(machine))
		rule_skip("this kernel is not known to have a driver for %s; try a newer one", pvr);
	rule_fail("cpu", str("a core PMU, since the kernel has a driver for %s", pvr),
		  "no such PMU");
}

void check_pmu_name(const struct pmu *pmu)
{
	const struct power_cpu *cpu = power_cpu(pmu->machine);
	const char *name = pmu_file(pmu, NAME_FILE), *pvr = pvr_text(pmu->machine);
	bool fallback = power_uses_fallback(pmu);

	if (cpu && !cpu->pmu_name) {
		if (breached(name))
			rule_fail(NAME_FILE, str("no such file, for %s", pvr), quoted(name));
	} else if (fallback && name) {
		rule_skip(
			"%s is the fallback driver, which no PVR names; see the native-driver rule",
			name);
	} else if (!cpu && !fallback) {
		if (!name || !power_cpu_named(name))
			rule_skip("%s is unknown to pmucheck; add it to lib/model/power.c", pvr);
		rule_fail(NAME_FILE, str("not another CPU's name, for %s", pvr), quoted(name));
	} else if (!name && !has_release(pmu->machine, NAME_SINCE)) {
		rule_skip("caps/pmu_name is there from Linux 6.0 on");
	} else if (breached(!name || strcmp(name, cpu->pmu_name) != 0)) {
		rule_fail(NAME_FILE, str("\"%s\", for %s", fallback ? "ISAv3" : cpu->pmu_name, pvr),
			  quoted(name));
	}
}

void check_native_driver(const struct pmu *pmu)
{
	const char *name = pmu_file(pmu, NAME_FILE), *pvr = pvr_text(pmu->machine);
	const struct power_cpu *cpu = power_cpu(pmu->machine);
	const char *seen = str("the fallback driver, %s", name ? name : "GENERIC_COMPAT");

	if (!breached(power_uses_fallback(pmu)))
		return;
	if (kernel_knows_cpu(pmu->machine))
		rule_fail("cpu",
			  str("the driver for %s, which Linux has had since %d.%d", pvr,
			      cpu->since / 1000, cpu->since % 1000),
			  seen);
	else
		rule_warn("cpu", str("a driver for %s; the kernel may be older than the CPU", pvr),
			  seen);
}

void check_name_read_only(const struct pmu *pmu)
{
	struct stat status;

	if (stat(str(PMU_ROOT "/%s/" NAME_FILE, pmu->name), &status))
		rule_skip("caps/pmu_name has gone (%s); run again", errno_name(errno));
	if (breached((status.st_mode & ALLPERMS) != 0444))
		rule_fail(NAME_FILE, "mode 0444", str("mode %04o", status.st_mode & ALLPERMS));
}

/* The name in the kernel's own boot message, or NULL. */
static const char *registered_name(int log)
{
	const char *line;

	while ((line = kernel_log_next(log)))
		if (ends_with(line, REGISTERED))
			return str("%.*s", (int)(strlen(line) - strlen(REGISTERED)), line);
	return NULL;
}

void check_boot_message(const struct pmu *pmu)
{
	int log = kernel_log_open();
	const char *name = pmu_file(pmu, NAME_FILE), *registered;

	if (log < 0)
		rule_skip("the kernel's log cannot be read (%s); run as root", errno_name(errno));
	registered = registered_name(log);
	close(log);
	if (!registered)
		rule_skip("the boot messages have left the kernel's log; run soon after booting");
	if (breached(strcmp(name, registered) != 0))
		rule_fail(NAME_FILE, str("\"%s\", as the boot message says", registered),
			  quoted(name));
}

void check_ebb_advertised(const struct pmu *pmu)
{
	unsigned long features = getauxval(AT_HWCAP2);

	(void)pmu;
	if (breached(!(features & HWCAP2_EBB)))
		rule_fail("AT_HWCAP2", "PPC_FEATURE2_EBB", str("0x%lx", features));
}
