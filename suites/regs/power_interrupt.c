// SPDX-License-Identifier: GPL-2.0
/* What a POWER PMU interrupt leaves in the registers. */
#include <inttypes.h>
#include <string.h>

#include "drivers/power.h"
#include "hold.h"
#include "power_sample.h"
#include "probes/expect.h"

FILE_ORDER(4);

#define MSR_PR 0x4000
#define PERFMON_VECTOR 0xf00
#define TRAP_FLAGS 0x1f
#define MMCR0_FC56 0x10
#define MMCR0_PMAO 0x80
#define MMCR0_C56RUN 0x100
#define MMCR0_PMCJCE 0x4000
#define MMCR0_PMC1CE 0x8000
#define PMC_OVERFLOWED 0x80000000
#define BUFFER_BYTES (8 << 20)

static void check_interrupt_state(const struct pmu *pmu)
{
	uint64_t mask = REG(PPC_MSR) | REGS(PPC_TRAP, PPC_MMCRA);
	struct sample sample;

	power_sample(sampling_probe(pmu), NULL, mask, &sample);
	expect_hex("MSR[PR]", MSR_PR, sample.regs[PPC_MSR] & MSR_PR);
	expect_hex("TRAP", PERFMON_VECTOR, sample.regs[PPC_TRAP] & ~(uint64_t)TRAP_FLAGS);
	expect_hex("SIER", sample.regs[PPC_DAR], sample.regs[PPC_SIER]);
	expect_hex("MMCRA", sample.regs[PPC_DSISR], sample.regs[PPC_MMCRA]);
}

RULE({
	.id = "interrupt-state",
	.says = "A POWER sample shows a PMU interrupt from user mode, with SIER in DAR's "
		"place and MMCRA in DSISR's.",
	.source = "arch/powerpc/perf/core-book3s.c: perf_read_regs",
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_RECORD,
	.fix = "Correct the table of offsets in perf_regs.c, or set PPMU_HAS_SIER.",
	.applies = has_sier,
	.needs = LIVE_KERNEL,
	.check = check_interrupt_state,
});

