// SPDX-License-Identifier: GPL-2.0
#include "sample_rate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "changes.h"

static int before_rule; /* 0 between rules */
/* The highest seen: a run beside ours may have had it lowered when we first looked. */
static int original;
static int obstacle; /* the errno of a write that failed */
static pid_t reporter;

int max_sample_rate(void)
{
	char text[32];

	read_setting(MAX_SAMPLE_RATE, text, sizeof(text));
	return parse_decimal(text);
}

void sample_rate_remember(void)
{
	before_rule = max_sample_rate();
	if (before_rule > original)
		original = before_rule;
}

static char *describe_loss_of_rate(void)
{
	return xasprintf(
		"slow interrupts made the kernel lower its limit on the sample rate to %d, "
		"and pmucheck cannot put it back (%s); as root, run "
		"`sysctl kernel.perf_event_max_sample_rate=%d`",
		max_sample_rate(), strerror(obstacle), original);
}

static void say_at_exit(void)
{
	char *text = describe_loss_of_rate();

	/* As a comment, since a console mixes this into the TAP. */
	if (getpid() == reporter && max_sample_rate() < original)
		fprintf(stderr, "# %s\n", text);
	free(text);
}

void sample_rate_restore(struct result *result)
{
	bool has_fallen = before_rule > 0 && max_sample_rate() < before_rule;
	char text[32], *loss;

	before_rule = 0;
	if (!has_fallen)
		return;
	snprintf(text, sizeof(text), "%d", original);
	obstacle = write_setting(MAX_SAMPLE_RATE, text);
	if (!obstacle)
		return;
	loss = describe_loss_of_rate();
	result_note(result, "%s", loss);
	free(loss);
	if (!reporter)
		atexit(say_at_exit);
	reporter = getpid();
}
