// SPDX-License-Identifier: GPL-2.0
#include "known_list.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/escape.h"

#define BEFORE_PMUCHECK "2025-12-31"

const char *const waiver_keys[NR_WAIVER_DETAILS] = { "owner", "ticket", "expires" };

struct waiver *known_add(struct known *known, const char *glob, const char *reason)
{
	struct waiver *waiver = APPEND(known->items, known->count);

	waiver->glob = printable_copy(glob);
	waiver->reason = printable_copy(reason);
	glob_index_add(&known->by_name, waiver->glob, known->count - 1);
	return waiver;
}

void known_add_offender(struct known *known, const char *glob)
{
	struct listed_offender *listed = APPEND(known->listed, known->nr_listed);
	char *key;

	*listed = (struct listed_offender){ printable_copy(glob), known->count - 1 };
	known->items[listed->waiver].nr_offenders++;
	key = xasprintf(OFFENDER_KEY, known->items[listed->waiver].glob, listed->glob);
	glob_index_add(&known->by_offender, key, known->nr_listed - 1);
	free(key);
}

void known_free(struct known *known)
{
	for_each_waiver(waiver, known) {
		free(waiver->glob);
		free(waiver->reason);
		free(waiver->place);
		for_each(detail, waiver->details, NR_WAIVER_DETAILS)
			free(*detail);
	}
	for_each(listed, known->listed, known->nr_listed)
		free(listed->glob);
	free(known->items);
	free(known->listed);
	glob_index_free(&known->by_name);
	glob_index_free(&known->by_offender);
	*known = (struct known){ 0 };
}

static const char *today(void)
{
	static char date[sizeof("2000-01-01")];

	if (!*date) {
		time_t now = time(NULL);

		strftime(date, sizeof(date), "%F", gmtime(&now));
	}
	return date;
}

/* A board without a battery starts in 1970, or in the year of its clock chip. */
static bool is_clock_set(void)
{
	return strcmp(today(), BEFORE_PMUCHECK) > 0;
}

bool has_expired(const struct waiver *waiver)
{
	const char *last_day = waiver->details[WAIVER_EXPIRES];

	return last_day && (!is_clock_set() || strcmp(last_day, today()) < 0);
}

const char *waiver_expiry(void)
{
	return is_clock_set() ?
		       "expired on" :
		       "cannot be dated, as the clock is not set; set it, or give the list to "
		       "`pmucheck report` on a host. It expires on";
}

char *waiver_text(const struct waiver *waiver)
{
	char *text = waiver ? xstrdup(waiver->reason) : NULL;

	for (enum waiver_detail kind = 0; text && kind < NR_WAIVER_DETAILS; kind++) {
		char *shorter = text;

		if (!waiver->details[kind])
			continue;
		text = xasprintf("%s; %s: %s", shorter, waiver_keys[kind], waiver->details[kind]);
		free(shorter);
	}
	return text;
}
