// SPDX-License-Identifier: GPL-2.0
/* What the hardware cannot count, alone or together, is refused; its nearest neighbour is not. */
#include <inttypes.h>

#include "drivers/power.h"
#include "engine/access.h"
#include "probes/control.h"

#define MARK (1ULL << 8)
#define RADIX_SCOPE (1ULL << 9)
#define PMC(number) ((uint64_t)(number) << 16)
#define CACHE_SEL(value) ((uint64_t)(value) << 20)
#define SAMPLE_MODE(value) ((uint64_t)(value) << 24)
#define THRESH_SEL(value) ((uint64_t)(value) << 29)
#define THRESH_STOP(value) ((uint64_t)(value) << 32)
#define THRESH_START(value) ((uint64_t)(value) << 36)
#define THRESH_CMP(value) ((uint64_t)(value) << 40)
#define L2L3_SEL(value) ((uint64_t)(value) << 40)

/* Neither has an alternative, so each stays on its counter. */
#define ON_PMC1 0x100fc
#define ON_PMC2 0x200fc
#define MARKED 0x401e0
#define LATER POWER_RESERVED_VALUES

struct code {
	uint64_t config, config1;
};

static struct probe raw_probe(const struct pmu *pmu, struct code code)
{
	struct probe probe = generic_probe(pmu, PERF_TYPE_RAW, code.config);

	probe.attr.config1 = code.config1;
	return probe;
}

/* clang-format off */
static const struct {
	uint64_t families;
	uint64_t legal, reserved;
	enum feature feature;
} values[] = {
	{ POWER_8_ON | POWER_FALLBACK, FIXED_CYCLES, PMC(7) | 0xf4, 0 },
	{ POWER_8_ON | POWER_FALLBACK, FIXED_CYCLES, PMC(6) | 0x1e, 0 },
	{ POWER_8_ON | POWER_FALLBACK, FIXED_INSTRUCTIONS, PMC(5) | 0x02, 0 },
	/* With an exponent, the mantissa's two upper bits may not both be zero. */
	{ POWER_8 | POWER_9, MARKED | THRESH_SEL(1) | THRESH_CMP(0xa0),
			     MARKED | THRESH_SEL(1) | THRESH_CMP(0x9f), 0 },
	{ POWER_9_ON, MARKED | SAMPLE_MODE(0x02), MARKED | SAMPLE_MODE(0x03), LATER },
	{ POWER_9_ON, MARKED | SAMPLE_MODE(0x04), MARKED | SAMPLE_MODE(0x05), LATER },
	{ POWER_9_ON, MARKED | SAMPLE_MODE(0x08), MARKED | SAMPLE_MODE(0x09), LATER },
	{ POWER_9_ON, MARKED | SAMPLE_MODE(0x0e), MARKED | SAMPLE_MODE(0x0d), LATER },
	{ POWER_9_ON, MARKED | SAMPLE_MODE(0x18), MARKED | SAMPLE_MODE(0x19), LATER },
	{ POWER_9_ON, MARKED | SAMPLE_MODE(0x16), MARKED | SAMPLE_MODE(0x1a), LATER },
	{ POWER_9_ON, MARKED | SAMPLE_MODE(0x1c), MARKED | SAMPLE_MODE(0x1d), LATER },
	{ POWER_9_ON, MARKED | SAMPLE_MODE(0x14), MARKED | SAMPLE_MODE(0x1e), LATER },
	{ POWER_9,    MARKED | SAMPLE_MODE(0x10), MARKED | SAMPLE_MODE(0x0c), LATER },
	{ POWER_10_ON,   MARKED | SAMPLE_MODE(0x0c), MARKED | SAMPLE_MODE(0x10), LATER },
	{ POWER_9_ON, MARKED | THRESH_START(0xe), MARKED | THRESH_START(0xf), LATER },
	{ POWER_9_ON, MARKED | THRESH_STOP(0xe),  MARKED | THRESH_STOP(0xf),  LATER },
};
/* clang-format on */

