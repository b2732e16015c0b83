/* SPDX-License-Identifier: GPL-2.0 */
/* The register of kernel defects that pmucheck ships. */
#ifndef PMUCHECK_DEFECTS_H
#define PMUCHECK_DEFECTS_H

#include "formats/known.h"
#include "model/machine.h"

/* In place of a file, for --known. */
#define UPSTREAM "upstream"
#define DEFECT_LABEL "known kernel defect: "

/* Adds an entry for each sign of each defect that this machine's drivers and release can have. */
void defects_add(struct known *known, const struct machine *machine);

#endif
