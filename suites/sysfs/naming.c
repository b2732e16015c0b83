// SPDX-License-Identifier: GPL-2.0
/* How a system PMU names itself, its fields and its parameters. */
#include <string.h>

#include "engine/rule.h"
#include "model/encode.h"

static void check_instance_name(const struct pmu *pmu)
{
	const char *stem = str("%s_", pmu->name);

	for_each_pmu(other, pmu->machine) {
		if (breached(parse_decimal(after_prefix(other->name, stem)) >= 0)) {
			rule_fail(pmu->name, str("a number of its own, as %s has", other->name),
				  "its name is also the wildcard for every instance");
			return;
		}
	}
}

static bool straddle(struct field one, struct field other)
{
	uint64_t shared = one.word == other.word ? one.mask & other.mask : 0;

	return shared && shared != one.mask && shared != other.mask;
}

/* Formats are sorted by name, and so is the driver's pair. */
static bool are_unrelated(const struct pmu *pmu, const char *earlier, const char *later)
{
	const char *const *globs = pmu->driver.unrelated_formats;

	return globs[0] && glob_matches(globs[0], earlier) && glob_matches(globs[1], later);
}

static bool has_system_formats(const struct pmu *pmu)
{
	return is_system_pmu(pmu) && pmu->nr_formats > 1;
}

static void check_formats_nest(const struct pmu *pmu)
{
	for_each_format(format, pmu)
		for_each(earlier, pmu->formats, format - pmu->formats)
			if (breached(straddle(earlier->field, format->field)) &&
			    !are_unrelated(pmu, earlier->name, format->name))
				rule_fail(
					str("format/%s and format/%s", earlier->name, format->name),
					"they are apart, or one lies within the other",
					str("%s and %s", earlier->text, format->text));
}

static const struct documented_event *find_documented(const struct pmu *pmu,
						      const struct event *event)
{
	for (const struct documented_event *row = pmu->driver.documented; row && row->glob; row++)
		if (glob_matches(row->glob, event->name))
			return row;
	return NULL;
}

static bool has_documented_parameters(const struct pmu *pmu)
{
	for_each_event(event, pmu)
		if (find_documented(pmu, event))
			return true;
	return false;
}

static bool asks_for(const struct event *event, const char *name)
{
	struct term term;

	for (const char *cursor = event->terms; next_term(&cursor, &term);)
		if (term.is_parameter && strcmp(term.name, name) == 0)
			return true;
	return false;
}

static bool is_listed(const struct documented_event *row, const char *name)
{
	for (const char *const *listed = row->parameters; *listed; listed++)
		if (strcmp(*listed, name) == 0)
			return true;
	return false;
}

static void check_parameters(const struct pmu *pmu)
{
	for_each_event(event, pmu) {
		const struct documented_event *row = find_documented(pmu, event);
		const char *offender = str("events/%s", event->name);
		struct term term;

		if (!row)
			continue;
		for (const char *const *name = row->parameters; *name; name++)
			if (breached(!asks_for(event, *name)))
				rule_fail(offender, str("it asks for %s=?", *name),
					  quoted(event->terms));
		for (const char *cursor = event->terms; next_term(&cursor, &term);)
			if (term.is_parameter && !is_listed(row, term.name))
				rule_fail(offender, str("it does not ask for %s=?", term.name),
					  quoted(event->terms));
	}
}

static const struct rule rules[] = {
	{
		.id = "instance-name",
		.says = "No system PMU's name is the stem of another's numbered name.",
		.source = "commit 79d7c3dca99f (perf/arm-cmn: Fix PMU instance naming)",
		.oracle = BY_ABI,
		.fix = "Number every instance, the first too; perf takes a bare stem to mean them "
		       "all.",
		.level = SHOULD,
		.applies = is_system_pmu,
		.check = check_instance_name,
	},
	{
		.id = "formats-nest",
		.says = "Two formats that overlap are the same, or one lies within the other.",
		.source = "commit f87e9114b5e5 (perf/arm-cmn: Move overlapping wp_combine field)",
		.oracle = BY_ABI,
		.fix = "A field that grew has probably run into its neighbour; move one of them.",
		.level = SHOULD,
		.applies = has_system_formats,
		.check = check_formats_nest,
	},
	{
		.id = "parameters",
		.says = "An event asks the user for exactly the parameters that its documentation "
			"names.",
		.source = "Documentation/admin-guide/perf/arm-ccn.rst",
		.oracle = BY_ABI,
		.fix = "Correct the term=? list in the driver's event_show().",
		.level = SHOULD,
		.applies = has_documented_parameters,
		.check = check_parameters,
	},
};

TOPIC(naming, rules);
