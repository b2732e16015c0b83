/* SPDX-License-Identifier: GPL-2.0 */
/* What a suite is written against: rules as data, and the calls that a check reports with. */
#ifndef PMUCHECK_RULE_H
#define PMUCHECK_RULE_H

#include "model/machine.h"

#define NO_TOPOLOGY \
	"the capture does not say which CPUs are online; make it with `pmucheck snapshot`"

enum level { MUST, SHOULD };

/* A rule skips, with the reason, unless all its needs are met. Each implies LIVE_KERNEL. */
enum need {
	LIVE_KERNEL = 1 << 0, /* the running system, with perf_event_open allowed */
	KERNEL_ACCESS = 1 << 1, /* events that count in the kernel */
	CPU_WIDE_ACCESS = 1 << 2,
	DISRUPTIVE = 1 << 3,
	REAL_HARDWARE = 1 << 4,
};

struct rule {
	const char *id; /* lower case, digits and hyphens */
	const char *says; /* one sentence */
	const char *source; /* where the kernel promises it */
	const char *fix; /* the usual cure */
	enum level level;
	bool whole_system; /* one result, named "system"; use only pmu->machine */
	bool (*applies)(const struct pmu *pmu); /* from the model alone; NULL means always */
	unsigned int needs;
	void (*check)(const struct pmu *pmu);
};

struct suite {
	const char *name;
	const char *runs_on; /* completes "it needs ..." */
	const struct rule *rules;
	size_t nr_rules;
};

int suite_main(const struct suite *suite, int argc, char **argv);

#define SUITE_MAIN(name, runs_on, rules)                                                     \
	int main(int argc, char **argv)                                                      \
	{                                                                                    \
		static const struct suite suite = { name, runs_on, rules, COUNT_OF(rules) }; \
		return suite_main(&suite, argc, argv);                                       \
	}

/*
 * Records a breach at the rule's level, and goes on. Known-failure lists match on @offender, so
 * keep what varies from run to run in @seen.
 */
void rule_fail(const char *offender, const char *expected, const char *seen);
/* The same, but never more than a warning. */
void rule_warn(const char *offender, const char *expected, const char *seen);
/* From here on, rule_fail() only warns. */
void rule_only_warn(void);
/* Ends the check. Breaches already recorded stand. Say what would make the check possible. */
NORETURN PRINTF_LIKE(1) void rule_skip(const char *format, ...);
/* Ends the check with what has been recorded. */
NORETURN void rule_end(void);
PRINTF_LIKE(1) void rule_note(const char *format, ...);
/* Calls @undo(@argument) when the check ends, however it ends; the latest first. */
void rule_defer(void (*undo)(void *), void *argument);

/* These live until the check ends. */
PRINTF_LIKE(1) const char *str(const char *format, ...);
void *rule_alloc(size_t size); /* zeroed */
const char *cpus_text(const struct cpuset *cpus); /* "0-3,8", or "none" */
const char *quoted(const char *value); /* in quotes, or "no such file" for NULL */

#endif
