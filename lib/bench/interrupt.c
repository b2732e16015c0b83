// SPDX-License-Identifier: GPL-2.0
#include "interrupt.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "engine/changes.h"
#include "engine/trace.h"
#include "probes/affinity.h"
#include "probes/owner.h"
#include "probes/wait.h"

#define DESCRIPTIONS "/sys/kernel/irq/"
#define TRIGGERS "/sys/kernel/debug/irq/irqs/"
#define HELPER "/sys/module/pmucheck_helper/parameters/raise"
#define LONGEST_LINE 4096

struct interrupts find_interrupts(const char *pattern)
{
	struct interrupts found = { 0 };
	glob_t paths = { 0 };

	if (access(TRIGGERS, W_OK))
		rule_skip("interrupts cannot be raised; it takes CONFIG_GENERIC_IRQ_DEBUGFS, and "
			  "debugfs mounted");
	glob(DESCRIPTIONS "*", 0, NULL, &paths);
	for_each(path, paths.gl_pathv, paths.gl_pathc) {
		char names[LONGEST_LINE] = "";

		read_setting(str("%s/actions", *path), names, sizeof(names));
		if (glob_matches(pattern, names) && found.count < MAX_INTERRUPTS)
			found.numbers[found.count++] =
				parse_decimal(after_prefix(*path, DESCRIPTIONS));
	}
	globfree(&paths);
	return found;
}

bool has_known_interrupts(const struct pmu *pmu)
{
	return is_new_pmu(pmu) && pmu->driver.as_new->interrupts.count;
}

struct cpuset cpus_of_interrupt(int number)
{
	return cpus_in_file(str("/proc/irq/%d/effective_affinity_list", number));
}

struct cpuset cpus_allowed_interrupt(int number)
{
	return cpus_in_file(str("/proc/irq/%d/smp_affinity_list", number));
}

static bool trigger(int number)
{
	return !write_setting(str(TRIGGERS "%d", number), "trigger") ||
	       !write_setting(HELPER, str("%d", number));
}

bool raise_interrupt(int number)
{
	const char *counts = str(DESCRIPTIONS "%d/per_cpu_count", number);
	char before[LONGEST_LINE] = "", now[LONGEST_LINE] = "";
	struct cpuset handlers;

	read_setting(counts, before, sizeof(before));
	if (!trigger(number))
		rule_skip("the controller of interrupt %d cannot raise it", number);
	trace_add(STEP_INTERRUPT, number, 0, 0);
	if (!wait_until(read_setting(counts, now, sizeof(now)) || strcmp(before, now) != 0,
			TIMEOUT_KERNEL))
		return false;
	/* We can run on the handler's CPU only when it is done. */
	handlers = cpus_of_interrupt(number);
	for_each_cpu(cpu, &handlers)
		pin_to_cpu(cpu);
	return true;
}

bool raise_interrupts(const struct interrupts *interrupts)
{
	bool any = false;

	for_each(number, interrupts->numbers, interrupts->count)
		any |= raise_interrupt(*number);
	return any;
}
