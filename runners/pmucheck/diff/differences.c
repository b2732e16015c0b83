// SPDX-License-Identifier: GPL-2.0
#include "differences.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "formats/readings.h"
#include "model/encode.h"

#define ABSENT "absent"
#define TEXTS_OF(difference)                                                   \
	{ &(difference)->result, &(difference)->subject, &(difference)->older, \
	  &(difference)->newer, &(difference)->detail }
#define ADD(...) add((struct difference){ __VA_ARGS__ })

static struct differences found;
static bool same_machine;

static void add(struct difference difference)
{
	const char **texts[] = TEXTS_OF(&difference);

	for_each(text, texts, COUNT_OF(texts))
		**text = **text ? printable_copy(**text) : NULL;
	if (difference.is_regression && !difference.direction)
		difference.direction = DIRECTION_WORSE;
	*APPEND(found.items, found.count) = difference;
}

static void add_for_file(const char *kind, bool is_regression, const struct pmu *pmu,
			 const char *folder, const char *name, const char *older, const char *newer)
{
	char *path = xasprintf("%s/%s%s", pmu->name, folder, name);

	ADD(kind, .is_regression = is_regression, .subject = path, .older = older, .newer = newer);
	free(path);
}

static void compare_numbers(const char *fewer, const char *more, const char *result, uint64_t was,
			    uint64_t now)
{
	char older[24], newer[24];

	snprintf(older, sizeof(older), "%" PRIu64, was);
	snprintf(newer, sizeof(newer), "%" PRIu64, now);
	if (was != now)
		ADD(now < was ? fewer : more, .is_regression = same_machine && now < was,
		    .result = result, .older = older, .newer = newer);
}

static json_t *offenders_of(const struct result *result)
{
	json_t *offenders = allocated(json_object());

	for_each_finding(finding, result)
		member(offenders, finding->offender, json_true);
	return offenders;
}

static json_t *with_same_subject(json_t *table, const struct finding *finding)
{
	char *subject = finding_subject(finding);
	json_t *list = member(table, subject, json_array);

	free(subject);
	return list;
}

