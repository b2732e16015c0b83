// SPDX-License-Identifier: GPL-2.0
/* What the driver accepts, and where it puts it. */
#include "drivers/thunderx2.h"
#include "probes/contract.h"

#define DOC "Documentation/admin-guide/perf/thunderx2-pmu.rst"
#define DRIVER "drivers/perf/thunderx2_pmu.c"

static void check_placement(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);

	for_each_cpu(cpu, &pmu->machine->topology.online) {
		struct cpuset placed = placed_on(&control, cpu);

		expect_that(cpuset_first(&placed) >= 0, str("an event for CPU %d", cpu),
			    "it moves to the CPU in cpumask, and so can join a leader there",
			    "it is refused");
	}
}

RULE({
	.id = "placement",
	.says = "An event opened for any CPU goes to the CPU in cpumask.",
	.source = DRIVER ": tx2_uncore_event_init",
	.oracle = BY_DRIVER,
	.breach = WRONG_CPU,
	.fix = "Set event->cpu to the owner; counters are allocated without a lock.",
	.applies = is_thunderx2,
	.needs = CPU_WIDE_ACCESS,
	.check = check_placement,
});

static void check_code_range(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_OPENS);
	uint64_t limit = unit_of(pmu)->code_limit;

	for (probe.attr.config = 0; probe.attr.config < limit; probe.attr.config++)
		probe_close(expect_opens(&probe));
	expect_refused_somehow(&probe, EINVAL);
	for (int bit = 0; bit < 64; bit++) {
		probe.attr.config = 1ULL << bit | 1;
		if (probe.attr.config > limit)
			expect_refused_somehow(&probe, EINVAL);
	}
}

RULE({
	.id = "code-range",
	.says = "Every code below the unit's limit opens, and no config above it.",
	.source = DRIVER ": tx2_uncore_event_init",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Compare all 64 bits of attr.config with max_events.",
	.applies = is_thunderx2,
	.needs = CPU_WIDE_ACCESS,
	.check = check_code_range,
});

static void check_format_usable(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_OPENS);
	const struct format *event = pmu_format(pmu, "event");

	if (!event)
		rule_skip("the PMU has no event format; see the rule `format`");
	for (int bit = 0; bit < 64; bit++) {
		int error;

		probe.attr.config = event->field.mask & 1ULL << bit;
		error = probe.attr.config ? probe_errno(&probe) : 0;
		expect_open(str("bit %d of format/event", bit), 0, error,
			    .expected = "a valid code has it, so it opens alone");
	}
}

RULE({
	.id = "format-usable",
	.says = "Each bit of the event format can be set in some valid code.",
	.source = "Documentation/ABI/testing/sysfs-bus-event_source-devices-format",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "Narrow the format, so that perf itself says which values are too large.",
	.applies = is_thunderx2,
	.needs = CPU_WIDE_ACCESS,
	.check = check_format_usable,
});

/* The leader stays disabled, so nothing runs and nobody is disturbed. */
static void fill_group(const struct probe *control, bool with_software)
{
	struct probe member = *control,
		     software = software_beside(control, PERF_COUNT_SW_CPU_CLOCK);
	int counters = unit_of(control->pmu)->counters;

	if (with_software) {
		member.group = software.group = open_control(&software);
		open_control(&software);
	}
	for (int i = 0; i < counters; i++) {
		int fd;

		member.attr.disabled = member.group < 0;
		fd = probe_open(&member);
		if (fd < 0) {
			expect_open(with_software ? "a group with software events" : "a group", 0,
				    -fd, .expected = str("room for %d events", counters),
				    .seen = str("event %d is %s", i + 1, outcome_text(-fd)));
			return;
		}
		if (member.group < 0)
			member.group = fd;
	}
	expect_refused_somehow(&member, EINVAL);
}

static void check_counters(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);

	fill_group(&control, false);
	fill_group(&control, true);
}

RULE({
	.id = "counters",
	.says = "A group holds exactly 4 events, or 8 on CCPI2, besides any software "
		"events.",
	.source = DOC,
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Correct max_counters, or the count in tx2_uncore_validate_event_group().",
	.applies = is_thunderx2,
	.needs = CPU_WIDE_ACCESS,
	.check = check_counters,
});

static void check_errnos(const struct pmu *pmu)
{
	expect_system_errnos(pmu, EINVAL, EINVAL, EINVAL);
}

RULE({
	.id = "errnos",
	.says = "Sampling, tasks and exclude bits are refused with EINVAL.",
	.source = DRIVER ": tx2_uncore_event_init",
	.oracle = BY_DRIVER,
	.breach = UNTIDY,
	.fix = "Keep the errno: perf chooses its message and its fallback by it.",
	.applies = is_thunderx2,
	.needs = CPU_WIDE_ACCESS,
	.check = check_errnos,
});
