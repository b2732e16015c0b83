/* SPDX-License-Identifier: GPL-2.0 */
/* Memory that lasts until a check ends. rule.h has the calls that checks use. */
#ifndef PMUCHECK_SCRATCH_H
#define PMUCHECK_SCRATCH_H

/* Takes over @memory, which is from the heap, and returns it. Any thread may call this. */
void *scratch_keep(void *memory);
void scratch_free(void);

#endif
