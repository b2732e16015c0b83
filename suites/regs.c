// SPDX-License-Identifier: GPL-2.0
/* A sample may ask for exactly the registers that the machine has, and gets their true values. */
#include "regs/checks.h"

static bool can_sample(const struct pmu *pmu)
{
	return is_software_pmu(pmu) || is_core_pmu(pmu);
}

/* s390's sampling facility records no general registers. */
static bool samples_live_registers(const struct pmu *pmu)
{
	return is_software_pmu(pmu) ||
	       (is_core_pmu(pmu) && pmu->machine->identity.arch != ARCH_S390);
}

static bool is_arm64_software(const struct pmu *pmu)
{
	return is_software_pmu(pmu) && pmu->machine->identity.arch == ARCH_ARM64;
}

static bool has_sve(const struct pmu *pmu)
{
	return is_core_pmu(pmu) && pmu->machine->identity.has_sve;
}

static bool has_sier(const struct pmu *pmu)
{
	return is_power_core_pmu(pmu) && (power_family(pmu) & ~POWER_LEGACY);
}

static bool has_power_extended(const struct pmu *pmu)
{
	return is_power_core_pmu(pmu) && (power_family(pmu) & POWER_9_10);
}

static const struct rule rules[] = {
	{
		.id = "intr-mask",
		.says = "sample_regs_intr takes exactly this machine's registers, and refuses each "
			"other bit with the right errno.",
		.source = "arch/*/include/uapi/asm/perf_regs.h",
		.oracle = BY_ABI,
		.fix = "Correct perf_reg_validate(). Extended registers also need "
		       "PERF_PMU_CAP_EXTENDED_REGS, on the core PMU alone.",
		.applies = can_sample,
		.needs = LIVE_KERNEL,
		.check = check_intr_mask,
	},
	{
		.id = "user-mask",
		.says = "sample_regs_user takes exactly this machine's registers, and refuses each "
			"other bit with the right errno.",
		.source = "arch/*/include/uapi/asm/perf_regs.h",
		.oracle = BY_ABI,
		.fix = "Validate sample_regs_user as sample_regs_intr is, in perf_copy_attr() and "
		       "has_extended_regs().",
		.applies = can_sample,
		.needs = LIVE_KERNEL,
		.check = check_user_mask,
	},
	{
		.id = "values",
		.says = "A sample holds the values that the program had in its registers, each "
			"under its own number.",
		.source = "arch/*/kernel/perf_regs.c: perf_reg_value",
		.oracle = BY_ABI,
		.fix = "Correct the mapping from register numbers to pt_regs, or perf_reg_abi().",
		.applies = samples_live_registers,
		.needs = LIVE_KERNEL,
		.check = check_values,
	},
	{
		.id = "user-from-kernel",
		.says = "A sample taken in the kernel has the task's own user registers.",
		.source = "arch/*/kernel/perf_regs.c: perf_get_regs_user",
		.oracle = BY_ABI,
		.fix = "Take them from task_pt_regs(current), not from the interrupt's frame.",
		.applies = is_software_pmu,
		.needs = KERNEL_ACCESS,
		.check = check_user_from_kernel,
	},
	{
		.id = "compat-task",
		.says = "A 32-bit task's sample has its SP, LR and PC under both the 32-bit and "
			"the 64-bit numbers.",
		.source = "arch/arm64/kernel/perf_regs.c: perf_reg_value",
		.oracle = BY_ABI,
		.fix = "Under compat_user_mode(), map SP and LR to the 32-bit ones, and register "
		       "15 to the PC.",
		.applies = is_arm64_software,
		.needs = LIVE_KERNEL,
		.check = check_compat_task,
	},
	{
		.id = "vector-granule",
		.says = "VG is the task's SVE vector length, in units of 8 bytes.",
		.source = "arch/arm64/kernel/perf_regs.c: perf_ext_regs_value",
		.oracle = BY_ABI,
		.fix = "Convert the task's own vector length from bytes.",
		.applies = has_sve,
		.needs = LIVE_KERNEL,
		.check = check_vector_granule,
	},
	{
		.id = "interrupt-state",
		.says = "A POWER sample shows a PMU interrupt from user mode, with SIER in DAR's "
			"place and MMCRA in DSISR's.",
		.source = "arch/powerpc/perf/core-book3s.c: perf_read_regs",
		.oracle = BY_ARCHITECTURE,
		.fix = "Correct the table of offsets in perf_regs.c, or set PPMU_HAS_SIER.",
		.applies = has_sier,
		.needs = LIVE_KERNEL,
		.check = check_interrupt_state,
	},
	{
		.id = "overflow-state",
		.says = "MMCR0, MMCR1 and the PMCs show that the event asked for overflowed, on "
			"its own counter.",
		.source = "arch/powerpc/perf/perf_regs.c: get_ext_regs_value",
		.oracle = BY_ARCHITECTURE,
		.fix = "Correct the register that is read, or the driver's compute_mmcr().",
		.applies = has_power_extended,
		.needs = LIVE_KERNEL,
		.check = check_overflow_state,
	},
	{
		.id = "event-fields",
		.says = "Each field of an event code, and each exclude bit, reaches its place in "
			"MMCR1, MMCR2, MMCR3 or MMCRA.",
		.source = "arch/powerpc/perf/isa207-common.c: isa207_compute_mmcr",
		.oracle = BY_ARCHITECTURE,
		.fix = "Correct the field's shift, or the flag that has its register written.",
		.applies = has_power_extended,
		.needs = LIVE_KERNEL,
		.check = check_event_fields,
	},
	{
		.id = "generic-codes",
		.says = "A generic or cache event programs the code that sysfs gives under its "
			"name.",
		.source = "arch/powerpc/perf/power*-pmu.c: generic_events, cache_events",
		.oracle = BY_DRIVER,
		.fix = "Make the driver's generic and cache maps agree with its sysfs table.",
		.applies = has_power_extended,
		.needs = LIVE_KERNEL,
		.check = check_generic_codes,
	},
	{
		.id = "branch-mode",
		.says = "The branch filter asked for is the one in MMCRA.",
		.source = "arch/powerpc/perf/power*-pmu.c: bhrb_filter_map, config_bhrb",
		.oracle = BY_ARCHITECTURE,
		.fix = "Correct the filter's IFM value, or the mask that it is written through.",
		.applies = has_power_extended,
		.needs = LIVE_KERNEL,
		.check = check_branch_mode,
	},
	{
		.id = "siar",
		.says = "SIAR holds the address of an instruction of the workload.",
		.source = "arch/powerpc/perf/perf_regs.c: get_ext_regs_value",
		.oracle = BY_ARCHITECTURE,
		.fix = "Read SPRN_SIAR, while the counters are frozen.",
		.applies = has_power_extended,
		.needs = REAL_HARDWARE,
		.check = check_siar,
	},
	{
		.id = "sdar",
		.says = "SDAR holds an address that the workload loaded from.",
		.source = "arch/powerpc/perf/perf_regs.c: get_ext_regs_value",
		.oracle = BY_ARCHITECTURE,
		.fix = "Read SPRN_SDAR, and give MMCRA an SDAR mode.",
		.applies = has_power_extended,
		.needs = REAL_HARDWARE,
		.check = check_sdar,
	},
};

SUITE_MAIN("regs", "the software PMU or a core PMU", rules)
