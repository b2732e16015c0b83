/* SPDX-License-Identifier: GPL-2.0 */
/* What this process may do with perf_event_open, found by trying, never from its uid. */
#ifndef PMUCHECK_ACCESS_H
#define PMUCHECK_ACCESS_H

#include <sys/capability.h>

#include "model/machine.h"

#ifndef CAP_PERFMON
#define CAP_PERFMON 38
#endif

#define PARANOID_PATH "/proc/sys/kernel/perf_event_paranoid"

enum access { ACCESS_OWN_TASK, ACCESS_KERNEL, ACCESS_CPU_WIDE, NR_ACCESSES };

/* What is shown to keep @access from us, and what would grant it; else NULL. */
const char *access_denied(enum access access);
/* The same for every event that the results @names could need, on a live machine; else NULL. */
const char *why_no_access(const struct machine *machine, const struct strings *names);
/* The highest perf_event_paranoid at which everyone has @access. */
int highest_paranoid_level(enum access access);
/* The present perf_event_paranoid, or INT_MIN if it cannot be read. */
int paranoid_level(void);
bool has_capability(cap_value_t capability);
/* The same, where it counts: outside any user namespace. */
bool is_privileged(cap_value_t capability);

#endif
