// SPDX-License-Identifier: GPL-2.0
/*
 * What the POWER driver puts in the control registers. PMC6, which they do not affect, takes the
 * sample, so the event under test need never count.
 */
#include <inttypes.h>

#include "drivers/power.h"
#include "model/generic_events.h"
#include "power_sample.h"
#include "probes/expect.h"

#define CONTROLS (REG(PPC_MMCRA) | REG(PPC_MMCR1) | REG(PPC_MMCR2))
#define MMCRA_IFM_SHIFT 30
#define MMCRA_BHRB_DISABLE_SHIFT 37

static struct probe fixed_leader(const struct pmu *pmu)
{
	struct probe leader = sampling_probe(pmu);

	leader.attr.type = PERF_TYPE_RAW;
	leader.attr.config = FIXED_CYCLES;
	return leader;
}

static uint64_t controls_of(const struct pmu *pmu)
{
	return CONTROLS | (power_family(pmu) & POWER_10_ON ? REG(PPC_MMCR3) : 0);
}

/* clang-format off */
/* With @terms, @width bits of a register, from @shift up, hold @value. */
static const struct placement {
	uint64_t families;
	const char *terms;
	int number, shift, width, value;
} placements[] = {
	{ POWER_9_ON,  "event=0x100fc,unit=0xd",		  PPC_MMCR1, 60, 4, 0xd },
	{ POWER_9_ON,  "event=0x300fc,unit=0xe",		  PPC_MMCR1, 52, 4, 0xe },
	{ POWER_9_ON,  "event=0x200fc,combine=2",	  PPC_MMCR1, 36, 2, 2 },
	{ POWER_9_ON,  "event=0x400fc,combine=1",	  PPC_MMCR1, 32, 2, 1 },
	{ POWER_9_ON,  "event=0x100fc,cache_sel=2",	  PPC_MMCR1, 46, 2, 2 },
	{ POWER_10_ON, "event=0x100fc,radix_scope=1",	  PPC_MMCR1, 45, 1, 1 },
	{ POWER_10_ON, "event=0x46080,l2l3_sel=0x15",	  PPC_MMCR2, 3, 5, 0x15 },
	{ POWER_10_ON, "event=0x1c040,src_sel=1",	  PPC_MMCR3, 49, 15, 0x1 },
	{ POWER_10_ON, "event=0x2c040,invert_bit=1",	  PPC_MMCR3, 34, 15, 0x4 },
	{ POWER_10_ON, "event=0x3c040,src_mask=5",	  PPC_MMCR3, 19, 15, 0x28 },
	{ POWER_10_ON, "event=0x4c040,src_match=0x21",	  PPC_MMCR3, 4, 15, 0x4200 },
	{ POWER_9_ON,  "event=0x400e0,mark=1",		  PPC_MMCRA, 0, 1, 1 },
	{ POWER_9_ON,  "event=0x401e0,sample_mode=0x16",	  PPC_MMCRA, 1, 6, 0x2a },
	{ POWER_9_ON,  "event=0x401e0,thresh_sel=5",	  PPC_MMCRA, 16, 3, 5 },
	{ POWER_9_ON,  "event=0x200401e0,thresh_start=3,thresh_stop=5", PPC_MMCRA, 8, 8, 0x35 },
	{ POWER_9,     "event=0x200401e0,thresh_cmp=0x155", PPC_MMCRA, 45, 10, 0x155 },
	/* 1000 is 250 times 4 to the power of 1. */
	{ POWER_10_ON, "event=0x200401e0,thresh_cmp=1000", PPC_MMCRA, 45, 11, 1 << 8 | 250 },
	{ POWER_9_ON,  "event=0x100fc,sdar_mode=1",	  PPC_MMCRA, 42, 1, 1 },
};
/* clang-format on */

static const char *control_name(int number)
{
	return number == PPC_MMCRA ? "MMCRA" : str("MMCR%d", number - PPC_MMCR0);
}

static void expect_bits(const char *offender, const struct sample *sample, int number, int shift,
			int width, uint64_t value)
{
	expect_hex(offender, value, bits_of(sample->regs[number], shift, width),
		   .expected = str("0x%" PRIx64 " in bits %d-%d of %s", value, shift,
				   shift + width - 1, control_name(number)),
		   .seen = str("%s=0x%" PRIx64, control_name(number), sample->regs[number]));
}

static void sample_with(const struct probe *leader, const struct probe *passenger,
			struct sample *sample)
{
	if (power_sample(*leader, passenger, CONTROLS, sample))
		return;
	open_control(passenger);
	rule_breach(probe_text(passenger), "it joins a group that PMC6 leads", "it is refused");
	rule_end();
}

/* MMCR2 has nine freeze bits for each counter, from the top. */
static void check_exclusion(const struct pmu *pmu, const struct probe *leader)
{
	struct probe passenger = generic_probe(pmu, PERF_TYPE_RAW, 0x200fc);
	int supervisor = 54, user = 53, hypervisor = 48;
	struct sample sample;

	passenger.attr.exclude_user = 1;
	sample_with(leader, &passenger, &sample);
	expect_bits("exclude_user", &sample, PPC_MMCR2, user, 1, 1);
	passenger.attr.exclude_user = 0;
	passenger.attr.exclude_kernel = 1;
	sample_with(leader, &passenger, &sample);
	expect_bits("exclude_kernel", &sample, PPC_MMCR2, user, 1, 0);
	/* A kernel with no hypervisor above it runs in that state itself. */
	if (!bits_of(sample.regs[PPC_MMCR2], hypervisor, 1))
		expect_bits("exclude_kernel", &sample, PPC_MMCR2, supervisor, 1, 1);
}

