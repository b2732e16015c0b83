// SPDX-License-Identifier: GPL-2.0
#include "watch.h"

#include <inttypes.h>

#define HASH_FACTOR 0x100000001b3

struct registers watched;
static volatile struct watch_page *page;

/* The page is device memory, which takes no wide or unaligned access. */
static void copy_words(volatile void *to, const volatile void *from, size_t size)
{
	for (size_t i = 0; i < size / sizeof(uint32_t); i++)
		((volatile uint32_t *)to)[i] = ((const volatile uint32_t *)from)[i];
}

void watch_begin(const struct pmu *pmu)
{
	watched = map_registers(pmu);
	page = (volatile struct watch_page *)watched.base;
	if (watched.size < sizeof(*page) || !page->has_probed)
		rule_skip("nothing watches the registers; run `make driver`");
	clear_traps();
	rule_defer(clear_traps);
}

uint32_t watch_mark(void)
{
	return page->nr_accesses;
}

struct accesses accesses_since(uint32_t mark)
{
	uint32_t end = watch_mark(), count = end - mark < LOG_LENGTH ? end - mark : LOG_LENGTH;
	struct word_access *copy = rule_alloc((count + 1) * sizeof(*copy));

	for (uint32_t i = 0; i < count; i++)
		copy_words(&copy[i], &page->log[(end - count + i) % LOG_LENGTH], sizeof(*copy));
	return (struct accesses){ copy, count };
}

const struct word_access *first_store(struct accesses list, uint32_t offset)
{
	for_each_store(store, list)
		if (store->offset == offset)
			return store;
	return NULL;
}

const struct word_access *last_store(struct accesses list, uint32_t offset)
{
	const struct word_access *last = NULL;

	for_each_store(store, list)
		last = store->offset == offset ? store : last;
	return last;
}

bool loads(struct accesses list, uint32_t offset)
{
	for_each_load(load, list)
		if (load->offset == offset)
			return true;
	return false;
}

uint64_t shape_of(struct accesses list)
{
	uint64_t hash = 0;

	for_each_access(access, list)
		hash = (hash ^ access->offset ^
			(uint64_t)(loads(list, access->offset) ? 0 : access->value) << 32) *
		       HASH_FACTOR;
	return hash;
}

void add_trap(struct trap trap)
{
	if (page->nr_traps == MAX_TRAPS)
		die("more than %d traps", MAX_TRAPS);
	copy_words(&page->traps[page->nr_traps], &trap, sizeof(trap));
	page->nr_traps++;
}

uint32_t count_traps(void)
{
	return page->nr_traps;
}

void keep_traps(uint32_t count)
{
	page->nr_traps = count;
}

void clear_traps(void)
{
	keep_traps(0);
}

const char *register_text(size_t offset)
{
	return str("register %#" PRIx64, watched.address + offset);
}