static void check_reserved_values(const struct pmu *pmu)
{
	working_event(pmu, THAT_OPENS);
	for_each(value, values, COUNT_OF(values)) {
		struct probe probe = generic_probe(pmu, PERF_TYPE_RAW, value->legal);

		if (!(value->families & power_family(pmu)))
			continue;
		probe_close(expect_opens(&probe));
		probe.attr.config = value->reserved;
		if (probe_errno(&probe) || !release_excuses(pmu, value->feature))
			expect_refused(&probe, EINVAL);
	}
}

RULE({
	.id = "reserved-values",
	.says = "A reserved counter, sampling mode or threshold is refused with EINVAL, "
		"and the legal value beside it opens.",
	.source = "arch/powerpc/perf/isa207-common.c: isa3XX_check_attr_config",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Set check_attr_config, and compare with this generation's reserved values.",
	.applies = has_power_tables,
	.needs = LIVE_KERNEL,
	.check = check_reserved_values,
});

/* Fails the rule unless @member, joining @leader, gives @expected: 0 or an errno. */
static void expect_pair(const char *what, struct probe leader, struct code member, int expected)
{
	struct probe probe = leader;
	int error;

	probe.attr.config = member.config;
	probe.attr.config1 = member.config1;
	/* The driver overlooks a disabled member. The leader keeps this one from running. */
	probe.attr.disabled = 0;
	probe.group = expect_opens(&leader);
	if (probe.group < 0)
		return;
	error = probe_errno(&probe);
	probe_close(probe.group);
	expect_open(what, expected, error,
		    .expected = str("%s %s a group led by 0x%" PRIx64, probe_text(&probe),
				    expected ? "is refused with EINVAL by" : "joins",
				    (uint64_t)leader.attr.config));
}

/* clang-format off */
/* Each field has one place in the control registers, which all counters share. */
static const struct {
	const char *field;
	uint64_t families;
	struct code leader, agrees, conflicts;
} conflicts[] = {
	{ "pmc", POWER_8_ON | POWER_FALLBACK, { ON_PMC1, 0 }, { ON_PMC2, 0 }, { 0x100f8, 0 } },
	{ "cache_sel", POWER_8, { ON_PMC1 | CACHE_SEL(5), 0 },
	  { ON_PMC2 | CACHE_SEL(5), 0 }, { ON_PMC2 | CACHE_SEL(6), 0 } },
	{ "cache_sel", POWER_9_ON, { ON_PMC1 | CACHE_SEL(1), 0 },
	  { ON_PMC2 | CACHE_SEL(1), 0 }, { ON_PMC2 | CACHE_SEL(2), 0 } },
	{ "sample_mode", POWER_8_ON, { MARKED | SAMPLE_MODE(4), 0 },
	  { ON_PMC2 | MARK | SAMPLE_MODE(4), 0 }, { ON_PMC2 | MARK | SAMPLE_MODE(8), 0 } },
	{ "thresh_sel", POWER_8_ON, { MARKED | THRESH_SEL(1), 0 },
	  { ON_PMC2 | THRESH_SEL(1), 0 }, { ON_PMC2 | THRESH_SEL(2), 0 } },
	{ "thresh_start", POWER_8_ON, { MARKED | THRESH_SEL(1) | THRESH_START(3), 0 },
	  { ON_PMC2 | THRESH_SEL(1) | THRESH_START(3), 0 },
	  { ON_PMC2 | THRESH_SEL(1) | THRESH_START(4), 0 } },
	{ "thresh_cmp", POWER_8 | POWER_9, { MARKED | THRESH_SEL(1) | THRESH_CMP(10), 0 },
	  { ON_PMC2 | THRESH_SEL(1) | THRESH_CMP(10), 0 },
	  { ON_PMC2 | THRESH_SEL(1) | THRESH_CMP(20), 0 } },
	{ "thresh_cmp", POWER_10_ON, { MARKED | THRESH_SEL(1), 1000 },
	  { ON_PMC2 | THRESH_SEL(1), 1000 }, { ON_PMC2 | THRESH_SEL(1), 2000 } },
	{ "radix_scope", POWER_10_ON, { ON_PMC1, 0 }, { ON_PMC2, 0 }, { ON_PMC2 | RADIX_SCOPE, 0 } },
	{ "l2l3_sel", POWER_10_ON, { 0x46080 | L2L3_SEL(1), 0 },
	  { 0x26080 | L2L3_SEL(1), 0 }, { 0x26080 | L2L3_SEL(2), 0 } },
	/* Among events of the L2 and L3 units. */
	{ "pmcxsel", POWER_9, { 0x46080, 0 }, { 0x26080, 0 }, { 0x26082, 0 } },
};
/* clang-format on */

