// SPDX-License-Identifier: GPL-2.0
#include "older.h"

#include <string.h>

#include "public.h"

/* Up to 1.1, the head of a run did not say that it could open no event. */
static void find_denial(struct record *record)
{
	for_each_result(result, &record->results) {
		if (result->tag.kind != TAG_NO_ACCESS || !result->cause ||
		    strcmp(result->tag.subject, ANY_EVENT) != 0)
			continue;
		facts_drop(&record->facts, NO_ACCESS_FACT);
		facts_add(&record->facts, NO_ACCESS_FACT, result->cause);
		results_note_denial(&record->results, result->cause);
		return;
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
			if (note->tag.kind != TAG_EXPIRED_WAIVER || !*note->tag.subject)
				continue;
			drop_folder_of_list(strstr(note->text, note->tag.subject));
			drop_folder_of_list(note->tag.subject);
		}
	}
}
