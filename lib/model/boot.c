// SPDX-License-Identifier: GPL-2.0
#include "boot.h"

#include <stdlib.h>
#include <string.h>

/* The first entry of @parameter that @names the PMU. It may be given more than once. */
static const char *find_entry(const struct pmu *pmu, const char *parameter,
			      bool (*names)(const char *entry, const char *name))
{
	const char *cursor = capture_get(&pmu->machine->capture, "/proc/cmdline");

	for (; cursor && *cursor; cursor += strcspn(cursor, " "), cursor += strspn(cursor, " "))
		for (const char *entry = after_prefix(cursor, parameter); entry;
		     entry = after_prefix(entry + strcspn(entry, ", "), ","))
			if (names(entry, pmu->name))
				return entry;
	return NULL;
}

static bool is_window_of(const char *entry, const char *name)
{
	return after_prefix(after_prefix(entry, name) ?: "", "@");
}

const char *declared_registers(const struct pmu *pmu)
{
	const char *entry = find_entry(pmu, REGISTERS_PARAMETER, is_window_of);

	return entry ? entry + strlen(pmu->name) + 1 : NULL;
}

static bool is_glob_of(const char *entry, const char *name)
{
	char *glob = allocated(strndup(entry, strcspn(entry, ", ")));
	bool matches = glob_matches(glob, name);

	free(glob);
	return matches;
}

bool is_modelled(const struct pmu *pmu)
{
	return find_entry(pmu, "pmucheck.modelled=", is_glob_of);
}
