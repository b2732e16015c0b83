// SPDX-License-Identifier: GPL-2.0
/* Joins the drivers' files. */
#include <string.h>

#include "arm_pmuv3.h"

/* The Makefile lists them. */
extern driver_file_t DRIVER_FILES;
const struct driver_file *const driver_files[] = { DRIVER_FILES };
const size_t nr_driver_files = COUNT_OF(driver_files);

const struct cli_option driver_options[] = { PMCEID_OPTION, { 0 } };
const char *const driver_system_files[] = { CPU_ROOT "/cpu*/" PMCEID_FILE, NULL };

void validate_driver_options(const struct machine *machine)
{
	validate_pmceid_options(machine);
}

static size_t rank(const struct driver *row)
{
	return row ? 2 * strlen(row->glob) + (row->arch != ARCH_UNKNOWN) : 0;
}

const struct driver *find_driver(const char *pmu_name, enum arch arch)
{
	const struct driver *best = NULL;

	for_each_driver(row)
		if ((!row->arch || row->arch == arch) && glob_matches(row->glob, pmu_name) &&
		    rank(row) > rank(best))
			best = row;
	return best;
}
