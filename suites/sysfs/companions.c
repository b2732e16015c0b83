// SPDX-License-Identifier: GPL-2.0
/* The files that describe an event: .scale, .unit, .snapshot and .per-pkg. */
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/rule.h"

FILE_ORDER(4);

#define ABI "Documentation/ABI/testing/sysfs-bus-event_source-devices"
#define PERF_TOOL "tools/perf/util/pmu.c"
#define MAX_UNIT_LENGTH 31

static const char *path_of(const struct attribute *file)
{
	return strchr(file->path, '/') + 1;
}

static bool has_companions(const struct pmu *pmu)
{
	return pmu_folder(pmu, "events/").count > pmu->nr_events;
}

static bool has_companion(const struct pmu *pmu, const char *suffix)
{
	struct attributes files =
		has_companions(pmu) ? pmu_folder(pmu, "events/") : (struct attributes){ 0 };

	for_each_file(file, files)
		if (ends_with(file->path, suffix))
			return true;
	return false;
}

static bool has_scales(const struct pmu *pmu)
{
	return has_companion(pmu, ".scale");
}

static bool has_units(const struct pmu *pmu)
{
	return has_companion(pmu, ".unit");
}

static bool has_flags(const struct pmu *pmu)
{
	return has_companion(pmu, ".snapshot") || has_companion(pmu, ".per-pkg");
}

static void check_scale(const struct pmu *pmu)
{
	struct attributes files = pmu_folder(pmu, "events/");

	for_each_file(file, files) {
		double factor;
		char *end;

		if (!ends_with(file->path, ".scale"))
			continue;
		factor = strtod(file->value, &end);
		expect_that(!end[strspn(end, " ")] && isfinite(factor) && factor > 0, path_of(file),
			    "a finite number above 0", quoted(file->value));
	}
}

RULE({
	.id = "scale",
	.says = "A .scale file holds a finite number above zero.",
	.source = ABI "-events",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Write a plain floating-point number; perf multiplies each count by it.",
	.applies = has_scales,
	.check = check_scale,
});

static void check_unit(const struct pmu *pmu)
{
	struct attributes files = pmu_folder(pmu, "events/");

	for_each_file(file, files) {
		const char *end = file->value;

		if (!ends_with(file->path, ".unit"))
			continue;
		while ((unsigned char)*end >= ' ' && *end != '\x7f')
			end++;
		if (expect_that(!*end && file->value[strspn(file->value, " ")], path_of(file),
				"one line of text", quoted(file->value)))
			expect_at_most(path_of(file), end - file->value, MAX_UNIT_LENGTH,
				       .expected = "at most the 31 bytes that perf keeps",
				       .seen = quoted(file->value), .warns = true);
	}
}

RULE({
	.id = "unit",
	.says = "A .unit file holds one line of text.",
	.source = ABI "-events",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "Name the unit, or drop the file.",
	.applies = has_units,
	.check = check_unit,
});

static void check_event_flags(const struct pmu *pmu)
{
	struct attributes files = pmu_folder(pmu, "events/");

	for_each_file(file, files)
		if (ends_with(file->path, ".snapshot") || ends_with(file->path, ".per-pkg"))
			expect_text(path_of(file), "1", file->value,
				    .expected = "1, since perf takes the file's presence as true");
}

RULE({
	.id = "event-flags",
	.says = "A .snapshot or .per-pkg file holds 1.",
	.source = PERF_TOOL ": perf_pmu__parse_snapshot",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "Drop the file where the flag is not meant.",
	.applies = has_flags,
	.check = check_event_flags,
});

/* perf shows such an event's raw count as if it were in that unit. */
static bool has_unit_without_scale(const struct pmu *pmu)
{
	for_each_event(event, pmu)
		if (pmu_file(pmu, str("events/%s.unit", event->name)) &&
		    !pmu_file(pmu, str("events/%s.scale", event->name)))
			return true;
	return false;
}

/* A stray file is only untidy, unless it is the misspelt scale of an event that needs one. */
static void check_companions(const struct pmu *pmu)
{
	struct attributes files = pmu_folder(pmu, "events/");
	bool lacks_scale = has_unit_without_scale(pmu);

	for_each_file(file, files) {
		const char *name = file_name(file);
		bool is_lost_scale = lacks_scale && ends_with(name, ".scale");
		char event[NAME_MAX + 1];

		if (!is_companion(name))
			continue;
		snprintf(event, sizeof(event), "%.*s", (int)(strrchr(name, '.') - name), name);
		expect_that(pmu_event(pmu, event), path_of(file),
			    str("an event file events/%s", event), "no such file",
			    .warns = !is_lost_scale, .excused = may_be_left_out(pmu));
	}
}

RULE({
	.id = "companions",
	.says = "Each .scale, .unit, .snapshot and .per-pkg file belongs to an event.",
	.source = ABI "-events",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Correct the name, or hide the companion together with its event.",
	.applies = has_companions,
	.check = check_companions,
});
