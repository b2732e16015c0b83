// SPDX-License-Identifier: GPL-2.0
#include "older.h"

#include <string.h>

#include "public.h"

/* The causes of a skip, up to 1.1, when no event at all could be opened. */
static const char *const denials[] = {
	"a seccomp filter blocks perf_event_open*",
	"there is no perf_event_open*",
	"perf_event_open is refused*",
	"perf_event_paranoid is *, which forbids perf_event_open*",
};

static void find_denial(struct record *record)
{
	for_each_result(result, &record->results) {
		if (result->verdict != VERDICT_SKIP || !result->cause ||
		    !strstr(result->cause, "perf_event_open"))
			continue;
		for_each(denial, denials, COUNT_OF(denials)) {
			if (!glob_matches(*denial, result->cause))
				continue;
			facts_drop(&record->facts, NO_ACCESS_FACT);
			facts_add(&record->facts, NO_ACCESS_FACT, result->cause);
			results_note_denial(&record->results, result->cause);
			return;
		}
	}
}

/* @text starts with the place of a waiver, PATH:LINE. It may be NULL. */
static void drop_folder_of_list(const char *text)
{
	if (text)
		drop_folder((char *)text, strcspn(text, ":"));
}

void record_bring_up_to_date(struct record *record)
{
	if (!record->results.denial)
		find_denial(record);
	for_each(entry, record->stale.items, record->stale.count)
		drop_folder_of_list(*entry);
	for_each_result(result, &record->results) {
		for_each_note(note, result) {
			if (note->tag.kind != TAG_EXPIRED_WAIVER)
				continue;
			drop_folder_of_list(after_prefix(note->text, "its waiver has expired: "));
			drop_folder_of_list(note->tag.subject);
		}
	}
}
