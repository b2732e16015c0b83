// SPDX-License-Identifier: GPL-2.0
/* Which of the 64 bits of a register mask open, and how the others are refused. */
#include <inttypes.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "drivers/power.h"
#include "engine/changes.h"
#include "probes/expect.h"
#include "sample.h"

FILE_ORDER(1);

#define X86_XMM REGS(32, 63)
#define MAX_STEPS 8

/* Any event may have the base registers; the extended ones need the core PMU. */
struct mask {
	enum feature feature;
	uint64_t base, extended;
};

/* The masks that a machine has had, oldest first. */
struct history {
	struct mask steps[MAX_STEPS];
	size_t count;
};

static void add(struct history *history, enum feature feature, uint64_t base, uint64_t extended)
{
	history->steps[history->count++] = (struct mask){ feature, base, extended };
}

static bool is_x86_64_kernel(void)
{
	struct utsname names;

	return sizeof(long) == 8 || (!uname(&names) && strcmp(names.machine, "x86_64") == 0);
}

static uint64_t power_extended(const struct machine *machine)
{
	const struct pmu *core = find_pmu_named(machine, "cpu");
	enum power_family family = core ? power_family(core) : POWER_LEGACY;

	if (family == POWER_UNKNOWN && pmu_file(core, "caps/pmu_name"))
		rule_skip("PVR 0x%08x is unknown to pmucheck; add it to lib/model/power_cpus.c",
			  machine->identity.pvr);
	if (family & POWER_10_ON)
		return PPC_MASK_31;
	return family == POWER_9 ? PPC_MASK_300 : 0;
}

static struct history history_of(const struct machine *machine)
{
	struct history history = { 0 };
	uint64_t mask;

	switch (machine->identity.arch) {
	case ARCH_X86:
		mask = is_x86_64_kernel() ? REGS(0, 11) | REGS(16, 23) : REGS(0, 15);
		add(&history, REGISTER_SAMPLES, mask, 0);
		add(&history, X86_XMM_REGISTERS, mask, X86_XMM);
		break;
	case ARCH_ARM:
		add(&history, REGISTER_SAMPLES, REGS(0, ARM_PC), 0);
		break;
	case ARCH_ARM64:
		add(&history, REGISTER_SAMPLES, REGS(0, ARM64_PC), 0);
		add(&history, ARM64_VG_REGISTER, REGS(0, ARM64_PC),
		    machine->identity.has_sve ? REG(ARM64_VG) : 0);
		break;
	case ARCH_POWERPC:
		mask = power_extended(machine);
		add(&history, POWER_REGISTERS, REGS(0, PPC_DSISR), 0);
		add(&history, POWER_SIER_MMCRA, PPC_BASE, 0);
		add(&history, POWER_EXTENDED_REGISTERS, PPC_BASE, mask & REGS(0, PPC_SIER3));
		add(&history, POWER_PMC_REGISTERS, PPC_BASE, mask & REGS(0, PPC_PMC6));
		add(&history, POWER_ADDRESS_REGISTERS, PPC_BASE, mask);
		break;
	case ARCH_S390:
		add(&history, S390_REGISTERS, REGS(0, 33), 0);
		break;
	case ARCH_RISCV:
		add(&history, RISCV_REGISTERS, REGS(0, 31), 0);
		break;
	default:
		rule_skip("pmucheck has no register mask for this architecture; add one to "
			  "suites/regs/masks.c");
	}
	return history;
}

/* Without securityfs there is only the errno to go by. */
static bool is_locked_down(void)
{
	char modes[64];

	if (read_setting("/sys/kernel/security/lockdown", modes, sizeof(modes)))
		return !access("/sys/kernel/security", F_OK);
	return strstr(modes, "[confidentiality]");
}

static int try_mask(struct probe probe, enum register_set set, uint64_t mask)
{
	int error;

	ask_for_registers(&probe, set, mask);
	error = probe_errno(&probe);
	if (error == EPERM && is_locked_down())
		rule_skip("kernel lockdown forbids register samples (EPERM); lift it");
	return error;
}

/*
 * x86 first had XMM registers only in PEBS records, and refused them to a plain event with EINVAL.
 * Later kernels can save them in the interrupt, on some CPUs: all or none.
 */
static int x86_xmm_outcome(const struct pmu *pmu, enum register_set set, int first)
{
	if (has_feature(pmu->machine, X86_XMM_WITHOUT_PEBS))
		return first == 0 || first == EOPNOTSUPP ? first : EINVAL;
	if (first)
		return EINVAL;
	expect_open(str("%s bits 32-63", register_set_name(set)), EINVAL, first,
		    .expected =
			    "refused with EINVAL, unless XMM sampling without PEBS was backported",
		    .warns = true);
	return 0;
}

