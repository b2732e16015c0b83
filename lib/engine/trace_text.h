/* SPDX-License-Identifier: GPL-2.0 */
/* A trace as the steps of a result. */
#ifndef PMUCHECK_TRACE_TEXT_H
#define PMUCHECK_TRACE_TEXT_H

#include "model/machine.h"
#include "results/result.h"
#include "trace.h"

/* The first step, if a kernel without the defect would answer some of the others differently. */
#define DECISIVE_STEP "decisive"

void trace_describe(const struct trace *trace, const struct machine *machine,
		    struct result *result);

#endif