/* clang-format off */
static const struct trial {
	const char *name;
	uint64_t type, config;
	uint64_t counters; /* that it may be on: another user may hold the first choice */
	bool is_cycles;
} trials[] = {
	{ "cycles on PMC1",	  PERF_TYPE_RAW, 0x1001e, REG(1), true },
	{ "instructions on PMC2", PERF_TYPE_RAW, 0x20002, REG(2), false },
	{ "cycles on PMC3",	  PERF_TYPE_RAW, 0x3001e, REG(3), true },
	{ "cycles on PMC4",	  PERF_TYPE_RAW, 0x4001e, REG(4), true },
	{ "instructions on PMC5", PERF_TYPE_RAW, FIXED_INSTRUCTIONS, REGS(1, 5), false },
	{ "cycles on PMC6",	  PERF_TYPE_RAW, FIXED_CYCLES, REGS(1, 4) | REG(6), true },
	{ "generic cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, REGS(1, 4) | REG(6), true },
	{ "generic instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, REGS(1, 5), false },
};
/* clang-format on */

static bool counts(const struct trial *trial, uint64_t mmcr1, int pmc)
{
	uint64_t selector = trial->is_cycles ? CYCLES_SELECTOR : INSTRUCTIONS_SELECTOR;
	uint64_t while_running = trial->is_cycles ? 0x200f4 : 0x400fa;

	return pmc > NR_PROGRAMMABLE || is_programmed(mmcr1, pmc, selector) ||
	       (pmc == pmc_of(while_running) && is_programmed(mmcr1, pmc, while_running));
}

/* The counter that has the trial's event and has overflowed, or 0. */
static int overflowed_pmc(const struct trial *trial, const struct sample *sample)
{
	for (int pmc = 1; pmc <= 6; pmc++)
		if ((trial->counters & REG(pmc)) && counts(trial, sample->regs[PPC_MMCR1], pmc) &&
		    (sample->regs[PPC_PMC1 + pmc - 1] & ~REGS(0, 30)) == PMC_OVERFLOWED)
			return pmc;
	return 0;
}

static const char *counters_text(const struct sample *sample)
{
	const char *text = str("MMCR1=0x%" PRIx64, sample->regs[PPC_MMCR1]);

	for (int pmc = 1; pmc <= 6; pmc++)
		text = str("%s PMC%d=0x%" PRIx64, text, pmc, sample->regs[PPC_PMC1 + pmc - 1]);
	return text;
}

static void judge_overflow(const struct pmu *pmu, const struct trial *trial,
			   const struct sample *sample)
{
	int pmc = overflowed_pmc(trial, sample);
	uint64_t set = MMCR0_PMAO | (pmc == 1 ? MMCR0_PMC1CE : MMCR0_PMCJCE), clear = 0;

	if (!expect_that(pmc, trial->name, "its counter selects it in MMCR1, and has bit 31 set",
			 counters_text(sample)))
		return;
	/* Newer kernels stop a throttled event, which clears PMAO, before they write its sample. */
	if (sample->has_throttled)
		set &= ~(uint64_t)MMCR0_PMAO;
	if (pmc > NR_PROGRAMMABLE) {
		clear = MMCR0_FC56;
		/* Without it, POWER10's cycles and instructions stop while the CPU idles. */
		if ((power_family(pmu) & POWER_10_ON) &&
		    !(sample->regs[PPC_MMCR0] & MMCR0_C56RUN) &&
		    !release_excuses(pmu, POWER10_COUNTS_WHILE_IDLE))
			set |= MMCR0_C56RUN;
	}
	expect_hex(trial->name, set, sample->regs[PPC_MMCR0] & (set | clear),
		   .expected =
			   str("MMCR0 with 0x%" PRIx64 " set and 0x%" PRIx64 " clear", set, clear),
		   .seen = str("MMCR0=0x%" PRIx64, sample->regs[PPC_MMCR0]));
}

static void check_overflow_state(const struct pmu *pmu)
{
	uint64_t mask = REGS(PPC_MMCR0, PPC_MMCR1) | REGS(PPC_PMC1, PPC_PMC6);
	struct probe probe = sampling_probe(pmu);
	struct sample sample;

	for_each(trial, trials, COUNT_OF(trials)) {
		probe.attr.type = trial->type;
		probe.attr.config = trial->config;
		power_sample(probe, NULL, mask, &sample);
		judge_overflow(pmu, trial, &sample);
	}
}

RULE({
	.id = "overflow-state",
	.says = "MMCR0, MMCR1 and the PMCs show that the event asked for overflowed, on "
		"its own counter.",
	.source = "arch/powerpc/perf/perf_regs.c: get_ext_regs_value",
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_RECORD,
	.fix = "Correct the register that is read, or the driver's compute_mmcr().",
	.applies = has_power_extended,
	.needs = LIVE_KERNEL,
	.check = check_overflow_state,
});

static void expect_address(const struct pmu *pmu, int number, const char *name,
			   void (*workload)(void), bool (*is_workloads)(uint64_t address))
{
	struct probe probe = sampling_probe(pmu);
	struct sampler sampler;
	struct sample sample;

	probe.attr.exclude_kernel = 1;
	ask_for_registers(&probe, INTR_REGS, REG(number));
	sampler = sampler_open(&probe, workload);
	for (int taken = 0; taken < SAMPLES_FOR_ADDRESS; taken++) {
		if (!sampler_next(&sampler, &sample))
			end_for_lack_of_samples(&probe);
		if (evidence(is_workloads(sample.regs[number])))
			return;
	}
	rule_breach(name,
		    str("an address of the workload's in one of %d samples", SAMPLES_FOR_ADDRESS),
		    str("none; the last was 0x%" PRIx64, sample.regs[number]));
}

static void check_siar(const struct pmu *pmu)
{
	expect_address(pmu, PPC_SIAR, "SIAR", hold_registers, is_inside_hold);
}

RULE({
	.id = "siar",
	.says = "SIAR holds the address of an instruction of the workload.",
	.source = "arch/powerpc/perf/perf_regs.c: get_ext_regs_value",
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_RECORD,
	.fix = "Read SPRN_SIAR, while the counters are frozen.",
	.applies = has_power_extended,
	.needs = REAL_HARDWARE,
	.check = check_siar,
});

static volatile char *buffer;

/* SDAR follows loads that miss the cache, so stride too far for the prefetcher. */
static void miss_the_cache(void)
{
	for (size_t step = 0; step < 20000; step++)
		(void)buffer[step * 66944 % BUFFER_BYTES];
}

static bool is_inside_buffer(uint64_t address)
{
	return address - (uintptr_t)buffer < BUFFER_BYTES;
}

static void check_sdar(const struct pmu *pmu)
{
	/* Untouched pages would all be the one zero page. */
	buffer = memset(rule_alloc(BUFFER_BYTES), 1, BUFFER_BYTES);
	expect_address(pmu, PPC_SDAR, "SDAR", miss_the_cache, is_inside_buffer);
}

RULE({
	.id = "sdar",
	.says = "SDAR holds an address that the workload loaded from.",
	.source = "arch/powerpc/perf/perf_regs.c: get_ext_regs_value",
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_RECORD,
	.fix = "Read SPRN_SDAR, and give MMCRA an SDAR mode.",
	.applies = has_power_extended,
	.needs = REAL_HARDWARE,
	.check = check_sdar,
});
