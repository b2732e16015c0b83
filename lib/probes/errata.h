/* SPDX-License-Identifier: GPL-2.0 */
/* Where QEMU's PMUs differ from the hardware, so that a rule would blame a sound driver. */
#ifndef PMUCHECK_ERRATA_H
#define PMUCHECK_ERRATA_H

#include "engine/rule.h"

enum qemu_erratum {
	QEMU_IGNORES_PRIVILEGE,
	QEMU_MISSES_USER_WATCHPOINTS,
	QEMU_WATCHES_ONE_WORD,
	QEMU_REPORTS_ONE_WATCHPOINT,
	QEMU_COUNTS_ON_ONE_COUNTER,
	QEMU_LOSES_PENDING_INTERRUPT,
};

bool has_erratum(const struct pmu *pmu, enum qemu_erratum erratum);
/* Skips the rule if the machine has it. */
void skip_for_erratum(const struct pmu *pmu, enum qemu_erratum erratum);

#endif
