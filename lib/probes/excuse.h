/* SPDX-License-Identifier: GPL-2.0 */
/* Causes outside the driver for a refused open. Each is shown, and explains only certain errors. */
#ifndef PMUCHECK_EXCUSE_H
#define PMUCHECK_EXCUSE_H

#include "probe.h"

/* What explains @error and how to lift that, or NULL if the driver must answer for it. */
const char *refusal_excuse(const struct probe *probe, int error);
/* Skips the rule if there is such a cause. */
void skip_if_excused(const struct probe *probe, int error);
/* Whether @error may be a PMU's way to say that it cannot tell user mode from the kernel. */
bool lacks_mode_filter(const struct probe *probe, int error);
/* Whether this is a guest's core PMU, of which the hypervisor may keep counters or events. */
bool hypervisor_decides(const struct pmu *pmu);
/* For an event, other than the control, that is refused or silent: in a guest it only warns. */
struct leniency if_guest(const struct pmu *pmu);
/* Like fork(), but the rule skips if there is no room for a task. */
pid_t fork_or_skip(void);

#endif
