// SPDX-License-Identifier: GPL-2.0
#include "settings.h"

#define for_each_final_store(store, list) \
	for_each_store(store, list)       \
		if (store == last_store(list, store->offset))

static uint32_t now_in(const struct word_access *word)
{
	return register_read(watched, word->offset);
}

/* It takes a counter's number along with the code, and keeps neither. */
static bool takes_commands(const struct witness *witness, uint32_t offset)
{
	const struct word_access *first = last_store(witness->copies[0], offset),
				 *second = last_store(witness->copies[1], offset);

	return first && second && first->value != second->value && !loads(witness->start, offset);
}

static uint32_t own_bits(const struct witness *witness, const struct word_access *store)
{
	const struct word_access *other = last_store(witness->contrast, store->offset);

	if (!witness->contrast.count || is_counter_word(witness, store->offset) ||
	    takes_commands(witness, store->offset))
		return 0;
	return store->value ^
	       (other ? other->value : first_store(witness->start, store->offset)->was);
}

bool differs_from_contrast(const struct witness *witness)
{
	for_each_final_store(store, witness->start)
		if (own_bits(witness, store))
			return true;
	return false;
}

static bool looks_stopped(const struct witness *witness, const struct word_access *on)
{
	const struct word_access *off = last_store(witness->stop, on->offset);
	uint32_t switches = off ? on->value ^ off->value : 0, now = now_in(on);

	if (!switches || is_counter_word(witness, on->offset))
		return false;
	if (loads(witness->stop, on->offset))
		return (now ^ on->value) & switches;
	/* It may take commands, and one for another counter then has that one's number in it. */
	return off->value ? now == off->value : !(now & switches);
}

/* A word that a stop alone writes, with what a start alone writes elsewhere, clears those bits. */
static const struct word_access *clearer_of(const struct witness *witness,
					    const struct word_access *setter)
{
	if (!setter->value || first_store(witness->stop, setter->offset) ||
	    loads(witness->start, setter->offset))
		return NULL;
	for_each_store(store, witness->stop)
		if (store->value == setter->value && !first_store(witness->start, store->offset) &&
		    !first_store(witness->read, store->offset) &&
		    !loads(witness->stop, store->offset))
			return store;
	return NULL;
}

/* Of several words that set, nothing tells which one it undoes, so any of them makes up for it. */
static bool is_cleared(const struct witness *witness, const struct word_access *clearer,
		       struct accesses since)
{
	bool cleared = false;

	for_each_store(store, since) {
		const struct word_access *setter = last_store(witness->start, store->offset);

		if ((store->value & clearer->value) == clearer->value &&
		    (store->offset == clearer->offset ||
		     (setter && setter->value == clearer->value)))
			cleared = store->offset == clearer->offset;
	}
	return cleared;
}

/* A start and a stop write such a word alike. With another value, others may stand for others. */
static bool has_selected_another(const struct witness *witness, struct accesses since)
{
	for_each_final_store(on, witness->start) {
		const struct word_access *off = last_store(witness->stop, on->offset);

		if (!off || off->value != on->value || loads(witness->start, on->offset) ||
		    is_counter_word(witness, on->offset))
			continue;
		for_each_store(store, since)
			if (store->offset == on->offset && store->value != on->value &&
			    first_store(witness->start, on->offset)->value == on->value)
				return true;
	}
	return false;
}

const char *lost_setting(const struct witness *witness, struct accesses since)
{
	if (has_selected_another(witness, since))
		return NULL;
	for_each_final_store(on, witness->start) {
		const struct word_access *clearer = clearer_of(witness, on);

		/* Each read sets such a word anew. */
		if (first_store(witness->read, on->offset) && !loads(witness->read, on->offset))
			continue;
		if ((now_in(on) ^ on->value) & own_bits(witness, on))
			return str("its code or filter in %s is %#x, and not %#x",
				   register_text(on->offset), now_in(on) & own_bits(witness, on),
				   on->value & own_bits(witness, on));
		if (looks_stopped(witness, on))
			return str("%s is %#x, as when it is stopped, and not %#x",
				   register_text(on->offset), now_in(on), on->value);
		if (clearer && is_cleared(witness, clearer, since))
			return str("%#x went to %s, as when it stops", on->value,
				   register_text(clearer->offset));
	}
	return NULL;
}
