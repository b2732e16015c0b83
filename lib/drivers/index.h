/* SPDX-License-Identifier: GPL-2.0 */
/* All the drivers' files as one table, and what the user adds to it. */
#ifndef PMUCHECK_DRIVERS_INDEX_H
#define PMUCHECK_DRIVERS_INDEX_H

#include "base/cli.h"
#include "model/machine.h"

extern const struct driver_file *const driver_files[];
extern const size_t nr_driver_files;

#define for_each_driver(row)                          \
	for_each(file, driver_files, nr_driver_files) \
		for_each(row, (*file)->rows, (*file)->nr_rows)

/* For machine_build(). Returns false, and leaves its kind open, for a driver without a row. */
bool look_up_driver(struct pmu *pmu);

/* What user space cannot read from a PMU reaches us through these. */
extern const struct cli_option driver_options[];
/* Dies if an option is malformed, or does not fit @machine. */
void validate_driver_options(const struct machine *machine);

#endif
