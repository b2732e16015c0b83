// SPDX-License-Identifier: GPL-2.0
#include "excuse.h"

#include <unistd.h>

#include "engine/access.h"
#include "holders.h"
#include "lines.h"

static bool is_software(const struct probe *probe)
{
	return probe->attr.type == PERF_TYPE_SOFTWARE && !is_device_pmu(probe->pmu);
}

static bool is_core_of(const struct pmu *pmu, enum arch arch)
{
	return is_core_pmu(pmu) && pmu->machine->identity.arch == arch;
}

bool lacks_mode_filter(const struct probe *probe, int error)
{
	const struct pmu *pmu = probe->pmu;

	if (is_software(probe) || is_core_of(pmu, ARCH_X86) || is_core_of(pmu, ARCH_ARM64) ||
	    is_core_of(pmu, ARCH_POWERPC))
		return false;
	return (probe->attr.exclude_kernel || probe->attr.exclude_user) &&
	       (error == EINVAL || error == EOPNOTSUPP);
}

static const char *privilege_excuse(const struct probe *probe, int error)
{
	const char *denial = access_denied(probe->pid < 0 ? ACCESS_CPU_WIDE : ACCESS_KERNEL);

	/* Without the privilege we must ask for exclude_kernel, and then nothing may open. */
	if (error != EACCES && error != EPERM)
		return denial && lacks_mode_filter(probe, error) && !has_control(probe->pmu) ?
			       denial :
			       NULL;
	if (denial && (probe->pid < 0 || !probe->attr.exclude_kernel))
		return denial;
	/* A core PMU may keep some events for root, but not all. */
	if (is_privileged(CAP_SYS_ADMIN) || is_software(probe) ||
	    (is_core_pmu(probe->pmu) && !has_control(probe->pmu)))
		return NULL;
	return str("this PMU wants more privilege (%s); run as root", errno_name(error));
}

/* Elsewhere, firmware describes the overflow interrupt, or fails to. */
static bool lacks_interrupt(const struct pmu *pmu)
{
	return is_core_pmu(pmu) && !is_core_of(pmu, ARCH_X86) && !is_core_of(pmu, ARCH_POWERPC) &&
	       !find_line("/proc/interrupts", "* arm-pmu*") &&
	       !find_line("/proc/interrupts", "* riscv-pmu*");
}

const char *refusal_excuse(const struct probe *probe, int error)
{
	const char *privilege = error ? privilege_excuse(probe, error) : NULL;
	struct holders holders;

	if (!error || privilege)
		return privilege;
	if (has_quirk(probe->pmu, FIRMWARE_DECIDES))
		return str("firmware or the hypervisor refuses this PMU's events (%s); grant "
			   "performance data collection there",
			   errno_name(error));
	if (error == EOPNOTSUPP && probe->attr.sample_period && lacks_interrupt(probe->pmu))
		return why_no_interrupt(probe->pmu->machine);
	if (error == ENXIO && is_core_of(probe->pmu, ARCH_X86) && probe->attr.config1 &&
	    probe->pmu->machine->identity.hypervisor)
		return "the hypervisor does not give this guest the register that the event needs "
		       "besides a counter (ENXIO)";
	if (error != EBUSY)
		return NULL;
	holders = find_holders(probe->pmu, ANY_INTERFERENCE);
	if (holders.certainty == NOBODY_HOLDS)
		return NULL;
	return str("the PMU is busy (EBUSY); %s may hold it", holders.who);
}

void skip_if_excused(const struct probe *probe, int error)
{
	const char *excuse = refusal_excuse(probe, error);

	if (excuse)
		rule_skip("%s", excuse);
}

bool hypervisor_decides(const struct pmu *pmu)
{
	const struct identity *identity = &pmu->machine->identity;

	/* An emulator filters nothing, and a POWER guest has the real PMU to itself. */
	if (!identity->hypervisor || identity->arch == ARCH_POWERPC ||
	    (identity->emulated && after_prefix(identity->hypervisor, "QEMU")))
		return false;
	return is_core_pmu(pmu);
}

struct leniency if_guest(const struct pmu *pmu)
{
	if (hypervisor_decides(pmu))
		rule_note_once("in a guest, the hypervisor decides which events exist");
	return (struct leniency){ .warns = hypervisor_decides(pmu) };
}

pid_t fork_or_skip(void)
{
	pid_t child = fork();

	if (child < 0)
		rule_skip("fork failed (%s); it takes room for more tasks", errno_name(errno));
	return child;
}
