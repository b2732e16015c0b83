/* SPDX-License-Identifier: GPL-2.0 */
/* The driver's loads and stores, as the lab logs them. */
#ifndef PMUCHECK_LEARNED_WATCH_H
#define PMUCHECK_LEARNED_WATCH_H

#include "model/watch_page.h"
#include "probes/registers.h"

struct accesses {
	const struct word_access *items;
	size_t count;
};

#define for_each_access(access, list) for_each(access, (list).items, (list).count)
#define for_each_store(access, list)  \
	for_each_access(access, list) \
		if (access->flags & IS_STORE)
#define for_each_load(access, list)   \
	for_each_access(access, list) \
		if (!(access->flags & IS_STORE))

/* Skips the rule for want of a fact that only the device's manual has. */
#define skip_unsure(...) rule_skip_for((struct tag){ TAG_UNSURE, .detail = str(__VA_ARGS__) })

/* Valid from watch_begin() until the check ends. */
extern struct registers watched;

void watch_begin(const struct pmu *pmu);
uint32_t watch_mark(void);
struct accesses accesses_since(uint32_t mark);
/* What the driver does during @call. */
#define ACCESSES_OF(call)                      \
	({                                     \
		uint32_t mark_ = watch_mark(); \
		call;                          \
		accesses_since(mark_);         \
	})

const struct word_access *first_store(struct accesses list, uint32_t offset);
const struct word_access *last_store(struct accesses list, uint32_t offset);
bool loads(struct accesses list, uint32_t offset);
/* A hash of the words that are used, and of what is stored in those that are not also loaded. */
uint64_t shape_of(struct accesses list);

void add_trap(struct trap trap);
uint32_t count_traps(void);
/* Takes away all but the first @count. */
void keep_traps(uint32_t count);
void clear_traps(void);
/* "register 0x60080040" */
const char *register_text(size_t offset);

#endif
