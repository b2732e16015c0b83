/* SPDX-License-Identifier: GPL-2.0 */
/* A loop during which nearly every register has a known value. */
#ifndef PMUCHECK_REGS_HOLD_H
#define PMUCHECK_REGS_HOLD_H

#include "base/util.h"

#define HOLD_ROUNDS 50000

/* By perf's register numbers, for the architecture of this build. */
struct hold_layout {
	uint64_t known; /* 0 if the loop has not been written for it */
	int pc, sp, counter;
};

extern const struct hold_layout hold_layout;

void hold_registers(void);
/* What a known register held in the last call. */
uint64_t held_value(int number);
/* The part of a sampled value that belongs to the register. */
uint64_t register_part(int number, uint64_t sampled);
bool is_inside_hold(uint64_t address);

#endif
