// SPDX-License-Identifier: GPL-2.0
#include "profile.h"

#include <stdlib.h>
#include <string.h>

#include "base/escape.h"

#define VERSION 1
#define END_LINE "# end of pmucheck profile"

static bool is_label(const char *text)
{
	char *name = xasprintf("profile.%s.present", text);
	bool valid = is_result_name(name) && strcmp(text, "system") != 0;

	free(name);
	return valid;
}

static void parse_line(json_t *profile, const struct textfile *file, char *keyword)
{
	char *name = textfile_split(keyword), *event = textfile_split(name);
	bool is_event = strcmp(keyword, "event") == 0, may_skip = strcmp(keyword, "may-skip") == 0;
	bool is_result = may_skip || strcmp(keyword, "pass") == 0;
	const char *rest = is_event ? textfile_split(event) : event;
	json_t *pmu;

	if (!is_event && !is_result && strcmp(keyword, "pmu") != 0)
		textfile_reject(file, "\"%s\" is none of pmu, event, pass and may-skip", keyword);
	if (!*name || (is_event && !*event) || (*rest && *rest != '#'))
		textfile_reject(file, "expected \"%s %s\"", keyword,
				is_event ? "PMU EVENT" : "NAME");
	if (is_result ? !is_result_name(name) : !is_label(name))
		textfile_reject(file, "\"%s\" is not %s", name,
				is_result ? "a result's name, suite.pmu.rule" :
					    "a PMU's name as results spell it");
	pmu = member(profile, is_result ? name_part(name, NAME_PMU) : name, json_object);
	if (is_result) {
		json_t *earlier = json_object_get(json_object_get(pmu, "results"), name);

		if (earlier && json_is_true(earlier) != may_skip)
			textfile_reject(file, "%s is both pass and may-skip; keep one line", name);
		json_object_set_new(member(pmu, "results", json_object), name,
				    json_boolean(may_skip));
		return;
	}
	member(pmu, "present", json_true);
	unescape(event);
	if (is_event)
		member(member(pmu, "events", json_object), event, json_true);
}

json_t *profile_parse(struct textfile *file)
{
	json_t *profile = allocated(json_object());
	bool ended = false;
	char *line;

	textfile_expect_version(file, "profile", VERSION);
	while ((line = textfile_next(file))) {
		/* Profiles may be joined, and one's last line must not vouch for another. */
		if (textfile_is_version_line(file, line, "profile", VERSION)) {
			if (!ended)
				break;
			ended = false;
		}
		ended |= strcmp(line, END_LINE) == 0;
		if (*line && *line != '#')
			parse_line(profile, file, line);
	}
	if (!ended)
		textfile_reject(file, "the profile is cut short: its last line, \"" END_LINE
				      "\", is missing");
	if (!json_object_size(profile))
		textfile_reject(file, "the profile requires nothing");
	return profile;
}

static void print_pmu(const struct record *record, const char *label)
{
	const struct pmu *pmu = record->machine ? find_pmu_labelled(record->machine, label) : NULL;

	printf("\npmu %s\n", label);
	if (!pmu)
		return;
	for_each_event(event, pmu) {
		printf("event %s ", label);
		put_escaped(stdout, event->name, strlen(event->name), " #");
		putchar('\n');
	}
}

void profile_write(const struct record *record)
{
	static const char *const facts[] = { "board", "cpu", "kernel" };
	json_t *labels;

	printf("# pmucheck profile %d\n", VERSION);
	for_each(key, facts, COUNT_OF(facts))
		if (facts_get(&record->facts, *key))
			printf("# %s: %s\n", *key, facts_get(&record->facts, *key));
	labels = record_pmus(record);
	for_each_key(label, labels)
		print_pmu(record, label);
	json_decref(labels);
	putchar('\n');
	for_each_result(result, &record->results)
		if (!after_prefix(result->name, "profile."))
			printf("%s %s\n", result->verdict == VERDICT_SKIP ? "may-skip" : "pass",
			       result->name);
	puts(END_LINE);
}
