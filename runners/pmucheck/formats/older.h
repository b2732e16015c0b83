/* SPDX-License-Identifier: GPL-2.0 */
/* What a stored result of an older pmucheck left unsaid, or should not have said. */
#ifndef PMUCHECK_OLDER_H
#define PMUCHECK_OLDER_H

#include "record.h"

/* Makes a record that was just read what this pmucheck would have stored. */
void record_bring_up_to_date(struct record *record);

#endif
