/* SPDX-License-Identifier: GPL-2.0 */
/* The calls that a live check makes up to its first finding, from which a reproducer is made. */
#ifndef PMUCHECK_TRACE_H
#define PMUCHECK_TRACE_H

#include <linux/perf_event.h>

#include "base/util.h"

#define MAX_STEPS 1024
/* The errno of an open that never returned. */
#define NO_ANSWER (-1)

/* Each is followed by its numbers. docs/formats.md has their meanings. */
enum step_kind {
	STEP_OPEN, /* fd, pid, cpu, group, errno */
	STEP_CLOSE, /* fd */
	STEP_ENABLE, /* fd, flags */
	STEP_DISABLE,
	STEP_RESET,
	STEP_READ, /* fd, whether it has run, count */
	STEP_COUNTED, /* fd, whether it has */
	STEP_SAMPLES, /* fd, whether they came */
	STEP_PIN, /* cpu */
	STEP_SLEEP, /* ms */
	STEP_OFFLINE, /* cpu */
	STEP_ONLINE,
	STEP_OWNER, /* cpu */
	STEP_OWNS, /* cpu, whether cpumask has it */
	STEP_MAP, /* address, size */
	STEP_POKE, /* offset, value */
	STEP_PEEK,
	STEP_INTERRUPT, /* number */
	NR_STEP_KINDS
};

struct traced_call {
	enum step_kind kind;
	int64_t numbers[5];
	union {
		struct perf_event_attr attr;
		uint64_t words[18]; /* which reach fields that our headers may lack */
	};
};

struct trace {
	bool is_frozen, is_decided_by_open, has_gap;
	bool ends_with_poll; /* the last step matters only if it stays the last */
	size_t count;
	struct traced_call steps[MAX_STEPS];
};

/* From here on, this process and its children record into @trace. */
void trace_into(struct trace *trace);
/* Returns the step, for the caller to complete. */
struct traced_call *trace_add(enum step_kind kind, int64_t first, int64_t second, int64_t third);
/* The same for a poll, which is dropped at the next step unless trace_keep_poll() comes first. */
void trace_poll(enum step_kind kind, int64_t first, int64_t second);
void trace_keep_poll(void);
/* Forgets all but what the open events still need, when the check begins something new. */
void trace_restart(void);
/* Ends the trace at a finding. With @by_open, the last open is all that the finding is about. */
void trace_freeze(bool by_open);

#endif
