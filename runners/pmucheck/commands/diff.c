// SPDX-License-Identifier: GPL-2.0
/* pmucheck diff: what changed between two runs, and whether any of it is a regression. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/cli.h"
#include "base/escape.h"
#include "commands.h"
#include "formats/readings.h"
#include "formats/record.h"
#include "model/encode.h"
#include "run/waivers.h"

static struct strings regressions, changes;
static bool same_machine;

static PRINTF_LIKE(2) void say(struct strings *list, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	strings_add(list, text);
}

static json_t *offenders_of(const struct result *result)
{
	json_t *offenders = allocated(json_object());

	for_each_finding(finding, result)
		member(offenders, finding->offender, json_true);
	return offenders;
}

static json_t *owners_of(json_t *table, const struct finding *finding)
{
	char *key = finding_subject(finding);
	json_t *owners = member(table, key, json_array);

	free(key);
	return owners;
}

static void compare_offenders(const struct result *older, const struct result *newer)
{
	json_t *before = offenders_of(older), *after = offenders_of(newer);
	json_t *gone = allocated(json_object());

	for_each_finding(finding, older)
		if (!json_object_get(after, finding->offender))
			json_array_append_new(owners_of(gone, finding), json_true());
	for_each_finding(finding, newer) {
		if (json_object_get(before, finding->offender) ||
		    json_array_remove(owners_of(gone, finding), 0) == 0)
			continue;
		say(is_failure(newer->verdict) ? &regressions : &changes,
		    "new offender: %s: %s: %s", newer->name, finding->offender, finding->seen);
	}
	json_decref(before);
	json_decref(after);
	json_decref(gone);
}

/* Counts differ from run to run, so only the counters found are compared. */
static void compare_counters(const struct result *older, const struct result *newer)
{
	const struct measurement *was = result_measurement(older, MEASURED_COUNTERS),
				 *now = result_measurement(newer, MEASURED_COUNTERS);

	if (was && !now && older->verdict == newer->verdict)
		say(&changes, "counters no longer measured: %s", newer->name);
	else if (was && now && was->value != now->value)
		say(same_machine && now->value < was->value ? &regressions : &changes,
		    "%s counters: %s: %" PRIu64 " -> %" PRIu64,
		    now->value < was->value ? "fewer" : "more", newer->name, was->value,
		    now->value);
}

static bool is_new_skip(const struct result *older, const struct result *newer)
{
	return same_machine && older && newer->verdict == VERDICT_SKIP &&
	       (older->verdict == VERDICT_PASS || older->verdict == VERDICT_WARN);
}

/* @older may be NULL. */
static void compare_result(const struct result *older, const struct result *newer)
{
	const char *was = older ? verdict_name(older->verdict) : "absent",
		   *now = verdict_name(newer->verdict);
	bool fails = is_failure(newer->verdict), skips = is_new_skip(older, newer);
	struct strings *list = fails || skips ? &regressions : &changes;
	const char *kind = fails ? "new failure" : skips ? "new skip" : "verdict";

	if (older)
		compare_counters(older, newer);
	/* What a log has lost may be anything, whatever the other one lost. */
	if (older && older->verdict == newer->verdict && !is_about_log(newer))
		compare_offenders(older, newer);
	else if (newer->cause)
		say(list, "%s: %s: %s -> %s: %s", kind, newer->name, was, now, newer->cause);
	else if (newer->findings)
		say(list, "%s: %s: %s -> %s: %s: %s%s", kind, newer->name, was, now,
		    newer->findings->offender, newer->findings->seen,
		    newer->nr_findings > 1 ? " (and more)" : "");
	else
		say(list, "%s: %s: %s -> %s", kind, newer->name, was, now);
}

static void compare_formats(const struct pmu *older, const struct pmu *newer)
{
	for_each_format(before, older) {
		const struct format *now = pmu_format(newer, before->name);
		bool broken =
			before->field.mask && (!now || !field_extends(before->field, now->field));

		if (!now || strcmp(before->text, now->text) != 0)
			say(broken ? &regressions : &changes, "%s: %s/format/%s: %s -> %s",
			    broken ? "changed encoding" : "format", older->name, before->name,
			    before->text, now ? now->text : "absent");
	}
}

static void compare_events(const struct pmu *older, const struct pmu *newer)
{
	for_each_event(before, older) {
		const struct event *now = pmu_event(newer, before->name);
		struct encoding was = { 0 }, is = { 0 };

		if (!now)
			say(&regressions, "lost event: %s/%s", older->name, before->name);
		else if (encode_terms(older, before->terms, &was) &&
			 (!encode_terms(newer, now->terms, &is) ||
			  was.has_parameters != is.has_parameters ||
			  memcmp(was.config, is.config, sizeof(is.config)) != 0))
			say(&regressions, "changed encoding: %s/%s: %s -> %s", older->name,
			    before->name, before->terms,
			    strcmp(before->terms, now->terms) ? now->terms :
								"the same terms in other bits");
		else if (strcmp(before->terms, now->terms) != 0)
			say(&changes, "event: %s/%s: %s -> %s", older->name, before->name,
			    before->terms, now->terms);
	}
	for_each_event(event, newer)
		if (!pmu_event(older, event->name))
			say(&changes, "new event: %s/%s", newer->name, event->name);
}

