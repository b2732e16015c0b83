/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the running system from a child, since a driver may hang or oops in a sysfs read. */
#ifndef PMUCHECK_LIVE_READ_H
#define PMUCHECK_LIVE_READ_H

#include "model/capture.h"

/* A PMU that cannot be read is left out, and the run's first result becomes an error for it. */
void read_live_system(struct capture *capture, bool (*wants_events)(const char *));

#endif
