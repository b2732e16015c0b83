/* SPDX-License-Identifier: GPL-2.0 */
/* Work of a known shape, for events to count. */
#ifndef PMUCHECK_WORKLOAD_H
#define PMUCHECK_WORKLOAD_H

#include "base/util.h"

/* What one round of spin() retires; 0 where the loop is the compiler's. */
extern const unsigned int spin_instructions;

/* A tight loop in user mode, with no memory access. @rounds must not be 0. */
void spin(unsigned long rounds);
bool is_inside_spin(uint64_t address);
uint64_t thread_time_us(void);
/* Spins until this thread has had that much CPU time, however busy the machine is. */
void spin_for_us(unsigned int microseconds);
/* The same, with much of the time in system calls. */
void enter_kernel_for_us(unsigned int microseconds);
/* Writes to each cache line of that much fresh memory, twice. */
void miss_caches(size_t bytes);
/* Takes a page fault in user mode. Returns its address, which is always the same. */
const void *fault_once(void);
void sleep_us(unsigned int microseconds);

#endif