/* Formats, and events that are gone, are told above. */
static void compare_readings(const struct pmu *older, const struct pmu *newer)
{
	json_t *before = readings_of(older), *after = readings_of(newer);

	for_each_key(path, before) {
		const char *was = json_string_value(json_object_get(before, path));
		const char *now = json_string_value(json_object_get(after, path));
		bool is_event = after_prefix(path, "events/");
		bool broken = !reading_holds(path, was, now) && (is_event || same_machine);

		if (after_prefix(path, "format/") || (!now && (is_event || newer->is_partial)) ||
		    strcmp(was, now ?: "") == 0)
			continue;
		say(broken ? &regressions : &changes, "%s: %s/%s: %s -> %s",
		    broken ? "changed reading" : "reading", older->name, path, was,
		    now ?: "absent");
	}
	json_decref(before);
	json_decref(after);
}

static void compare_cpus(int was, int now)
{
	if (was && now && was != now)
		say(same_machine && now < was ? &regressions : &changes, "%s CPUs: %d -> %d",
		    now < was ? "fewer" : "more", was, now);
}

static void compare(struct record *older, struct record *newer)
{
	/* A PMU with no result is in a snapshot alone, so both runs must be read in one way. */
	bool by_machine = older->machine && newer->machine;
	json_t *had = record_pmus(older, by_machine), *has = record_pmus(newer, by_machine);

	compare_cpus(facts_cpus(&older->facts), facts_cpus(&newer->facts));
	for_each_key(label, had) {
		if (!json_object_get(has, label)) {
			say(&regressions, "lost PMU: %s", label);
		} else if (by_machine) {
			const struct pmu *before = find_pmu_labelled(older->machine, label);
			const struct pmu *now = find_pmu_labelled(newer->machine, label);

			compare_formats(before, now);
			compare_events(before, now);
			compare_readings(before, now);
		}
	}
	for_each_key(label, has)
		if (!json_object_get(had, label))
			say(&changes, "new PMU: %s", label);
	for_each_result(result, &newer->results)
		compare_result(record_find(older, result->name), result);
	for_each_result(result, &older->results) {
		const char *label = name_part(result->name, NAME_PMU);
		bool with_its_pmu = json_object_get(had, label) && !json_object_get(has, label);

		if (!record_find(newer, result->name) && !with_its_pmu && !is_about_log(result))
			say(&regressions, "lost result: %s", result->name);
	}
	json_decref(had);
	json_decref(has);
}

static void print_list(const char *title, const struct strings *list)
{
	printf("\n%s: %zu\n", title, list->count);
	for_each(line, list->items, list->count) {
		fputs("  ", stdout);
		put_printable(stdout, *line);
		putchar('\n');
	}
}

static void print_caveats(const struct facts *older, const struct facts *newer)
{
	const char *was = facts_get(older, "pmucheck-version"),
		   *now = facts_get(newer, "pmucheck-version"),
		   *key = other_machine_fact(older, newer);

	if (key)
		printf("They are not from one machine (%s: %s -> %s), so new skips, and fewer "
		       "CPUs or counters, are no regressions.\n",
		       key, facts_get(older, key), facts_get(newer, key));
	if (was && now && strcmp(was, now) != 0)
		printf("They are from pmucheck %s and %s, so a changed verdict may have been "
		       "corrected in pmucheck. Take a new baseline with %s.\n",
		       was, now, now);
}

int command_diff(int argc, char **argv)
{
	static const struct cli_option *const tables[] = { known_options, NULL };
	static struct record records[2];
	static struct strings paths;

	paths = cli_parse(
		argc, argv,
		"Usage: pmucheck diff OLD NEW [options]\n\n"
		"Compares two runs, each a --json file or a console log.\n"
		"Exit status: 1 on a new failure or offender, a lost PMU, event or result, a\n"
		"change to a valid encoding, a scale or a unit, or, on the same machine, a new\n"
		"skip or fewer CPUs or counters; 2 on bad usage or input; 4 if NEW checked\n"
		"nothing; else 0.",
		tables);
	if (paths.count != 2)
		die("diff takes two results, OLD and NEW");
	waivers_load();
	record_read(&records[0], paths.items[0]);
	record_read(&records[1], paths.items[1]);
	for_each(record, records, 2) {
		waivers_judge_again(record);
		fputs(record == records ? "Old: " : "New: ", stdout);
		put_printable(stdout, record->path);
		printf(": kernel %s, %zu results, %s\n",
		       facts_get(&record->facts, "kernel") ?: "unknown", record->results.count,
		       record_verdict(record));
		if (record->results.denial)
			printf("     No event could be opened: %s.\n", record->results.denial);
		if (!record->machine)
			printf("     Events and encodings are not compared: %s.\n",
			       why_no_machine(record));
	}
	print_caveats(&records[0].facts, &records[1].facts);
	same_machine = !other_machine_fact(&records[0].facts, &records[1].facts);
	compare(&records[0], &records[1]);
	print_list("Regressions", &regressions);
	print_list("Other changes", &changes);
	if (regressions.count)
		return EXIT_FAILED;
	return has_checked(&records[1]) ? EXIT_PASSED : EXIT_NOTHING_CHECKED;
}
