// SPDX-License-Identifier: GPL-2.0
/* What sysfs must say on any PMUv3, whichever events it has. */
#include "common_events.h"

FILE_ORDER(1);

#define DRIVER "drivers/perf/arm_pmuv3.c"
#define ARCHITECTURE "Arm Architecture Reference Manual: "

static void check_formats(const struct pmu *pmu)
{
	static const struct {
		const char *name, *bits;
		enum feature feature;
	} fields[] = {
		{ "event", "config:0-15", PMUV3_WIDE_EVENTS },
		{ "long", "config1:0", PMUV3_LONG },
		{ "rdpmc", "config1:1", PMUV3_RDPMC },
		{ "threshold_count", "config1:2", PMUV3_THRESHOLD },
		{ "threshold_compare", "config1:3-4", PMUV3_THRESHOLD },
		{ "threshold", "config1:5-16", PMUV3_THRESHOLD },
	};
	size_t checked = 0;

	for_each(field, fields, COUNT_OF(fields)) {
		/* Armv8.0 had 10-bit event numbers. */
		bool is_early_event = field == fields && format_is(pmu, "event", "config:0-9");

		if (!pmu_format(pmu, field->name) && release_excuses(pmu, field->feature))
			continue;
		checked++;
		if (!evidence(is_early_event) || !release_excuses(pmu, field->feature))
			expect_format_is(pmu, field->name, field->bits);
	}
	if (!checked)
		need_feature(pmu, PMUV3_WIDE_EVENTS);
}

RULE({
	.id = "formats",
	.says = "The event number and each modifier have their usual bits.",
	.source = DRIVER ": armv8_pmuv3_format_attrs",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Correct the format attribute; tools also use these bits without sysfs.",
	.applies = is_pmuv3,
	.check = check_formats,
});

static void check_caps(const struct pmu *pmu)
{
	static const struct {
		const char *file, *expected;
		uint64_t limit;
		int to_power_of_two; /* what to add to get one; -1 if any number will do */
	} values[] = {
		{ "caps/slots", "a number up to 255", 0xff, -1 },
		{ "caps/bus_slots", "a number up to 255", 0xff, -1 },
		{ "caps/bus_width", "0, or a power of two up to 2048", 2048, 0 },
		{ "caps/threshold_max", "one less than a power of two, up to 4095", 4095, 1 },
	};
	size_t found = 0;

	for_each(cap, values, COUNT_OF(values)) {
		const char *text = pmu_file(pmu, cap->file), *cursor = text;
		uint64_t value;

		if (!text)
			continue;
		found++;
		expect_that(scan_number(&cursor, &value) && !*cursor && value <= cap->limit &&
				    (cap->to_power_of_two < 0 ||
				     __builtin_popcountll(value + cap->to_power_of_two) <= 1),
			    cap->file, cap->expected, quoted(text));
	}
	if (!found)
		rule_skip("the PMU has none of the capabilities that pmucheck knows");
}

static bool has_caps(const struct pmu *pmu)
{
	return is_pmuv3(pmu) && pmu_folder(pmu, "caps/").count;
}

RULE({
	.id = "caps",
	.says = "Each value in caps/ is one that PMMIR can give.",
	.source = "Documentation/arch/arm64/perf.rst; " ARCHITECTURE "PMMIR_EL1",
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_IDENTITY,
	.fix = "Correct the field's mask or its decoding.",
	.applies = has_caps,
	.check = check_caps,
});

static void check_numbers(const struct pmu *pmu)
{
	size_t known = 0;

	for_each(batch, name_batches, NR_NAME_BATCHES) {
		for_each_name(event, batch) {
			if (pmu_event(pmu, event->name)) {
				expect_event_code(pmu, event->name, event->code);
				known++;
			}
		}
	}
	if (!known)
		rule_skip("the PMU lists no event whose name is in pmucheck's table");
	if (known < pmu->nr_events)
		rule_note("not checked: %zu events whose names are not in our table",
			  pmu->nr_events - known);
}

static bool is_pmuv3_with_events(const struct pmu *pmu)
{
	return is_pmuv3(pmu) && has_events(pmu);
}

RULE({
	.id = "numbers",
	.says = "Each common event in sysfs has its architectural number.",
	.source = ARCHITECTURE "common event numbers",
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.fix = "Correct the attribute, and see that is_visible() does not change its id.",
	.applies = is_pmuv3_with_events,
	.check = check_numbers,
});

static void check_unusable_hidden(const struct pmu *pmu)
{
	if (!has_events(pmu))
		rule_skip("the PMU lists no event; see the all-implemented rule");
	for_each_event(event, pmu) {
		uint64_t code;

		expect_that(!event_config(pmu, event, &code) || (code != SW_INCR && code != CHAIN),
			    str("events/%s", event->name),
			    code == CHAIN ? "no such file: CHAIN counts nothing alone" :
					    "no such file: user space cannot cause SW_INCR",
			    quoted(event->terms));
	}
}

RULE({
	.id = "unusable-hidden",
	.says = "SW_INCR and CHAIN, which no user can count with, are not in sysfs.",
	.source = "commit ca6f537e459e (drivers/perf: pmuv3: don't expose SW_INCR event in "
		  "sysfs)",
	.oracle = BY_DRIVER,
	.breach = UNTIDY,
	.fix = "Remove the attribute, or take that commit from a stable release.",
	.applies = is_pmuv3_with_events,
	.check = check_unusable_hidden,
});
