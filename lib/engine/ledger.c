// SPDX-License-Identifier: GPL-2.0
#include "ledger.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/escape.h"

/* Room for a finding on every event of a PMU. Only what is written takes memory. */
#define LEDGER_BYTES (16 << 20)
#define ROOM (LEDGER_BYTES - sizeof(struct ledger))

struct stored {
	uint32_t size, kind; /* the kind is written last */
	uint64_t numbers[3];
	char texts[];
};

struct ledger *ledger_new(void)
{
	struct ledger *ledger = mmap(NULL, LEDGER_BYTES, PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (ledger == MAP_FAILED)
		die("mmap: %s", strerror(errno));
	return ledger;
}

void ledger_free(struct ledger *ledger)
{
	munmap(ledger, LEDGER_BYTES);
}

void ledger_add(struct ledger *ledger, const struct entry *entry)
{
	size_t size = sizeof(struct stored), place;
	struct stored *stored;
	char *text;

	for_each(each, entry->texts, COUNT_OF(entry->texts))
		size += strlen(*each ?: "") + 1;
	size += -size % sizeof(uint64_t);
	place = __atomic_fetch_add(&ledger->used, size, __ATOMIC_RELAXED);
	if (place + size > ROOM)
		return;
	stored = (struct stored *)((char *)ledger->entries + place);
	stored->size = size;
	memcpy(stored->numbers, entry->numbers, sizeof(stored->numbers));
	text = stored->texts;
	for_each(each, entry->texts, COUNT_OF(entry->texts))
		text = stpcpy(text, *each ?: "") + 1;
	__atomic_store_n(&stored->kind, entry->kind, __ATOMIC_RELEASE);
}

bool ledger_replay(const struct ledger *ledger, struct result *result)
{
	for (size_t place = 0; place < ledger->used;) {
		const struct stored *stored = (const void *)((const char *)ledger->entries + place);
		struct entry entry;
		const char *text = stored->texts;

		if (place + sizeof(*stored) > ROOM ||
		    !(entry.kind = __atomic_load_n(&stored->kind, __ATOMIC_ACQUIRE)))
			return false;
		memcpy(entry.numbers, stored->numbers, sizeof(entry.numbers));
		for_each(each, entry.texts, COUNT_OF(entry.texts)) {
			*each = text;
			text += strlen(text) + 1;
		}
		entry_apply(&entry, result);
		place += stored->size;
	}
	return true;
}

void entry_apply(const struct entry *entry, struct result *result)
{
	switch (entry->kind) {
	case ENTRY_FAILURE:
	case ENTRY_WARNING:
		result_add_finding(result, entry->texts[0], entry->texts[1], entry->texts[2]);
		if (result->verdict != VERDICT_FAIL)
			result->verdict =
				entry->kind == ENTRY_FAILURE ? VERDICT_FAIL : VERDICT_WARN;
		break;
	case ENTRY_SKIP:
		if (!result->cause)
			result_set_text(&result->cause, entry->texts[0]);
		break;
	case ENTRY_NOTE:
		strings_add(&result->notes, printable_copy(entry->texts[0]));
		break;
	case ENTRY_NOTE_ONCE:
		result_note_once(result, printable_copy(entry->texts[0]));
		break;
	case ENTRY_MEASUREMENT:
		result_measure(result, entry->texts[0], entry->numbers[0], entry->numbers[1],
			       entry->numbers[2]);
		break;
	}
}
