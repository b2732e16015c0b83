// SPDX-License-Identifier: GPL-2.0
/* The files that any PMU has, or may have. */
#include <string.h>

#include "engine/rule.h"
#include "model/encode.h"

FILE_ORDER(2);

#define ABI "Documentation/ABI/testing/sysfs-bus-event_source-devices"

static void type(const struct pmu *pmu)
{
	int fixed = pmu->driver.fixed_type;

	if (!pmu_file(pmu, "type") && may_be_left_out(pmu))
		return;
	if (expect_that(pmu->type >= 0, "type", "a decimal number", quoted(pmu_file(pmu, "type"))))
		expect_equal("type", fixed ?: pmu->type, pmu->type,
			     .expected = str("%d, which the ABI fixes", fixed));
	for_each_pmu(other, pmu->machine) {
		if (other != pmu && pmu->type >= 0 && other->type == pmu->type) {
			rule_breach("type", "a number that no other PMU has",
				    str("%d, as %s has", pmu->type, other->name));
			break;
		}
	}
}

RULE({
	.id = "type",
	.says = "type is a decimal number that no other PMU has.",
	.source = "kernel/events/core.c: perf_pmu_register",
	.oracle = BY_ABI,
	.breach = WRONG_IDENTITY,
	.fix = "Register the PMU with a type of -1, and let the core choose.",
	.check = type,
});

static bool any_pmu_has(const struct machine *machine, const char *file)
{
	for_each_pmu(pmu, machine)
		if (pmu_file(pmu, file))
			return true;
	return false;
}

static void mux_interval(const struct pmu *pmu)
{
	const char *value = pmu_file(pmu, MUX_INTERVAL);

	if (!value && may_be_left_out(pmu))
		return;
	if (!value && !any_pmu_has(pmu->machine, MUX_INTERVAL))
		need_feature(pmu, MUX_INTERVAL_FILE);
	expect_that(parse_decimal(value) >= 0, MUX_INTERVAL, "a decimal number", quoted(value));
}

RULE({
	.id = "mux-interval",
	.says = "perf_event_mux_interval_ms is present and a number.",
	.source = "kernel/events/core.c: pmu_dev_attrs",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "The core adds this file; look for a failed or half-done registration.",
	.check = mux_interval,
});

static bool has_formats(const struct pmu *pmu)
{
	return pmu->nr_formats;
}

static void format_syntax(const struct pmu *pmu)
{
	bool lacks_config4 = pmu->machine->identity.version &&
			     !has_feature(pmu->machine, CONFIG4) && !has_quirk(pmu, USES_CONFIG4);

	for_each_format(format, pmu) {
		struct field field;
		const char *problem = parse_format(format->text, &field);

		if (field.word == 4 && lacks_config4)
			problem = "this kernel has no config4, unless it was backported; then give "
				  "--assume-release";
		expect_that(!problem, str("format/%s", format->name),
			    "a config word, a colon, and bits or ranges within 0-63",
			    str("\"%s\": %s", format->text, problem));
	}
}

RULE({
	.id = "format-syntax",
	.says = "Each format names a config word and bits within it.",
	.source = ABI "-format",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Write the format as config:0-7 or config1:0,4-5.",
	.applies = has_formats,
	.check = format_syntax,
});

static bool has_caps(const struct pmu *pmu)
{
	return pmu_folder(pmu, "caps/").count;
}

static void caps(const struct pmu *pmu)
{
	struct attributes files = pmu_folder(pmu, "caps/");

	for_each_file(file, files)
		expect_that(file->value[strspn(file->value, " \t\n")],
			    str("caps/%s", file_name(file)), "a value", "an empty file");
}

RULE({
	.id = "caps",
	.says = "No file in caps/ is empty.",
	.source = ABI "-caps",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "Print a value, or hide the attribute with is_visible().",
	.applies = has_caps,
	.check = caps,
});
