/* SPDX-License-Identifier: GPL-2.0 */
/* Samples of the POWER PMU's own registers. */
#ifndef PMUCHECK_REGS_POWER_SAMPLE_H
#define PMUCHECK_REGS_POWER_SAMPLE_H

#include "sample.h"

#define CYCLES_SELECTOR 0x1e
#define INSTRUCTIONS_SELECTOR 0x02
#define NR_PROGRAMMABLE 4

bool has_sier(const struct pmu *pmu);
/* @width bits of @word, from @shift up. */
uint64_t bits_of(uint64_t word, int shift, int width);
/* The counter that an event code names, or 0 for any. */
int pmc_of(uint64_t code);
/* Whether MMCR1 has @code's unit, combine bits and selector on counter @pmc, 1 to 4. */
bool is_programmed(uint64_t mmcr1, int pmc, uint64_t code);
/*
 * One sample by @leader of the registers in @mask, taken in user mode, where no interrupt is
 * replayed late. @passenger, if any, is in its group and so is programmed, whether or not it ever
 * counts. Returns false if the passenger is refused, and ends the rule if no sample comes.
 */
bool power_sample(struct probe leader, const struct probe *passenger, uint64_t mask,
		  struct sample *sample);

#endif
