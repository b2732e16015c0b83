/* SPDX-License-Identifier: GPL-2.0 */
/* Takes samples of this task's registers. */
#ifndef PMUCHECK_REGS_SAMPLE_H
#define PMUCHECK_REGS_SAMPLE_H

#include "numbers.h"
#include "probes/control.h"

enum register_set { INTR_REGS, USER_REGS };

struct sampler {
	struct probe probe;
	struct ring *ring;
	int fd;
	void (*workload)(void);
	struct wait wait; /* for all its samples together */
};

/* An event of @pmu that was seen to open with a period: cycles, or cpu-clock. */
struct probe sampling_probe(const struct pmu *pmu);
void ask_for_registers(struct probe *probe, enum register_set set, uint64_t mask);
const char *register_set_name(enum register_set set);
/* Opens @probe, disabled, and moves to its CPU. Skips the rule if its mask is refused. */
struct sampler sampler_open(const struct probe *probe, void (*workload)(void));
/* Reads a sample that is already there. A record of the wrong size fails and ends the rule. */
bool sampler_read(struct sampler *sampler, struct sample *sample);
/* Runs the workload until there is a sample. Returns false once the sampler's time is up. */
bool sampler_next(struct sampler *sampler, struct sample *sample);
void sampler_close(struct sampler *sampler);
/* Skips if the control gives none either, and else fails. */
NORETURN void end_for_lack_of_samples(const struct probe *probe);

#endif
