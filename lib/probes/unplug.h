/* SPDX-License-Identifier: GPL-2.0 */
/* Takes CPUs offline, and brings them back. */
#ifndef PMUCHECK_UNPLUG_H
#define PMUCHECK_UNPLUG_H

#include "engine/rule.h"

const char *online_file(int cpu);
/* Those of @cpus that can go offline, and do no lasting harm by it. */
struct cpuset unpluggable(const struct cpuset *cpus);
/* Returns false if the kernel keeps that CPU for a reason that it gives. Else skips or fails. */
bool try_offline(int cpu);
/* Skips the rule in that case too. */
void take_offline(int cpu);
void bring_back(int cpu);

#endif
