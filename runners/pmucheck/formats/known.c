// SPDX-License-Identifier: GPL-2.0
#include "known.h"

#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "engine/filter.h"

#define VERSION 1
#define GLOB_BYTES RESULT_NAME_BYTES "*?[]!^"

#define for_each_waiver(waiver, known) for_each(waiver, (known)->items, (known)->count)

static void add_waiver(struct known *known, const struct textfile *file, char *line)
{
	char *reason = textfile_split(line), *path;

	if (line[strspn(line, GLOB_BYTES)])
		textfile_reject(file, "\"%s\" is no result name or glob; expected \"GLOB reason\"",
				line);
	if (!*reason)
		textfile_reject(file, "%s has no reason; expected \"GLOB reason\"", line);
	path = printable_copy(file->path);
	*APPEND(known->items, known->count) = (struct waiver){
		.glob = xstrdup(line),
		.reason = printable_copy(reason),
		.place = xasprintf("%s:%u", path, file->line_number),
	};
	free(path);
}

void known_parse(struct known *known, struct textfile *file)
{
	size_t first = known->count;
	char *line;

	textfile_expect_version(file, "known", VERSION);
	while ((line = textfile_next(file))) {
		const char *offender = after_prefix(line, "offender:");

		if (!*line || *line == '#')
			continue;
		if (!offender) {
			add_waiver(known, file, line);
			continue;
		}
		offender += strspn(offender, " \t");
		if (known->count == first || !*offender)
			textfile_reject(file, "\"offender: TEXT\" needs its text, and a "
					      "\"GLOB reason\" line before it");
		strings_add(&known->items[known->count - 1].offenders, printable_copy(offender));
	}
}

static bool is_offender(const char *listed, const struct finding *finding)
{
	return strcmp(listed, finding->offender) == 0 || glob_matches(listed, finding->offender);
}

/* @finding is NULL for a failure that names no offender. */
static const struct waiver *find_waiver(const struct known *known, const char *name,
					const struct finding *finding)
{
	for_each_waiver(waiver, known) {
		if (!name_matches(waiver->glob, name))
			continue;
		if (!waiver->offenders.count)
			return waiver;
		for_each(listed, waiver->offenders.items, waiver->offenders.count)
			if (finding && is_offender(*listed, finding))
				return waiver;
	}
	return NULL;
}

void known_apply(const struct known *known, struct result *result)
{
	const struct waiver *waiver;
	size_t waived = 0;

	if (result->verdict != VERDICT_FAIL)
		return;
	waiver = find_waiver(known, result->name, result->findings);
	for_each_finding(finding, result)
		waived += find_waiver(known, result->name, finding) != NULL;
	if (waiver && waived == result->nr_findings) {
		result->verdict = VERDICT_KNOWN;
		result_set_text(&result->cause, waiver->reason);
	} else if (waived) {
		/* What is new goes first, where the summary shows it. */
		struct finding *front = result->findings, moved;

		for_each_finding(finding, result) {
			if (find_waiver(known, result->name, finding))
				continue;
			moved = *finding;
			memmove(front + 1, front, (finding - front) * sizeof(*front));
			*front++ = moved;
		}
		strings_add(&result->notes,
			    xasprintf("only the last %zu of %zu offenders are known", waived,
				      result->nr_findings));
	}
}

/* Whether a result that @glob matches has, or for all we know may have, the @listed offender. */
static bool still_needed(const char *glob, const char *listed, const struct results *results)
{
	for_each_result(result, results) {
		if (result->verdict == VERDICT_PASS || !name_matches(glob, result->name))
			continue;
		if (!listed || result->verdict == VERDICT_SKIP || result->verdict == VERDICT_ERROR)
			return true;
		for_each_finding(finding, result)
			if (is_offender(listed, finding))
				return true;
	}
	return false;
}

struct strings known_stale(const struct known *known, const struct results *results, bool filtered)
{
	struct strings stale = { 0 };

	for_each_waiver(waiver, known) {
		bool matched = false, exact = false;

		for_each_result(result, results) {
			matched |= name_matches(waiver->glob, result->name);
			exact |= strcmp(waiver->glob, result->name) == 0;
		}
		if (filtered && !exact)
			continue;
		if (!still_needed(waiver->glob, NULL, results)) {
			strings_add(&stale, xasprintf("%s: %s %s", waiver->place, waiver->glob,
						      matched ? "passes" : "matches no result"));
			continue;
		}
		for_each(listed, waiver->offenders.items, waiver->offenders.count)
			if (!still_needed(waiver->glob, *listed, results))
				strings_add(&stale,
					    xasprintf("%s: %s no longer has the offender %s",
						      waiver->place, waiver->glob, *listed));
	}
	return stale;
}

void known_free(struct known *known)
{
	for_each_waiver(waiver, known) {
		free(waiver->glob);
		free(waiver->reason);
		free(waiver->place);
		strings_free(&waiver->offenders);
	}
	free(known->items);
	*known = (struct known){ 0 };
}
