/* SPDX-License-Identifier: GPL-2.0 */
/* What --known does to a record, for every command that takes it. */
#ifndef PMUCHECK_WAIVERS_H
#define PMUCHECK_WAIVERS_H

#include "engine/waive.h"
#include "formats/record.h"

void waivers_load(void);
/* Names the lists in the record's facts, and looks up the kernel defects of its machine. */
void waivers_begin(struct record *record);
/* From now on a defect of the perf core fails, as it does under --strict. */
void waivers_expect_none(void);
void waivers_apply(struct result *result);
/* Sets record->stale. */
void waivers_end(struct record *record);
/* All three for a stored record: the lists replace those of its run. Without any, does nothing. */
void waivers_judge_again(struct record *record);
/* How many of its failures `--known upstream` would waive. Call it after waivers_begin(). */
size_t count_upstream(const struct results *results);

#endif
