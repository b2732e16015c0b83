/* SPDX-License-Identifier: GPL-2.0 */
/* What read() and a sample hold, by the event's own attributes. */
#ifndef PMUCHECK_DECODE_H
#define PMUCHECK_DECODE_H

#include <linux/perf_event.h>

#include "base/util.h"

/* Of a group, the count is its leader's. */
struct reading {
	uint64_t count, time_enabled, time_running;
};

/* One event's part of a reading. */
struct member_reading {
	uint64_t count, id, lost;
};

/* What the event did not ask for is 0. */
struct sample {
	unsigned int mode; /* PERF_RECORD_MISC_USER and the like */
	bool is_exact;
	uint32_t pid, tid, cpu;
	uint64_t identifier, ip, time, address, id, stream_id, period;
	uint64_t chain_length, chain_start; /* the second says whose addresses come first */
	const uint64_t *chain; /* in the record */
	uint64_t user_abi, weight, data_source;
	uint64_t stack_size, stack_used, data_page_size, code_page_size;
	const struct perf_branch_entry *branches; /* in the record */
	size_t nr_branches;
	const uint8_t *aux; /* in the record */
	uint64_t aux_size;
	bool has_throttled; /* its event; the ring says so, not the record */
	struct reading reading;
	uint64_t abi, regs[64]; /* by number; the interrupted ones if it asked for both sets */
};

/* These return how many bytes the attributes call for. Any beyond @size count as 0. */
size_t decode_reading(const uint64_t *words, size_t size, uint64_t read_format,
		      struct reading *reading);
size_t decode_sample(const struct perf_event_header *record, const struct perf_event_attr *attr,
		     struct sample *sample);
/* The same for what sample_id_all puts at the end of any other record. */
size_t decode_origin(const struct perf_event_header *record, const struct perf_event_attr *attr,
		     struct sample *origin);
/* Of a reading that has the size that it should. */
struct member_reading decode_member(const uint64_t *words, uint64_t read_format, size_t place);

#endif
