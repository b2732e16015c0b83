// SPDX-License-Identifier: GPL-2.0
#include "cpuset.h"

#include <stdio.h>

static const char *add_ranges(struct cpuset *set, const char *list)
{
	do {
		uint64_t first, last;

		/* The kernel never pads a number, so "00000001" is a mask. */
		if (list[0] == '0' && list[1] >= '0' && list[1] <= '9')
			return "a hexadecimal mask, not a list";
		if (!scan_digits(&list, 10, &first))
			return "not a list of CPU numbers";
		last = first;
		if (*list == '-') {
			list++;
			if (!scan_digits(&list, 10, &last) || last < first)
				return "a range that is open or runs backwards";
		}
		if (last >= MAX_CPUS)
			return "a CPU past the limit of 8192";
		for (uint64_t cpu = first; cpu <= last; cpu++)
			cpuset_add(set, (int)cpu);
	} while (*list++ == ',');
	return list[-1] ? "not a list of CPU numbers" : NULL;
}

const char *cpuset_parse(struct cpuset *set, const char *list)
{
	struct cpuset parsed = { 0 };
	const char *problem = *list ? add_ranges(&parsed, list) : NULL;

	*set = problem ? (struct cpuset){ 0 } : parsed;
	return problem;
}

char *cpuset_format(const struct cpuset *set)
{
	const char *separator = "";
	char *list = NULL;
	size_t size;
	FILE *out = allocated(open_memstream(&list, &size));

	for_each_cpu(cpu, set) {
		int first = cpu;

		while (cpuset_has(set, cpu + 1))
			cpu++;
		fprintf(out, "%s%d", separator, first);
		if (cpu > first)
			fprintf(out, "-%d", cpu);
		separator = ",";
	}
	fclose(out);
	return allocated(list);
}

void cpuset_add(struct cpuset *set, int cpu)
{
	CPU_SET_S(cpu, sizeof(set->mask), set->mask);
}

void cpuset_remove(struct cpuset *set, int cpu)
{
	CPU_CLR_S(cpu, sizeof(set->mask), set->mask);
}

bool cpuset_has(const struct cpuset *set, int cpu)
{
	return CPU_ISSET_S(cpu, sizeof(set->mask), set->mask);
}

int cpuset_next(const struct cpuset *set, int cpu)
{
	while (++cpu < MAX_CPUS) {
		if (cpu % CPU_SETSIZE == 0 && !CPU_COUNT(&set->mask[cpu / CPU_SETSIZE]))
			cpu += CPU_SETSIZE - 1;
		else if (cpuset_has(set, cpu))
			return cpu;
	}
	return -1;
}

int cpuset_first(const struct cpuset *set)
{
	return cpuset_next(set, -1);
}

int cpuset_count(const struct cpuset *set)
{
	return CPU_COUNT_S(sizeof(set->mask), set->mask);
}

struct cpuset cpuset_and(const struct cpuset *a, const struct cpuset *b)
{
	struct cpuset both;

	CPU_AND_S(sizeof(both.mask), both.mask, a->mask, b->mask);
	return both;
}

struct cpuset cpuset_without(const struct cpuset *a, const struct cpuset *b)
{
	struct cpuset both = cpuset_and(a, b), rest;

	CPU_XOR_S(sizeof(rest.mask), rest.mask, a->mask, both.mask);
	return rest;
}
