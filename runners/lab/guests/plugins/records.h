/* SPDX-License-Identifier: GPL-2.0 */
/* Logs the branches and samples of user mode that a stand-in in the kernel has asked for. */
#ifndef PMUCHECK_LAB_RECORDS_H
#define PMUCHECK_LAB_RECORDS_H

#include "endings.h"

struct block {
	uint64_t instructions;
	enum ending ending;
	int history; /* 0 to 3; from 2 on, the branch is predicted to be taken */
	uint64_t addresses[]; /* of each instruction, and of the one that follows the last */
};

/* Before @block is added to the totals. */
void log_block(struct processor_log *log, const struct totals *totals, const struct block *previous,
	       const struct block *block);
/* Its last instruction is about to run. */
void log_ending(struct processor_log *log, const struct block *block);
/* Once it has been added. @instruction is in its block's addresses. */
void log_access(struct processor_log *log, const struct totals *totals, const uint64_t *instruction,
		uint64_t data, bool is_store, int missed_caches);

/* Only on x86. */
extern bool records_registers;

#endif
