/* SPDX-License-Identifier: GPL-2.0 */
/* What a suite is written against: rules as data. A check uses compare.h and report.h. */
#ifndef PMUCHECK_RULE_H
#define PMUCHECK_RULE_H

#include "compare.h"

#define NO_TOPOLOGY \
	"the capture does not say which CPUs are online; make it with `pmucheck snapshot`"

/* What a breach of a rule does to a user. Every rule states the worst, which sets its level. */
enum breach {
	/* A MUST, which fails */
	WRONG_COUNT = 1,
	WRONG_RECORD,
	WRONG_CPU,
	WRONG_IDENTITY,
	SPLAT,
	BROKEN_PROMISE, /* one that Linux documents */
	/* A SHOULD, which warns */
	NOT_COUNTED, /* the event is refused, or reads as "not counted" */
	UNTIDY,
	UNCONFIRMED_BOUND, /* no silicon has borne it out */
};

#define IS_MUST(rule) ((rule)->breach < NOT_COUNTED)

/* Where a rule's expectation comes from. Every rule states one. */
enum oracle {
	BY_ARCHITECTURE = 1, /* the hardware's own documents */
	BY_ABI, /* what Linux promises, or what its tools rely on */
	BY_DRIVER, /* pinned from a driver: it finds regressions, and may need a correction */
};

/* Who most likely has to mend a breach. */
enum component { OF_DRIVER, OF_FIRMWARE, OF_SILICON };

/* A rule skips, with the reason, unless all its needs are met. Each implies LIVE_KERNEL. */
enum need {
	LIVE_KERNEL = 1 << 0, /* the running system, with perf_event_open allowed */
	KERNEL_ACCESS = 1 << 1, /* events that count in the kernel */
	CPU_WIDE_ACCESS = 1 << 2,
	DISRUPTIVE = 1 << 3,
	REAL_HARDWARE = 1 << 4, /* or a model that counts what a workload does */
	THOROUGH = 1 << 5,
};

struct rule {
	const char *id; /* lower case, digits and hyphens */
	const char *says; /* one sentence */
	const char *source; /* where the kernel promises it */
	const char *fix; /* the usual cure */
	bool (*applies)(const struct pmu *pmu); /* from the capture alone; NULL means always */
	void (*check)(const struct pmu *pmu);
	enum oracle oracle;
	enum component component;
	enum breach breach;
	unsigned int needs;
	bool whole_system; /* one result, named "system"; use only pmu->machine */
	/*
	 * It tests the driver's code, and nothing that an instance has for itself. So among many
	 * like instances, one pass serves all.
	 */
	bool is_shared;
	bool runs_alone; /* events on the driver's other PMUs could hide a breach */
	bool removes_pmu; /* so the PMU's absence afterwards is for the rule to judge */
	bool may_damage; /* a failure may leave the PMU broken, so it runs last, and once */
};

struct registered_rule {
	const struct rule *rule;
	const char *file;
	int file_order, place_in_file;
};

struct suite {
	const char *name;
	const char *runs_on; /* completes "it needs ..." */
	struct registered_rule *rules;
	size_t nr_rules;
};

/* Each suite has its own, in a bundle too, where all but its main() is made local. */
extern struct suite this_suite;

/* Rules are kept in the order in which they run, whatever the order of linking. */
void register_rule(struct suite *suite, struct registered_rule entry);
int suite_main(const struct suite *suite, int argc, char **argv);
/* The engine runs a survey like a check. It is made of probes, which lie above the engine. */
extern void (*surveyor)(const struct pmu *pmu);
void take_survey(const struct pmu *pmu);

/*
 * Defines a rule, and adds it to the suite: RULE({ .id = "reset", ..., .check = check_reset });
 *
 * On each PMU, rules that may do damage run after all others. Apart from that, files run by their
 * FILE_ORDER(), then those without one by name, and a file's rules from top to bottom.
 */
#define RULE(...) NUMBERED_RULE(__COUNTER__, __VA_ARGS__)
/* From 1. For a file that holds the prerequisites of another, or should be read first. */
#define FILE_ORDER(order) static int file_order = order

#define SUITE_MAIN(suite_name, needs)                                       \
	struct suite this_suite = { .name = suite_name, .runs_on = needs }; \
	int main(int argc, char **argv)                                     \
	{                                                                   \
		surveyor = take_survey;                                     \
		return suite_main(&this_suite, argc, argv);                 \
	}

/* The rest serves the macros above. */

/* A tentative definition: it stays 0 in a file without FILE_ORDER(). */
static int file_order __attribute__((unused));

#define NUMBERED_RULE(number, ...) DEFINE_RULE(number, __VA_ARGS__)
#define DEFINE_RULE(number, ...)                                                               \
	static const struct rule rule_##number;                                                \
	static __attribute__((constructor)) void register_rule_##number(void)                  \
	{                                                                                      \
		register_rule(&this_suite, (struct registered_rule){ &rule_##number, __FILE__, \
								     file_order, number });    \
	}                                                                                      \
	static const struct rule rule_##number = __VA_ARGS__

#endif
