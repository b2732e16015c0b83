/* SPDX-License-Identifier: GPL-2.0 */
/* From the steps of a failure to a C program. */
#ifndef PMUCHECK_PROGRAM_H
#define PMUCHECK_PROGRAM_H

#include "formats/record.h"

/* Prints it. Dies if the result has no steps, or malformed ones. */
void program_write(const struct record *record, const struct result *result);

#endif
