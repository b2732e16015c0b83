/* SPDX-License-Identifier: GPL-2.0 */
/* What a board must have and pass: see docs/qualification.md. */
#ifndef PMUCHECK_PROFILE_H
#define PMUCHECK_PROFILE_H

#include "record.h"

/*
 * A profile is an object with a member for each PMU's label. Each of those may have "present",
 * "events" (names as keys) and "results" (names as keys; true if it may skip).
 */
json_t *profile_parse(struct textfile *file);
/* Prints the profile of a good run. */
void profile_write(const struct record *record);

#endif
