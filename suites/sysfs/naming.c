// SPDX-License-Identifier: GPL-2.0
/* How a system PMU names itself, its fields and its parameters. */
#include <string.h>

#include "engine/rule.h"
#include "model/encode.h"

#define IDENTIFIER "identifier"

static void check_instance_name(const struct pmu *pmu)
{
	const char *stem = str("%s_", pmu->name);

	if (glob_matches("*_type_[0-9]*", pmu->name) && !has_events(pmu))
		rule_note(
			"the kernel knows this unit only by the number of its type, so perf has no "
			"events for it; a newer kernel may name it");
	for_each_pmu(other, pmu->machine) {
		if (!expect_that(parse_decimal(after_prefix(other->name, stem)) < 0, pmu->name,
				 str("a number of its own, as %s has", other->name),
				 "its name is also the wildcard for every instance"))
			return;
	}
}

RULE({
	.id = "instance-name",
	.says = "No system PMU's name is the stem of another's numbered name.",
	.source = "commit 79d7c3dca99f (perf/arm-cmn: Fix PMU instance naming)",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "Number every instance, the first too; perf takes a bare stem to mean them "
	       "all.",
	.applies = is_system_pmu,
	.check = check_instance_name,
});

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

static bool lies_within(struct field inner, struct field outer)
{
	return inner.word == outer.word && inner.mask && inner.mask != outer.mask &&
	       !(inner.mask & ~outer.mask);
}

/*
 * A format may name a whole code or register, and others its parts: that one starts at bit 0 or 32.
 * And some events use single bits of a field as flags.
 */
static void check_swallows_nothing(const struct pmu *pmu, const struct format *format)
{
	const struct format *first = NULL;

	if (!format->field.mask || __builtin_ctzll(format->field.mask) % 32 == 0)
		return;
	for_each_format(inner, pmu) {
		if (!lies_within(inner->field, format->field) ||
		    __builtin_popcountll(inner->field.mask) == 1)
			continue;
		if (first && !(first->field.mask & inner->field.mask)) {
			rule_breach(str("format/%s", format->name), "bits of its own",
				    str("%s, which takes in %s (%s) and %s (%s)", format->text,
					first->name, first->text, inner->name, inner->text));
			return;
		}
		first = first ?: inner;
	}
}

static void check_formats_nest(const struct pmu *pmu)
{
	for_each_format(format, pmu) {
		check_swallows_nothing(pmu, format);
		for_each(earlier, pmu->formats, format - pmu->formats)
			expect_that(!straddle(earlier->field, format->field),
				    str("format/%s and format/%s", earlier->name, format->name),
				    "they are apart, or one lies within the other",
				    str("%s and %s", earlier->text, format->text),
				    .excused = are_unrelated(pmu, earlier->name, format->name));
	}
}

RULE({
	.id = "formats-nest",
	.says = "Two formats that overlap are the same, or one is a part of the other.",
	.source = "commit f87e9114b5e5 (perf/arm-cmn: Move overlapping wp_combine field)",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "A field that grew has probably run into its neighbour; move one of them.",
	.applies = has_system_formats,
	.check = check_formats_nest,
});

/* The file of that name, or else one beside it that seems meant to be it. */
static const char *find_identifier(const struct pmu *pmu)
{
	if (pmu_file(pmu, IDENTIFIER))
		return IDENTIFIER;
	for_each_file(file, pmu->files) {
		const char *path = file->path + strlen(pmu->name) + 1;

		if (!strchr(path, '/') && strcasestr(path, IDENTIFIER))
			return path;
	}
	return NULL;
}

static bool has_identifier(const struct pmu *pmu)
{
	return is_system_pmu(pmu) && find_identifier(pmu);
}

static void check_identifier(const struct pmu *pmu)
{
	const char *name = find_identifier(pmu), *value = pmu_file(pmu, name);

	if (expect_text(name, IDENTIFIER, name,
			.expected = "a file named " IDENTIFIER ", the only one that perf reads",
			.seen = "none, so perf offers none of its events and metrics for this PMU",
			.excused = may_be_left_out(pmu)))
		expect_that(value[strspn(value, " \t")] && !strchr(value, '\n'), name,
			    "one line of text", quoted(value));
}

RULE({
	.id = "identifier",
	.says = "A PMU that names its version does so in one line of the file identifier.",
	.source = "tools/perf/util/pmu.c: pmu_id",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "Name the attribute identifier; perf matches it with each event's Compat.",
	.applies = has_identifier,
	.check = check_identifier,
});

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
			expect_that(asks_for(event, *name), offender,
				    str("it asks for %s=?", *name), quoted(event->terms));
		for (const char *cursor = event->terms; next_term(&cursor, &term);)
			if (term.is_parameter && !is_listed(row, term.name))
				rule_breach(offender, str("it does not ask for %s=?", term.name),
					    quoted(event->terms));
	}
}

RULE({
	.id = "parameters",
	.says = "An event asks the user for exactly the parameters that its documentation "
		"names.",
	.source = "Documentation/admin-guide/perf/arm-ccn.rst",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "Correct the term=? list in the driver's event_show().",
	.applies = has_documented_parameters,
	.check = check_parameters,
});
