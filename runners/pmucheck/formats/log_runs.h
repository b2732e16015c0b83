/* SPDX-License-Identifier: GPL-2.0 */
/* The runs that one log holds, and the one record that they make together. */
#ifndef PMUCHECK_LOG_RUNS_H
#define PMUCHECK_LOG_RUNS_H

#include "incidents.h"

struct run {
	struct record record;
	unsigned int first_line;
	uint64_t last_number;
	bool headless; /* it lost its first lines, and with them its plan */
	bool past_head, summed_up;
	bool tells_of_failure; /* some line does, which need not be a result */
	char *damage; /* how it contradicts itself; else NULL */
	char *running; /* the rule that was announced and gave no result */
	size_t company, next_company; /* how many rules run beside it, and beside the next */
	char *crash; /* the kernel's splat after the last result */
	char *snapshot; /* if it is whole */
};

struct runs {
	struct run *items;
	size_t count;
};

size_t run_failures(const struct run *run);
/* Whether no result of its plan is missing. */
bool run_is_complete(const struct run *run);
/* Takes over @result. Of two with one name, the worse verdict wins. */
void run_put(struct run *run, struct result *result);
/* Takes over @run, the latest of the log at @path, and drops the runs that it replaces. */
void runs_add(struct runs *runs, struct run *run, struct incidents *incidents, const char *path);
/* Adds them up, and frees them. Returns false if none has a head. */
bool runs_sum(struct runs *runs, struct record *record, struct incidents *incidents,
	      const char *path);

#endif