static void check_group_conflicts(const struct pmu *pmu)
{
	struct probe lone_l2 = generic_probe(pmu, PERF_TYPE_RAW, 0x26080);

	working_event(pmu, THAT_OPENS);
	if (power_family(pmu) == POWER_9)
		need_feature(pmu, POWER9_CACHE_CONSTRAINTS);
	for_each(row, conflicts, COUNT_OF(conflicts)) {
		if (!(row->families & power_family(pmu)) || !pmu_format(pmu, row->field))
			continue;
		expect_pair(row->field, raw_probe(pmu, row->leader), row->agrees, 0);
		expect_pair(row->field, raw_probe(pmu, row->leader), row->conflicts, EINVAL);
	}
	/* On POWER9, the event on PMC4 selects which L2 and L3 events the others can see. */
	if (power_family(pmu) == POWER_9)
		expect_refused(&lone_l2, EINVAL);
}

RULE({
	.id = "group-conflicts",
	.says = "Events that share a control field form a group only if they agree on it.",
	.source = "arch/powerpc/perf/isa207-common.c: isa207_get_constraint",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Add the field to the event's constraint mask and value.",
	.applies = has_power_tables,
	.needs = LIVE_KERNEL,
	.check = check_group_conflicts,
});

static void check_fixed_counters(const struct pmu *pmu)
{
	struct code demanding = { MARKED | CACHE_SEL(1) | SAMPLE_MODE(4) | THRESH_SEL(1), 0 };
	struct probe leader = raw_probe(pmu, demanding);

	working_event(pmu, THAT_OPENS);
	expect_pair("PMC5", leader, (struct code){ FIXED_INSTRUCTIONS, 0 }, 0);
	expect_pair("PMC6", leader, (struct code){ FIXED_CYCLES, 0 }, 0);
}

static bool is_native(const struct pmu *pmu)
{
	return is_power_of(pmu, POWER_8_ON);
}

RULE({
	.id = "fixed-counters",
	.says = "PMC5 and PMC6 join any group, since no shared control field affects them.",
	.source = "arch/powerpc/perf/isa207-common.c: isa207_get_constraint",
	.oracle = BY_DRIVER,
	.breach = NOT_COUNTED,
	.fix = "Give their events no constraint but the counter and EBB.",
	.applies = is_native,
	.needs = LIVE_KERNEL,
	.check = check_fixed_counters,
});

/* clang-format off */
/* Codes that name a counter, and whose event another counter can take. */
static const struct {
	uint64_t families;
	uint32_t code;
} movable[] = {
	{ POWER_8_ON, FIXED_INSTRUCTIONS }, { POWER_8_ON, FIXED_CYCLES },
	{ POWER_8 | POWER_9, 0x400fa }, { POWER_8 | POWER_9, 0x200f4 },
	{ POWER_8 | POWER_9, 0x20036 }, { POWER_8 | POWER_9, 0x40036 },
	{ POWER_8 | POWER_9, 0x200f2 }, { POWER_8 | POWER_9, 0x300f2 },
	{ POWER_8 | POWER_9, 0x3e054 }, { POWER_8 | POWER_9, 0x400f0 },
	{ POWER_8, 0x10134 }, { POWER_8, 0x301e2 }, { POWER_8, 0x10138 }, { POWER_8, 0x40138 },
	{ POWER_8, 0x18082 }, { POWER_8, 0x3e05e }, { POWER_8, 0x1d14e }, { POWER_8, 0x401e8 },
	{ POWER_8, 0x1e054 }, { POWER_8, 0x4000a }, { POWER_8, 0x2013c }, { POWER_8, 0x3012e },
};
/* clang-format on */

