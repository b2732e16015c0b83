/* SPDX-License-Identifier: GPL-2.0 */
/* What the model of a processor has seen in user mode. The kernel's stand-ins read it from RAM. */
#ifndef PMUCHECK_LAB_TOTALS_H
#define PMUCHECK_LAB_TOTALS_H

enum total {
	TOTAL_NOTHING,
	TOTAL_INSTRUCTIONS,
	TOTAL_LOADS,
	TOTAL_STORES,
	TOTAL_ACCESSES,
	TOTAL_BRANCHES,
	TOTAL_TAKEN_BRANCHES,
	TOTAL_MISPREDICTIONS,
	TOTAL_TLB_MISSES,
	TOTAL_L1_LOAD_MISSES,
	TOTAL_L1_STORE_MISSES,
	TOTAL_L1_MISSES,
	TOTAL_L2_MISSES,
	TOTAL_LAST_LEVEL_LOADS, /* 0 if the L1 is the only cache */
	TOTAL_LAST_LEVEL_LOAD_HITS,
	TOTAL_MEMORY_LOADS,
	TOTAL_MEMORY_BYTES,
	NR_TOTALS
};

struct totals {
	unsigned long long of[NR_TOTALS];
	unsigned long long last_instruction, last_load; /* their addresses */
	unsigned long long cpu_mark; /* x86 has totals for each CPU: the kernel's GS base there */
};

/* What the last instruction of a block does. Only on x86 are the kinds of branch told apart. */
enum ending {
	RUNS_ON,
	CALLS_KERNEL,
	LEAVES_KERNEL, /* a stand-in's own */
	CONDITIONAL_JUMP,
	DIRECT_JUMP,
	INDIRECT_JUMP,
	DIRECT_CALL,
	INDIRECT_CALL,
	NEAR_RETURN,
};

struct logged_branch {
	unsigned long long from, to;
	unsigned char ending, length; /* it is not taken if it goes on after so many bytes */
};

/* Asks for a sample when a total reaches .next, and after each further .period. */
struct trigger {
	unsigned long long next, period;
	unsigned char total; /* TOTAL_NOTHING if it is off */
	/* Else instructions are sampled at the end of their block, where registers can be read. */
	unsigned char picks_any_instruction;
};

struct logged_sample {
	unsigned long long instruction, following; /* their addresses */
	unsigned long long data; /* 0 if it touched no memory */
	unsigned long long registers[16]; /* of x86, by their encodings */
	unsigned char trigger, is_store, missed_caches, is_branch;
};

#define MOST_TRIGGERS 14
#define LOGGED_BRANCHES 32768
#define LOGGED_SAMPLES 1024
/* One log for each struct totals begins this far after the first of those. */
#define LOGS_AFTER_TOTALS 0x1000000

/* What a stand-in needs to write a record. It empties the log, and the plugin fills it. */
struct processor_log {
	unsigned int wants_branches, nr_triggers;
	unsigned int nr_branches, nr_samples;
	struct trigger triggers[MOST_TRIGGERS];
	struct logged_branch pending; /* it has begun, and the next block shows where it goes */
	struct logged_branch branches[LOGGED_BRANCHES]; /* a ring */
	struct logged_sample samples[LOGGED_SAMPLES]; /* any more are lost */
};

#endif
