// SPDX-License-Identifier: GPL-2.0
#include "status.h"

#include <stdlib.h>

#include "bench/interrupt.h"
#include "probes/affinity.h"
#include "probes/counter.h"

/* The lab leaves more than this between two devices. */
#define SAME_DEVICE 0x10000
/* A handler may loop until the status is clear, and clear it through some other register. */
#define MOST_LOADS_OF_STATUS 80
#define MOST_WORDS 32

struct search {
	const struct cast *cast;
	struct status *found;
	int left;
	int fds[MAX_EVENTS_AT_ONCE];
	uint64_t counts[MAX_EVENTS_AT_ONCE];
	struct accesses idle; /* what the handler does with no bit set */
};

struct accesses interrupt_with(const struct status *status)
{
	struct trap clear = { status->offset, .target = status->offset, .keep = ~status->bit };
	uint32_t traps = count_traps();
	struct accesses handled;

	if (status->bit) {
		register_write(watched, status->offset,
			       register_read(watched, status->offset) | status->bit);
		clear.countdown = MOST_LOADS_OF_STATUS;
		add_trap(clear);
		clear.countdown = 1;
		clear.on_store = true;
		add_trap(clear);
	}
	handled = ACCESSES_OF(raise_interrupt(status->interrupt));
	pin_to_cpu(lineup.cpu);
	keep_traps(traps);
	if (status->bit)
		register_write(watched, status->offset,
			       register_read(watched, status->offset) & ~status->bit);
	return handled;
}

static bool is_any_counter(const struct search *search, size_t offset)
{
	for_each_witness(witness, *search->cast)
		if (is_counter_word(*witness, offset))
			return true;
	return false;
}

static bool acknowledges(const struct search *search, struct accesses handled)
{
	for_each_store(store, handled)
		if (!is_any_counter(search, store->offset) &&
		    !first_store(search->idle, store->offset))
			return true;
	return false;
}

/* A handler that counts wraps need not look at the counter, but then the count leaps. */
static bool has_leapt(struct search *search, int index)
{
	uint64_t before = search->counts[index];
	struct reading reading = { 0 };

	counter_try_read(search->fds[index], &reading);
	search->counts[index] = reading.count;
	return reading.count - before > top_value(search->cast->items[index]->counter.width - 1);
}

static void credit(struct search *search, struct status status, struct accesses handled)
{
	status.is_found = true;
	status.is_acknowledged = acknowledges(search, handled);
	for (int index = 0; index < search->cast->count; index++) {
		uint32_t low = search->cast->items[index]->counter.low;

		if ((has_leapt(search, index) || loads(handled, low)) &&
		    !search->found[index].is_found) {
			search->found[index] = status;
			search->left--;
		}
	}
}

static bool may_be_status(const struct search *search, const struct word_access *load)
{
	const struct witness *first = search->cast->items[0];

	return labs((long)load->offset - (long)first->counter.low) < SAME_DEVICE &&
	       !(load->flags & IS_OF_CONSTANT) && !is_any_counter(search, load->offset);
}

/* Those that the handler rewrites anyway are mostly controls, and are tried only if nothing else
 * is. */
static size_t list_words(const struct search *search, bool with_rewritten, uint32_t *words)
{
	size_t count = 0;

	for_each_load(load, search->idle) {
		bool is_new = count < MOST_WORDS && may_be_status(search, load) &&
			      (with_rewritten || !first_store(search->idle, load->offset));

		for_each(word, words, count)
			is_new &= *word != load->offset;
		if (is_new)
			words[count++] = load->offset;
	}
	return count;
}

static void sweep(struct search *search, int interrupt)
{
	struct status status = { .interrupt = interrupt };
	uint32_t words[MOST_WORDS];
	size_t count;

	search->idle = interrupt_with(&status);
	credit(search, status, search->idle);
	count = list_words(search, false, words) ?: list_words(search, true, words);
	for (status.bit = 1; status.bit; status.bit <<= 1) {
		for_each(word, words, search->left ? count : 0) {
			struct accesses handled;

			status.offset = *word;
			if (register_read(watched, *word) & status.bit)
				continue;
			handled = interrupt_with(&status);
			if (handled.count != search->idle.count)
				credit(search, status, handled);
		}
		rule_progress();
	}
}

/* Every counter runs meanwhile, as a handler may trust that only those which do can overflow. */
struct status *find_statuses(const struct cast *cast)
{
	const struct interrupts *interrupts = &lineup.pmu->driver.as_new->interrupts;
	struct search search = { cast, rule_alloc(cast->count * sizeof(struct status)),
				 .left = cast->count };

	if (cast->count < lineup.nr_places)
		return search.found;
	for (int index = 0; index < cast->count; index++) {
		search.fds[index] = start_pinned(&cast->items[index]->probe).fd;
		if (search.fds[index] < 0)
			rule_skip("the PMU no longer has all of its counters");
	}
	for (int index = 0; index < cast->count; index++)
		has_leapt(&search, index);
	for_each(number, interrupts->numbers, search.left ? interrupts->count : 0)
		sweep(&search, *number);
	for_each(fd, search.fds, cast->count)
		probe_close(*fd);
	return search.found;
}
