/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a trace just far enough to tell that it is whole, and which code it shows. */
#ifndef PMUCHECK_AUX_DECODE_H
#define PMUCHECK_AUX_DECODE_H

#include "workloads/marked.h"

struct sightings {
	uint64_t of_spots[NR_SPOTS];
	uint64_t kernel_address; /* the last, or 0 */
	bool has_gaps; /* the hardware says so itself */
	/* Optional: gets each target of a branch, or each sampled instruction. */
	void (*report)(uint64_t address);
};

struct trace_format {
	const char *pmus; /* a glob */
	bool has_every_call; /* else it samples */
	bool overruns; /* it may reach the end of the area before its interrupt comes */
	bool shows_kernel_entries; /* even of user mode, and so it takes a privilege */
	/*
	 * Returns how many bytes make whole packets. With @is_rough, they may begin anywhere and
	 * have remains of older ones among them.
	 */
	size_t (*decode)(const uint8_t *bytes, size_t size, bool is_rough, struct sightings *seen);
};

/* NULL if none is known. */
const struct trace_format *trace_format_of(const char *pmu_name);

#endif