static void check_event_fields(const struct pmu *pmu)
{
	struct probe leader = fixed_leader(pmu);

	check_exclusion(pmu, &leader);
	for_each(row, placements, COUNT_OF(placements)) {
		struct probe passenger = generic_probe(pmu, PERF_TYPE_RAW, 0);
		struct encoding encoding = { 0 };
		struct sample sample;

		/* The powerpc suite reports a format that is missing, or refused. */
		if (!(row->families & power_family(pmu)) ||
		    !encode_terms(pmu, row->terms, &encoding))
			continue;
		probe_set_encoding(&passenger, &encoding);
		if (power_sample(leader, &passenger, controls_of(pmu), &sample))
			expect_bits(row->terms, &sample, row->number, row->shift, row->width,
				    row->value);
		else
			rule_note("not checked: %s was refused", row->terms);
	}
}

RULE({
	.id = "event-fields",
	.says = "Each field of an event code, and each exclude bit, reaches its place in "
		"MMCR1, MMCR2, MMCR3 or MMCRA.",
	.source = "arch/powerpc/perf/isa207-common.c: isa207_compute_mmcr",
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.fix = "Correct the field's shift, or the flag that has its register written.",
	.applies = has_power_extended,
	.needs = LIVE_KERNEL,
	.check = check_event_fields,
});

static bool has_code(const struct pmu *pmu, const struct sample *sample, uint64_t code)
{
	for (int pmc = 1; pmc <= NR_PROGRAMMABLE; pmc++) {
		if ((pmc_of(code) && pmc_of(code) != pmc) ||
		    !is_programmed(sample->regs[PPC_MMCR1], pmc, code))
			continue;
		if (!(power_family(pmu) & POWER_10_ON) ||
		    bits_of(sample->regs[PPC_MMCR3], 64 - 15 * pmc, 15) == bits_of(code, 45, 15))
			return true;
	}
	return false;
}

static void check_generic_codes(const struct pmu *pmu)
{
	struct probe leader = fixed_leader(pmu);
	size_t checked = 0;

	for_each_event(event, pmu) {
		struct encoding encoding = { 0 };
		struct generic_event generic;
		struct probe passenger;
		struct sample sample;

		/* Cycles and instructions may move to PMC5 and PMC6; overflow-state has them. */
		if (!generic_event_named(event->name, &generic) ||
		    (generic.type == PERF_TYPE_HARDWARE &&
		     generic.config <= PERF_COUNT_HW_INSTRUCTIONS) ||
		    !encode_terms(pmu, event->terms, &encoding))
			continue;
		passenger = generic_probe(pmu, generic.type, generic.config);
		if (!power_sample(leader, &passenger, controls_of(pmu), &sample)) {
			rule_note("not checked: %s was refused", event->name);
			continue;
		}
		checked++;
		expect_that(has_code(pmu, &sample, encoding.config[0]),
			    str("events/%s", event->name),
			    str("its generic form programs %s", event->terms),
			    str("MMCR1=0x%" PRIx64 " MMCR3=0x%" PRIx64, sample.regs[PPC_MMCR1],
				sample.regs[PPC_MMCR3]));
	}
	if (!checked)
		rule_skip(
			"no generic event is listed and opens; see the rule events.generic-opens");
}

RULE({
	.id = "generic-codes",
	.says = "A generic or cache event programs the code that sysfs gives under its "
		"name.",
	.source = "arch/powerpc/perf/power*-pmu.c: generic_events, cache_events",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Make the driver's generic and cache maps agree with its sysfs table.",
	.applies = has_power_extended,
	.needs = LIVE_KERNEL,
	.check = check_generic_codes,
});

static void check_branch_mode(const struct pmu *pmu)
{
	/* In the order of their IFM values. POWER9 has the first two. */
	static const struct {
		const char *name;
		uint64_t filter;
	} modes[] = {
		{ "any", PERF_SAMPLE_BRANCH_ANY },
		{ "any_call", PERF_SAMPLE_BRANCH_ANY_CALL },
		{ "ind_call", PERF_SAMPLE_BRANCH_IND_CALL },
		{ "cond", PERF_SAMPLE_BRANCH_COND },
	};
	bool is_power10 = power_family(pmu) & POWER_10_ON;
	struct probe leader = fixed_leader(pmu);

	leader.attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	for_each(mode, modes, is_power10 ? COUNT_OF(modes) : 2) {
		const char *offender = str("branch filter %s", mode->name);
		struct sample sample;

		leader.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | mode->filter;
		power_sample(leader, NULL, REG(PPC_MMCRA), &sample);
		expect_bits(offender, &sample, PPC_MMCRA, MMCRA_IFM_SHIFT, 2, mode - modes);
		if (is_power10)
			expect_bits(offender, &sample, PPC_MMCRA, MMCRA_BHRB_DISABLE_SHIFT, 1, 0);
	}
}

RULE({
	.id = "branch-mode",
	.says = "The branch filter asked for is the one in MMCRA.",
	.source = "arch/powerpc/perf/power*-pmu.c: bhrb_filter_map, config_bhrb",
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_RECORD,
	.fix = "Correct the filter's IFM value, or the mask that it is written through.",
	.applies = has_power_extended,
	.needs = LIVE_KERNEL,
	.check = check_branch_mode,
});