static void check_alternatives(const struct pmu *pmu)
{
	working_event(pmu, THAT_OPENS);
	if (power_family(pmu) == POWER_9)
		need_feature(pmu, POWER9_ALTERNATIVES);
	for_each(event, movable, COUNT_OF(movable)) {
		struct code code = { event->code, 0 };
		struct probe leader = raw_probe(pmu, code);

		/* A task's cycles and instructions get an alternative that is not in the table. */
		if (!access_denied(ACCESS_CPU_WIDE))
			leader.pid = -1;
		if (event->families & power_family(pmu))
			expect_pair(str("0x%" PRIx32 " twice", event->code), leader, code, 0);
	}
}

RULE({
	.id = "alternatives",
	.says = "An event with two codes moves to the other one when its counter is taken.",
	.source = "arch/powerpc/perf/isa207-common.c: find_alternative",
	.oracle = BY_DRIVER,
	.breach = NOT_COUNTED,
	.fix = "Keep the table of alternatives sorted by its first column, the lower code "
	       "of each pair.",
	.applies = is_native,
	.needs = LIVE_KERNEL,
	.check = check_alternatives,
});

/* clang-format off */
static const struct {
	const char *name;
	uint64_t filter;
	uint64_t families; /* that have it */
} branch_filters[] = {
	{ "any",	   PERF_SAMPLE_BRANCH_ANY,	  POWER_8_ON },
	{ "any_call",	   PERF_SAMPLE_BRANCH_ANY_CALL,	  POWER_8_ON },
	{ "ind_call",	   PERF_SAMPLE_BRANCH_IND_CALL,	  POWER_10_ON },
	{ "cond",	   PERF_SAMPLE_BRANCH_COND,	  POWER_10_ON },
	{ "any_ret",	   PERF_SAMPLE_BRANCH_ANY_RETURN, 0 },
	{ "call",	   PERF_SAMPLE_BRANCH_CALL,	  0 },
	{ "ind_jmp",	   PERF_SAMPLE_BRANCH_IND_JUMP,	  0 },
	{ "any_call,cond", PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_COND, 0 },
	{ "ind_call,cond", PERF_SAMPLE_BRANCH_IND_CALL | PERF_SAMPLE_BRANCH_COND, 0 },
};
/* clang-format on */

static void check_branch_filters(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_OPENS);

	probe.attr.sample_period = 1000000;
	probe_close(open_control(&probe));
	probe.attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	for_each(row, branch_filters, COUNT_OF(branch_filters)) {
		int expected = row->families & power_family(pmu) ? 0 : EOPNOTSUPP, error;

		probe.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | row->filter;
		error = probe_errno(&probe);
		expect_open(str("branch filter %s", row->name), expected, error);
	}
}

RULE({
	.id = "branch-filters",
	.says = "Each of the hardware's branch filters opens; any other, or two at once, "
		"is refused with EOPNOTSUPP.",
	.source = "commit b9c001276d4a (powerpc/perf: Fix branch_filter support for "
		  "multiple filters)",
	.oracle = BY_DRIVER,
	.breach = WRONG_RECORD,
	.fix = "Correct bhrb_filter_map(), and refuse more than one filter.",
	.applies = has_power_tables,
	.needs = LIVE_KERNEL,
	.check = check_branch_filters,
});
