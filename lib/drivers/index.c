// SPDX-License-Identifier: GPL-2.0
#include "index.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "arm_pmuv3.h"
#include "counters_file.h"

/* The Makefile lists them. */
extern driver_file_t DRIVER_FILES;
const struct driver_file *const driver_files[] = { DRIVER_FILES };
const size_t nr_driver_files = COUNT_OF(driver_files);

static const char *counters_option, *new_driver_option;

const struct cli_option driver_options[] = {
	PMCEID_OPTION,
	{ "counters", "FILE",
	  "where a system PMU's counters are, for the bench suite (default $PMUCHECK_COUNTERS)",
	  .value = &counters_option },
	{ "new-driver", "FILE",
	  "hold the system PMUs that it names to the rules for new drivers too",
	  .value = &new_driver_option },
	{ 0 },
};

static void load_regular_file(struct textfile *file, const char *path, const char *content)
{
	struct stat status;

	if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
		die("%s: each suite reads the %s anew, so they must be in a regular file", path,
		    content);
	textfile_load(file, path);
}

static const struct counter_block *blocks_from_file(void)
{
	const char *path = counters_option ?: secure_getenv("PMUCHECK_COUNTERS");
	static const struct counter_block *blocks;
	static struct textfile file;

	if (blocks || !path || (!*path && !counters_option))
		return blocks;
	load_regular_file(&file, path, "counters");
	blocks = counters_parse(&file);
	return blocks;
}

static const struct new_driver *new_driver(void)
{
	static struct new_driver driver;
	static struct textfile file;

	if (new_driver_option && !driver.pmus.count) {
		load_regular_file(&file, new_driver_option, "driver's facts");
		driver = new_driver_parse(&file);
	}
	return &driver;
}

static bool is_in_file(const struct pmu *pmu)
{
	for (const struct counter_block *block = blocks_from_file(); block && block->width; block++)
		if (glob_matches(block->pmus, pmu->name))
			return true;
	return false;
}

void validate_driver_options(const struct machine *machine)
{
	bool has_use = !counters_option;

	validate_pmceid_options(machine);
	if (new_driver()->pmus.count && !has_new_pmu(machine))
		die("--new-driver %s: it names no PMU of this machine", new_driver_option);
	for_each_pmu(pmu, machine)
		has_use |= is_in_file(pmu);
	if (!has_use)
		die("--counters %s: it names no PMU of this machine", counters_option);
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

static const struct driver_file *file_of(const struct driver *row)
{
	for_each(file, driver_files, nr_driver_files)
		if ((uintptr_t)row - (uintptr_t)(*file)->rows < (*file)->nr_rows * sizeof(*row))
			return *file;
	return NULL;
}

bool look_up_driver(struct pmu *pmu)
{
	const struct driver *row = find_driver(pmu->name, pmu->machine->identity.arch);

	if (new_driver_has(new_driver(), pmu->name))
		pmu->driver = (struct driver){ .kind = PMU_SYSTEM,
					       .terms = new_driver()->terms,
					       .as_new = new_driver() };
	else if (row)
		pmu->driver = *row;
	pmu->driver.file = file_of(row);
	if (pmu->driver.refine)
		pmu->driver.refine(pmu);
	if (is_in_file(pmu))
		pmu->driver.blocks = blocks_from_file();
	return row || is_new_pmu(pmu);
}
