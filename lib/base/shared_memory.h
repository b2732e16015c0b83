/* SPDX-License-Identifier: GPL-2.0 */
/* Memory that a process shares with those that it forks. */
#ifndef PMUCHECK_SHARED_MEMORY_H
#define PMUCHECK_SHARED_MEMORY_H

#include "util.h"

/* Zeroed, and only what is written takes room. Dies if there is none. munmap() frees it. */
void *shared_memory(size_t size);

#endif