/* One that has only moved to another CPU is not new, as a PMU's owner differs between boots. */
static void compare_offenders(const struct result *older, const struct result *newer)
{
	json_t *before = offenders_of(older), *after = offenders_of(newer);
	json_t *gone = allocated(json_object());

	for_each_finding(finding, older)
		if (!json_object_get(after, finding->offender))
			json_array_append_new(with_same_subject(gone, finding), json_true());
	for_each_finding(finding, newer) {
		if (json_object_get(before, finding->offender))
			continue;
		if (json_array_size(with_same_subject(gone, finding)))
			json_array_remove(with_same_subject(gone, finding), 0);
		else
			ADD("new offender", DIRECTION_WORSE,
			    .is_regression = is_failure(newer->verdict), .result = newer->name,
			    .subject = finding->offender, .detail = finding->seen);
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

	if (was && now)
		compare_numbers("fewer counters", "more counters", newer->name, was->value,
				now->value);
	else if (was && older->verdict == newer->verdict)
		ADD("counters no longer measured", .result = newer->name);
}

/* An absent result counts as a skip. */
static enum direction direction_of(enum verdict was, enum verdict now)
{
	static const int gravity[NR_VERDICTS] = {
		[VERDICT_PASS] = 0, [VERDICT_WARN] = 1,	 [VERDICT_KNOWN] = 2,
		[VERDICT_FAIL] = 3, [VERDICT_ERROR] = 4,
	};

	if (now == VERDICT_SKIP)
		return was == VERDICT_SKIP ? DIRECTION_NONE : DIRECTION_UNCHECKED;
	if (was == VERDICT_SKIP)
		return is_failure(now) ? DIRECTION_WORSE : DIRECTION_CHECKED;
	return gravity[now] < gravity[was] ? DIRECTION_BETTER : DIRECTION_WORSE;
}

static char *reason_for(const struct result *result)
{
	if (result->cause)
		return xstrdup(result->cause);
	if (!result->findings)
		return NULL;
	return xasprintf("%s: %s%s", result->findings->offender, result->findings->seen,
			 result->nr_findings > 1 ? " (and more)" : "");
}

/* @older may be NULL. */
static void add_verdict(const struct result *older, const struct result *newer)
{
	enum verdict was = older ? older->verdict : VERDICT_SKIP, now = newer->verdict;
	bool is_new_skip =
		same_machine && now == VERDICT_SKIP && (was == VERDICT_PASS || was == VERDICT_WARN);
	const char *kind = is_new_skip ? "new skip" : "verdict";
	char *reason = reason_for(newer);

	ADD(is_failure(now) ? "new failure" : kind, direction_of(was, now),
	    .is_regression = is_failure(now) || is_new_skip, .result = newer->name,
	    .older = older ? verdict_name(was) : ABSENT, .newer = verdict_name(now),
	    .detail = reason);
	free(reason);
}

static void compare_result(const struct result *older, const struct result *newer)
{
	if (older)
		compare_counters(older, newer);
	/* What a log has lost may be anything, whatever the other one lost. */
	if (older && older->verdict == newer->verdict && !is_about_log(newer))
		compare_offenders(older, newer);
	else
		add_verdict(older, newer);
}

static void compare_formats(const struct pmu *older, const struct pmu *newer)
{
	for_each_format(before, older) {
		const struct format *now = pmu_format(newer, before->name);
		bool broken =
			before->field.mask && (!now || !field_extends(before->field, now->field));

		if (!now || strcmp(before->text, now->text) != 0)
			add_for_file(broken ? "changed encoding" : "format", broken, older,
				     "format/", before->name, before->text,
				     now ? now->text : ABSENT);
	}
}

static bool keeps_encoding(const struct pmu *older, const char *before, const struct pmu *newer,
			   const char *now)
{
	struct encoding was = { 0 }, is = { 0 };

	if (!encode_terms(older, before, &was))
		return true; /* it had none */
	return encode_terms(newer, now, &is) && was.has_parameters == is.has_parameters &&
	       memcmp(was.config, is.config, sizeof(is.config)) == 0;
}

static void compare_events(const struct pmu *older, const struct pmu *newer)
{
	for_each_event(before, older) {
		const struct event *now = pmu_event(newer, before->name);
		bool has_same_terms = now && strcmp(before->terms, now->terms) == 0;

		if (!now)
			add_for_file("lost event", true, older, "", before->name, NULL, NULL);
		else if (!keeps_encoding(older, before->terms, newer, now->terms))
			add_for_file("changed encoding", true, older, "", before->name,
				     before->terms,
				     has_same_terms ? "the same terms in other bits" : now->terms);
		else if (!has_same_terms)
			add_for_file("event", false, older, "", before->name, before->terms,
				     now->terms);
	}
	for_each_event(event, newer)
		if (!pmu_event(older, event->name))
			add_for_file("new event", false, newer, "", event->name, NULL, NULL);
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
		add_for_file(broken ? "changed reading" : "reading", broken, older, "", path, was,
			     now ?: ABSENT);
	}
	json_decref(before);
	json_decref(after);
}

struct differences differences_between(struct record *older, struct record *newer)
{
	/* A PMU with no result is in a snapshot alone, so both runs must be read in one way. */
	bool by_machine = older->machine && newer->machine;
	json_t *had = record_pmus(older, by_machine), *has = record_pmus(newer, by_machine);

	found = (struct differences){ 0 };
	same_machine = !other_machine_fact(&older->facts, &newer->facts);
	if (facts_cpus(&older->facts) && facts_cpus(&newer->facts))
		compare_numbers("fewer CPUs", "more CPUs", NULL, facts_cpus(&older->facts),
				facts_cpus(&newer->facts));
	for_each_key(label, had) {
		if (!json_object_get(has, label)) {
			ADD("lost PMU", .is_regression = true, .subject = label);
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
			ADD("new PMU", .subject = label);
	for_each_result(result, &newer->results)
		compare_result(record_find(older, result->name), result);
	for_each_result(result, &older->results) {
		const char *label = name_part(result->name, NAME_PMU);
		bool with_its_pmu = json_object_get(had, label) && !json_object_get(has, label);

		if (!record_find(newer, result->name) && !is_about_log(result))
			ADD("lost result", DIRECTION_UNCHECKED, .is_regression = true,
			    .is_implied = with_its_pmu, .result = result->name,
			    .older = verdict_name(result->verdict));
	}
	json_decref(had);
	json_decref(has);
	return found;
}

void differences_free(struct differences *differences)
{
	for_each(difference, differences->items, differences->count) {
		const char **texts[] = TEXTS_OF(difference);

		for_each(text, texts, COUNT_OF(texts))
			free((void *)**text);
	}
	free(differences->items);
}
