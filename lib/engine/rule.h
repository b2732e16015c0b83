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
enum owner { OF_DRIVER, OF_FIRMWARE, OF_SILICON };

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
	bool (*applies)(const struct pmu *pmu); /* from the model alone; NULL means always */
	void (*check)(const struct pmu *pmu);
	enum oracle oracle;
	enum owner owner;
	enum breach breach;
	unsigned int needs;
	bool whole_system; /* one result, named "system"; use only pmu->machine */
	bool removes_pmu; /* so the PMU's absence afterwards is for the rule to judge */
	bool may_damage; /* a failure may leave the PMU broken, so the rule is not tried again */
};

/* The rules of one file. An array, so that its name alone gives its address. */
typedef const struct topic {
	const struct rule *rules;
	size_t nr_rules;
} topic_t[1];

struct suite {
	const char *name;
	const char *runs_on; /* completes "it needs ..." */
	const struct topic *const *topics;
	size_t nr_topics;
};

int suite_main(const struct suite *suite, int argc, char **argv);
/* The engine runs a survey like a check. It is made of probes, which lie above the engine. */
extern void (*surveyor)(const struct pmu *pmu);
void take_survey(const struct pmu *pmu);

/* Ends a file of rules, and defines NAME_topic. */
#define TOPIC(name, rules) topic_t name##_topic = { { rules, COUNT_OF(rules) } }

/* A suite runs its topics in the order given. */
#define SUITE_MAIN(name, runs_on, ...)                                                         \
	extern topic_t __VA_ARGS__;                                                            \
	int main(int argc, char **argv)                                                        \
	{                                                                                      \
		static const struct topic *const topics[] = { __VA_ARGS__ };                   \
		static const struct suite suite = { name, runs_on, topics, COUNT_OF(topics) }; \
		surveyor = take_survey;                                                        \
		return suite_main(&suite, argc, argv);                                         \
	}

#endif
