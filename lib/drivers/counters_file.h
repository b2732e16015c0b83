/* SPDX-License-Identifier: GPL-2.0 */
/* Counter blocks from a file, for a device that lib/drivers/ does not describe. */
#ifndef PMUCHECK_DRIVERS_COUNTERS_FILE_H
#define PMUCHECK_DRIVERS_COUNTERS_FILE_H

#include "base/textfile.h"
#include "model/counter_block.h"

/* A list on the heap, whose texts point into @file. Dies if that is malformed. */
struct counter_block *counters_parse(struct textfile *file);

#endif
