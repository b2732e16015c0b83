/* SPDX-License-Identifier: GPL-2.0 */
/* An event that traces our user mode, with its two buffers. */
#ifndef PMUCHECK_AUX_TRACER_H
#define PMUCHECK_AUX_TRACER_H

#include "decode.h"
#include "probes/await.h"

#define VISITS_IN_A_STEP 32

#define AUX_RULE(...) \
	RULE({ .oracle = BY_ABI, .breach = WRONG_RECORD, .needs = REAL_HARDWARE, __VA_ARGS__ })

enum aux_mode { KEEPS_ALL, OVERWRITES };

struct tracer {
	struct probe probe;
	const struct trace_format *format;
	int fd;
	struct ring *ring;
	const uint8_t *area;
	size_t size;
	uint64_t visits[NR_SPOTS]; /* that we have made */
	/* What its records have announced, joined. It is rough after a truncation. */
	uint8_t *taken;
	size_t nr_taken;
	uint64_t end; /* of the last record */
	bool has_started, was_truncated, is_rough;
	struct sightings seen;
};

/* For a rule's .applies */
bool is_tracer(const struct pmu *pmu);
/* Of user mode, on our task and CPU. It is disabled. */
struct probe trace_event(const struct pmu *pmu);
size_t area_size(void);
struct tracer *open_tracer(const struct probe *probe, enum aux_mode mode);
void close_tracer(struct tracer *tracer);
void take_step(struct tracer *tracer, enum spot spot);
/* Copies what the records in the ring announce. Returns how many bytes have been taken by now. */
size_t take_records(struct tracer *tracer);
uint64_t aux_head(const struct tracer *tracer);
/* For a stopped event, once its records have been taken. */
void give_room(struct tracer *tracer);
/* Decodes what has been taken, and forgets it. The rule ends unless that is whole. */
void decode_taken(struct tracer *tracer, const char *what);
/* How many steps give that many bytes. The rule skips if the PMU traces nothing. */
unsigned long steps_for(const struct pmu *pmu, size_t bytes);
/* The same, for the rule that reports that; 0 if it traces nothing. */
unsigned long measure_steps(const struct pmu *pmu, size_t bytes);
void take_steps(struct tracer *tracer, enum spot spot, unsigned long steps);
/* Each visit that was made, or for a PMU that samples, some. */
void expect_visits(const struct tracer *tracer, enum spot spot, const char *what);

#endif