static int expected_outcome(const struct mask *mask, int bit, int extended_outcome)
{
	if (mask->base & REG(bit))
		return 0;
	return mask->extended & REG(bit) ? extended_outcome : EINVAL;
}

static bool matches(const struct mask *mask, const int *outcomes, int extended_outcome)
{
	for (int bit = 0; bit < 64; bit++)
		if (outcomes[bit] != expected_outcome(mask, bit, extended_outcome))
			return false;
	return true;
}

/* An older mask stands only whole, and only on a release from before its successor. */
static const struct mask *mask_to_hold_to(const struct pmu *pmu, const struct history *history,
					  const int *outcomes, int extended_outcome)
{
	const struct mask *newest = &history->steps[history->count - 1];

	if (matches(newest, outcomes, extended_outcome))
		return newest;
	for (const struct mask *mask = history->steps; mask < newest; mask++)
		if (matches(mask, outcomes, extended_outcome) &&
		    release_excuses(pmu, mask[1].feature))
			return mask;
	return newest;
}

static void expect_outcome(enum register_set set, const char *bits, int expected, int seen)
{
	expect_open(str("%s %s", register_set_name(set), bits), expected, seen);
}

/* One finding for each run of bits that are wrong in the same way. */
static void compare_bits(enum register_set set, const struct mask *mask, const int *outcomes,
			 int extended_outcome)
{
	for (int first = 0, last; first < 64; first = last + 1) {
		int expected = expected_outcome(mask, first, extended_outcome);

		for (last = first; last < 63; last++)
			if (outcomes[last + 1] != outcomes[first] ||
			    expected_outcome(mask, last + 1, extended_outcome) != expected)
				break;
		expect_outcome(
			set, first == last ? str("bit %d", first) : str("bits %d-%d", first, last),
			expected, outcomes[first]);
	}
}

static void check_mask(const struct pmu *pmu, enum register_set set)
{
	struct history history = history_of(pmu->machine);
	struct probe probe = sampling_probe(pmu);
	int outcomes[64], extended_outcome = is_core_pmu(pmu) ? 0 : EOPNOTSUPP;
	uint64_t accepted = 0, reserved;
	const struct mask *mask;

	/* While one event stays open, the kernel need not set the PMU up for each of the others. */
	open_control(&probe);
	for (int bit = 0; bit < 64; bit++) {
		outcomes[bit] = try_mask(probe, set, REG(bit));
		accepted |= outcomes[bit] ? 0 : REG(bit);
	}
	if (!accepted)
		need_feature(pmu, history.steps[0].feature);
	if (is_core_pmu(pmu) && pmu->machine->identity.arch == ARCH_X86)
		extended_outcome = x86_xmm_outcome(pmu, set, outcomes[32]);
	mask = mask_to_hold_to(pmu, &history, outcomes, extended_outcome);
	rule_note("accepted mask: 0x%016" PRIx64, accepted);
	compare_bits(set, mask, outcomes, extended_outcome);

	reserved = ~(mask->base | mask->extended);
	expect_outcome(set, "with no bit", EINVAL, try_mask(probe, set, 0));
	expect_outcome(set, "with every valid bit", mask->extended ? extended_outcome : 0,
		       try_mask(probe, set, ~reserved));
	expect_outcome(set, "with a reserved bit among valid ones", EINVAL,
		       try_mask(probe, set, mask->base | (reserved & -reserved)));
}

static void check_intr_mask(const struct pmu *pmu)
{
	check_mask(pmu, INTR_REGS);
}

static bool can_sample(const struct pmu *pmu)
{
	return is_software_pmu(pmu) || is_core_pmu(pmu);
}

RULE({
	.id = "intr-mask",
	.says = "sample_regs_intr takes exactly this machine's registers, and refuses each "
		"other bit with the right errno.",
	.source = "arch/*/include/uapi/asm/perf_regs.h",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Correct perf_reg_validate(). Extended registers also need "
	       "PERF_PMU_CAP_EXTENDED_REGS, on the core PMU alone.",
	.applies = can_sample,
	.needs = LIVE_KERNEL,
	.check = check_intr_mask,
});

static void check_user_mask(const struct pmu *pmu)
{
	check_mask(pmu, USER_REGS);
}

RULE({
	.id = "user-mask",
	.says = "sample_regs_user takes exactly this machine's registers, and refuses each "
		"other bit with the right errno.",
	.source = "arch/*/include/uapi/asm/perf_regs.h",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Validate sample_regs_user as sample_regs_intr is, in perf_copy_attr() and "
	       "has_extended_regs().",
	.applies = can_sample,
	.needs = LIVE_KERNEL,
	.check = check_user_mask,
});
