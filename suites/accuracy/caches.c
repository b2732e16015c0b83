// SPDX-License-Identifier: GPL-2.0
#include "caches.h"

#include <string.h>

#include "engine/changes.h"
#include "engine/rule.h"

#define USUAL_LINE 64
#define LONGEST_LINE 256
#define LONGEST_VALUE 32

/* For a level with no size: as large as such caches come, with a core of their own. */
static const uint64_t assumed[CACHE_LEVELS + 1] = { [1] = 128 << 10, [2] = 3 << 20 };

static const char *attribute(int cpu, int index, const char *name)
{
	char *value = rule_alloc(LONGEST_VALUE);

	read_setting(str(CPU_ROOT "/cpu%d/cache/index%d/%s", cpu, index, name), value,
		     LONGEST_VALUE);
	return value;
}

struct caches read_caches(int cpu)
{
	struct caches caches = { .line = USUAL_LINE };
	int level;

	for (int index = 0; (level = parse_decimal(attribute(cpu, index, "level"))) > 0; index++) {
		const char *size = attribute(cpu, index, "size");
		int line = parse_decimal(attribute(cpu, index, "coherency_line_size"));
		uint64_t kib;

		if (level > CACHE_LEVELS || !strcmp(attribute(cpu, index, "type"), "Instruction"))
			continue;
		if (scan_digits(&size, 10, &kib) && *size == 'K' && kib <= UINT32_MAX)
			caches.sizes[level] = kib << 10;
		if (line > (int)caches.line && line <= LONGEST_LINE && !(line & (line - 1)))
			caches.line = line;
	}
	return caches;
}

/* Caches need not hold copies of one another. */
static uint64_t total_up_to(const struct caches *caches, int level)
{
	uint64_t total = 0;

	for (; level; level--)
		total += caches->sizes[level] ?: assumed[level];
	return total;
}

static uint64_t power_of_two_from(uint64_t least)
{
	uint64_t size = 1;

	while (size < least)
		size *= 2;
	return size;
}

uint64_t size_within(const struct caches *caches, int level)
{
	uint64_t size = power_of_two_from(caches->sizes[level] / 2 + 1) / 2;

	return size >= 2 * total_up_to(caches, level - 1) ? size : 0;
}

uint64_t size_past(const struct caches *caches, int level)
{
	return power_of_two_from(4 * total_up_to(caches, level));
}
