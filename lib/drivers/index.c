// SPDX-License-Identifier: GPL-2.0
#include "index.h"

#include <string.h>

#include "arm_pmuv3.h"

/* The Makefile lists them. */
extern driver_file_t DRIVER_FILES;
const struct driver_file *const driver_files[] = { DRIVER_FILES };
const size_t nr_driver_files = COUNT_OF(driver_files);

const struct cli_option driver_options[] = { PMCEID_OPTION, { 0 } };

void validate_driver_options(const struct machine *machine)
{
	validate_pmceid_options(machine);
}

static size_t rank(const struct driver *row)
{
	return row ? 2 * strlen(row->glob) + (row->arch != ARCH_UNKNOWN) : 0;
}

static const struct driver *find_driver(const char *pmu_name, enum arch arch)
{
	const struct driver *best = NULL;

	for_each_driver(row)
		if ((!row->arch || row->arch == arch) && glob_matches(row->glob, pmu_name) &&
		    rank(row) > rank(best))
			best = row;
	return best;
}

bool look_up_driver(struct pmu *pmu)
{
	const struct driver *row = find_driver(pmu->name, pmu->machine->identity.arch);

	if (row)
		pmu->driver = *row;
	if (row && row->refine)
		row->refine(pmu);
	return row;
}
