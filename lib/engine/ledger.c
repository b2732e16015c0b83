// SPDX-License-Identifier: GPL-2.0
#include "ledger.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/shared_memory.h"

/* Room for a finding on every event of a PMU. Only what is written takes memory. */
#define LEDGER_BYTES (64 << 20)
#define ROOM (LEDGER_BYTES - sizeof(struct ledger))

/* In its entry, a text only says whether it is there. Those that are follow the entry. */
struct stored {
	uint32_t size, is_whole; /* the latter is written last */
	struct entry entry;
	char texts[];
};

#define TEXTS_OF(entry)                                                                  \
	{ FINDING_TEXTS(&(entry)->finding), &(entry)->tag.subject, &(entry)->tag.detail, \
	  (const char **)&(entry)->measurement.name }

struct ledger *ledger_new(void)
{
	return shared_memory(LEDGER_BYTES);
}

void ledger_free(struct ledger *ledger)
{
	munmap(ledger, LEDGER_BYTES);
}

void ledger_add(struct ledger *ledger, const struct entry *entry)
{
	const char *const *texts[] = TEXTS_OF(entry);
	size_t size = sizeof(struct stored), place;
	struct stored *stored;
	char *next;

	for_each(text, texts, COUNT_OF(texts))
		size += **text ? strlen(**text) + 1 : 0;
	size += -size % sizeof(uint64_t);
	place = __atomic_fetch_add(&ledger->used, size, __ATOMIC_RELAXED);
	if (place + size > ROOM)
		return;
	stored = (struct stored *)((char *)ledger->entries + place);
	stored->size = size;
	stored->entry = *entry;
	next = stored->texts;
	for_each(text, texts, COUNT_OF(texts))
		if (**text)
			next = stpcpy(next, **text) + 1;
	__atomic_store_n(&stored->is_whole, true, __ATOMIC_RELEASE);
}

bool ledger_keeps(const struct ledger *ledger, unsigned int turn)
{
	unsigned int last = __atomic_load_n(&ledger->last_turn, __ATOMIC_RELAXED);

	return !last || turn <= last;
}

void ledger_end_at(struct ledger *ledger, unsigned int turn)
{
	unsigned int last = 0;

	while (!__atomic_compare_exchange_n(&ledger->last_turn, &last, turn, false,
					    __ATOMIC_RELAXED, __ATOMIC_RELAXED) &&
	       turn < last)
		continue;
}

static int by_turn(const void *left, const void *right)
{
	const struct stored *a = *(const struct stored *const *)left;
	const struct stored *b = *(const struct stored *const *)right;

	if (a->entry.turn != b->entry.turn)
		return a->entry.turn < b->entry.turn ? -1 : 1;
	return (a > b) - (a < b);
}

static void apply_stored(const struct stored *stored, struct result *result)
{
	const char *next = stored->texts;
	struct entry entry = stored->entry;
	const char **texts[] = TEXTS_OF(&entry);

	for_each(text, texts, COUNT_OF(texts)) {
		if (!**text)
			continue;
		**text = next;
		next += strlen(next) + 1;
	}
	entry_apply(&entry, result);
}

bool ledger_replay(const struct ledger *ledger, struct result *result)
{
	const void **kept = NULL;
	size_t count = 0, place = 0;

	while (place < ledger->used) {
		const struct stored *stored = (const void *)((const char *)ledger->entries + place);

		if (place + sizeof(*stored) > ROOM ||
		    !__atomic_load_n(&stored->is_whole, __ATOMIC_ACQUIRE))
			break;
		if (ledger_keeps(ledger, stored->entry.turn))
			*APPEND(kept, count) = stored;
		place += stored->size;
	}
	if (kept)
		qsort(kept, count, sizeof(*kept), by_turn);
	for_each(stored, kept, count)
		apply_stored(*stored, result);
	free(kept);
	return place >= ledger->used;
}

static bool replaces(const struct entry *entry, const struct measurement *old)
{
	if (old && entry->kind == ENTRY_LEAST)
		return entry->measurement.value < old->value;
	if (old && entry->kind == ENTRY_UNTIL_WRONG)
		return old->least <= old->value && old->value <= old->most;
	return true;
}

void entry_apply(const struct entry *entry, struct result *result)
{
	switch (entry->kind) {
	case ENTRY_FAILURE:
	case ENTRY_WARNING:
		result_add(result, &entry->finding);
		if (result->verdict != VERDICT_FAIL)
			result->verdict =
				entry->kind == ENTRY_FAILURE ? VERDICT_FAIL : VERDICT_WARN;
		break;
	case ENTRY_SKIP:
		if (!result->cause)
			result_set_cause(result, entry->tag);
		break;
	case ENTRY_NOTE:
		result_add_note(result, entry->tag);
		break;
	case ENTRY_NOTE_ONCE:
		result_note_once(result, entry->tag);
		break;
	case ENTRY_STEP:
		strings_add(&result->steps, xstrdup(entry->tag.subject));
		break;
	case ENTRY_MEASUREMENT:
	case ENTRY_LEAST:
	case ENTRY_UNTIL_WRONG:
		if (replaces(entry, result_measurement(result, entry->measurement.name)))
			result_measure(result, entry->measurement.name, entry->measurement.value,
				       entry->measurement.least, entry->measurement.most);
		break;
	}
}
