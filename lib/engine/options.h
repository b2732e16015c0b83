/* SPDX-License-Identifier: GPL-2.0 */
/* The options that the runner and every suite have in common. */
#ifndef PMUCHECK_OPTIONS_H
#define PMUCHECK_OPTIONS_H

#include "base/cli.h"

struct options {
	const char *snapshot, *sysroot;
	struct strings only, skip;
	bool disruptive, emulated, exclusive, require_pmu, strict, thorough;
	const char *timeout, *assume_release, *surveys_fd;
	const char *seed, *duration, *scenario;
	bool first_failure, one_at_a_time;
};

extern struct options options;
/* What the runner passes on to a suite, besides the filter. */
extern const struct cli_option check_options[];
/* These change no verdict, so a result does not record them. */
extern const struct cli_option pace_options[];

/* Dies at a bad value, so that it is refused before any output. */
void validate_check_options(void);
/* How long one rule may take. Dies if --timeout is malformed. */
int timeout_ms(void);
/* These die likewise. With no --seed it is the time of day, and with no --duration, 0. */
uint64_t scenario_seed(void);
uint64_t scenario_seconds(void);

#endif
